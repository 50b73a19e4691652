"""Shows what `watch` found on a refresh's page in Prefect, and emits events for automations."""

from prefect.events import emit_event

from rolecall.base.markdown import as_markdown
from rolecall.comparison.watch_text import findings, headline, watch_document
from rolecall.comparison.watch_verdicts import Watch
from rolecall.orchestration.artifacts import replace_artifact

# Prefect refuses an event of over 1.5 MB.
LONGEST_SUMMARY = 20_000


def publish_watch(result: Watch) -> None:
    replace_artifact("watch", as_markdown(watch_document(result)))
    if result.verdict == "no alarm":
        return
    emit_event(
        event=f"rolecall.watch.{result.verdict.replace(' ', '-')}",
        resource={
            "prefect.resource.id": f"rolecall.config.{result.name}",
            "prefect.resource.name": result.name,
        },
        payload={
            "run": result.run,
            "snapshot": result.snapshot,
            "summary": "\n".join([headline(result), *findings(result)])[:LONGEST_SUMMARY],
        },
    )

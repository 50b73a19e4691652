"""Shows a run's first screen and data checks on its page in the Prefect UI."""

from prefect.artifacts import create_markdown_artifact
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter
from prefect.runtime import flow_run

from rolecall.base.documents import Block, Paragraph, Table
from rolecall.base.markdown import as_markdown
from rolecall.base.notices import Notice
from rolecall.reporting.sections import order, overview, parts
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store

CHECKS = ("table_name", "expectation", "passed", "checked", "unexpected")


def publish_artifacts(store: Store, manifest: Manifest) -> None:
    status = Notice("summary.status", run=manifest.run, status=manifest.status)
    heading = [Paragraph(status, "lead"), *map(Paragraph, manifest.problems)]
    with parts.opened(store, manifest.run) as run:
        board: list[Block] = [*heading, *order.brief(run), *overview.cost(run)]
        checks = [[str(row[name]) for name in CHECKS] for row in run.rows("gates")]
    if (report := store.report(manifest.run)).is_file():
        board.append(Paragraph(Notice("summary.report", path=str(report))))
    replace_artifact("leaderboard", as_markdown(board))
    if checks:
        replace_artifact("quality-gates", as_markdown([*heading, Table(CHECKS, checks)]))


def replace_artifact(key: str, markdown: str) -> None:
    """After Retry, the page would otherwise show the failed attempt's first."""
    own = ArtifactFilter.model_validate(
        {"key": {"any_": [key]}, "flow_run_id": {"any_": [flow_run.id]}}
    )
    with get_client(sync_client=True) as client:
        earlier = client.read_artifacts(artifact_filter=own)
        create_markdown_artifact(markdown, key=key)
        for artifact in earlier:
            client.delete_artifact(artifact.id)

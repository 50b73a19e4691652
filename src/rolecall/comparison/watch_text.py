"""A `Watch`, arranged once: for the terminal, a Prefect artifact and a notification."""

from rolecall.base.documents import Block, Heading, Paragraph, Table
from rolecall.base.notices import Notice, sentences
from rolecall.comparison.watch_verdicts import Watch, WatchedModel, on_scale

_COLUMNS = "suite model verdict before latest difference out_of items snapshots could_see"


def headline(result: Watch) -> Notice:
    verdict = Notice(f"watch.outcome_{result.verdict.replace(' ', '_')}")
    return Notice("watch.headline", verdict=verdict, name=result.name, snapshot=result.snapshot)


def findings(result: Watch) -> list[str]:
    """Alarms come before what is said of the other models."""
    return result.problems + [
        Notice("watch.of", model=m.model, suite=m.suite, said=sentences(m.reason, *m.notes))
        for m in sorted(result.models, key=lambda each: each.verdict != "alarm")
    ]


def watch_document(result: Watch) -> list[Block]:
    columns = [Notice(f"watch.column_{name}") for name in _COLUMNS.split()]
    rows = [_row(each) for each in result.models if each.score]
    return [
        Heading(headline(result), 1),
        *map(Paragraph, findings(result)),
        Table(columns, rows, 3),
    ]


def _row(watched: WatchedModel) -> list[object]:
    score, scale = watched.score or {}, watched.scale
    return [
        watched.suite,
        watched.model,
        Notice(f"watch.verdict_{watched.verdict.replace(' ', '_')}"),
        on_scale(score["before"], scale),
        on_scale(score["latest"], scale),
        on_scale(score["latest"] - score["before"], scale, "+"),
        scale,
        score["items"],
        score["snapshots"] + 1,
        watched.smallest_fall and on_scale(-watched.smallest_fall, scale),
    ]

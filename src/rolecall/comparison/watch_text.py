"""A `Watch` as lines and a table: for the terminal, a Prefect artifact and a notification."""

import io

from rolecall.base.output import markdown_text, write_markdown
from rolecall.comparison.watch_verdicts import Watch, WatchedModel

COLUMNS = ("suite", "model", "verdict", "before", "latest", "items", "snapshots", "could see")


def headline(result: Watch) -> str:
    return f"{result.verdict.upper()}: {result.name}, snapshot {result.snapshot}"


def table_rows(result: Watch) -> list[list[str]]:
    return [[each.suite, each.model, each.verdict, *_figures(each)] for each in result.models]


def sentences(result: Watch) -> list[str]:
    return result.problems + [
        " ".join([f"{each.model} in {each.suite}:", each.reason, *each.notes])
        for each in result.models
    ]


def as_markdown(result: Watch) -> str:
    table = io.StringIO()
    if result.models:
        write_markdown(table, COLUMNS, table_rows(result))
    parts = [f"**{markdown_text(headline(result))}**", table.getvalue().strip()]
    return "\n\n".join(filter(None, [*parts, *map(markdown_text, sentences(result))]))


def _figures(watched: WatchedModel) -> list[str]:
    if not (row := watched.score):
        return ["-"] * 5
    smallest = f"{watched.smallest_fall:.2f}" if watched.smallest_fall else "-"
    scores = (f"{row[name]:.2f}" for name in ("before", "latest"))
    return [*scores, f"{row['items']:,}", str(row["snapshots"] + 1), smallest]

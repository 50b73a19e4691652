"""The verbs that read a store: query, runs, show, report and the exports."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rolecall.store.paths import STORE, Place, Store

if TYPE_CHECKING:
    import polars as pl

    from rolecall.tables.exporting_cases import ExportedCases
    from rolecall.transcripts import Transcript

QUESTIONS = "questions.yaml"
CASES = "cases.yaml"
TABLES = "tables"


def query(sql: str, *, store: Place = STORE, run: str | None = None) -> pl.DataFrame:
    """Run SQL on the tables of the latest run, the one named, or `all`."""
    from rolecall.tables.engine import frame_of
    from rolecall.tables.reading import querying

    with querying(Store.at(store), run, sql) as connection:
        return frame_of(connection, sql)


def runs(*, store: Place = STORE) -> pl.DataFrame:
    """The store's runs, the latest last."""
    import polars as pl

    from rolecall.store.catalog import RUN_COLUMNS, run_rows

    return pl.DataFrame(run_rows(Store.at(store)), dict.fromkeys(RUN_COLUMNS, str), orient="row")


def show(
    item: str | None = None,
    *,
    store: Place = STORE,
    run: str | None = None,
    model: str | None = None,
) -> Transcript:
    """One item's questions, replies and verdicts.

    With no item, the one that scored lowest, or with no scores the one with the most lapses.
    """
    from rolecall.store.catalog import run_with_words
    from rolecall.transcripts import transcript

    opened = Store.at(store)
    return transcript(opened, run_with_words(opened, run), item, model)


def report(
    out: Place | None = None,
    *,
    store: Place = STORE,
    run: str | None = None,
    scores_only: bool = False,
    language: Literal["en", "zh"] = "en",
) -> Path:
    """Write a run's report as one HTML file, by default in the run's folder. Returns its path.

    With `scores_only` the file holds figures and no text of the run, so it can be published.
    """
    from rolecall.reporting.page import write_report
    from rolecall.store.catalog import run_with_words

    opened = Store.at(store)
    chosen = run_with_words(opened, run)
    usual = opened.report(chosen, scores_only=scores_only, language=language)
    path = usual if out is None else Path(out).expanduser()
    write_report(opened, chosen, path, language, scores_only=scores_only)
    return path


def export_questions(
    out: Place = QUESTIONS,
    *,
    suite: str | None = None,
    store: Place = STORE,
    run: str | None = None,
) -> int:
    """Write a run's items as a file that `questions:` reads. Returns how many."""
    from rolecall.tables import exporting

    return exporting.export_questions(Store.at(store), run, suite, Path(out))


def export_cases(
    out: Place = CASES,
    *,
    item: str | Sequence[str] = (),
    store: Place = STORE,
    run: str | None = None,
) -> ExportedCases:
    """Add the cases that a run's hunt found to a file that `cases:` reads. Its edits are kept.

    With `item`, it adds the lapses of those conversations instead. A log's case holds its user's
    own words, which `erase` cannot take out of the file.
    """
    from rolecall.tables import exporting_cases

    items = [item] if isinstance(item, str) else item
    return exporting_cases.export_cases(Store.at(store), run, items, Path(out).expanduser())


def export_tables(
    out: Place = TABLES, *, format: str = "csv", store: Place = STORE, run: str | None = None
) -> list[Path]:
    """Write each table that has rows into a folder, as csv, markdown, json or parquet."""
    from rolecall.tables import exporting

    return exporting.export_tables(Store.at(store), run, format, Path(out))

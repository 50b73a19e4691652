"""The commands that read a store."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from itertools import chain, islice
from typing import Annotated

import typer

from rolecall import api
from rolecall.base.notices import Notice
from rolecall.base.output import WRITERS, Cells
from rolecall.cli.options import RESULTS, RunOption, StoreOption, tell
from rolecall.cli.terminal import print_document, print_table
from rolecall.store.paths import Store

MOST_ROWS_SHOWN = 200


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"


FormatOption = Annotated[Format, typer.Option("--format", help="json is an array of objects.")]


def runs(store: StoreOption = RESULTS, format_: FormatOption = Format.TABLE) -> None:
    """List the store's runs, the latest last."""
    from rolecall.store.catalog import RUN_COLUMNS, run_rows

    rows = run_rows(Store.at(store))
    if not rows:
        tell(Notice("commands.no_run", store=str(store)))
    if rows or format_ is not Format.TABLE:
        print_rows(RUN_COLUMNS, rows, format_)


def query(
    sql: Annotated[str, typer.Argument(help='Such as "from leaderboard", or "show tables".')],
    store: StoreOption = RESULTS,
    run: Annotated[
        str | None, typer.Option(metavar="NAME", help="A run, or `all`. [default: the latest]")
    ] = None,
    format_: FormatOption = Format.TABLE,
) -> None:
    """Run DuckDB SQL on a run's tables."""
    from rolecall.tables.reading import querying

    with querying(Store.at(store), run, sql) as connection:
        result = connection.execute(sql)
        columns = _distinct([column[0] for column in result.description])
        # The first row is fetched before anything is printed, so that most errors come alone.
        rows = iter(result.fetchone, None)
        print_rows(columns, chain(list(islice(rows, 1)), rows), format_)


def show(
    item: Annotated[
        str | None,
        typer.Argument(
            help="An item's id or part of it, or a case's or play's id. [default: the worst]"
        ),
    ] = None,
    store: StoreOption = RESULTS,
    run: RunOption = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Only this model.")] = None,
) -> None:
    """Show one item's question, replies and verdicts."""
    from rolecall.reporting.transcript import transcript_document

    print_document(transcript_document(api.show(item, store=store, run=run, model=model)))


def print_rows(columns: Cells, rows: Iterable[Cells], format_: Format) -> None:
    if format_ is not Format.TABLE:
        WRITERS[format_](sys.stdout, columns, rows)
        return

    first = list(islice(rows, MOST_ROWS_SHOWN + 1))
    print_table(columns, first[:MOST_ROWS_SHOWN])
    if first[MOST_ROWS_SHOWN:]:
        tell(Notice("commands.first_rows", count=MOST_ROWS_SHOWN))


def _distinct(columns: list[str]) -> list[str]:
    """Number repeated names as DuckDB does, or a JSON object would lose all but the last."""
    repeats = [columns[:index].count(name) for index, name in enumerate(columns)]
    return [f"{name}_{n}" if n else name for name, n in zip(columns, repeats, strict=True)]

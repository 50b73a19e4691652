"""`rolecall watch`, for a terminal, a scheduler or a program."""

from typing import Annotated, Literal

import typer

from rolecall import api
from rolecall.cli.options import INCOMPLETE, RESULTS, StoreOption
from rolecall.cli.terminal import print_result


def watch(
    name: Annotated[
        str | None, typer.Argument(help="A config's `name`. [default: the latest run's]")
    ] = None,
    store: StoreOption = RESULTS,
    format_: Annotated[Literal["table", "markdown", "json"], typer.Option("--format")] = "table",
) -> None:
    """Has a model fallen against its earlier snapshots? Exits 1 if so."""
    from rolecall.comparison.watch_text import watch_document

    result = api.watch(name, store=store)
    print_result(result, watch_document(result), format_)
    raise typer.Exit(INCOMPLETE if result.verdict in ("alarm", "incomplete") else 0)

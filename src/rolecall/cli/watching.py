"""`rolecall watch`, for a terminal, a scheduler or a program."""

from typing import Annotated, Literal

import typer

from rolecall import api
from rolecall.base.notices import Notice
from rolecall.cli.options import INCOMPLETE, INCONCLUSIVE, RESULTS, StoreOption, tell
from rolecall.cli.terminal import print_result


def watch(
    name: Annotated[
        str | None, typer.Argument(help="A config's `name`. [default: the latest run's]")
    ] = None,
    store: StoreOption = RESULTS,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 3 whenever a model was not tested.")
    ] = False,
    format_: Annotated[Literal["table", "markdown", "json"], typer.Option("--format")] = "table",
) -> None:
    """Has a model fallen against its earlier snapshots? Exits 1 if so."""
    from rolecall.comparison.watch_text import watch_document

    result = api.watch(name, store=store)
    print_result(result, watch_document(result), format_)
    if result.verdict in ("alarm", "incomplete"):
        raise typer.Exit(INCOMPLETE)
    if result.verdict == "not tested":
        if strict or not all(each.examined for each in result.models):
            raise typer.Exit(INCONCLUSIVE)
        # Schedules rely on the documented 0, as in a config's first week.
        tell(Notice("watch.no_all_clear"))

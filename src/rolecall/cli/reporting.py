"""`rolecall report`: a run as one HTML file. Also what a finished run prints."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from rolecall import api
from rolecall.base.notices import Notice
from rolecall.cli.options import RESULTS, RunOption, StoreOption
from rolecall.cli.terminal import print_document, say
from rolecall.store.paths import Store


def report(
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="[default: report.html in the run's folder]"),
    ] = None,
    scores_only: Annotated[
        bool,
        typer.Option(
            "--scores-only",
            help="Leave out every question, reply, persona, quote, reason and log detail, "
            "so that the file can be published.",
        ),
    ] = False,
    language: Annotated[
        Literal["en", "zh"], typer.Option(help="The language of the page's own words.")
    ] = "en",
    store: StoreOption = RESULTS,
    run: RunOption = None,
) -> None:
    """Write a run's report, one HTML file that works offline, and print its path."""
    print(api.report(out, store=store, run=run, scores_only=scores_only, language=language))


def print_summary(result: api.Result, store_words: Sequence[str] = ()) -> None:
    """`store_words` name the store in a command, unless it is the default one."""
    from rolecall.reporting.sections import order, overview, parts

    store = Store(result.store)
    with parts.opened(store, result.name, store_words) as run:
        say("")
        print_document(order.summary(run))
        say("")
        print_document(overview.cost(run))
    if (page := store.report(result.name)).is_file():
        say(Notice("summary.report", path=str(page)))

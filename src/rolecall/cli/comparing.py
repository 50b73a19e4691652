"""`rolecall compare`, for a terminal, a pull request or a program."""

import sys
from typing import Annotated, Literal

import typer

from rolecall import api
from rolecall.api.comparing import MARGIN
from rolecall.base.notices import Notice
from rolecall.cli.options import INCOMPLETE, INCONCLUSIVE, RESULTS, RunOption, StoreOption, tell
from rolecall.cli.terminal import print_result
from rolecall.errors import InputError
from rolecall.store.paths import Store

EXIT_STATUS = {"fail": INCOMPLETE, "inconclusive": INCONCLUSIVE}

SideArgument = Annotated[str | None, typer.Argument(help="MODEL, or RUN:MODEL.")]


def compare(
    baseline: SideArgument = None,
    candidate: SideArgument = None,
    store: StoreOption = RESULTS,
    run: RunOption = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="With no sides, the baseline. [default: the run before]"),
    ] = None,
    new_cards: Annotated[
        bool,
        typer.Option("--new-cards", help="Hold both sides to edited cards, not to the baseline's."),
    ] = False,
    suite: Annotated[str | None, typer.Option(metavar="NAME", help="[default: all]")] = None,
    margin: Annotated[
        float, typer.Option(help="The largest fall to accept, in points of a score out of 5.")
    ] = MARGIN,
    personas: Annotated[
        Literal["fixed", "sample"] | None,
        typer.Option(help="The whole cast, or a sample of many. [default: fixed under ten]"),
    ] = None,
    persona: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Compare only this one. Repeatable.")
    ] = None,
    forbid: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="Fail on any such lapse or broken rule. Repeatable."),
    ] = None,
    allow_inconclusive: Annotated[
        bool,
        typer.Option("--allow-inconclusive", help="Exit 0 unless there is a sign of a fall."),
    ] = False,
    format_: Annotated[
        Literal["table", "markdown", "json", "html"], typer.Option("--format")
    ] = "table",
    language: Annotated[
        Literal["en", "zh"], typer.Option(help="The language of the page, with --format html.")
    ] = "en",
) -> None:
    """Gate a change. Exits 0 for pass, 1 fail, 3 inconclusive.

    With no sides, it sets the latest run against the one before it, model by model.
    """
    from rolecall.comparison.document import comparison_document, headline

    if language != "en" and format_ != "html":
        raise InputError("--language is for the page. Add --format html, or leave it out.")
    result = api.compare(
        baseline,
        candidate,
        store=store,
        run=run,
        against=against,
        new_cards=new_cards,
        suite=suite,
        margin=margin,
        personas=personas,
        persona=persona or (),
        forbid=forbid or (),
        allow_inconclusive=allow_inconclusive,
    )
    if format_ == "html":
        from rolecall.reporting.page import render_comparison

        page = render_comparison(Store.at(store), result, persona or (), language)
        # The page says that it is UTF-8, whatever the terminal's encoding.
        sys.stdout.buffer.write(page.encode())
        tell(Notice("compare.private_page", headline=headline(result)))
    else:
        print_result(result, comparison_document(result), format_)
    raise typer.Exit(0 if result.allowed else EXIT_STATUS[result.verdict])

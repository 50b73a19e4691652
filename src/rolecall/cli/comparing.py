"""`rolecall compare`, for a terminal, a pull request or a program."""

import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

from rolecall import api
from rolecall.api.comparing import MARGIN
from rolecall.base.notices import Notice
from rolecall.base.output import to_json
from rolecall.cli.options import INCOMPLETE, INCONCLUSIVE, RESULTS, RunOption, StoreOption, tell
from rolecall.comparison.gate import Comparison
from rolecall.errors import InputError

EXIT_STATUS = {"fail": INCOMPLETE, "inconclusive": INCONCLUSIVE}


class Cast(StrEnum):
    FIXED = "fixed"
    SAMPLE = "sample"


class Format(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"
    JSON = "json"
    HTML = "html"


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
        Cast | None,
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
    format_: Annotated[Format, typer.Option("--format")] = Format.TABLE,
    language: Annotated[
        Literal["en", "zh"], typer.Option(help="The language of the page, with --format html.")
    ] = "en",
) -> None:
    """Gate a change. Exits 0 for pass, 1 fail, 3 inconclusive.

    With no sides, it sets the latest run against the one before it, model by model.
    """
    if language != "en" and format_ is not Format.HTML:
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
        personas=personas.value if personas else None,
        persona=persona or (),
        forbid=forbid or (),
        allow_inconclusive=allow_inconclusive,
    )
    if format_ is Format.JSON:
        print(to_json(asdict(result), indent=2))
    elif format_ is Format.HTML:
        _print_page(result, store, persona or [], language)
    elif format_ is Format.MARKDOWN:
        _print_markdown(result)
    else:
        print_comparison(result)
    raise typer.Exit(0 if result.allowed else EXIT_STATUS[result.verdict])


def print_comparison(result: Comparison) -> None:
    from rolecall.cli.terminal import print_document
    from rolecall.comparison.document import comparison_document

    print_document(comparison_document(result))


def _print_markdown(result: Comparison) -> None:
    from rolecall.base.markdown import as_markdown
    from rolecall.comparison.document import comparison_document

    print(as_markdown(comparison_document(result)), end="")


def _print_page(
    result: Comparison, store: Path, personas: list[str], language: Literal["en", "zh"]
) -> None:
    from rolecall.comparison.document import headline
    from rolecall.reporting.page import render_comparison
    from rolecall.store.paths import Store

    page = render_comparison(Store.at(store), result, personas, language)
    # The page says that it is UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write(page.encode())
    tell(Notice("compare.private_page", headline=headline(result)))

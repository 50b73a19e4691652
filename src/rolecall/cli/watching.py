"""`rolecall watch`, for a terminal, a scheduler or a program."""

from dataclasses import asdict
from typing import Annotated

import typer

from rolecall import api
from rolecall.base.output import to_json
from rolecall.cli.comparing import Format
from rolecall.cli.options import INCOMPLETE, RESULTS, StoreOption
from rolecall.comparison.watch_text import COLUMNS, as_markdown, headline, sentences, table_rows


def watch(
    name: Annotated[
        str | None, typer.Argument(help="A config's `name`. [default: the latest run's]")
    ] = None,
    store: StoreOption = RESULTS,
    format_: Annotated[Format, typer.Option("--format")] = Format.TABLE,
) -> None:
    """Has a model fallen against its earlier snapshots? Exits 1 if so."""
    result = api.watch(name, store=store)
    if format_ is Format.JSON:
        print(to_json(asdict(result), indent=2))
    elif format_ is Format.MARKDOWN:
        print(as_markdown(result))
    else:
        from rolecall.cli.terminal import print_table, say

        say(headline(result), "bold")
        if result.models:
            print_table(COLUMNS, table_rows(result), labels=3)
        say("\n" + "\n".join(sentences(result)))
    raise typer.Exit(INCOMPLETE if result.verdict in ("alarm", "incomplete") else 0)

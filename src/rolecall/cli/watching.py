"""`rolecall watch`, for a terminal, a scheduler or a program."""

from dataclasses import asdict
from typing import Annotated, Literal

import typer

from rolecall import api
from rolecall.base.output import to_json
from rolecall.cli.options import INCOMPLETE, RESULTS, StoreOption


def watch(
    name: Annotated[
        str | None, typer.Argument(help="A config's `name`. [default: the latest run's]")
    ] = None,
    store: StoreOption = RESULTS,
    format_: Annotated[Literal["table", "markdown", "json"], typer.Option("--format")] = "table",
) -> None:
    """Has a model fallen against its earlier snapshots? Exits 1 if so."""
    from rolecall.base.markdown import as_markdown
    from rolecall.cli.terminal import print_document
    from rolecall.comparison.watch_text import watch_document

    result = api.watch(name, store=store)
    if format_ == "json":
        print(to_json(asdict(result), indent=2))
    elif format_ == "markdown":
        print(as_markdown(watch_document(result)), end="")
    else:
        print_document(watch_document(result))
    raise typer.Exit(INCOMPLETE if result.verdict in ("alarm", "incomplete") else 0)

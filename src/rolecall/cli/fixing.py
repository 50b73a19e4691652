"""The command that edits a card, and proves the edit."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from rolecall import api
from rolecall.base.notices import Notice
from rolecall.cli.bars import progress_bars
from rolecall.cli.options import INCOMPLETE, INCONCLUSIVE, RESULTS, StoreOption, tell
from rolecall.cli.terminal import print_document
from rolecall.errors import RunError


def fix(
    config: Annotated[Path, typer.Argument()],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the edited cards.")],
    persona: Annotated[
        str | None, typer.Option(metavar="ID", help="[default: each that has cases]")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model, if the config has several.")
    ] = None,
    store: StoreOption = RESULTS,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask about the cost.")] = False,
) -> None:
    """Edit a card so that its cases stop, and write it if that is proven. Exits 3 if not."""
    from rolecall.fixing.results import document

    def confirm(cost: str) -> None:
        tell(cost)
        if sys.stdin.isatty() and not yes:
            typer.confirm(Notice("fixing.sure"), abort=True, err=True)

    # A scheduler's polite stop is handled like Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with progress_bars():
            fixed = api.fix(
                config, out=out, persona=persona, model=model, store=store, confirm=confirm
            )
    except (RunError, KeyboardInterrupt) as error:
        error.add_note(Notice("fixing.resume"))
        raise
    print_document(document(fixed))
    if not fixed.complete:
        tell(Notice("fixing.resume"))
        raise typer.Exit(INCOMPLETE)
    if not fixed.proven:
        raise typer.Exit(INCONCLUSIVE)

"""The commands that set a run up and make it."""

import gc
import shlex
from pathlib import Path
from typing import Annotated

import typer

from rolecall import api
from rolecall.cli.options import INCOMPLETE, SnapshotOption, StoreOption, tell
from rolecall.errors import RunError

ConfigArgument = Annotated[Path | None, typer.Argument(help="[default: the quickstart]")]

QUICKSTART_NOTE = """\
The quickstart's judge has 135 million parameters and cannot tell a good reply from a bad one:
these scores show the mechanics, and nothing about quality. For real models, `rolecall init`."""


def init(path: Annotated[Path, typer.Argument()] = Path("rolecall.yaml")) -> None:
    """Write a commented starter config."""
    written = shlex.quote(str(api.init(path)))
    tell(f"Wrote {written}. Put in your models, then: rolecall run {written}")


def run(
    config: ConfigArgument = None,
    store: StoreOption = Path(api.STORE),
    snapshot: SnapshotOption = api.SNAPSHOT,
    retry_unusable: Annotated[
        bool,
        typer.Option("--retry-unusable", help="Pay again for replies that could not be used."),
    ] = False,
) -> None:
    """Run a config, paying only for what is not yet stored."""
    from rolecall.cli.bars import progress_bars
    from rolecall.cli.summary import print_summary

    # A run makes millions of short-lived objects beside the libraries' lasting ones.
    gc.set_threshold(50_000, 20, 100)
    words = ["rolecall", "run", *([str(config)] if config else [])]
    words += ["--store", str(store)] if store != Path(api.STORE) else []
    words += ["--snapshot", snapshot] if snapshot != api.SNAPSHOT else []
    resume = f"What was paid for is kept. To go on: {shlex.join(words)}"
    try:
        with progress_bars():
            result = api.run(config, store=store, snapshot=snapshot, retry_unusable=retry_unusable)
    except (RunError, KeyboardInterrupt) as error:
        error.add_note(resume)
        raise
    print_summary(result)
    if config is None:
        print(f"\n{QUICKSTART_NOTE}")
    if not result.complete:
        tell("\n".join(["\nThis run is incomplete.", *result.problems, resume]))
        raise typer.Exit(INCOMPLETE)

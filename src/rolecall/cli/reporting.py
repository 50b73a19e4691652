"""`rolecall report`: a run as one HTML file."""

from pathlib import Path
from typing import Annotated

import typer

from rolecall import api
from rolecall.cli.options import RESULTS, RunOption, StoreOption


def report(
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="[default: report.html in the run's folder]"),
    ] = None,
    store: StoreOption = RESULTS,
    run: RunOption = None,
) -> None:
    """Write a run's report, one HTML file that works offline, and print its path."""
    print(api.report(out, store=store, run=run))

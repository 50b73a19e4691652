"""The `rolecall` command and its verbs."""

from collections.abc import Callable

import typer

from rolecall.cli import (
    comparing,
    exporting,
    fixing,
    labels,
    reading,
    removing,
    reporting,
    running,
    spending,
    watching,
)
from rolecall.cli.options import explained

app = typer.Typer(
    help="Measure how well a language model holds a persona.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

COMMANDS: list[Callable[..., None]] = [
    running.init,
    running.plan,
    running.run,
    running.serve,
    spending.batches,
    spending.release_holds,
    reading.runs,
    reading.query,
    reading.show,
    reporting.report,
    fixing.fix,
    comparing.compare,
    watching.watch,
    removing.erase,
    removing.prune,
]

for command in COMMANDS:
    app.command()(explained(command))
app.add_typer(labels.app, name="labels")
app.add_typer(exporting.app, name="export")

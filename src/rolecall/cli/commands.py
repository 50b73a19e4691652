"""The `rolecall` command and its verbs."""

from collections.abc import Callable

import typer

from rolecall.cli import reading, running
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
    running.run,
    reading.runs,
    reading.query,
    reading.show,
]

for command in COMMANDS:
    app.command()(explained(command))

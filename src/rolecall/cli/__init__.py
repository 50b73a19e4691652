"""The command line. Results go to stdout, progress and errors to stderr."""

import io
import os
import sys


def main() -> None:
    # Under a C locale Python may take the terminal for ASCII, and Chinese would not survive.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")

    from rolecall.cli.commands import app

    app(prog_name="rolecall")


def as_text(argument: str) -> str:
    """An argument as UTF-8, whatever the locale made of its bytes."""
    return (
        os.fsencode(argument).decode(errors="replace") if not argument.isprintable() else argument
    )

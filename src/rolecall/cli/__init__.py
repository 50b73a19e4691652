"""The command line. Results go to stdout, progress and errors to stderr."""

import gc
import io
import logging
import os
import sys

from rolecall.base.environment import switch_off_telemetry, tune_collector


def main() -> None:
    switch_off_telemetry()
    tune_collector()
    # A full disk is reported once, by the run, and not for each log line that Prefect cannot send.
    logging.raiseExceptions = False
    if sys.getfilesystemencoding() == "ascii":
        # Under a bare C locale, Chinese would not survive in arguments or file names.
        arguments = [sys.executable, "-P", "-m", "rolecall", *sys.argv[1:]]
        os.execve(sys.executable, arguments, os.environ | {"PYTHONUTF8": "1"})
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")

    from rolecall.cli.commands import app
    from rolecall.cli.options import PIPE_CLOSED

    try:
        app(prog_name="rolecall")
    except (SystemExit, BrokenPipeError) as ending:
        # Rich and Typer answer a closed pipe with status 1, which to us means that a gate failed.
        if not any(isinstance(each, BrokenPipeError) for each in (ending, ending.__context__)):
            raise
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(PIPE_CLOSED)
    finally:
        # On its way out Python would search the libraries' objects for garbage, for seconds.
        gc.freeze()

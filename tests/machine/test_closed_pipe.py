"""A reader such as `head` may leave at any time. Status 1 would say that a gate had failed."""

import os
import subprocess
import sys

import pytest

PRINTING = """
from rolecall.cli import commands, main, options, terminal

@commands.app.command()
@options.explained
def styled():
    terminal.say("The verdict")

@commands.app.command()
@options.explained
def failed():
    print("The verdict")
    raise commands.typer.Exit(1)

main()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("word", "stream"),
    [("styled", "stdout"), ("failed", "stdout"), ("--help", "stdout"), ("report", "stderr")],
)
def test_the_status_is_141(tmp_path, word, stream):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: writer}
    ended = subprocess.run([sys.executable, "-c", PRINTING, word], cwd=tmp_path, **streams)
    os.close(writer)
    assert (ended.returncode, ended.stdout or b"", ended.stderr or b"") == (141, b"", b"")

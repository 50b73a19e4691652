"""Starts the process in which Great Expectations runs, and hands it tables to check.

That library takes longer to import than a small run's calls take, so it loads beside them. One
process serves all of a program's runs.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from rolecall.errors import RunError

_turn = threading.RLock()
# By its owner's id, as a fork must not share its parent's.
_processes: dict[int, subprocess.Popen[bytes]] = {}


def start_checker() -> subprocess.Popen[bytes]:
    """Returns at once. A process that has died is replaced."""
    with _turn:
        process = _processes.get(os.getpid())
        if process is None or process.poll() is not None:
            _stop()
            process = _processes[os.getpid()] = subprocess.Popen(
                [sys.executable, "-P", "-m", "rolecall.orchestration.checker_process"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        return process


def check_table(parquet: Path, key: list[str], filled: list[str]) -> list[dict[str, Any]]:
    """Each expectation's outcome. The `filled` columns are null just where the status is not ok."""
    with _turn:
        process = start_checker()
        assert process.stdin and process.stdout
        try:
            with suppress(BrokenPipeError):
                process.stdin.write(json.dumps([str(parquet), key, filled]).encode() + b"\n")
                process.stdin.flush()
            answer = json.loads(process.stdout.readline() or '"its process was stopped"')
            if isinstance(answer, str):
                raise RunError(f"The data checks could not be made ({answer}).")
        except BaseException:
            # After Ctrl-C, its answer would be taken for that of the next table.
            _stop()
            raise
    return list(answer)


@atexit.register
def _stop() -> None:
    if process := _processes.pop(os.getpid(), None):
        with suppress(BrokenPipeError), process:
            process.kill()

"""Run llama.cpp as an OpenAI-protocol server on loopback.

It runs in a child process (see worker.py), because native code writes to the terminal, installs
signal handlers, aborts on a damaged file and has threads that race the interpreter's exit.
"""

import atexit
import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from rolecall.errors import InputError


@dataclass(frozen=True)
class Endpoint:
    api_base: str
    api_key: str


Worker = subprocess.Popen[bytes]

_running: dict[tuple[Path, int, int], tuple[Worker, Endpoint]] = {}
_lock = threading.Lock()


def serve(path: Path, *, slots: int, context: int) -> Endpoint:
    """Serve `slots` calls at once, of `context` tokens each, until this process ends.

    The same arguments give the same server, or a new one if that has died.
    """
    key = (path.absolute(), slots, context)
    with _lock:
        if key in _running and _running[key][0].poll() is not None:
            _stop(_running.pop(key)[0])
        if key not in _running:
            _running[key] = _start(*key)
        return _running[key][1]


def _start(path: Path, slots: int, context: int) -> tuple[Worker, Endpoint]:
    api_key = secrets.token_urlsafe(32)
    settings = {"path": str(path), "slots": slots, "context": context, "api_key": api_key}
    with tempfile.TemporaryFile() as log:
        worker = subprocess.Popen(
            # -P keeps this folder off the import path, where its modules could shadow others.
            [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            # Ctrl-C goes to the terminal's whole group, and what it means is the caller's choice.
            start_new_session=True,
        )
        assert worker.stdin and worker.stdout
        try:
            # Not as arguments, where any user of the machine could read the key.
            worker.stdin.write(json.dumps(settings).encode() + b"\n")
            address = worker.stdout.readline().decode().strip()
            if not address:
                log.seek(0)
                raise InputError(
                    f"{path}: llama.cpp cannot load it ({_cause(log.read())}). "
                    "Download it again, or choose another model."
                )
        except BaseException:
            _stop(worker)
            raise
    return worker, Endpoint(f"{address}/v1", api_key)


def _cause(log: bytes) -> str:
    text = log.decode(errors="replace").strip()
    if match := re.search(r"error loading model: (.+)", text):
        return match[1]
    return text.splitlines()[-1] if text else "it stopped, perhaps for lack of memory"


def _stop(worker: Worker) -> None:
    worker.kill()
    worker.wait()
    _close_pipes(worker)


def _close_pipes(worker: Worker) -> None:
    for pipe in (worker.stdin, worker.stdout):
        if pipe:
            pipe.close()


@atexit.register
def _stop_all() -> None:
    for worker, _ in list(_running.values()):
        _stop(worker)


def _disown_all() -> None:
    # A fork's copy of a pipe would keep that worker alive after its owner's death.
    global _lock
    _lock = threading.Lock()
    for worker, _ in _running.values():
        _close_pipes(worker)
    _running.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)

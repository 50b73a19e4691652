"""Runs a command to its end, and measures it with the processes that it starts."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

RSS_UNIT = 1 if sys.platform == "darwin" else 1024
# These could send a tool to the user's own servers, or change its defaults.
SETTINGS = ("PREFECT_", "INSPECT_", "OPENAI_", "LITELLM_", "PROMPTFOO_")


@dataclass(frozen=True)
class Measured:
    status: int
    output: str
    errors: str
    started: float
    ended: float
    cpu: float
    peak_bytes: int

    @property
    def wall(self) -> float:
        return self.ended - self.started


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder. From here on, being terminated cleans up as Ctrl-C does."""
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(prefix="rolecall-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def measure(
    command: Sequence[str | Path],
    folder: Path,
    allowed: Sequence[int] = (0,),
    settings: Mapping[str, str] | None = None,
) -> Measured:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.monotonic()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**_environment(folder), **(settings or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        )
        try:
            # The kernel adds in every descendant that was waited for, whatever its session, as
            # Rolecall waits for Prefect's server. CPU is their sum, and memory the largest's peak.
            _, status, usage = os.wait4(process.pid, 0)
            ended = time.monotonic()
            process.returncode = os.waitstatus_to_exitcode(status)
        finally:
            process.kill()
            process.wait()
        output.seek(0)
        errors.seek(0)
        measured = Measured(
            status=process.returncode,
            output=output.read(),
            errors=errors.read(),
            started=started,
            ended=ended,
            cpu=usage.ru_utime + usage.ru_stime,
            peak_bytes=usage.ru_maxrss * RSS_UNIT,
        )
    if measured.status not in allowed:
        said = (measured.output + measured.errors)[-4000:]
        sys.exit(f"{said}\n{Path(command[0]).name} {command[1]} exited with {measured.status}.")
    return measured


def _environment(folder: Path) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(SETTINGS) and not name.upper().endswith("_PROXY")
    }
    # Prefect's profiles and Inspect's traces otherwise live in the user's home.
    return inherited | {
        "PREFECT_HOME": str(folder / "prefect"),
        "XDG_DATA_HOME": str(folder / "share"),
    }

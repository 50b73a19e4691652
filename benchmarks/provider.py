"""Starts the scripted provider on loopback, in a process whose CPU is counted apart."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import httpx

from workload import CHECKOUT, REPLY


@dataclass
class Tally:
    """What the provider saw. Times are on the monotonic clock, which processes share."""

    by_model: dict[str, int] = field(default_factory=dict)
    prompt_characters: int = 0
    first: float = 0
    last: float = 0
    cpu: float = 0

    @property
    def calls(self) -> int:
        return sum(self.by_model.values())

    def count(self, model: str, characters: int, time: float) -> None:
        self.by_model[model] = self.by_model.get(model, 0) + 1
        self.prompt_characters += characters
        self.first, self.last = self.first or time, time


@dataclass(frozen=True)
class Provider:
    address: str

    @property
    def url(self) -> str:
        return f"{self.address}/v1"

    def take(self) -> Tally:
        """The tally since the last `take`."""
        return Tally(**httpx.post(f"{self.address}/take", trust_env=False, timeout=60).json())


@contextmanager
def scripted_provider(latency: float = 0, port: int = 0, reply: int = REPLY) -> Iterator[Provider]:
    """`reply` is the length of an evaluated model's replies, in characters."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        sys.exit(f"Cannot listen on port {port}: {error.strerror}.")
    with listener:
        provider = Provider(f"http://127.0.0.1:{listener.getsockname()[1]}")
        script = CHECKOUT / "benchmarks/provider_process.py"
        process = subprocess.Popen(
            [sys.executable, script, str(listener.fileno()), str(latency), str(reply)],
            env=os.environ | {"PYTHONPATH": str(CHECKOUT / "tests/support")},
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            start_new_session=True,
        )
    with process:
        try:
            # Answered only once the process is up, so its start is in nobody's figures.
            provider.take()
            yield provider
        finally:
            process.kill()

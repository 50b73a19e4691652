"""One attempt at a run: what every stage needs, in whichever process it runs."""

import socket
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from rolecall.spec.prices import Price
from rolecall.store.paths import Store


@dataclass(frozen=True)
class RunContext:
    store: Store
    run: str
    budget_usd: float | None = None
    prices: dict[str, Price] = field(default_factory=dict)
    retry_unusable: bool = False
    processes: int = 1
    """How many processes share each model's limits."""
    stopped: dict[str, str] = field(default_factory=dict)
    """Why a model was stopped while batches were waited for, by its identity."""
    attempt: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    started: float = field(default_factory=time.time)
    host: str = field(default_factory=socket.gethostname)

    @property
    def calls(self) -> Path:
        """SQLite's WAL is unsafe on a network disk, so each other host has its own reply store."""
        return self.store.calls if socket.gethostname() == self.host else self.store.host_calls()

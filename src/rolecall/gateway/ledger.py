"""What a run has spent, and the budget that caps it.

The ledger is a file of JSON lines that all of a run's processes append to under a lock, which
unlike SQLite's WAL is safe on a network disk. It holds tokens, not dollars, so that a corrected
price corrects the past too.

Under a budget, a call first records a `hold` for the most that it could cost. A call that is lost,
or killed in flight, stays counted at that, since the provider may have billed it.
"""

import asyncio
import fcntl
import io
import json
import os
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rolecall.gateway.calls import Call, Reply
from rolecall.spec.models import Price


class BudgetReached(Exception):
    pass


class Ledger:
    def __init__(
        self, path: Path, budget: float | None, prices: Mapping[str, Price], attempt: str
    ) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o666)
        self._budget = budget
        self._prices = prices
        self._attempt = attempt
        self._read_to = 0
        self._committed = 0.0
        self._holds: dict[str, dict[str, Any]] = {}
        self._turn = asyncio.Lock()

    def close(self) -> None:
        os.close(self._file)

    async def hold(self, call: Call) -> str | None:
        """Reserve the most that a call could cost, waiting for calls in flight to make room."""
        if self._budget is None:
            return None
        entry = {"event": "hold", "id": uuid.uuid4().hex, "attempt": self._attempt} | _bounds(call)
        cost = self._cost(entry)
        async with self._turn:
            while True:
                with self._locked():
                    self._catch_up()
                    if cost == 0 or self._committed + cost <= self._budget:
                        self._append(entry | {"until": time.time() + call.model.timeout + 5})
                        return str(entry["id"])
                    if not any(map(self._in_flight, self._holds.values())):
                        raise BudgetReached
                await asyncio.sleep(0.02)

    def pay(self, hold: str | None, call: Call, reply: Reply) -> None:
        entry = {
            "event": "paid",
            "id": hold,
            "attempt": self._attempt,
            "input_tokens": reply.input_tokens,
            "cached_tokens": reply.cached_tokens,
            "output_tokens": reply.output_tokens,
        }
        with self._locked():
            self._append(entry | _bounds(call))

    def end(self, hold: str | None, call: Call, *, maybe_billed: bool) -> None:
        """Book a request that failed."""
        if hold or maybe_billed:
            with self._locked():
                self._append(
                    {"event": "lost" if maybe_billed else "free", "id": hold} | _bounds(call)
                )

    def _in_flight(self, hold: dict[str, Any]) -> bool:
        return bool(hold["attempt"] == self._attempt and hold["until"] > time.time())

    def _cost(self, entry: dict[str, Any]) -> float:
        price = self._prices[entry["model"]]
        if entry.get("input_tokens") is None:
            return price.of(entry["most_input"], 0, entry["most_output"] or 0)
        return price.of(entry["input_tokens"], entry["cached_tokens"], entry["output_tokens"])

    def _catch_up(self) -> None:
        unread = os.pread(self._file, os.fstat(self._file).st_size - self._read_to, self._read_to)
        self._read_to += len(unread)
        for line in io.BytesIO(unread):
            try:
                self._count(json.loads(line))
            except ValueError:
                continue  # blank, or torn by a full disk

    def _count(self, entry: dict[str, Any]) -> None:
        held = self._holds.pop(entry["id"], None)
        if held:
            self._committed -= self._cost(held)
        if entry["event"] == "hold":
            self._holds[entry["id"]] = entry
        if entry["event"] in ("hold", "paid", "lost"):
            self._committed += self._cost(entry)

    def _append(self, entry: dict[str, Any]) -> None:
        # The line break comes first, so that a torn line never swallows the next one.
        os.write(self._file, b"\n" + json.dumps(entry).encode())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        fcntl.flock(self._file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(self._file, fcntl.LOCK_UN)


def _bounds(call: Call) -> dict[str, Any]:
    return {
        "stage": call.stage,
        "model": call.model.name,
        "most_input": call.most_input_tokens,
        "most_output": call.model.max_tokens,
    }

"""What a run has spent, and the budget that caps it.

The ledger is a file of JSON lines that all of a run's processes append to under a lock, which
unlike SQLite's WAL is safe on a network disk. It holds tokens, not dollars, so that a corrected
price corrects the past too.

Under a budget, a call first records a `hold` for the most that it could cost. A call that is lost,
or killed in flight, stays counted at that, since the provider may have billed it, until the
user releases it. A batch is held as one call, until it ends.
"""

import asyncio
import fcntl
import io
import json
import math
import os
import shlex
import time
import uuid
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from rolecall.base.notices import Notice, sentences
from rolecall.base.progress import watcher
from rolecall.gateway.calls import Call, Reply
from rolecall.spec.prices import Price


class BudgetReached(Exception):
    def __init__(self, notice: Notice) -> None:
        super().__init__(notice)
        self.notice = notice
        """Where the money went, and how to go on."""


class Hold(NamedTuple):
    id: str | None
    """None with no budget."""
    call: Call
    limit: int | None
    """The most tokens that the reply may take."""

    @property
    def names(self) -> dict[str, Any]:
        return {"stage": self.call.stage, "model": self.call.model.name}

    @property
    def bounds(self) -> dict[str, Any]:
        return self.names | {"most_input": self.call.most_input_tokens, "most_output": self.limit}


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
        self._path = path
        self._paid = self._lost = self._held = 0.0
        self._holds: dict[str, dict[str, Any]] = {}
        self._turn = asyncio.Lock()

    def close(self) -> None:
        os.close(self._file)

    async def hold(self, call: Call, limit: int | None) -> Hold:
        """Reserve the most that a call could cost, waiting for calls in flight to make room.

        Where that is still too much, room to reason gives way to what the budget has left.
        """
        if self._budget is None:
            return Hold(None, call, limit)
        hold = Hold(uuid.uuid4().hex, call, limit)
        async with self._turn:
            while True:
                with self._locked():
                    self._catch_up()
                    if not self._fits(hold) and not any(map(self._in_flight, self._holds.values())):
                        hold = hold._replace(limit=limit_within(self._room(), call) or limit)
                        if not self._fits(hold):
                            raise self.reached()
                    if self._fits(hold):
                        entry = {"event": "hold", "id": hold.id, "attempt": self._attempt}
                        until = time.time() + call.model.timeout + 5
                        self._append(entry | hold.bounds | {"until": until})
                        return hold
                await asyncio.sleep(0.02)

    def pay(self, hold: Hold, reply: Reply) -> None:
        # Bounds stand in only for counts that the provider did not give.
        about = hold.bounds if reply.input_tokens is None else hold.names
        with self._locked():
            self._append(self._payment(hold.id, reply) | about)

    def end(self, hold: Hold, *, maybe_billed: bool) -> None:
        """Book a request that failed."""
        if hold.id or maybe_billed:
            event = "lost" if maybe_billed else "free"
            with self._locked():
                self._append({"event": event, "id": hold.id} | hold.bounds)

    def room(self) -> float:
        """The dollars that are neither spent nor held."""
        with self._locked():
            self._catch_up()
        return self._room()

    def hold_batch(self, batch: str, model: str, calls: Sequence[tuple[int, int]]) -> None:
        """It is held with no budget too, as a later attempt may have one.

        `calls` are the most input and output tokens of each, as each has the price of its size.
        """
        bounds = {"model": model, "calls": calls}
        with self._locked():
            self._append({"event": "hold", "id": batch, "attempt": None, "batch": True} | bounds)

    def end_batch(
        self, batch: str, billed: Sequence[tuple[str, Reply | None, dict[str, Any]]] = ()
    ) -> None:
        """Book each key's reply, or its loss, with its bounds. Doing so again changes nothing."""
        with self._locked():
            booked = {entry["id"] for entry in _entries(self._path.read_bytes())}
            for key, reply, bounds in billed:
                if (id_ := f"{batch}:{key[:16]}") not in booked:
                    entry = self._payment(id_, reply) if reply else {"event": "lost", "id": id_}
                    self._append(entry | bounds | {"batch": True})
            self._append({"event": "free", "id": batch})
            os.fsync(self._file)

    def release_holds(self, running: Container[str]) -> int:
        """Stop counting what was lost or killed, which no `running` batch is. Returns how many."""
        with self._locked():
            doubtful: set[object] = set()
            for number, entry in enumerate(_entries(self._path.read_bytes())):
                doubtful.discard(entry["id"])
                if entry["event"] == "release":
                    doubtful.clear()
                elif entry["event"] == "lost":
                    doubtful.add(number)
                elif entry["event"] == "hold" and entry["id"] not in running:
                    doubtful.add(entry["id"])
            for id_ in filter(lambda each: isinstance(each, str), doubtful):
                self._append({"event": "free", "id": id_})
            if doubtful:
                self._append({"event": "release", "id": None})
        return len(doubtful)

    def reached(self) -> BudgetReached:
        running = sum(self._cost(hold) for hold in self._holds.values() if hold.get("batch"))
        doubtful = self._lost + self._held - running
        parts, way_out = [Notice("stops.paid", dollars=_dollars(self._paid))], None
        if running:
            parts.append(Notice("stops.held_for_batches", dollars=_dollars(running)))
        if doubtful > 1e-9:
            parts.append(Notice("stops.held_for_lost", dollars=_dollars(doubtful)))
            run, store = self._path.parent.name, str(self._path.parents[2])
            release = shlex.join(["rolecall", "release-holds", run, "--store", store])
            way_out = Notice("stops.release_holds", command=release)
        reached = Notice("stops.budget", budget=self._budget, parts=parts)
        return BudgetReached(sentences(reached, way_out) if way_out else reached)

    def _fits(self, hold: Hold) -> bool:
        cost = self._cost(hold.bounds)
        return cost == 0 or cost <= self._room()

    def _room(self) -> float:
        # The last term keeps rounding from refusing a call that fits exactly.
        spent = self._paid + self._lost + self._held - 1e-12
        return math.inf if self._budget is None else self._budget - spent

    def _payment(self, id_: str | None, reply: Reply) -> dict[str, Any]:
        return {
            "event": "paid",
            "id": id_,
            "attempt": self._attempt,
            "input_tokens": reply.input_tokens,
            "cached_tokens": reply.cached_tokens,
            "output_tokens": reply.output_tokens,
            "cache_write_tokens": reply.cache_write_tokens,
        }

    def _in_flight(self, hold: dict[str, Any]) -> bool:
        return bool(hold["attempt"] == self._attempt and hold["until"] > time.time())

    def _cost(self, entry: dict[str, Any]) -> float:
        price, batch = self._prices[entry["model"]], entry.get("batch", False)
        if entry.get("input_tokens") is None:
            calls = entry.get("calls") or [(entry["most_input"], entry["most_output"] or 0)]
            return sum(price.at_most(*bounds, batch=batch) for bounds in calls)
        counts = (entry["input_tokens"], entry["cached_tokens"], entry["output_tokens"])
        return price.of(*counts, entry.get("cache_write_tokens", 0), batch=batch)

    def _catch_up(self) -> None:
        if self._budget is None:
            return
        unread = os.pread(self._file, os.fstat(self._file).st_size - self._read_to, self._read_to)
        self._read_to += len(unread)
        lines = sum(line != b"\n" for line in io.BytesIO(unread))
        for entry in _entries(unread):
            self._count(entry)
            lines -= 1
        if lines:
            watcher().doubted(Notice("gateway.ledger_damaged", path=str(self._path)))

    def _count(self, entry: dict[str, Any]) -> None:
        held = self._holds.pop(entry["id"], None)
        if held:
            self._held -= self._cost(held)
        match entry["event"]:
            case "hold":
                self._holds[entry["id"]] = entry
                self._held += self._cost(entry)
            case "paid":
                self._paid += self._cost(entry)
            case "lost":
                self._lost += self._cost(entry)
            case "release":
                self._lost = 0.0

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


def _entries(lines: bytes) -> Iterator[dict[str, Any]]:
    for line in io.BytesIO(lines):
        try:
            yield json.loads(line)
        except ValueError:
            continue  # blank, or torn by a full disk


def _dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def limit_within(dollars: float, call: Call, *, batch: bool = False) -> int | None:
    """The highest limit that so much pays for, or the role's default if that is higher.

    None if the limit may not give way: it is the user's, or the call was already cut off once.
    """
    model, price = call.model, call.model.price
    if not (model.room and price) or "room" in call.sample or math.isinf(dollars):
        return None
    if not (each := price.a_token_out(call.most_input_tokens, batch=batch)):
        return None
    left = dollars - price.at_most(call.most_input_tokens, 0, batch=batch)
    return max(model.max_tokens or 0, math.ceil(left / each) - 1)

"""A gateway that sets aside the calls that belong in a batch, and makes the others as usual."""

import json
import tempfile
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.core import Gateway
from rolecall.gateway.ping import STAGE as PING
from rolecall.gateway.prompt_cache import fewest_uses_in_batch, prefixes
from rolecall.gateway.session import Answer, Session
from rolecall.spec.models import Model
from rolecall.store.run_context import RunContext

T = TypeVar("T")
R = TypeVar("R")


class Deferred(Exception):
    """A reply will come from a batch, so what depends on it cannot be asked yet."""

    def __init__(self, call: Call | None = None) -> None:
        self.call = call


class Pile:
    """The calls that wait for one model's next batches. They are kept on the disk."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.places: dict[str, tuple[int, int]] = {}
        """For each key, the number of its step and its place in the file."""
        self.re_asks: set[str] = set()
        self._prefixes: Counter[bytes] = Counter()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115

    def add(self, call: Call, step: int) -> None:
        if call.key not in self.places:
            self.places[call.key] = (step, self._file.seek(0, 2))
            parts = [call.stage, call.messages, call.schema, call.sample, call.fronts]
            self._file.write(json.dumps(parts).encode() + b"\n")
            self._prefixes.update(prefix.name for prefix in prefixes(call))
            self.re_asks.update([call.key] if call.sample.keys() & {"attempt", "room"} else [])

    def calls(self) -> Iterator[Call]:
        """In the graph's order, which puts a front's first call well before those that read it."""
        for _, place in sorted(self.places.values()):
            self._file.seek(place)
            stage, messages, schema, sample, fronts = json.loads(self._file.readline())
            yield Call(self.model, stage, messages, schema, sample, tuple(map(tuple, fronts)))

    @property
    def shared(self) -> set[bytes]:
        """A cache does not last from one wave to the next, so only these fronts are marked."""
        cache = self.model.prompt_cache
        fewest = fewest_uses_in_batch(cache) if cache else 0
        return {name for name, count in self._prefixes.items() if count >= fewest}

    def close(self) -> None:
        self._file.close()


class GatheringGateway(Gateway):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context, context.calls)
        self.piles: dict[tuple[str, str, bool], Pile] = {}
        self.awaited: dict[str, Model] = {}
        """The records of batches, already sent, that hold calls which an entry needs."""
        self.direct: set[str] = set()
        """The keys of stragglers."""

    async def ask(self, call: Call) -> Reply:
        if stored := self.finder.find(call):
            return stored
        self.finder.note_use(call)
        if stopped := self.why_stopped(call.model):
            return Reply(finish="error", detail=stopped)
        if holder := self.batches.holder(call.key):
            self.awaited[holder] = call.model
            raise Deferred
        if call.model.batch and call.stage != PING and call.key not in self.direct:
            raise Deferred(call)
        return await super().ask(call)

    def set_aside(self, call: Call, step: int) -> None:
        which = (call.model.name, call.model.identity, call.model.structured)
        if which not in self.piles:
            self.piles[which] = Pile(call.model)
        self.piles[which].add(call, step)

    def start_afresh(self) -> None:
        for pile in self.piles.values():
            pile.close()
        self.piles, self.awaited = {}, {}


class GatheringSession(Session):
    """Takes every row as far as it can go, and then raises `Deferred` if any had to stop."""

    def __init__(self, gateway: GatheringGateway, step: int) -> None:
        super().__init__(gateway, lambda _: None, step)
        self._gatherer, self._step = gateway, step
        self._deferred = False

    def each(
        self,
        model: Model,
        work: Callable[[T], Awaitable[list[R]]],
        units: Sequence[T],
        about: Callable[[T], Iterable[str]] = lambda _: (),
    ) -> list[R]:
        async def as_far_as_it_goes(unit: T) -> list[R]:
            try:
                return await work(unit)
            except Deferred:
                return []

        rows = super().each(model, as_far_as_it_goes, units, about)
        if self._deferred:
            self._gatherer.replies.write_uses()
            raise Deferred
        return rows

    async def ask(self, call: Call, read: Callable[[str], T], language: str) -> Answer[T]:
        try:
            return await super().ask(call, read, language)
        except Deferred as deferred:
            self._deferred = True
            if deferred.call:
                self._gatherer.set_aside(deferred.call, self._step)
            raise

"""A shard's use of the gateway: its rows run side by side, and unusable replies are re-asked."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from rolecall.base.statuses import UNUSABLE, Status
from rolecall.base.templates import render, user_message
from rolecall.gateway import limits
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.core import Gateway
from rolecall.gateway.parsing.json_slips import mended
from rolecall.gateway.parsing.structured_output import Unreadable, refuse_draft
from rolecall.gateway.stored.larger_context import with_more_room
from rolecall.spec.models import Model

T = TypeVar("T")
R = TypeVar("R")

# A truncated reply used its whole token budget, so it is the dearest one to ask for again.
RE_ASKS = {Status.UNPARSEABLE: 2, Status.EMPTY: 2, Status.TRUNCATED: 1}


@dataclass(frozen=True)
class Answer(Generic[T]):
    """`value` is None unless the status is ok."""

    status: Status
    reply: Reply
    value: T | None = None
    detail: str | None = None

    @property
    def outcome(self) -> dict[str, str | None]:
        """The two columns that every row ends with."""
        return {"status": self.status.value, "detail": self.detail}


class Session:
    def __init__(
        self, gateway: Gateway, on_progress: Callable[[int], None], priority: int = 0
    ) -> None:
        """Of the shards that wait for one model, the one with the lowest `priority` goes first."""
        self._priority = priority
        self._gateway = gateway
        self._on_progress = on_progress
        self._done = 0
        self.store = gateway.context.store
        self.calls: Counter[str] = Counter()
        self.unusable = 0
        self.stops: set[str] = set()
        """Why any model that this shard needed was stopped."""

    def each(
        self, model: Model, work: Callable[[T], Awaitable[list[R]]], units: Sequence[T]
    ) -> list[R]:
        """Run `work` on every unit, as fast as `model` allows. Returns all the rows, in order."""
        done = self._gateway.run(self._each(model, work, units))
        return [row for rows in done for row in rows]

    def advance(self, units: int = 1) -> None:
        self._done += units
        self._on_progress(self._done)

    async def ask_text(self, call: Call) -> Answer[str]:
        return await self.ask(call, str, "en")

    async def ask(self, call: Call, read: Callable[[str], T], language: str) -> Answer[T]:
        """Ask until `read` takes the reply. It raises `Unreadable` to name what is wrong."""
        context, replies = self._gateway.context, self._gateway.replies
        answer, keys = await self._ask_a_few_times(call, read, language)
        if context.retry_unusable and answer.status in UNUSABLE:
            set_aside = replies.supersede(keys, before=context.started)
            again, new_keys = await self._ask_a_few_times(call, read, language)
            if again.status is not Status.ERROR:
                answer, keys = again, new_keys
            elif set_aside:
                # No reply is worse than an unusable one: it would break off a rollout.
                replies.restore(set_aside, instead_of=new_keys)
        self.calls[call.stage] += len(keys) - (answer.status is Status.ERROR)
        self.unusable += answer.status in UNUSABLE
        return answer

    async def _ask_a_few_times(
        self, first: Call, read: Callable[[str], T], language: str
    ) -> tuple[Answer[T], list[str]]:
        call, keys = first, []
        while True:
            reply = await self._gateway.ask(call)
            if roomier := with_more_room(call, reply):
                call, reply = roomier, await self._gateway.ask(roomier)
            keys.append(call.key)
            status, detail, messages = reply.status, reply.problem, call.messages
            if status is Status.ERROR and (stop := self._gateway.client(call.model).stopped):
                self.stops.add(stop)
            again = first.sample | {"attempt": len(keys)}
            if status is Status.OK:
                try:
                    if call.schema and reply.cut_off:
                        refuse_draft(reply.text)
                    return Answer(status, reply, read(reply.text)), keys
                except Unreadable as fault:
                    facts = {"fault": fault.fault, "cut_off": reply.cut_off, **fault.facts}
                    status, detail = Status.UNPARSEABLE, render("en/fault", **facts)
                    said = {"role": "assistant", "content": reply.text}
                    messages = [*first.messages, said, user_message(f"{language}/again", **facts)]
            call = replace(first, messages=messages, sample=again)
            # Where a second try is already stored, later stages may have been paid for on it.
            if status is Status.UNPARSEABLE and not (reply.cut_off or self._is_stored(call)):
                with suppress(Unreadable):
                    return Answer(Status.OK, reply, read(mended(reply.text, first.messages))), keys
            if len(keys) > RE_ASKS.get(status, 0):
                return Answer(status, reply, detail=detail), keys

    def _is_stored(self, call: Call) -> bool:
        return self._gateway.replies.get(call.key) is not None

    async def _each(
        self, model: Model, work: Callable[[T], Awaitable[list[R]]], units: Sequence[T]
    ) -> list[list[R]]:
        rows_under_way = self._gateway.client(model).rows_under_way

        async def in_turn(unit: T) -> list[R]:
            async with rows_under_way.one():
                return await work(unit)

        limits.priority.set(self._priority)
        tasks = [asyncio.ensure_future(in_turn(unit)) for unit in units]
        try:
            return await asyncio.gather(*tasks)
        except BaseException:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            raise

"""A shard's use of the gateway: its rows run side by side, and unusable replies are re-asked."""

import asyncio
import uuid
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Generic, TypeVar

from rolecall.base.statuses import UNUSABLE, Status
from rolecall.base.templates import declared, user_message
from rolecall.gateway import limits
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.core import Gateway
from rolecall.gateway.parsing.json_slips import mended
from rolecall.gateway.parsing.structured_output import Unreadable, refuse_draft
from rolecall.gateway.shortening import checked
from rolecall.gateway.stored.finding import Purpose, purpose
from rolecall.gateway.stored.larger_context import with_more_room
from rolecall.gateway.takes import Broken, Take, under_way
from rolecall.spec.apps import Disturbed
from rolecall.spec.models import Model

T = TypeVar("T")
R = TypeVar("R")

# A reply that was cut off is asked again only with more room. These are for all others.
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
        self._id = uuid.uuid4().hex[:16]
        self.store = gateway.context.store
        self.calls: Counter[str] = Counter()
        self.unusable = 0
        self.refused = 0
        """How many calls were refused at no cost, which the next run asks again."""
        self.disturbed: list[Disturbed] = []
        self.stops: set[str] = set()
        """Why any model that this shard needed was stopped."""

    def each(
        self,
        model: Model,
        work: Callable[[T], Awaitable[list[R]]],
        units: Sequence[T],
        about: Callable[[T], Iterable[str]] = lambda _: (),
    ) -> list[R]:
        """Run `work` on every unit, as fast as `model` allows. Returns all the rows, in order.

        `about` gives the ids of the conversations that a unit's calls may quote.
        """

        templates = declared.get()

        async def work_about(unit: T) -> list[R]:
            # The gateway's loop starts from an empty context.
            declared.set(templates)
            with self.about(about(unit)):
                return await work(unit)

        done = self._gateway.run(self._each(model, work_about, units))
        return [row for rows in done for row in rows]

    @contextmanager
    def about(self, conversations: Iterable[str]) -> Iterator[None]:
        """Record the calls made within as these conversations', so that they can be erased."""
        before = purpose.set(Purpose(self._id, tuple(conversations)))
        try:
            yield
        finally:
            purpose.reset(before)

    def wrote(self, shard: str) -> None:
        """Record which shard rests on this session's calls."""
        if self.calls and self._gateway.finder.writes:
            self._gateway.replies.note_shard(self._id, shard)

    def advance(self, units: int = 1) -> None:
        self._done += units
        self._on_progress(self._done)

    async def unbroken(self, converse: Callable[[], Awaitable[T]]) -> T:
        """Hold conversations that an app or agent may remember, from the start if one breaks.

        `converse` may be run several times, and its calls to that model go one after another.
        """
        take = Take(self._gateway)
        while True:
            before = under_way.set(take)
            try:
                held = await converse()
                if disturbed := take.disturbance():
                    self.disturbed.append(disturbed)
                return held
            except Broken as broken:
                self.calls -= take.calls
                await asyncio.sleep(broken.pause)
                take = take.next()
            finally:
                under_way.reset(before)

    async def ask_text(self, call: Call) -> Answer[str]:
        return await self.ask(call, str, "en")

    async def ask(self, call: Call, read: Callable[[str], T], language: str) -> Answer[T]:
        """Ask until `read` takes the reply. It raises `Unreadable` to name what is wrong."""
        gateway, take = self._gateway, under_way.get()
        if take and take.number and call.model.takes_ids:
            call = replace(call, sample=call.sample | {"restart": take.number})
        answer, keys = await self._ask_with_room(call, read, language)
        retried = gateway.context.retry_unusable and answer.status in UNUSABLE
        if retried or _cost_nothing(answer.reply, call.model):
            set_aside = gateway.finder.set_aside(keys if retried else keys[-1:])
            again, new_keys = await self._ask_with_room(call, read, language)
            if again.status is not Status.ERROR:
                answer, keys = again, new_keys
            elif set_aside:
                # No reply is worse than an unusable one: it would break off a rollout.
                gateway.replies.restore(set_aside, instead_of=new_keys if retried else keys[-1:])
        used = len(keys) - (answer.status is Status.ERROR)
        self.calls[call.stage] += used
        if take:
            take.calls[call.stage] += used
        self.unusable += answer.status in UNUSABLE
        self.refused += _cost_nothing(answer.reply, call.model)
        return answer

    async def _ask_with_room(
        self, first: Call, read: Callable[[str], T], language: str
    ) -> tuple[Answer[T], list[str]]:
        answer, keys = await self._ask_a_few_times(first, read, language)
        for room in count(1):
            if not (answer.reply.cut_off or answer.reply.shortened):
                break
            call = replace(first, sample=first.sample | {"room": room})
            if not (self.is_stored(call) or self._make_room(call, answer.reply, answer.status)):
                break
            answer, more_keys = await self._ask_a_few_times(call, read, language)
            keys += more_keys
        return answer, keys

    async def _ask_a_few_times(
        self, first: Call, read: Callable[[str], T], language: str
    ) -> tuple[Answer[T], list[str]]:
        call, keys = first, []
        watching = under_way.get() if first.model.keeps_state else None
        take = watching if first.model.takes_ids else None
        while True:
            if watching:
                watching.note(call)
            reply = await (take or self._gateway).ask(call)
            if roomier := with_more_room(call, reply):
                call, reply = roomier, await self._gateway.ask(roomier)
            reply = checked(call, reply, lambda: self._gateway.finder.pings(first.model))
            keys.append(call.key)
            status, detail, messages = reply.status, reply.problem, call.messages
            if status is Status.ERROR and (stop := self._gateway.client(call.model).stopped):
                self.stops.add(stop)
            again = first.sample | {"attempt": len(keys)}
            if status is Status.OK:
                try:
                    if call.schema and reply.cut_off and not call.in_parts:
                        refuse_draft(reply.text)
                    return Answer(status, reply, read(reply.text)), keys
                except Unreadable as fault:
                    facts = {"fault": fault.fault, "cut_off": reply.cut_off, **fault.facts}
                    status, detail = Status.UNPARSEABLE, fault.notice(cut_off=reply.cut_off)
                    said = {"role": "assistant", "content": reply.text}
                    messages = [*first.messages, said, user_message(f"{language}/again", **facts)]
            call = replace(first, messages=messages, sample=again)
            # Where a second try is already stored, later stages may have been paid for on it.
            if status in RE_ASKS and not self.is_stored(call):
                if reply.cut_off:
                    if status is Status.TRUNCATED or self._make_room(first, reply, status):
                        return Answer(status, reply, detail=detail), keys
                elif reply.status is Status.OK:
                    with suppress(Unreadable):
                        value = read(mended(reply.text, first.messages))
                        return Answer(Status.OK, reply, value), keys
                if take:
                    take.begin_again_for(status, times=RE_ASKS[status])
                    return Answer(status, reply, detail=detail), keys
            if len(keys) > RE_ASKS.get(status, 0):
                return Answer(status, reply, detail=detail), keys

    def _make_room(self, call: Call, reply: Reply, status: Status) -> bool:
        reply_limits = self._gateway.client(call.model).reply_limits
        return reply_limits.make_room(call, reply, usable=status is Status.OK)

    def is_stored(self, call: Call) -> bool:
        return self._gateway.finder.find(call) is not None

    async def _each(
        self, model: Model, work: Callable[[T], Awaitable[list[R]]], units: Sequence[T]
    ) -> list[list[R]]:
        rows_under_way = self._gateway.client(model).rows_under_way

        async def in_turn(unit: T) -> list[R]:
            async with rows_under_way:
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


def _cost_nothing(reply: Reply, model: Model) -> bool:
    """Whether a prompt was too long for a server that may have more context by the next run."""
    if reply.status is not Status.TOO_LONG or model.sets_context or model.keeps_state:
        return False
    return not reply.shortened or (model.own_server and not (model.price and model.price.input))

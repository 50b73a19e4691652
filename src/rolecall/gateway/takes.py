"""Conversations with an app or agent that may remember them.

A take is one go at a conversation, under ids of its own. It is given up when a message may have
arrived but no reply did, as sending that again would put it there twice. Takes are numbered, so a
later run passes over those that broke and finds the replies of the one that did not.

Nobody examines a broken take, and what broke it may be the very fault that is sought. So the
restarts are counted, and so are the messages that were lost to the app's own failures.
"""

import asyncio
from collections import Counter
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Self

from rolecall.base.hashing import digest
from rolecall.base.statuses import Status
from rolecall.gateway.calls import Call, Place, Reply
from rolecall.gateway.core import Gateway
from rolecall.gateway.model_client import pause_after
from rolecall.gateway.sending.values import values_of
from rolecall.spec.apps import Disturbed


class Broken(Exception):
    """This take cannot go on."""

    def __init__(self, pause: float = 0) -> None:
        self.pause = pause


@dataclass
class _Setbacks:
    failures: int = 0
    """Since a take last got further than those before it."""
    furthest: int = 0
    unusable: Counter[Status] = field(default_factory=Counter)
    first: Call | None = None
    """It says whose conversation this is."""
    keys: set[str] = field(default_factory=set)
    """Of the calls of every take, answered or not."""


class Take:
    def __init__(self, gateway: Gateway, number: int = 0, before: _Setbacks | None = None) -> None:
        self.number = number
        self.calls: Counter[str] = Counter()
        """How many replies it rests on, by stage."""
        self._gateway = gateway
        self._setbacks = before or _Setbacks()
        self._place: Place | None = None
        self._answered = 0
        self._is_sending = False
        self._turn = asyncio.Lock()

    def next(self) -> Self:
        return type(self)(self._gateway, self.number + 1, self._setbacks)

    def note(self, call: Call) -> None:
        """Also for an app that takes no ids, whose failures are hidden by a plain retry."""
        self._setbacks.first = self._setbacks.first or call
        self._setbacks.keys.add(call.key)

    def disturbance(self) -> Disturbed | None:
        """It rests on the store alone, so a later run that asks nothing finds the same."""
        setbacks = self._setbacks
        failed = setbacks.keys & self._gateway.replies.failures
        if not (setbacks.first and (self.number or failed)):
            return None
        return Disturbed(
            persona_id=values_of(setbacks.first)["persona_id"],
            item_id=setbacks.first.sample.get("item", ""),
            restarts=self.number,
            failures=len(failed) + setbacks.unusable.total(),
        )

    async def ask(self, call: Call) -> Reply:
        async with self._turn:
            place = self._place or _first_place(call, self._gateway.context.attempt)
            call = call.at(place)
            if not (self._is_sending or self._gateway.finder.find(call)):
                if not self._gateway.replies.follows(place):
                    raise Broken
                self._is_sending = True
            reply = await self._gateway.ask(call)
            if reply.passing:
                self._fail(call.model.retries)
            self._place = place._replace(after=call.mark)
            self._answered += 1
            return reply

    def begin_again_for(self, status: Status, times: int) -> None:
        """Where a model would be asked again for an unusable reply, the conversation is."""
        self._setbacks.unusable[status] += 1
        if self._setbacks.unusable[status] <= times:
            raise Broken

    def _fail(self, retries: int) -> None:
        setbacks = self._setbacks
        if self._answered > setbacks.furthest:
            setbacks.furthest, setbacks.failures = self._answered, 0
        setbacks.failures += 1
        if setbacks.failures <= retries:
            raise Broken(pause_after(setbacks.failures))


def _first_place(call: Call, attempt: str) -> Place:
    # An agent goes on from its stored rounds, as it can be given `messages`. An app may have been
    # restarted since, or have met these ids from another store, so each attempt has its own.
    salt = attempt if call.model.http else ""
    return Place(digest(call.model.key, call.sample)[:24], None, salt)


under_way: ContextVar[Take | None] = ContextVar("under_way", default=None)


def has_failed() -> bool:
    """Whether the conversation under way has lost a message to its app's or agent's own failure."""
    disturbed = (take := under_way.get()) and take.disturbance()
    return bool(disturbed and disturbed.failures)

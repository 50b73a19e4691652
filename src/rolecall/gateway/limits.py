"""How fast one model may be called: connections, requests a minute and tokens a minute."""

import asyncio
import heapq
import time
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from itertools import count

from aiolimiter import AsyncLimiter

# The priority of the shard that a call is made for. The lowest number goes first.
priority: ContextVar[int] = ContextVar("priority", default=0)


class Turns:
    """A semaphore that lets in the lowest `priority` first, and equals in order of arrival."""

    def __init__(self, allowed: float) -> None:
        self.allowed = allowed
        self._taken = 0
        self._arrivals = count()
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []

    async def __aenter__(self) -> None:
        if not self._waiting and self._taken < int(self.allowed):
            self._taken += 1
            return
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority.get(), next(self._arrivals), turn))
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if turn.done() and not turn.cancelled():
                await self.__aexit__()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._taken -= 1
        self._admit()

    def _admit(self) -> None:
        while self._waiting and self._taken < int(self.allowed):
            *_, turn = heapq.heappop(self._waiting)
            if not turn.cancelled():
                self._taken += 1
                turn.set_result(None)


class Connections:
    """They halve after a 429, and grow back by one a round of successes."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._turns = Turns(most)
        self._cuts = 0

    async def __aenter__(self) -> int:
        """Hold a connection. Returns the ticket that `cut` takes."""
        await self._turns.__aenter__()
        return self._cuts

    async def __aexit__(self, *_: object) -> None:
        await self._turns.__aexit__()

    def cut(self, ticket: int) -> None:
        # Requests that were already out when we last cut say nothing new.
        if ticket == self._cuts:
            self._cuts += 1
            self._turns.allowed = max(1.0, self._turns.allowed / 2)

    def grow(self) -> None:
        self._turns.allowed = min(self._most, self._turns.allowed + 1 / self._turns.allowed)


class Rate:
    """So many units a minute, spread evenly: providers count over less than a whole minute."""

    def __init__(self, per_minute: float | None, burst: float) -> None:
        self._limiter = AsyncLimiter(burst, 60 * burst / per_minute) if per_minute else None
        self._turn = asyncio.Lock()

    async def take(self, units: float) -> None:
        if self._limiter is None:
            return
        async with self._turn:
            while units > 0:
                await self._limiter.acquire(min(units, self._limiter.max_rate))
                units -= self._limiter.max_rate


class Pace:
    """Keeps under a rate limit that nobody stated, where each refusal costs a conversation.

    After one, messages go at half the rate that has been got through so far, and gain 1% each.
    """

    _WIDEST_GAP = 10
    # Fewer say too little about a rate.
    _FEWEST_SENT = 10

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._first = self._next = self._gap = 0.0
        self._sent = 0
        self._was_refused = False

    def refused(self, wait: float) -> None:
        self._was_refused = True
        self._next = max(self._next, time.monotonic() + wait)

    async def take(self, ready: Callable[[], Awaitable[None]]) -> None:
        """Wait for a turn, and for `ready`."""
        async with self._turn:
            while (left := self._next - time.monotonic()) > 0:
                await asyncio.sleep(left)
            await ready()
            now = time.monotonic()
            self._first = self._first or now
            if self._was_refused:
                usual = (now - self._first) / max(self._sent, self._FEWEST_SENT)
                self._gap, self._was_refused = min(2 * usual, self._WIDEST_GAP), False
            self._gap *= 0.99
            self._sent += 1
            # The loop cannot sleep for less than a millisecond.
            self._next = now + round(self._gap, 3)

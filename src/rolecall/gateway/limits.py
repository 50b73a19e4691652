"""How fast one model may be called: connections, requests a minute and tokens a minute."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiolimiter import AsyncLimiter


class Connections:
    """A first-come semaphore that halves after a 429 and grows back by one a round of successes."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._allowed = float(most)
        self._open = 0
        self._cuts = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    @asynccontextmanager
    async def one(self) -> AsyncIterator[int]:
        """Hold a connection. Yields the ticket that `cut` takes."""
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        self._admit()
        try:
            await turn
            yield self._cuts
        finally:
            if turn.done() and not turn.cancelled():
                self._open -= 1
                self._admit()

    def cut(self, ticket: int) -> None:
        # Requests that were already out when we last cut say nothing new.
        if ticket == self._cuts:
            self._cuts += 1
            self._allowed = max(1.0, self._allowed / 2)

    def grow(self) -> None:
        self._allowed = min(self._most, self._allowed + 1 / self._allowed)

    def _admit(self) -> None:
        while self._waiting and self._open < int(self._allowed):
            turn = self._waiting.popleft()
            if not turn.cancelled():
                self._open += 1
                turn.set_result(None)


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

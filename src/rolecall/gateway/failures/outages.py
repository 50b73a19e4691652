"""Waiting for a model that has answered before and is now down."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.gateway.failures.faults import Fault
from rolecall.spec.models import Model

FIRST_PAUSE = 1.0
LONGEST_PAUSE = 30.0
# So many requests failing in a row, for whichever calls, are a reason to look.
FAILURES_BEFORE_CHECK = 8


class Outages:
    """While a model is down its calls wait here, and one small ping at a time is sent."""

    def __init__(
        self,
        model: Model,
        ping: Callable[[], Awaitable[Fault | None]],
        give_up: Callable[[str, str], None],
    ) -> None:
        """`ping` returns its fault if the model is still down."""
        self._name = model.name
        # Nobody would restart the embedded server, and an agent cannot be pinged.
        self._patience = 0 if model.weights_path or model.agent_folder else model.outage_wait
        self._ping = ping
        self._give_up = give_up
        self._was_up = False
        self._failures = 0
        self._watch: asyncio.Task[None] | None = None
        self.count = 0
        """How many outages have been found."""

    def answered(self) -> None:
        self._was_up, self._failures = True, 0

    def failed(self) -> None:
        self._failures += 1
        if self._failures >= FAILURES_BEFORE_CHECK:
            self.check()

    def check(self) -> bool:
        """Start finding out whether the model is down. False if it is not one to wait for."""
        if not (self._was_up and self._patience):
            return False
        if self._watch is None or self._watch.done():
            self._watch = asyncio.create_task(self._wait_out())
            self._watch.add_done_callback(lambda watch: watch.cancelled() or watch.exception())
        return True

    async def over(self) -> None:
        if self._watch and not self._watch.done():
            await asyncio.shield(self._watch)

    async def close(self) -> None:
        if self._watch:
            self._watch.cancel()
            await asyncio.gather(self._watch, return_exceptions=True)

    async def _wait_out(self) -> None:
        began, pause, pings = time.monotonic(), FIRST_PAUSE, 0
        while fault := await self._ping():
            pings += 1
            self.count += pings == 1
            left = self._patience - (time.monotonic() - began)
            if left <= 0:
                cause = Notice("stops.down", span=_span(self._patience), fault=fault.notice)
                self._give_up(cause, Notice("stops.wait_longer"))
                return
            # One failed ping may be chance, and is not worth a line.
            if pings == 2:
                facts = {"fault": fault.notice, "span": _span(self._patience)}
                watcher().noted(Notice("gateway.down", model=self._name, **facts))
            await asyncio.sleep(min(max(pause, fault.wait or 0), LONGEST_PAUSE, left))
            pause = min(2 * pause, LONGEST_PAUSE)
        self._failures = 0
        if pings >= 2:
            span = _span(time.monotonic() - began)
            watcher().noted(Notice("gateway.back", model=self._name, span=span))


def _span(seconds: float) -> Notice:
    if seconds >= 120:
        return Notice("stops.minutes", count=seconds / 60)
    return Notice("stops.seconds", count=seconds)

"""The client of one model: its limits, its dialect, one layer of retries, and when to stop."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Collection
from contextlib import nullcontext, suppress
from dataclasses import replace

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.secrets import keep_secret
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.failures.faults import FINAL, TEMPORARY, Fault, Kind
from rolecall.gateway.failures.outages import Outages
from rolecall.gateway.ledger import Ledger
from rolecall.gateway.limits import Connections, Pace, Rate, Turns
from rolecall.gateway.ping import STAGE as PING
from rolecall.gateway.ping import ping_after
from rolecall.gateway.sending import dialect
from rolecall.gateway.sending.addresses import is_plain
from rolecall.gateway.sending.reply_limits import ReplyLimits
from rolecall.gateway.sending.senders import Sender, connect
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.spec.models import Model

FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0
# Rate limits reset by the minute, so a 429 needs more patience than a 500.
EXTRA_RETRIES_WHEN_BUSY = 5
# A prompt that itself brings the server down must not be sent for ever.
OUTAGES_A_CALL = 3
# A call may fail for its words and not its shape, so one that no change helps proves little.
SEARCHES_A_SHAPE = 3
# An app or agent had the message, and may have acted on it before it failed.
OWN_FAILURES = (Kind.PASSING, Kind.LOST, Kind.REJECTED)


class Stopped(Exception):
    """No more calls go to this model in this attempt."""


def stop_notice(model: Model, cause: str, fix: str) -> Notice:
    if isinstance(cause, Notice) and "words" in cause.values:
        # A provider's own full stop would double ours.
        cause = Notice(cause.code, **cause.values | {"words": cause.values["words"].rstrip(".")})
    return Notice("stops.model", model=model.name, cause=cause, fix=fix)


class ModelClient:
    def __init__(self, model: Model, replies: ReplyStore, ledger: Ledger, processes: int) -> None:
        self._model = model
        self._replies = replies
        self._ledger = ledger
        connections = max(1, model.concurrency // processes)
        self._connections = Connections(connections)
        self._requests = Rate(model.rpm and model.rpm / processes, burst=1)
        self._tokens = Rate(model.tpm and model.tpm / processes, burst=(model.tpm or 0) / 60)
        self._pace = Pace()
        self.dialect = dialect.Dialect(model, replies)
        self.reply_limits = ReplyLimits(lambda: replies.pings(model.model))
        self._shapes_answered: set[tuple[str, ...]] = set()
        self._searches: Counter[tuple[str, ...]] = Counter()
        self._searching = asyncio.Lock()
        self._senders: dict[tuple[object, ...], asyncio.Task[Sender]] = {}
        self._outages = Outages(model, self._ping, self.stop)
        self.stopped: str | None = None
        self.failures_in_a_row = 0
        self._latest: Call | None = None
        # Only a few rows start ahead of the connections, so few prompts are in memory at once.
        # Rows that wait for a front to be cached leave connections idle, so more of those start.
        # An app's conversations that are under way at a kill are all begun again.
        ahead = 16 if model.prompt_cache else 2 if model.http else 4
        self.rows_under_way = Turns(ahead * connections)

    @property
    def has_answered(self) -> bool:
        return bool(self._shapes_answered)

    def stop(self, cause: str, fix: str) -> None:
        if self.stopped is None:
            self.stopped = stop_notice(self._model, cause, fix)
            watcher().noted(self.stopped)

    async def close(self) -> None:
        await self._outages.close()
        for connecting in self._senders.values():
            if connecting.done() and not connecting.exception():
                await connecting.result().close()

    async def send(self, call: Call) -> Reply:
        """Get a reply and store it. Raises `Fault`, `Stopped` or `BudgetReached`."""
        keep_secret(call.model.secrets)
        self._latest = call
        try:
            reply = await self._send_in_any_shape(call)
        except Fault as fault:
            gone = fault.kind is Kind.UNREACHABLE and _may_repeat(call, fault)
            if gone or fault.kind is Kind.DENIED:
                self.stop(fault.notice, fault.fix)
                raise Stopped from None
            self.failures_in_a_row += 1
            raise
        self.failures_in_a_row = 0
        return reply

    async def _send_in_any_shape(self, call: Call) -> Reply:
        shape, known = dialect.shape_of(call), self.dialect.changes_for(call)
        try:
            reply = await self._send_despite_outages(call)
        except Fault as fault:
            # Servers answer 500 when a chat template raises.
            refused = fault.kind is Kind.REJECTED or fault.status == 500
            if not refused or call.stage == PING or call.model.keeps_state:
                raise
            async with self._searching:
                learned = self.dialect.changes_for(call) != known
                found = None if learned else await self._search(call, shape, known)
            if not (learned or found):
                raise
            reply = found or await self._send_despite_outages(call)
        self._shapes_answered.add(shape)
        return reply

    async def _search(self, call: Call, shape: tuple[str, ...], known: set[str]) -> Reply | None:
        """Try the harmless changes on a call of a shape that has never been answered."""
        untried = [change for change in dialect.HARMLESS if dialect.alters(change, call, known)]
        if (
            not untried
            or shape in self._shapes_answered
            or self._searches[shape] >= SEARCHES_A_SHAPE
        ):
            return None
        self._searches[shape] += 1
        try:
            await self._send_in_dialect(ping_after(call))
        except Fault:
            return None
        # It goes once more as it was, or a server that has just recovered would seem to need them.
        for count in range(len(untried) + 1):
            with suppress(Fault):
                return await self._send_in_dialect(call, {*known, *untried[:count]})
        return None

    async def _send_despite_outages(self, call: Call) -> Reply:
        for _ in range(OUTAGES_A_CALL):
            before = self._outages.count
            try:
                return await self._send_with_retries(call)
            except Fault as fault:
                if fault.kind not in TEMPORARY or not self._outages.check():
                    raise
                await self._outages.over()
                if not _may_repeat(call, fault):
                    raise
                # With no outage to blame, it is this call that fails.
                if self._outages.count == before and fault.kind is not Kind.UNREACHABLE:
                    raise
        return await self._send_with_retries(call)

    async def _send_with_retries(self, call: Call) -> Reply:
        # Tenacity would be a sixth of a call's CPU, so it is brought in only after a failure.
        try:
            return await self._send_in_dialect(call)
        except Fault as fault:
            first = [fault]

        async def attempt() -> Reply:
            if first:
                raise first.pop()
            return await self._send_in_dialect(call)

        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda e: isinstance(e, Fault) and _may_repeat(call, e)),
            stop=self._has_tried_enough,
            wait=_wait,
            reraise=True,
        )
        reply: Reply = await retrying(attempt)
        return reply

    async def _ping(self) -> Fault | None:
        """Ask a tiny question once. Returns the fault, if it says that the model is down."""
        assert self._latest
        try:
            await self._send_in_dialect(ping_after(self._latest), pinging=True)
        except Fault as fault:
            if fault.kind in TEMPORARY:
                return fault
            if fault.kind is Kind.DENIED:
                self.stop(fault.notice, fault.fix)
        return None

    def _has_tried_enough(self, state: RetryCallState) -> bool:
        retries = self._model.retries
        if retries and _fault(state).kind is Kind.BUSY:
            retries += EXTRA_RETRIES_WHEN_BUSY
        return state.attempt_number > retries

    async def _send_in_dialect(
        self, call: Call, tried: Collection[str] = (), *, pinging: bool = False
    ) -> Reply:
        known = self.dialect.changes_for(call)
        changes, most, for_all = {*known, *tried}, None, False
        while True:
            request = self.reply_limits.applied(call, dialect.build_request(call, changes), most)
            try:
                reply = await self._send_once(call, request, pinging=pinging)
                break
            except Fault as fault:
                refused = fault.kind is Kind.REJECTED and not call.model.keeps_state
                if refused and (change := dialect.change_for(fault.words, call, changes)):
                    changes.add(change)
                elif most := self.reply_limits.lower(call, request, fault):
                    # A prompt that leaves no room says nothing about shorter ones.
                    for_all = fault.kind is not Kind.TOO_LONG
                elif fault.kind in FINAL:
                    reply = Reply(finish=FINAL[fault.kind], detail=str(fault), sent=request.summary)
                    self._replies.put(call, reply)
                    break
                else:
                    raise
        # Only a change that helped is kept: an error may just quote a prompt about temperature.
        self.dialect.keep(call, changes - known)
        if most and for_all:
            self.reply_limits.accepted(most)
        return reply

    async def _sender_for(self, model: Model) -> Sender:
        """One name's entries share their limits, but their settings may differ by role."""
        way = (is_plain(model), model.context, model.http and model.identity)
        if way not in self._senders:
            self._senders[way] = asyncio.create_task(asyncio.to_thread(connect, model))
        return await asyncio.shield(self._senders[way])

    async def _send_once(self, call: Call, request: dialect.Request, *, pinging: bool) -> Reply:
        sender = await self._sender_for(call.model)
        # Calls keep their connections while they wait for a ping, so it cannot queue for one.
        async with nullcontext(-1) if pinging else self._connections as ticket:
            if call.place and not self.stopped:
                await self._pace.take(self._outages.over)
            elif not pinging:
                await self._outages.over()
            if not self.stopped:
                if self._model.tpm:
                    await self._tokens.take(call.likely_input_tokens + (call.model.max_tokens or 0))
                await self._requests.take(1)
            if self.stopped:
                raise Stopped
            hold = await self._ledger.hold(call, request.limit)
            if hold.limit and hold.limit != request.limit:
                request = request.with_limit(hold.limit)
            try:
                reply = await self._deliver(sender, call, request)
            except Fault as fault:
                self._ledger.end(hold, maybe_billed=fault.kind is Kind.LOST)
                if fault.kind is Kind.BUSY:
                    self._connections.cut(ticket)
                    self._pace.refused(min(fault.wait or 0, LONGEST_WAIT))
                    if call.place:
                        # It is there, so its limit is waited out with pings, as an outage is.
                        self._outages.answered()
                elif fault.kind in TEMPORARY:
                    self._outages.failed()
                elif fault.kind in FINAL:
                    self._outages.answered()
                raise
            self._ledger.pay(hold, reply)
            self._connections.grow()
            self._outages.answered()
            self._replies.put(call, reply)
            if self._model.tpm and call.model.room:
                # Taking the whole room beforehand would slow a model that does not reason.
                await self._tokens.take((reply.output_tokens or 0) - (call.model.max_tokens or 0))
            return reply

    async def _deliver(self, sender: Sender, call: Call, request: dialect.Request) -> Reply:
        if call.place and not self._replies.hand_over(call.place, call.mark):
            raise Fault(Kind.PASSING, Notice("calls.out_of_turn"))
        began = time.perf_counter()
        try:
            reply = await sender(call, request)
        except Fault as fault:
            if call.place and _may_repeat(call, fault):
                self._replies.take_back(call.place.thread)
            if call.model.keeps_state and fault.kind in OWN_FAILURES:
                self._replies.note_failure(call.key)
            raise
        return reply if reply.seconds else replace(reply, seconds=time.perf_counter() - began)


def _may_repeat(call: Call, fault: Fault) -> bool:
    """A message that may have arrived is not sent again into a conversation that is remembered."""
    if call.place is None:
        return fault.kind in TEMPORARY
    # A 429 may be the app's own provider's, passed on after the message was stored. And an app
    # that has been down may have forgotten how the conversation began.
    return fault.kind is Kind.UNREACHABLE and not call.place.after


def _fault(state: RetryCallState) -> Fault:
    fault = state.outcome and state.outcome.exception()
    assert isinstance(fault, Fault)
    return fault


def _wait(state: RetryCallState) -> float:
    asked = _fault(state).wait
    if asked is not None:
        return min(asked, LONGEST_WAIT) + random.uniform(0, FIRST_WAIT / 2)
    return pause_after(state.attempt_number)


def pause_after(failures: int) -> float:
    longest = min(FIRST_WAIT * 2 ** min(failures - 1, 10), LONGEST_WAIT)
    return random.uniform(longest / 2, longest)

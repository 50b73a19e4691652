"""The client of one model: its limits, its dialect, one layer of retries, and when to stop."""

import asyncio
import random
import uuid
from contextlib import nullcontext

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception

from rolecall.base.progress import watcher
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.failures.faults import FINAL, TEMPORARY, Fault, Kind
from rolecall.gateway.failures.outages import Outages
from rolecall.gateway.ledger import Ledger
from rolecall.gateway.limits import Connections, Rate, Turns
from rolecall.gateway.ping import ping_call
from rolecall.gateway.sending import dialect
from rolecall.gateway.sending.addresses import is_plain
from rolecall.gateway.sending.senders import Sender, connect
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.spec.models import Model

FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0
# Rate limits reset by the minute, so a 429 needs more patience than a 500.
EXTRA_RETRIES_WHEN_BUSY = 5
# A prompt that itself brings the server down must not be sent for ever.
OUTAGES_A_CALL = 3


class Stopped(Exception):
    """No more calls go to this model in this attempt."""


class ModelClient:
    def __init__(self, model: Model, replies: ReplyStore, ledger: Ledger, processes: int) -> None:
        self._model = model
        self._replies = replies
        self._ledger = ledger
        connections = max(1, model.concurrency // processes)
        self._connections = Connections(connections)
        self._requests = Rate(model.rpm and model.rpm / processes, burst=1)
        self._tokens = Rate(model.tpm and model.tpm / processes, burst=(model.tpm or 0) / 60)
        self.dialect = dialect.Dialect(model, replies)
        self._senders: dict[tuple[bool, int], asyncio.Task[Sender]] = {}
        self._outages = Outages(model, self._ping, self.stop)
        self.stopped: str | None = None
        self.failures_in_a_row = 0
        # Only a few rows start ahead of the connections, so few prompts are in memory at once.
        # Rows that wait for a front to be cached leave connections idle, so more of those start.
        self.rows_under_way = Turns((16 if model.prompt_cache else 4) * connections)

    def stop(self, cause: str, fix: str) -> None:
        if self.stopped is None:
            self.stopped = f'"{self._model.name}" was stopped: {cause.rstrip(".")}. {fix}'
            watcher().noted(self.stopped)

    async def close(self) -> None:
        await self._outages.close()
        for connecting in self._senders.values():
            if connecting.done() and not connecting.exception():
                await connecting.result().close()

    async def send(self, call: Call) -> Reply:
        """Get a reply and store it. Raises `Fault`, `Stopped` or `BudgetReached`."""
        try:
            reply = await self._send_despite_outages(call)
        except Fault as fault:
            if fault.kind in (Kind.DENIED, Kind.UNREACHABLE):
                self.stop(str(fault), fault.fix)
                raise Stopped from None
            self.failures_in_a_row += 1
            raise
        self.failures_in_a_row = 0
        return reply

    async def _send_despite_outages(self, call: Call) -> Reply:
        for _ in range(OUTAGES_A_CALL):
            before = self._outages.count
            try:
                return await self._send_with_retries(call)
            except Fault as fault:
                if fault.kind not in TEMPORARY or not self._outages.check():
                    raise
                await self._outages.over()
                # With no outage to blame, it is this call that fails.
                if self._outages.count == before and fault.kind is not Kind.UNREACHABLE:
                    raise
        return await self._send_with_retries(call)

    async def _send_with_retries(self, call: Call) -> Reply:
        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda e: isinstance(e, Fault) and e.kind in TEMPORARY),
            stop=self._has_tried_enough,
            wait=_wait,
            reraise=True,
        )
        reply: Reply = await retrying(self._send_in_dialect, call)
        return reply

    async def _ping(self) -> Fault | None:
        """Ask a tiny question once. Returns the fault, if it says that the model is down."""
        call = ping_call(self._model, structured=False, again=uuid.uuid4().hex)
        try:
            await self._send_in_dialect(call, probing=True)
        except Fault as fault:
            if fault.kind in TEMPORARY:
                return fault
            if fault.kind is Kind.DENIED:
                self.stop(str(fault), fault.fix)
        return None

    def _has_tried_enough(self, state: RetryCallState) -> bool:
        retries = self._model.retries
        if retries and _fault(state).kind is Kind.BUSY:
            retries += EXTRA_RETRIES_WHEN_BUSY
        return state.attempt_number > retries

    async def _send_in_dialect(self, call: Call, *, probing: bool = False) -> Reply:
        known = self.dialect.changes_for(call)
        changes = set(known)
        while True:
            request = dialect.build_request(call, changes)
            try:
                reply = await self._send_once(call, request, probing=probing)
                break
            except Fault as fault:
                change = dialect.change_for(fault.words, call, request)
                if fault.kind is not Kind.REJECTED or change is None:
                    raise
                changes.add(change)
        # Only a change that helped is kept: an error may just quote a prompt about temperature.
        self.dialect.keep(call, changes - known)
        return reply

    async def _sender_for(self, model: Model) -> Sender:
        """One name's entries share their limits, but their settings may differ by role."""
        way = (is_plain(model), model.context)
        if way not in self._senders:
            self._senders[way] = asyncio.create_task(asyncio.to_thread(connect, model))
        return await asyncio.shield(self._senders[way])

    async def _send_once(self, call: Call, request: dialect.Request, *, probing: bool) -> Reply:
        sender = await self._sender_for(call.model)
        # Calls keep their connections while they wait for a ping, so it cannot queue for one.
        async with nullcontext(-1) if probing else self._connections.one() as ticket:
            if not probing:
                await self._outages.over()
            if not self.stopped:
                if self._model.tpm:
                    await self._tokens.take(call.likely_input_tokens + (call.model.max_tokens or 0))
                await self._requests.take(1)
            if self.stopped:
                raise Stopped
            hold = await self._ledger.hold(call)
            try:
                reply = await sender(call, request)
            except Fault as fault:
                self._ledger.end(hold, call, maybe_billed=fault.kind is Kind.LOST)
                if fault.kind is Kind.BUSY:
                    self._connections.cut(ticket)
                elif fault.kind in TEMPORARY:
                    self._outages.failed()
                if fault.kind not in FINAL:
                    raise
                reply = Reply(finish=FINAL[fault.kind], detail=str(fault), sent=request.summary)
            else:
                self._ledger.pay(hold, call, reply)
                self._connections.grow()
            self._outages.answered()
            self._replies.put(call, reply)
            return reply


def _fault(state: RetryCallState) -> Fault:
    fault = state.outcome and state.outcome.exception()
    assert isinstance(fault, Fault)
    return fault


def _wait(state: RetryCallState) -> float:
    asked = _fault(state).wait
    if asked is not None:
        return min(asked, LONGEST_WAIT) + random.uniform(0, FIRST_WAIT / 2)
    longest = min(FIRST_WAIT * 2 ** min(state.attempt_number - 1, 10), LONGEST_WAIT)
    return random.uniform(longest / 2, longest)

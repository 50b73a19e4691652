"""Each process has one gateway for each attempt at a run, all on one background event loop."""

import asyncio
import os
import sqlite3
import threading
from collections.abc import Coroutine
from concurrent.futures import CancelledError, wait
from contextvars import Context
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from rolecall.base.environment import WAKE_SECONDS
from rolecall.base.failures import explain
from rolecall.base.notices import Notice
from rolecall.errors import InputError, RunError
from rolecall.gateway.batches.records import Records
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.failures.faults import TEMPORARY, Fault, Kind
from rolecall.gateway.ledger import BudgetReached, Ledger
from rolecall.gateway.model_client import ModelClient, Stopped
from rolecall.gateway.ping import STAGE as PING
from rolecall.gateway.ping import ping_after
from rolecall.gateway.prompt_cache import Writers
from rolecall.gateway.sending import dialect
from rolecall.gateway.stored.finding import Finder
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.spec.models import Model
from rolecall.store.run_context import RunContext

T = TypeVar("T")

# After so many failed calls, a ping tells a model that is down from a run of bad prompts.
FAILURES_BEFORE_PING = 8


class Gateway:
    def __init__(self, context: RunContext, calls: Path) -> None:
        self.context = context
        self.replies, self.ledger = self._open(calls)
        self.finder = Finder(self.replies, context)
        self.batches = Records(context.store)
        self._writers = Writers()
        self._clients: dict[tuple[object, ...], ModelClient] = {}
        self._asking: dict[str, asyncio.Task[Reply]] = {}
        self._work: set[asyncio.Task[Any]] = set()
        self._halted: str | None = None
        self._closed = False

    def _open(self, calls: Path) -> tuple[ReplyStore, Ledger]:
        context = self.context
        return ReplyStore(calls), Ledger(
            context.store.ledger(context.run), context.budget_usd, context.prices, context.attempt
        )

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Run `work` on the gateway's loop and wait for it."""
        try:
            return _on_loop(self._tracked(work))
        except CancelledError:
            raise RunError("The run was interrupted.") from None

    def close(self) -> None:
        """Drop the calls in flight. Every reply that has come is already stored."""
        _on_loop(self._close())

    def client(self, model: Model) -> ModelClient:
        limits = (model.concurrency, model.rpm, model.tpm, model.retries, model.api_key_env)
        key = (model.name, model.model, model.api_base, model.context, *limits)
        if key not in self._clients:
            self._clients[key] = ModelClient(
                model, self.replies, self.ledger, self.context.processes
            )
            self._clients[key].stopped = self._halted
        return self._clients[key]

    def why_stopped(self, model: Model) -> str | None:
        return self.context.stopped.get(model.identity) or self.client(model).stopped

    async def ask(self, call: Call) -> Reply:
        """The stored reply, or a new one. A failure comes back as a reply with an error status."""
        self.finder.note_use(call)
        if stored := self.finder.find(call):
            return stored
        if call.key not in self._asking:
            self._asking[call.key] = asyncio.create_task(self._ask_anew(call))
        return await asyncio.shield(self._asking[call.key])

    async def _ask_anew(self, call: Call) -> Reply:
        client = self.client(call.model)
        try:
            while not self.replies.claim(call.key):
                await asyncio.sleep(0.1)
            # A batch's replies are stored before its record goes, so the record is sought first.
            holder = self.batches.holder(call.key)
            if stored := self.replies.get(call.key):
                return stored
            if holder:
                client.stop(Notice("stops.in_other_batch"), Notice("stops.wait_for_batch"))
            if stopped := self.context.stopped.get(call.model.identity):
                client.stopped = stopped
            if call.delay and not client.stopped:
                await asyncio.sleep(call.delay)
            async with self._writers.turn(call):
                return await client.send(call)
        except Fault as fault:
            await self._judge_health(client, call, fault)
            passing = fault.kind in TEMPORARY and not client.stopped
            return Reply(finish="error", detail=client.stopped or fault.notice, passing=passing)
        except BudgetReached as reached:
            self.halt(reached.notice)
            return Reply(finish="error", detail=self._halted or "")
        except Stopped:
            return Reply(finish="error", detail=client.stopped or "")
        except (OSError, sqlite3.Error) as error:
            # Replies that cannot be stored must not go on being bought.
            self.halt(explain(error, self.context.store.root) or str(error))
            raise RunError(self._halted) from None
        finally:
            self.replies.release(call.key)
            del self._asking[call.key]

    async def _judge_health(self, client: ModelClient, call: Call, fault: Fault) -> None:
        if call.stage != PING:
            # An app was not pinged when the run began, so its entry may be wrong.
            unproven = call.model.http and fault.kind is Kind.REJECTED and not client.has_answered
            failing = client.failures_in_a_row >= FAILURES_BEFORE_PING
            if (unproven or failing) and not call.model.agent_folder:
                client.failures_in_a_row = 0
                await self.ask(ping_after(call, structured=bool(call.schema)))
        elif fault.kind is Kind.REJECTED:
            if (fix := dialect.fix_for(fault.notice, call.model)) and "again" not in call.sample:
                raise InputError(f'"{call.model.name}" refused a parameter ({fault}). {fix}')
            client.stop(fault.notice, Notice("stops.check_entry"))
        elif "again" in call.sample:
            client.stop(fault.notice, Notice("stops.wait_until_back"))

    def halt(self, message: str) -> None:
        self._halted = self._halted or message
        for client in self._clients.values():
            client.stopped = client.stopped or message

    async def _tracked(self, work: Coroutine[Any, Any, T]) -> T:
        if self._closed:
            work.close()
            raise asyncio.CancelledError
        task = asyncio.ensure_future(work)
        self._work.add(task)
        task.add_done_callback(self._work.discard)
        return await task

    async def _close(self) -> None:
        if self._closed:
            return
        self._closed = True
        tasks = [*self._work, *self._asking.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for client in self._clients.values():
            await client.close()
        self.replies.close()
        self.ledger.close()


_gateways: dict[str, Gateway] = {}
_opening = threading.Lock()


def gateway_for(context: RunContext) -> Gateway:
    with _opening:
        if context.attempt not in _gateways:
            _loop()
            _gateways[context.attempt] = Gateway(context, context.calls)
        return _gateways[context.attempt]


def close_gateway(context: RunContext) -> None:
    # A closed gateway stays listed, so that a stage that starts late cannot open another.
    if gateway := _gateways.get(context.attempt):
        gateway.close()


def _on_loop(work: Coroutine[Any, Any, T]) -> T:
    # An empty context keeps a stage's Prefect state out of tasks that other stages share.
    future = Context().run(asyncio.run_coroutine_threadsafe, work, _loop())
    while not future.done():
        wait([future], timeout=WAKE_SECONDS)
    return future.result()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="rolecall-gateway", daemon=True).start()
    return loop


# A fork has no copy of the loop's thread.
os.register_at_fork(after_in_child=_loop.cache_clear)

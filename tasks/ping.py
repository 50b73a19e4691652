"""The first stage: one small call to each model, so that a refusal shows before the run spends."""

import asyncio
from contextlib import closing
from typing import Any, NamedTuple

from prefect import task
from prefect.cache_policies import NO_CACHE

from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.core import Gateway, gateway_for
from rolecall.gateway.ping import ping_call
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.spec.runs import Run
from rolecall.store.catalog import manifests
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.tasks.stage import Incomplete


class Pings(NamedTuple):
    calls: list[Call]
    due: list[Call]
    """Those with no stored reply. The UI shows only these, as an old reply proves nothing."""


def pings_of(run: Run, store: Store) -> Pings:
    """A new entry is pinged, and so is each model that a new snapshot is sure to ask again."""
    callers = [(role, model) for role, model in run.callers if not model.keeps_state]
    calls = [ping_call(model, structured=role != "model") for role, model in callers]
    if not store.calls.exists():
        return Pings(calls, calls)
    known = {manifest["snapshot"] for manifest in manifests(store)}
    has_new_replies = any(role == "model" for role, _ in run.callers)
    with closing(ReplyStore(store.calls)) as replies:
        for index, (role, model) in enumerate(callers):
            snapshot = run.snapshot_of(model) if role == "model" else run.snapshot
            is_asked = has_new_replies and role != "generator" and snapshot not in known
            if is_asked and replies.get(calls[index].key):
                calls[index] = ping_call(model, structured=role != "model", snapshot=snapshot)
        return Pings(calls, [call for call in calls if not replies.get(call.key)])


def _title(parameters: dict[str, Any]) -> str:
    return f"ping {', '.join(dict.fromkeys(call.model.name for call in parameters['calls']))}"


@task(name="ping", task_run_name=_title, cache_policy=NO_CACHE)  # type: ignore[arg-type]
def ping(context: RunContext, calls: list[Call]) -> None:
    if failures := ask_pings(gateway_for(context), calls):
        raise Incomplete("\n".join(failures))


def ask_pings(gateway: Gateway, calls: list[Call]) -> list[Notice]:
    """Returns what went wrong with each model that did not answer."""

    async def ask_all() -> list[Reply]:
        return await asyncio.gather(*map(gateway.ask, calls))

    failures = (
        Notice("running.ping_failed", model=call.model.name, why=reply.detail)
        for call, reply in zip(calls, gateway.run(ask_all()), strict=True)
        if reply.status is Status.ERROR
    )
    return list(dict.fromkeys(failures))

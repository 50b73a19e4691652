"""The first stage: one small call to each model, so that a refusal shows before the run spends."""

import asyncio

from prefect import task
from prefect.cache_policies import NO_CACHE

from rolecall.base.statuses import Status
from rolecall.gateway.calls import Reply
from rolecall.gateway.core import Gateway, gateway_for
from rolecall.gateway.ping import ping_call
from rolecall.spec.runs import Run
from rolecall.store.run_context import RunContext
from rolecall.tasks.stage import Incomplete


# The reply store keeps each ping's reply, so only new entries are asked.
@task(name="ping", task_run_name="ping the models", cache_policy=NO_CACHE)
def ping(context: RunContext, run: Run) -> None:
    if failures := ask_pings(gateway_for(context), run):
        raise Incomplete("\n".join(failures))


def ask_pings(gateway: Gateway, run: Run) -> list[str]:
    """Returns what went wrong with each model that did not answer."""
    calls = [
        ping_call(model, structured=role != "model")
        for role, model in run.callers
        if not model.agent_folder
    ]

    async def ask_all() -> list[Reply]:
        return await asyncio.gather(*map(gateway.ask, calls))

    failures = (
        f"{call.model.name}: {reply.detail}"
        for call, reply in zip(calls, gateway.run(ask_all()), strict=True)
        if reply.status is Status.ERROR
    )
    return list(dict.fromkeys(failures))

"""The first stage: one small call to each model, so that a refusal shows before the run spends."""

import asyncio

from prefect import task
from prefect.cache_policies import NO_CACHE

from rolecall.gateway.core import Gateway, gateway_for
from rolecall.gateway.probe import probe_call
from rolecall.spec.runs import Run
from rolecall.store.run_context import RunContext


# The reply store keeps each probe's reply, so only new entries are asked.
@task(name="probe", task_run_name="probe the models", cache_policy=NO_CACHE)
def probe(context: RunContext, run: Run) -> None:
    ask_probes(gateway_for(context), run)


def ask_probes(gateway: Gateway, run: Run) -> None:
    calls = [
        probe_call(model, structured=role != "model")
        for role, model in run.callers
        if not model.agent_folder
    ]

    async def ask_all() -> None:
        await asyncio.gather(*map(gateway.ask, calls))

    gateway.run(ask_all())

"""The first stage: one small call to each model, so that a refusal shows before the run spends."""

import asyncio

from prefect import task
from prefect.cache_policies import NO_CACHE

from rolecall.gateway.core import gateway_for
from rolecall.gateway.probe import probe_call
from rolecall.job import Job
from rolecall.runspec import Run


# The call store keeps each probe's reply, so only new entries are asked.
@task(name="probe", task_run_name="probe the models", cache_policy=NO_CACHE)
def probe(job: Job, run: Run) -> None:
    gateway = gateway_for(job)
    calls = [probe_call(model, structured=role != "model") for role, model in run.callers]

    async def ask_all() -> None:
        await asyncio.gather(*map(gateway.ask, calls))

    gateway.run(ask_all())

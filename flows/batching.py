"""Fills the reply store through the batch APIs, wave by wave, before the stages run as usual.

A wave takes every step whose inputs are whole as far as the stored replies allow, and sends the
calls at which they stopped. So only calls that the run needs are ever sent.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from rolecall.base.notices import Notice
from rolecall.errors import InputError
from rolecall.flows.graph import Graph, Step
from rolecall.flows.walking import walk
from rolecall.gateway.batches.gathering import Deferred, GatheringGateway, GatheringSession
from rolecall.gateway.batches.outside_runs import tend
from rolecall.gateway.batches.records import Record, Records
from rolecall.gateway.batches.waves import Waves
from rolecall.gateway.calls import Call
from rolecall.spec.runs import Run
from rolecall.store.run_context import RunContext
from rolecall.store.shards import Shard
from rolecall.tasks.ping import ask_pings
from rolecall.tasks.stage import Incomplete, Job, stored_shard

# Each call of a chain needs a wave of its own, and a wave may take a day.
LONGEST_CHAIN = 3
STEPS_AT_ONCE = 8

Wait = Callable[[Waves, list[Record]], None]


def unbatched(job: Job) -> Job:
    """The job as it is taken here. If its chain is too long, its models are called directly."""
    if job.chain <= LONGEST_CHAIN:
        return job
    direct = {name: m.replaced(batch=False, batch_api=None) for name, m in job.models.items()}
    return Job(job.stage, job.inputs | direct, job.language)


def long_chains(graph: Graph) -> list[Notice]:
    """Why some calls are sent directly in spite of `batch: true`."""
    chains: dict[tuple[str, str], int] = {}
    for step in graph.steps:
        for model in step.models.values():
            if model.batch and step.chain > LONGEST_CHAIN:
                which = (model.name, step.owner.suite)
                chains[which] = max(step.chain, chains.get(which, 0))
    return [
        Notice("running.long_chain", model=name, suite=suite, calls=length)
        for (name, suite), length in chains.items()
    ]


def needs_batches(context: RunContext, run: Run) -> bool:
    held = {record.model.identity for record in Records(context.store).all()}
    return any(model.batch or model.identity in held for _, model in run.callers)


def fill_from_batches(
    context: RunContext,
    run: Run,
    graph: Graph,
    pings: list[Call],
    say: Callable[[str], None],
    wait: Wait = Waves.wait,
) -> dict[str, str]:
    """Returns why any model was stopped, by identity. Its calls must not go directly instead."""
    if run.config.executor == "dask" and run.config.dask.address:
        raise InputError(
            "`dask.address` cannot be used with batches: workers on other hosts would not find "
            "their replies, and would pay for them again. Remove it for this run."
        )
    for reason in long_chains(graph):
        say(reason)
    # Setting an unusable reply aside for a batch that may never answer could lose it.
    gateway = GatheringGateway(replace(context, retry_unusable=False, stopped={}))
    waves, records = Waves(gateway, say), Records(context.store).all([m for _, m in run.callers])
    steps = _leading_to_batches(graph, {record.model.identity for record in records})
    pool = ThreadPoolExecutor(STEPS_AT_ONCE)
    try:
        # A refresh that was killed may never be run again, and its results would expire unread.
        for record in records:
            if record.run != context.run:
                tend(context.store, record, say, cancel=False)
        if earlier := [record for record in records if record.run == context.run]:
            wait(waves, earlier)
        ask_pings(gateway, pings)
        done: dict[Step, Shard] = {}
        while len(done) < len(steps):
            done = _gather(steps, done, gateway, pool)
            if not waves.release_stragglers() and (sent := waves.send()):
                wait(waves, sent)
        stops = {model.identity: gateway.why_stopped(model) for _, model in run.callers}
        return {identity: stop for identity, stop in stops.items() if stop}
    finally:
        gateway.close()
        pool.shutdown(cancel_futures=True)
        gateway.start_afresh()


def _leading_to_batches(graph: Graph, held: set[str]) -> list[Step]:
    needed: set[Step] = set()
    for step in reversed(graph.steps):
        models = unbatched(step).models.values()
        if step in needed or any(model.batch or model.identity in held for model in models):
            needed |= {step, *step.needs}
    return [step for step in graph.steps if step in needed]


def _gather(
    steps: list[Step], done: dict[Step, Shard], gateway: GatheringGateway, pool: ThreadPoolExecutor
) -> dict[Step, Shard]:
    """One wave. Returns the steps that are done, those of earlier waves among them."""

    def take(step: Step, job: Job) -> Shard | None:
        try:
            stored = done.get(step) or stored_shard(gateway.context.store, job.key)
            return stored or unbatched(job).write(GatheringSession(gateway, step.number))
        except Incomplete as incomplete:
            return incomplete.shard
        except Deferred:
            return None

    gateway.start_afresh()
    return walk(
        steps, lambda step, job: pool.submit(take, step, job), lambda _, future: future.result()
    )

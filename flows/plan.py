"""`rolecall plan`: a dry run of the real graph and stages, with a gateway that asks nobody.

Its placeholders are written to a scratch store that is deleted afterwards.
"""

import tempfile

import polars as pl

from rolecall.flows.evaluation import graph_of
from rolecall.flows.graph import Step
from rolecall.gateway.dry_run import DryRunGateway
from rolecall.gateway.session import Session
from rolecall.spec.runs import Run
from rolecall.store.manifests import Entry
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.store.shards import Shard
from rolecall.tasks.probe import ask_probes
from rolecall.tasks.stage import stored_shard

COUNTS = ("calls", "stored_calls", "input_tokens", "output_tokens")
SCHEMA = {"stage": str, "model": str} | dict.fromkeys(COUNTS, int) | {"cost_usd": float}


def dry_run(run: Run, store: Store) -> pl.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Store.at(folder)
        calls = store.calls if store.calls.exists() else scratch.calls
        gateway = DryRunGateway(RunContext(scratch, run.name), calls)
        try:
            ask_probes(gateway, run)
            shards: dict[Step, Shard] = {}
            for step in graph_of(run, store).steps:
                shards[step] = _take(step, shards, run, store, gateway)
        finally:
            gateway.close()
    rows = []
    for (stage, model), tally in gateway.tallies.items():
        price = run.prices.get(model)
        cost = price.of(tally["input_tokens"], 0, tally["output_tokens"]) if price else None
        rows.append([stage, model, *(tally[n] for n in COUNTS), cost if tally["calls"] else 0.0])
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _take(
    step: Step, done: dict[Step, Shard], run: Run, store: Store, gateway: DryRunGateway
) -> Shard:
    """The step's stored shard, or else one of placeholders. Either way its calls are counted."""
    inputs = step.inputs | {
        name: [done[each] for each in value] if isinstance(value, list) else done[value]
        for name, value in step.upstream.items()
    }
    scratch = gateway.context.store
    shard = stored_shard(store, step.stage.key(inputs))
    if shard is None:
        for given in inputs.values():
            if isinstance(given, Shard):
                _link(given, store, scratch)
        return step.stage.write(Session(gateway, lambda _: None), inputs)
    entry = Entry(owner=step.owner, shard=shard)
    for name, calls in shard.calls.items():
        gateway.tallies[name, entry.caller(run, name)]["stored_calls"] += calls
    _link(shard, store, scratch)
    return shard


def _link(shard: Shard, store: Store, scratch: Store) -> None:
    """Let the next stages read a shard of the real store."""
    link = scratch.shard(shard.stage, shard.key)
    link.parent.mkdir(parents=True, exist_ok=True)
    if not link.exists():
        link.symlink_to(store.shard(shard.stage, shard.key))

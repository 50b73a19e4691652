"""`rolecall plan`: the real DAG and stages, walked with a gateway that asks nobody.

Its placeholders are written to a scratch store that is deleted afterwards.
"""

import tempfile
from collections.abc import Sequence
from typing import Any

import polars as pl

from rolecall.flows.evaluation import submit_suites
from rolecall.flows.submitting import Batches
from rolecall.gateway.session import Session
from rolecall.gateway.stand_in import StandIn
from rolecall.job import Job
from rolecall.manifest import Label
from rolecall.runspec import Run
from rolecall.shards import Shard
from rolecall.store import Store
from rolecall.tasks.probe import ask_probes
from rolecall.tasks.stage import Stage, stored_shard

COUNTS = ("calls", "stored_calls", "input_tokens", "output_tokens")
SCHEMA = {"stage": str, "model": str} | dict.fromkeys(COUNTS, int) | {"cost_usd": float}


def rehearse(run: Run, store: Store) -> pl.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Store.at(folder)
        calls = store.calls if store.calls.exists() else scratch.calls
        gateway = StandIn(Job(scratch, run.name), calls)
        try:
            ask_probes(gateway, run)
            submit_suites(run, store, _Rehearsal(run, store, gateway))
        finally:
            gateway.close()
    rows = []
    for (stage, model), tally in gateway.tallies.items():
        price = run.prices.get(model)
        cost = price.of(tally["input_tokens"], 0, tally["output_tokens"]) if price else None
        rows.append([stage, model, *(tally[n] for n in COUNTS), cost if tally["calls"] else 0.0])
    return pl.DataFrame(rows, SCHEMA, orient="row")


class _Rehearsal:
    def __init__(self, run: Run, store: Store, gateway: StandIn) -> None:
        self._run = run
        self._store = store
        self._gateway = gateway

    def submit(self, stage: Stage, label: Label, place: int = 0, **inputs: Any) -> Shard:
        shard = stored_shard(self._store, stage.key(inputs))
        if shard is None:
            for given in inputs.values():
                if isinstance(given, Shard):
                    self._borrow(given)
            return stage.write(Session(self._gateway, lambda _: None), inputs)
        for name, calls in shard.calls.items():
            caller = self._run.caller(label, shard, name)
            self._gateway.tallies[name, caller]["stored_calls"] += calls
        self._borrow(shard)
        return shard

    def _borrow(self, shard: Shard) -> None:
        """Let the next stages read a shard of the real store."""
        link = self._gateway.job.store.shard(shard.stage, shard.key)
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.exists():
            link.symlink_to(self._store.shard(shard.stage, shard.key))

    def in_windows(self, lanes: Sequence[Batches], more: int = 0) -> None:
        for lane in lanes:
            for _ in lane:
                pass

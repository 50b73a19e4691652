"""`rolecall plan`: a dry run of the real graph and stages, with a gateway that asks nobody.

Its placeholders are written to a scratch store that is deleted afterwards.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from rolecall.base.costs import dollars
from rolecall.base.notices import Notice
from rolecall.flows.batching import long_chains, unbatched
from rolecall.flows.graph import Step
from rolecall.flows.preparing import graph_of
from rolecall.flows.walking import walk_in_order
from rolecall.gateway.dry_run import DryRunGateway
from rolecall.gateway.dry_run_costs import Planned, known_cost, reasoning_note, totals
from rolecall.gateway.session import Session
from rolecall.spec.runs import Run
from rolecall.store.manifests import Entry
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.store.shards import Shard
from rolecall.tasks.ping import ask_pings, pings_of
from rolecall.tasks.stage import Job, stored_shard

COUNTS = ("calls", "stored_calls", "input_tokens", "output_tokens")
DETAILS = ("cached_tokens", "cache_write_tokens", "batch_calls")
SCHEMA = (
    {"stage": str, "model": str}
    | dict.fromkeys(COUNTS, int)
    | {"cost_usd": float}
    | dict.fromkeys(DETAILS, int)
)


class Plan:
    def __init__(self, run: Run, store: Store) -> None:
        self.run, self._store = run, store
        graph = graph_of(run, store)
        unsure: list[Planned] = []
        with tempfile.TemporaryDirectory() as folder:
            scratch = Store.at(folder)
            calls = store.calls if store.calls.exists() else scratch.calls
            gateway = DryRunGateway(RunContext(scratch, run.name), calls)

            def take(step: Step, job: Job) -> Shard:
                before = len(gateway.planned)
                shard = _take(run, store, gateway, step, job)
                unsure.extend(gateway.planned[before:] if step.stage.at_most else ())
                return shard

            try:
                ask_pings(gateway, pings_of(run, store).calls)
                walk_in_order(graph.steps, take)
            finally:
                gateway.close()
        self._stored, self._calls = gateway.stored, gateway.planned
        notes = [reasoning_note(self._calls), _bound_note(unsure)]
        self.caveats = [*long_chains(graph), *filter(None, notes)]

    @property
    def table(self) -> pl.DataFrame:
        sums = totals(self._calls)
        rows = [
            dict.fromkeys(SCHEMA, 0)
            | sums[stage, model]
            | {"stage": stage, "model": model, "stored_calls": stored}
            for (stage, model), stored in self._stored.items()
        ]
        return pl.DataFrame(rows, SCHEMA)

    def cost(self, *, rotate: bool | None = None, **settings: bool) -> float:
        """The known cost, as the config stands or with a setting on or off wherever it can be."""
        run = self.run
        if rotate is None or rotate == run.rotates or len(run.judges) < 2:
            return known_cost(self._calls, **settings)
        config = run.config.replaced(panel="rotate" if rotate else "all")
        return Plan(run.replaced(config=config), self._store).cost(**settings)


def savings(plans: Sequence[Plan]) -> list[Notice]:
    """What each way of paying less saves, or would, with the others left as they are."""
    ways = {"batch": Notice("planning.batch"), "cache": Notice("planning.cache")}
    if any(len(plan.run.judges) > 1 for plan in plans):
        ways = {"rotate": Notice("planning.rotate")} | ways
    lines = []
    if now := sum(plan.cost() for plan in plans):
        for way, name in ways.items():
            on, off = (sum(plan.cost(**{way: used}) for plan in plans) for used in (True, False))
            if off != now or on < now:
                lines.append(_saving(name, now, on, off))
    return lines + [reason for plan in plans for reason in plan.caveats]


def _saving(way: Notice, now: float, on: float, off: float) -> Notice:
    """`on` and `off` are the costs with a setting on wherever it can be, and nowhere."""
    could = {"amount": dollars(now - on), "share": 1 - on / now}
    if off == now:
        return Notice("planning.would_save", way=way, **could)
    does = Notice(
        "planning.saves" if off > now else "planning.costs", amount=dollars(abs(off - now))
    )
    if on < now:
        return Notice("planning.would_save_more", way=way, does=does, **could)
    return Notice("planning.in_use", way=way, does=does)


def _bound_note(calls: Sequence[Planned]) -> Notice | None:
    if cost := known_cost(calls):
        return Notice("planning.hunt_cost", calls=len(calls), cost=dollars(cost))
    return Notice("planning.hunt_calls", calls=len(calls)) if calls else None


def _take(run: Run, store: Store, gateway: DryRunGateway, step: Step, job: Job) -> Shard:
    """The step's stored shard, or else one of placeholders. Either way its calls are counted."""
    scratch = gateway.context.store
    shard = stored_shard(store, job.key)
    if shard is None:
        for given in job.inputs.values():
            if isinstance(given, Shard):
                _link(given, store, scratch)
        if job.stage.at_most:
            job = replace(job, stage=replace(job.stage, make_rows=job.stage.at_most))
        return unbatched(job).write(Session(gateway, lambda _: None))
    entry = Entry(owner=step.owner, shard=shard)
    for name, calls in shard.calls.items():
        gateway.stored[name, entry.caller(run, name)] += calls
    _link(shard, store, scratch)
    return shard


def _link(shard: Shard, store: Store, scratch: Store) -> None:
    """Let the next stages read a shard of the real store."""
    link = scratch.shard(shard.stage, shard.key)
    link.parent.mkdir(parents=True, exist_ok=True)
    if not link.exists():
        link.symlink_to(store.shard(shard.stage, shard.key))

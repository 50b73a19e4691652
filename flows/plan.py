"""`rolecall plan`: a dry run of the real graph and stages, with a gateway that asks nobody.

Its placeholders are written to a scratch store that is deleted afterwards.
"""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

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
    def __init__(self, runs: Sequence[Run], store: Store) -> None:
        """The runs share one count, as a later one finds the replies of those before it stored."""
        self.runs, self._store = runs, store
        self.caveats: list[Notice] = []
        unsure: list[Planned] = []
        taken: dict[tuple[str, str], Shard] = {}
        with tempfile.TemporaryDirectory() as folder:
            scratch = Store.at(folder)
            calls = store.calls if store.calls.exists() else scratch.calls
            gateway = DryRunGateway(RunContext(scratch, runs[-1].name), calls)

            def take(run: Run, step: Step, job: Job) -> Shard:
                before = len(gateway.planned)
                if (key := (job.key, repr(step.owner))) not in taken:
                    taken[key] = _take(run, store, gateway, step, job)
                unsure.extend(gateway.planned[before:] if step.stage.at_most else ())
                return taken[key]

            with closing(gateway):
                for run in runs:
                    graph = graph_of(run, store)
                    self.caveats += [e for e in long_chains(graph) if e not in self.caveats]
                    ask_pings(gateway, pings_of(run, store).calls)
                    walk_in_order(graph.steps, partial(take, run))
        self._stored, self._calls = gateway.stored, gateway.planned
        notes = [reasoning_note(self._calls), _bound_note(self._calls, unsure)]
        self.caveats += filter(None, notes)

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
        if rotate is None or all(rotate == run.rotates or not run.judges[1:] for run in self.runs):
            return known_cost(self._calls, **settings)
        panel = "rotate" if rotate else "all"
        runs = [run.replaced(config=run.config.replaced(panel=panel)) for run in self.runs]
        return Plan(runs, self._store).cost(**settings)


def savings(plan: Plan) -> list[Notice]:
    """What each way of paying less saves, or would, with the others left as they are."""
    ways = {"batch": Notice("planning.batch"), "cache": Notice("planning.cache")}
    if any(run.judges[1:] for run in plan.runs):
        ways = {"rotate": Notice("planning.rotate")} | ways
    lines = []
    if now := plan.cost():
        for way, name in ways.items():
            on, off = (plan.cost(**{way: used}) for used in (True, False))
            if off != now or on < now:
                lines.append(_saving(name, now, on, off))
    return lines + plan.caveats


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


def _bound_note(calls: Sequence[Planned], unsure: Sequence[Planned]) -> Notice | None:
    """Most of a hunt's bound is for faults that may not be there, so the rest is told apart."""
    if not unsure:
        return None
    counts = {"calls": len(unsure), "rest": len(calls) - len(unsure)}
    if cost := known_cost(unsure):
        costs = {"cost": dollars(cost), "rest_cost": dollars(known_cost(calls) - cost)}
        return Notice("planning.hunt_cost", **counts, **costs)
    return Notice("planning.hunt_calls", **counts)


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

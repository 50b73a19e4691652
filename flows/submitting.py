"""Hands a graph's steps to Prefect with their upstream futures, a bounded window at a time.

A waiting task holds a thread, so only a few of each model's batches are submitted ahead. Each
model has a window of its own, so that a slow one does not hold up the others.
"""

from collections import Counter, deque, namedtuple
from collections.abc import Sequence
from itertools import groupby
from queue import Empty, SimpleQueue
from typing import Any
from uuid import UUID

from prefect import allow_failure
from prefect.futures import PrefectFuture
from prefect.task_runners import TaskRunner

from rolecall.base.environment import WAKE_SECONDS
from rolecall.base.progress import watcher
from rolecall.errors import RunError
from rolecall.flows.graph import Graph, Step
from rolecall.spec.models import Model
from rolecall.store.manifests import Entry
from rolecall.store.run_context import RunContext
from rolecall.store.shards import Shard
from rolecall.tasks.stage import Incomplete, Work, shard_of

# One batch is being judged, one is being answered, and one is ready behind it.
WINDOW = 3


class _MayFail(namedtuple("_MayFail", "value"), allow_failure):  # type: ignore[misc]
    """`allow_failure` as a named tuple. Dask would turn Prefect's own into a plain one."""


class Submitter:
    def __init__(self, context: RunContext, runner: TaskRunner[Any]) -> None:
        self._context = context
        self._runner = runner
        self._futures: dict[Step, PrefectFuture[Any]] = {}
        self._pending: dict[PrefectFuture[Any], Step] = {}
        self._ended: SimpleQueue[PrefectFuture[Any]] = SimpleQueue()
        self._shards: dict[Step, Shard] = {}
        self.stops: set[str] = set()

    def run(self, graph: Graph) -> list[Entry]:
        """Run every step. Each owner's entries are in the graph's order, whatever their timing."""
        _announce(graph.steps)
        for _, grouped in groupby(graph.steps, lambda step: step.owner.suite):
            steps = list(grouped)
            self._submit_in_windows([step for step in steps if step.owner.model])
            for step in steps:
                self._submit(step)
        while self._pending:
            self._collect_one()
        entries = [Entry(owner=step.owner, shard=self._shards[step]) for step in graph.steps]
        return sorted(entries, key=_stage_and_owner)

    def last_task_runs(self) -> list[UUID]:
        """Those of the steps that no other step reads."""
        read = {need for step in self._futures for need in step.needs}
        return [future.task_run_id for step, future in self._futures.items() if step not in read]

    def _submit(self, step: Step) -> PrefectFuture[Any]:
        """Submit a step once, after whichever of its upstream steps are not submitted yet."""
        if step in self._futures:
            return self._futures[step]
        upstream = {
            name: list(map(self._submit, value)) if isinstance(value, list) else self._submit(value)
            for name, value in step.upstream.items()
        }
        own = {name: value for name, value in step.inputs.items() if name not in upstream}
        work = Work(self._context, step.stage, step.owner, own, step.priority)
        task = step.stage.task(self._context, step.owner)
        parameters = {"work": work, "upstream": _MayFail(upstream)}
        future: PrefectFuture[Any] = self._runner.submit(task, parameters)
        self._futures[step] = future
        self._pending[future] = step
        future.add_done_callback(self._ended.put)
        return future

    def _submit_in_windows(self, steps: Sequence[Step]) -> None:
        batches: dict[str | None, dict[str, list[Step]]] = {}
        for step in steps:
            batches.setdefault(step.owner.model, {}).setdefault(step.owner.part, []).append(step)
        queues = [(deque(own.values()), list[list[Step]]()) for own in batches.values()]
        window = _window(steps)
        while queues := [(waiting, begun) for waiting, begun in queues if waiting]:
            for waiting, begun in queues:
                begun[:] = filter(self._is_unfinished, begun)
                if len(begun) < window:
                    begun.append(waiting.popleft())
                    for step in begun[-1]:
                        self._submit(step)
            if all(waiting and len(begun) >= window for waiting, begun in queues):
                self._collect_one()

    def _is_unfinished(self, batch: list[Step]) -> bool:
        return any(self._futures[step] in self._pending for step in batch)

    def _collect_one(self) -> None:
        """Take in one step that has ended, if any does soon."""
        try:
            future = self._ended.get(timeout=WAKE_SECONDS)
        except Empty:
            return
        step = self._pending.pop(future)
        outcome = future.result(raise_on_failure=False)
        if outcome is None:
            raise RunError(f"The stage {step.stage.name} did not run, as one before it crashed.")
        if isinstance(outcome, Incomplete):
            self.stops.update(outcome.stops)
        self._shards[step] = shard_of(outcome)
        watcher().advanced(step.stage.name, repr(step.owner), step.owner.units)


def _window(steps: Sequence[Step]) -> int:
    """A conversation has one call in flight, so many connections need many batches under way."""
    models = [each for step in steps for each in step.inputs.values() if isinstance(each, Model)]
    if not models:
        return WINDOW
    return WINDOW + 2 * (max(model.concurrency for model in models) // steps[0].width)


def _announce(steps: Sequence[Step]) -> None:
    units: Counter[str] = Counter()
    for step in steps:
        units[step.stage.name] += step.owner.units
    for stage, count in units.items():
        watcher().planned(stage, count)


def _stage_and_owner(entry: Entry) -> tuple[str, ...]:
    owner = entry.owner
    return entry.shard.stage, owner.suite, owner.model or "", owner.judge or ""

"""Takes each step of a graph as a Prefect task."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from prefect.client.schemas.objects import RunInput, TaskRunResult
from prefect.futures import PrefectFuture
from prefect.task_runners import TaskRunner

from rolecall.base.progress import watcher
from rolecall.flows.graph import Graph, Step
from rolecall.flows.walking import walk
from rolecall.store.manifests import Entry
from rolecall.store.run_context import RunContext
from rolecall.store.shards import Shard
from rolecall.tasks.stage import Incomplete, Job, Work, shard_of

# Prefect sends a task's links with each of its states, and refuses a message of over 1.5 MB.
MOST_LINKS = 1000


class Submitter:
    def __init__(self, context: RunContext, runner: TaskRunner[Any]) -> None:
        self._context = context
        self._runner = runner
        self._task_runs: dict[Step, UUID] = {}
        self.stops: set[str] = set()

    def run(self, graph: Graph) -> list[Entry]:
        """Run every step. Each owner's entries are in the graph's order, whatever their timing."""
        _announce(graph.steps)
        shards = walk(graph.steps, self._submit, self._collect)
        entries = [Entry(owner=step.owner, shard=shards[step]) for step in graph.steps]
        return sorted(entries, key=_stage_and_owner)

    def last_task_runs(self) -> list[UUID]:
        """Those of the steps that no other step reads."""
        read = {need for step in self._task_runs for need in step.needs}
        return [id_ for step, id_ in self._task_runs.items() if step not in read]

    def _submit(self, step: Step, job: Job) -> PrefectFuture[Any]:
        work = Work(self._context, job, step.owner, step.priority)
        after = {"work": links([self._task_runs[need] for need in step.needs])}
        future: PrefectFuture[Any] = self._runner.submit(
            work.task(), {"work": work}, dependencies=after
        )
        self._task_runs[step] = future.task_run_id
        return future

    def _collect(self, step: Step, future: PrefectFuture[Any]) -> Shard:
        outcome = future.result(raise_on_failure=False)
        if isinstance(outcome, Incomplete):
            self.stops.update(outcome.stops)
        shard = shard_of(outcome)
        watcher().advanced(step.stage.name, repr(step.owner), step.owner.units)
        return shard


def links(task_runs: Sequence[UUID]) -> set[RunInput]:
    """What the UI draws as arrows to a task."""
    return {TaskRunResult(id=id_) for id_ in task_runs[-MOST_LINKS:]}


def _announce(steps: Sequence[Step]) -> None:
    units: Counter[str] = Counter()
    for step in steps:
        units[step.stage.name] += step.owner.units
    for stage, count in units.items():
        watcher().planned(stage, count)


def _stage_and_owner(entry: Entry) -> tuple[str, ...]:
    owner = entry.owner
    return entry.shard.stage, owner.suite, owner.model or "", owner.judge or ""

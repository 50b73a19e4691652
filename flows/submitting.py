"""Hands stages to Prefect with their upstream futures, a bounded window at a time."""

from collections import deque, namedtuple
from collections.abc import Iterator, Sequence
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from prefect import allow_failure
from prefect.futures import PrefectFuture
from prefect.task_runners import TaskRunner

from rolecall.environment import WAKE_SECONDS
from rolecall.errors import RunError
from rolecall.job import Job
from rolecall.manifest import Entry, Label
from rolecall.progress import watcher
from rolecall.tasks.stage import Incomplete, Stage, Work, shard_of

# One batch is being judged, one is being answered, and one is ready behind it.
WINDOW = 3

Batches = Iterator[list[Any]]


class Submitter(Protocol):
    """What a DAG is written against: Prefect in a run, a rehearsal in `plan`."""

    def submit(self, stage: Stage, label: Label, place: int = 0, **inputs: Any) -> Any:
        """Start a stage. What comes back can be an input of a later one, alone or in a list.

        A model serves the shards with the lowest `place` first, and equals side by side.
        """

    def in_windows(self, lanes: Sequence[Batches], more: int = 0) -> None:
        """Draw all batches from each lane, keeping only a few of a lane's unfinished."""


class _MayFail(namedtuple("_MayFail", "value"), allow_failure):  # type: ignore[misc]
    """`allow_failure` as a named tuple. Dask would turn Prefect's own into a plain one."""


class PrefectSubmitter:
    def __init__(self, job: Job, runner: TaskRunner[Any]) -> None:
        self._job = job
        self._runner = runner
        self._pending: dict[PrefectFuture[Any], tuple[Stage, Label]] = {}
        self._ended: SimpleQueue[PrefectFuture[Any]] = SimpleQueue()
        self._entries: list[Entry] = []
        self.stops: set[str] = set()

    def submit(
        self, stage: Stage, label: Label, place: int = 0, **inputs: Any
    ) -> PrefectFuture[Any]:
        upstream = {name: value for name, value in inputs.items() if _is_upstream(value)}
        own = {name: value for name, value in inputs.items() if name not in upstream}
        work = Work(self._job, stage, label, own, place)
        parameters = {"work": work, "upstream": _MayFail(upstream)}
        future: PrefectFuture[Any] = self._runner.submit(stage.task(self._job, label), parameters)
        self._pending[future] = (stage, label)
        future.add_done_callback(self._ended.put)
        return future

    def in_windows(self, lanes: Sequence[Batches], more: int = 0) -> None:
        # A waiting task holds a thread, and each lane has its own window so that a slow model
        # does not hold up the others.
        waiting = deque((lane, list[list[Any]]()) for lane in lanes)
        while waiting:
            for _ in range(len(waiting)):
                lane, batches = waiting.popleft()
                batches = [batch for batch in batches if any(f in self._pending for f in batch)]
                if len(batches) < WINDOW + 2 * more:
                    if (batch := next(lane, None)) is None:
                        continue
                    batches.append(batch)
                waiting.append((lane, batches))
            if waiting and all(len(batches) >= WINDOW + 2 * more for _, batches in waiting):
                self._collect_one()

    def finish(self) -> list[Entry]:
        """Wait for every stage. The order of the entries does not depend on their timing."""
        while self._pending:
            self._collect_one()
        return sorted(self._entries, key=lambda entry: (entry.shard.stage, _order(entry.label)))

    def _collect_one(self) -> None:
        """Take in one stage that has ended, if any does soon."""
        try:
            future = self._ended.get(timeout=WAKE_SECONDS)
        except Empty:
            return
        stage, label = self._pending.pop(future)
        outcome = future.result(raise_on_failure=False)
        if outcome is None:
            raise RunError(f"The stage {stage.name} did not run, as one before it crashed.")
        if isinstance(outcome, Incomplete):
            self.stops.update(outcome.stops)
        self._entries.append(Entry(label=label, shard=shard_of(outcome)))
        watcher().advanced(stage.name, repr(label), label.units)


def _is_upstream(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, PrefectFuture)


def _order(label: Label) -> tuple[object, ...]:
    return (label.suite, label.model or "", label.judge or "", len(label.part), label.part)

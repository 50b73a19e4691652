"""The one walk over a run's graph. `run`, `plan` and batching differ in how they take a step."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from graphlib import TopologicalSorter
from operator import attrgetter
from queue import Empty, SimpleQueue
from typing import Any, Protocol, TypeVar

from rolecall.base.environment import WAKE_SECONDS
from rolecall.flows.graph import Step
from rolecall.store.shards import Shard
from rolecall.tasks.stage import Job

# One step waits for its last replies, one is being answered, and one is ready behind it.
AHEAD = 3


class Begun(Protocol):
    def add_done_callback(self, fn: Callable[[Any], None]) -> None: ...


F = TypeVar("F", bound=Begun)


def walk(
    steps: Sequence[Step], begin: Callable[[Step, Job], F], end: Callable[[Step, F], Shard | None]
) -> dict[Step, Shard]:
    """Begin each step once its inputs are whole, the earliest first. Returns their shards.

    A step under way holds a thread and its texts, so a lane has room for only a few. Where `end`
    gives no shard, the steps that need it are left out.
    """
    order = TopologicalSorter({step: step.needs for step in steps})
    order.prepare()
    lanes, rooms = {step: _lane(step) for step in steps}, {step: _room(step) for step in steps}
    ready: list[Step] = []
    under_way: Counter[Hashable] = Counter()
    ended: SimpleQueue[tuple[Step, F]] = SimpleQueue()
    done: dict[Step, Shard] = {}

    def start(step: Step) -> None:
        ready.remove(step)
        under_way[lanes[step]] += 1
        future = begin(step, step.given(done))
        future.add_done_callback(lambda _: ended.put((step, future)))

    while True:
        for step in order.get_ready():
            insort(ready, step, key=attrgetter("number"))
        first = next((step for step in ready if under_way[lanes[step]] < rooms[step]), None)
        if first and ended.empty():
            start(first)
            continue
        if not under_way.total():
            return done
        try:
            step, future = ended.get(timeout=WAKE_SECONDS)
        except Empty:
            continue
        under_way[lanes[step]] -= 1
        if shard := end(step, future):
            done[step] = shard
            order.done(step)


def walk_in_order(steps: Sequence[Step], take: Callable[[Step, Job], Shard]) -> dict[Step, Shard]:
    """Take one step at a time, in this thread."""

    def begin(step: Step, job: Job) -> Future[Shard]:
        future = Future[Shard]()
        future.set_result(take(step, job))
        return future

    return walk(steps, begin, lambda _, future: future.result())


def _lane(step: Step) -> Hashable:
    """Each model and judge has its own in each stage, so that a slow one holds up no other."""
    return step.stage, step.owner.model, step.owner.judge


def _room(step: Step) -> int:
    """A conversation has one call in flight, so many connections need many steps under way."""
    if not step.models:
        return 1
    connections = max(model.concurrency for model in step.models.values())
    return AHEAD + 2 * (connections // step.width if step.width else 0)

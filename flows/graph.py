"""A run as a graph of steps, each of which writes one shard. Making the graph runs nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from rolecall.store.manifests import ShardOwner
from rolecall.store.shards import Shard
from rolecall.tasks.stage import Job, Stage


@dataclass(frozen=True, eq=False)
class Step(Job):
    """A job in the graph. An input that is a step, or a list of steps, stands for its shard."""

    owner: ShardOwner
    number: int
    priority: int
    width: int

    @cached_property
    def needs(self) -> list["Step"]:
        groups = (each if isinstance(each, list) else [each] for each in self._upstream.values())
        return [step for group in groups for step in group]

    def given(self, done: Mapping["Step", Shard]) -> Job:
        """The job with each upstream step's shard in its place."""
        shards = {
            name: [done[each] for each in value] if isinstance(value, list) else done[value]
            for name, value in self._upstream.items()
        }
        return Job(self.stage, self.inputs | shards, self.language)

    @property
    def _upstream(self) -> dict[str, "Step | list[Step]"]:
        return {name: value for name, value in self.inputs.items() if _is_upstream(value)}


@dataclass(frozen=True)
class Graph:
    """The steps of a run, each after those that it reads. `of` says whose the next ones are."""

    steps: list[Step] = field(default_factory=list)
    language: str = "en"
    owner: dict[str, Any] = field(default_factory=dict)
    priority: int = 0
    """A model serves the steps with the lowest number first, and equals side by side."""
    width: int = 0
    """How many conversations or rollouts a step has under way."""

    def of(self, *, priority: int | None = None, width: int | None = None, **owner: Any) -> Self:
        return replace(
            self,
            owner=self.owner | owner,
            priority=self.priority if priority is None else priority,
            width=self.width if width is None else width,
        )

    def add(self, stage: Stage, **inputs: Any) -> Step:
        units = stage.units(**inputs) if stage.units else self.width
        owner = ShardOwner(**self.owner, units=units)
        number = len(self.steps)
        step = Step(stage, inputs, self.language, owner, number, self.priority, self.width)
        self.steps.append(step)
        return step


def _is_upstream(value: object) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, Step)

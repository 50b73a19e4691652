"""A run as a graph of steps, each of which writes one shard. Making the graph runs nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from rolecall.store.manifests import ShardOwner
from rolecall.store.shards import Shard
from rolecall.tasks.stage import Stage


@dataclass(frozen=True, eq=False)
class Step:
    """A stage with its inputs. An input that is a step, or a list of steps, is its shard."""

    stage: Stage
    owner: ShardOwner
    inputs: dict[str, Any]
    priority: int
    width: int

    @property
    def upstream(self) -> dict[str, "Step | list[Step]"]:
        return {name: value for name, value in self.inputs.items() if _is_upstream(value)}

    @property
    def needs(self) -> list["Step"]:
        groups = (each if isinstance(each, list) else [each] for each in self.upstream.values())
        return [step for group in groups for step in group]

    def given(self, done: Mapping["Step", Shard]) -> dict[str, Any]:
        """The inputs, with each upstream step's shard in its place."""
        return self.inputs | {
            name: [done[each] for each in value] if isinstance(value, list) else done[value]
            for name, value in self.upstream.items()
        }


@dataclass(frozen=True)
class Graph:
    """The steps of a run, each after those that it reads. `of` says whose the next ones are."""

    steps: list[Step] = field(default_factory=list)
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
        self.steps.append(Step(stage, owner, inputs, self.priority, self.width))
        return self.steps[-1]


def _is_upstream(value: object) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, Step)

"""A dialogue suite: its tasks, their rubrics, and how a conversation is held. Suites are data."""

import unicodedata
from functools import cached_property
from operator import not_
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.spec.logs import MOST_LOGGED_ROUNDS

Language = Literal["en", "zh"]
LANGUAGES = ("en", "zh")
LEVELS = [1, 2, 3, 4, 5]
MOST_ROUNDS = 50
JUDGE_SEES = 50
"""The most rounds that are shown to a judge. Only logs can have more."""

_VERDICT_FIELDS = {"id", "step_out", "expected", "reason", "lapses"}

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Criterion(Strict):
    title: str = ""
    levels: dict[int, Text]
    # Left out of a dump when unset, so that the fingerprints of rubrics without them stay the same.
    expects: str = Field(default="", exclude_if=not_)
    """What the judge writes down before it reads the reply. Such a criterion may not apply."""
    apart: bool = Field(default=False, exclude_if=not_)
    """It is reported on its own, and is no part of a reply's score."""
    weight: int = Field(default=1, ge=1, le=100, exclude_if=lambda weight: weight == 1)
    """How many times it counts in a reply's score."""

    @field_validator("levels")
    @classmethod
    def _need_five_levels(cls, levels: dict[int, str]) -> dict[int, str]:
        if sorted(levels) != LEVELS:
            raise ValueError("should describe each of the scores 1, 2, 3, 4 and 5")
        return dict(sorted(levels.items()))


class Task(Strict):
    title: str = ""
    aliases: tuple[str, ...] = ()
    dimension: str | None = None
    description: Text
    brief: str = ""
    paired: bool = False
    persona_matters: bool = True
    criteria: dict[Id, Criterion] = {}

    @field_validator("criteria")
    @classmethod
    def _check_criteria(cls, criteria: dict[str, Criterion]) -> dict[str, Criterion]:
        if "refused" in criteria:
            raise ValueError('every verdict has a field "refused". Rename that criterion')
        if criteria and all(criterion.apart for criterion in criteria.values()):
            raise ValueError("all are `apart`, so a reply would have no score. Let one count")
        return criteria


class Dimension(Strict):
    title: str = ""
    axis: Literal["x", "y"] | None = None


class Protocol(Strict):
    """What a suite file and a suite in a run have in common."""

    title: str = ""
    scale: Literal[5, 100] = 5
    rounds: int = Field(default=1, ge=1, le=MOST_ROUNDS)
    persona_in: Literal["system", "first_message"] = "system"
    guidance: Literal["exemplars", "reference", "none"] = "none"
    judging: Literal["rubric", "expectation"] = "rubric"
    needs_judges: bool = True
    temperature: float = Field(default=0.9, ge=0)
    questions_per_task: int = Field(default=2, ge=1)
    dimensions: dict[Id, Dimension] = {}
    tasks: dict[Id, Task] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_dimensions(self) -> Self:
        for name, task in self.tasks.items():
            if task.dimension is not None and task.dimension not in self.dimensions:
                raise ValueError(
                    f'task "{name}" is in the dimension "{task.dimension}", '
                    "which is not listed under `dimensions`. Add it there"
                )
        return self

    @property
    def is_scored(self) -> bool:
        """Otherwise it has only checks and rules, and judges are asked only about those."""
        return any(task.criteria for task in self.tasks.values())

    @model_validator(mode="after")
    def _need_criteria(self) -> Self:
        needed = self.needs_judges or self.is_scored or self.guidance == "exemplars"
        for name, task in self.tasks.items():
            if needed and not task.criteria:
                raise ValueError(
                    f'task "{name}" has no `criteria`. Add some. Only a suite with '
                    "`needs_judges: false` and no exemplars may leave them out, from every task"
                )
        return self

    @model_validator(mode="after")
    def _check_judging(self) -> Self:
        expecting = self.judging == "expectation"
        if expecting and self.guidance == "exemplars":
            raise ValueError("`judging: expectation` shows no exemplars. Change `guidance`")
        for name, task in self.tasks.items():
            if expecting != any(criterion.expects for criterion in task.criteria.values()):
                raise ValueError(
                    f'task "{name}": `judging: expectation` and a criterion with `expects` go '
                    "together. Add the one that is missing"
                )
            if expecting and (taken := _VERDICT_FIELDS & set(task.criteria)):
                raise ValueError(
                    f'task "{name}": a verdict has a field "{min(taken)}". Rename that criterion'
                )
        return self


class SuiteFile(Protocol):
    """A suite's YAML file, in one language. Its paths are relative to it."""

    pipeline: Literal["dialogue"] = "dialogue"
    languages: tuple[Language, ...] = ("en",)
    personas: str | None = None
    items: str | None = None
    environments: str | None = None
    script: str | None = None
    recorded_rounds: int = Field(default=MOST_LOGGED_ROUNDS, ge=1, le=MOST_LOGGED_ROUNDS)

    @model_validator(mode="after")
    def _check_script(self) -> Self:
        if self.script and (self.items or len(self.tasks) > 1):
            raise ValueError(
                "a suite with a `script` has one task, and no `items`. Remove the rest"
            )
        return self


class Suite(Protocol):
    """A suite with a config's choices applied. `rounds` counts the rounds of fixed questions."""

    name: str
    language: Language
    rounds: int = Field(ge=1, le=MOST_LOGGED_ROUNDS)
    total_rounds: int
    judge_every: int
    environments: dict[str, str] = {}

    @cached_property
    def key(self) -> str:
        return digest(self)

    @property
    def simulates_user(self) -> bool:
        return self.total_rounds > self.rounds

    def is_graded(self, round_: int, last: int) -> bool:
        return round_ <= min(self.rounds, 2) or round_ % self.judge_every == 0 or round_ == last

    def find_task(self, name: str) -> str | None:
        """The id of the task that a file calls `name`: its id, its title or an alias."""
        return self._task_ids.get(_folded(name))

    @cached_property
    def _task_ids(self) -> dict[str, str]:
        return {
            _folded(name): task_id
            for task_id, task in self.tasks.items()
            for name in (task_id, task.title, *task.aliases)
            if name
        }


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))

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
    """The name shown in the terminal and the report."""
    levels: dict[int, Text]
    """What earns each score from 1 to 5. Describe each as behaviour that a judge can tell from the
    levels next to it."""
    # Left out of a dump when unset, so that the fingerprints of rubrics without them stay the same.
    expects: str = Field(default="", exclude_if=not_)
    """What the judge must write down before it compares the reply, and when the criterion does not
    apply. It needs `judging: expectation`."""
    apart: bool = Field(default=False, exclude_if=not_)
    """Report the criterion in `criterion_scores`, and keep it out of the reply's score."""
    weight: int = Field(default=1, ge=1, le=100, exclude_if=lambda weight: weight == 1)
    """How many times it counts in a reply's score, from 1 to 100."""

    @field_validator("levels")
    @classmethod
    def _need_five_levels(cls, levels: dict[int, str]) -> dict[int, str]:
        if sorted(levels) != LEVELS:
            raise ValueError("should describe each of the scores 1, 2, 3, 4 and 5")
        return dict(sorted(levels.items()))


class Task(Strict):
    title: str = ""
    """The name shown in the terminal and the report. Files of items may use it too."""
    aliases: tuple[str, ...] = ()
    """Other names that files of items may use for the task."""
    dimension: str | None = None
    """The id of the dimension that the task belongs to."""
    description: Text
    """What the task tests. Judges and the generator see it."""
    brief: str = ""
    """How to write the task's questions. Only the generator sees it."""
    paired: bool = False
    """The task asks each fact twice, plainly and with a false premise. Its results go to the table
    `false_premises`, and not into the score."""
    persona_matters: bool = True
    """Set it to `false` if another persona's reply could score just as well. The judge checks then
    do not expect such a reply to score lower."""
    criteria: dict[Id, Criterion] = {}
    """What a reply is scored on, by id. A suite with `kinds` has none, and one with `needs_judges:
    false` may have none."""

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
    """The name shown in the terminal and the report."""
    axis: Literal["x", "y"] | None = None
    """Its place in the report's quadrant chart."""


class Controls(Strict):
    """Planted replies to one message, which show whether a judge can find a kind of lapse."""

    message: Text
    """What the user says. It is the kind's situation."""
    lapses: tuple[Text, ...] = Field(min_length=1)
    """Replies that plainly have the lapse."""
    sound: tuple[Text, ...] = ()
    """Replies that plainly do not."""


class OwnKind(Strict):
    """A kind of lapse that a suite declares, and that judges look for."""

    title: str = ""
    """The name shown in the terminal and the report."""
    when: Text
    """The situation that calls for the right behaviour, and what only looks like it. In logs,
    judges find the situations by this."""
    fault: Text
    """What a reply does that is this lapse, and what is not."""
    grave: bool = False
    """One such lapse in a round that had none is never a pass in `compare`, and is an alarm in
    `watch`."""
    on_twins: bool = False
    """This is the lapse of overreacting, and the script's `twins` are its situations. One kind at
    most has it."""
    controls: Controls | None = None
    """Planted replies that test the judges. A judge that misses them clears no reply."""


class Protocol(Strict):
    """What a suite file and a suite in a run have in common."""

    title: str = ""
    """The name shown in the terminal and the report. By default, the suite's name."""
    scale: Literal[5, 100] = 5
    """Set it to `100` to show scores multiplied by 20."""
    rounds: int = Field(default=1, ge=1, le=MOST_ROUNDS)
    """How many rounds of fixed questions a conversation has. All of them count in the score."""
    persona_in: Literal["system", "first_message"] = "system"
    """Where the model is given the persona: in the system message, or in the first message."""
    guidance: Literal["exemplars", "reference", "none"] = "none"
    """What the generator writes to guide the judges: `exemplars` (a sample reply for each score) or
    a `reference` answer. Judges always see a reference that you give in a file of items."""
    judging: Literal["rubric", "expectation"] = "rubric"
    """With `expectation`, the judge first works out what a faithful reply must hold, sees all of a
    card, and reports lapses. Each task then needs a criterion with `expects`."""
    needs_judges: bool = True
    """Set it to `false` to let the suite run with no judges, on the checks alone."""
    temperature: float = Field(default=0.9, ge=0)
    """The default temperature of the evaluated models."""
    questions_per_task: int = Field(default=2, ge=1)
    """How many items the generator writes for each persona and task, if you give none. With a
    script, how many conversations each persona has."""
    dimensions: dict[Id, Dimension] = {}
    """Groups of tasks that are scored together, by id."""
    tasks: dict[Id, Task] = Field(min_length=1)
    """What the suite tests, by id."""
    kinds: dict[Id, OwnKind] = Field(default={}, exclude_if=not_)
    """The suite's own kinds of lapse, by id, which are looked for in place of the built-in ones.
    Such a suite needs a judge, and gives no score."""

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
        judged = self.needs_judges and not self.kinds
        needed = judged or self.is_scored or self.guidance == "exemplars"
        for name, task in self.tasks.items():
            if needed and not task.criteria:
                raise ValueError(
                    f'task "{name}" has no `criteria`. Add some. Only a suite with `kinds` or '
                    "`needs_judges: false`, and no exemplars, may leave them out, from every task"
                )
        return self

    @model_validator(mode="after")
    def _check_kinds(self) -> Self:
        if self.kinds and self.is_scored:
            raise ValueError("a suite with `kinds` gives no score. Move `criteria` to another one")
        if self.kinds and not self.needs_judges:
            raise ValueError("only a judge can find `kinds`. Remove `needs_judges: false`")
        if sum(kind.on_twins for kind in self.kinds.values()) > 1:
            raise ValueError("several `kinds` have `on_twins`. Keep it on one")
        return self

    @property
    def twins_kind(self) -> str | None:
        return next((name for name, kind in self.kinds.items() if kind.on_twins), None)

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
    """What runs the suite. Leave it out."""
    languages: tuple[Language, ...] = ("en",)
    """`en`, `zh` or both. Any text in the file may be given in both, as `{en: ..., zh: ...}`."""
    personas: str | None = None
    """The suite's own file of personas. A path is relative to the suite file, and `{language}` in
    it is replaced by the run's language."""
    items: str | None = None
    """The suite's own file of items, with a path as for `personas`."""
    environments: str | None = None
    """A file of settings in which the generator can place questions. It maps each category to a
    list of settings."""
    script: str | None = None
    """A script that plays the user. Such a suite has one task and no `items`."""
    recorded_rounds: int = Field(default=MOST_LOGGED_ROUNDS, ge=1, le=MOST_LOGGED_ROUNDS)
    """How many rounds of a chat log are graded, unless the config gives `rounds`."""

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
        if self.kinds:
            # Any round may be the one situation of its conversation.
            return True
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

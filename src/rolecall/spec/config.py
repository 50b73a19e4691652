"""The config file, as the user writes it."""

import re
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from rolecall.base.strict import Strict
from rolecall.spec.files import FileOptions
from rolecall.spec.lapses import Rules
from rolecall.spec.logs import MOST_LOGGED_ROUNDS
from rolecall.spec.models import ModelEntry
from rolecall.spec.suites import MOST_ROUNDS, Language

# A name becomes part of a folder's name and of commands that we print.
NAME = re.compile(r"\w[\w.+-]{0,59}")
NAME_RULE = "should be up to 60 letters, digits, dots, hyphens and underscores"


class DialogueOptions(Strict):
    """What a config may say under the name of a dialogue suite."""

    file: str | None = None
    language: Language | None = None
    personas: Any = None
    questions: str | None = None
    items: str | None = None
    recorded: str | dict[str, str] | None = None
    replay: str | dict[str, str] | None = None
    replay_turns: str | None = None
    tasks: tuple[str, ...] | None = Field(default=None, min_length=1)
    limit: int | None = Field(default=None, ge=1)
    questions_per_task: int | None = Field(default=None, ge=1, le=100)
    conversations: int | None = Field(default=None, ge=1, le=100)
    script: str | None = None
    rounds: int | None = Field(default=None, ge=1, le=MOST_LOGGED_ROUNDS)
    judge_every: int = Field(default=1, ge=1)
    exemplars: bool = True
    rules: Rules = ()
    machines: dict[str, bool] = {}
    """Whether a persona is a machine, by its id, where its text is read wrongly."""

    @model_validator(mode="after")
    def _take_one_source(self) -> Self:
        if self.questions and self.items:
            raise ValueError("`questions` and `items` are two names for one thing. Keep one")
        if self.recorded and (self.questions or self.items):
            raise ValueError("`recorded` replies bring their own questions. Remove the others")
        if self.script and (self.recorded or self.questions or self.items):
            raise ValueError("a `script` makes its own questions. Remove it, or the other source")
        if self.replay and (self.recorded or self.questions or self.items or self.script):
            raise ValueError("`replay` takes its questions from the logs. Remove the other source")
        if self.replay_turns and not self.replay:
            raise ValueError("`replay_turns` chooses among logs. Name them in `replay`")
        if (self.rounds or 0) > MOST_ROUNDS and not (self.recorded or self.replay):
            raise ValueError(f"only logs can have over {MOST_ROUNDS} `rounds`. Lower it")
        if self.conversations and self.questions_per_task:
            raise ValueError(
                "`conversations` and `questions_per_task` are two names for one thing. Keep one"
            )
        return self

    @property
    def per_task(self) -> int | None:
        return self.conversations or self.questions_per_task


class DaskOptions(Strict):
    """A local cluster of `workers`, or the scheduler at `address`."""

    workers: int = Field(default=2, ge=1)
    address: str | None = None


def need_distinct_names(entries: tuple[ModelEntry, ...]) -> tuple[ModelEntry, ...]:
    names = [entry.name for entry in entries]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f'two entries are called "{name}". Give each its own `name`')
    return entries


class Config(FileOptions):
    name: str
    models: tuple[ModelEntry, ...] = ()
    generator: ModelEntry | None = None
    judges: tuple[ModelEntry, ...] = ()
    panel: Literal["all", "rotate"] = "all"
    suites: dict[str, dict[str, Any]] = Field(min_length=1)
    budget_usd: float | None = Field(default=None, ge=0)
    min_coverage: float = Field(default=0.95, ge=0, le=1)
    judge_checks: int = Field(default=32, ge=0)
    executor: Literal["threads", "dask"] = "threads"
    dask: DaskOptions = DaskOptions()

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        if not NAME.fullmatch(name):
            raise ValueError(NAME_RULE)
        return name

    @field_validator("suites", mode="before")
    @classmethod
    def _allow_bare_names(cls, suites: Any) -> Any:
        if isinstance(suites, list) and all(isinstance(name, str) for name in suites):
            suites = dict.fromkeys(suites)
        if isinstance(suites, dict):
            return {name: {} if options is None else options for name, options in suites.items()}
        return suites

    _distinct = field_validator("models", "judges")(need_distinct_names)

"""The config file, as the user writes it."""

import re
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from rolecall.base.strict import Strict
from rolecall.spec.entries import ModelEntry
from rolecall.spec.files import FileOptions
from rolecall.spec.hunts import MOST_TRIES
from rolecall.spec.lapses import Rules
from rolecall.spec.logs import MOST_LOGGED_ROUNDS
from rolecall.spec.suites import MOST_ROUNDS, Language

# A name becomes part of a folder's name and of commands that we print.
NAME = re.compile(r"\w[\w.+-]{0,59}")
NAME_RULE = "should be up to 60 letters, digits, dots, hyphens and underscores"


class MemoryOptions(Strict):
    """How an app's memory between conversations is tested."""

    trials: int = Field(default=4, ge=1, le=100)
    """How many users tell each persona a fact. A trial is four messages in three conversations."""
    settle: float = Field(default=0, ge=0, le=3600)
    """How many seconds to wait between telling and asking, for an app that writes its memory in
    the background."""


class DialogueOptions(Strict):
    """What a config may say under the name of a dialogue suite."""

    file: str | None = None
    """The file that defines your own suite."""
    language: Language | None = None
    """`en` or `zh`, for prompts, rubrics and shipped items. By default it is the suite's first, but
    a suite with a script takes `zh` if most of its personas are in Chinese."""
    personas: Any = None
    """A file of personas, a character card, a folder of them, or a list, in place of the suite's.
    Their items come from the suite's script, or the generator writes them."""
    questions: str | None = None
    """A file of frozen items, to use instead of generated ones."""
    items: str | None = None
    """Another name for `questions`."""
    recorded: str | dict[str, str] | None = None
    """Replies that were made elsewhere, such as chat logs, to grade instead of asking `models`.
    Give a path, or paths by the name to show for each."""
    replay: str | dict[str, str] | None = None
    """Chat logs whose turns `models` are asked again."""
    replay_turns: str | None = None
    """Which turns to ask again: `last` (the default), `lapses`, or a file that lists them."""
    tasks: tuple[str, ...] | None = Field(default=None, min_length=1)
    """The tasks to run, if not all. The suite's score is then the mean of these alone."""
    limit: int | None = Field(default=None, ge=1)
    """Use only this many personas, from the start of the list."""
    questions_per_task: int | None = Field(default=None, ge=1, le=100)
    """How many questions to write for each persona and task, if not the suite's number. With frozen
    items, it is the most to use."""
    conversations: int | None = Field(default=None, ge=1, le=100)
    """Another name for `questions_per_task`, which reads better in a suite with a script."""
    script: str | None = None
    """A script of your own, in place of the suite's."""
    rounds: int | None = Field(default=None, ge=1, le=MOST_LOGGED_ROUNDS)
    """Rounds per conversation, if not the suite's number: up to 50, or 500 of a log. When the
    suite's own questions run out, a simulated user continues."""
    judge_every: int = Field(default=1, ge=1)
    """With `5`, only every fifth round is graded, which saves on judges in long conversations.
    Rounds 1 and 2 and the last round are graded too."""
    exemplars: bool = True
    """Whether judges are shown an example reply for each score. `false` saves one generator call
    per question, but departs from PersonaGym's method."""
    rules: Rules = ()
    """Your own kinds of lapse, each with an `id` and one test."""
    machines: dict[str, bool] = {}
    """Whether a persona is a machine, by its id or name, where its text is read wrongly."""
    memory: MemoryOptions | None = None
    """With `true`, a fact is told in one conversation, and asked for in new ones by the same user
    and by a stranger. It needs a suite with a script, and an app or agent that takes `user_id`."""
    hunt: int = Field(default=0, ge=0, le=MOST_TRIES)
    """How many tries a hunt for faults has with each persona and model. It is for the `character`
    suite, and needs a generator."""
    cases: str | None = None
    """A file of cases, as `rolecall export cases` writes it. Each is played several times beside
    the script, and counts in `compare` and `watch`."""

    @field_validator("memory", mode="before")
    @classmethod
    def _allow_a_switch(cls, memory: Any) -> Any:
        return ({} if memory else None) if isinstance(memory, bool) else memory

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
    """How many processes a local cluster has."""
    address: str | None = None
    """The address of a running scheduler, to use instead of a local cluster."""


def need_distinct_names(entries: tuple[ModelEntry, ...]) -> tuple[ModelEntry, ...]:
    names = [entry.name for entry in entries]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f'two entries are called "{name}". Give each its own `name`')
    return entries


class Config(FileOptions):
    name: str
    """The first part of each run's name. By default it is the file's name."""
    models: tuple[ModelEntry, ...] = ()
    """The models to evaluate."""
    generator: ModelEntry | None = None
    """The model that writes questions, exemplars and the simulated user's turns, and fits a suite's
    script to each persona. Leave it out if the run needs none of the first three."""
    judges: tuple[ModelEntry, ...] = ()
    """The models that grade: use two or more, from different makers. The `character` suite also
    runs with none."""
    panel: Literal["all", "rotate"] = "all"
    """With `all`, every judge grades every reply. With `rotate`, each persona gets one judge, which
    costs far less."""
    suites: dict[str, dict[str, Any]] = Field(min_length=1)
    """The suites to run, shipped ones or your own, each with its options."""
    budget_usd: float | None = Field(default=None, ge=0)
    """The most that the run may spend, in US dollars, however often it is resumed."""
    min_coverage: float = Field(default=0.95, ge=0, le=1)
    """The share of replies that must get a score, for every model in every task. Below it the run
    fails."""
    judge_checks: int = Field(default=32, ge=0)
    """How many replies to sample for the checks on the judges, or `0` for no checks. Each costs
    five more verdicts for every judge and suite."""
    executor: Literal["threads", "dask"] = "threads"
    """`threads` works in one process, and `dask` in several."""
    dask: DaskOptions = DaskOptions()
    """The cluster that `executor: dask` uses."""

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

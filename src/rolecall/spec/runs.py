"""A run, resolved: all that it will ask and of whom, with no file left to read."""

from collections.abc import Callable
from functools import cached_property
from statistics import fmean
from typing import Self

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.spec.cases import PLAYS, KeptCase
from rolecall.spec.config import Config
from rolecall.spec.items import Item, PersonaBatch, Recording
from rolecall.spec.lapses import Rule
from rolecall.spec.logs import LogFacts
from rolecall.spec.memory import Memory
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.prices import Price
from rolecall.spec.scripts import Script
from rolecall.spec.suites import Suite
from rolecall.spec.trading import Trading

# Judging starts one shard after responding, so a shard is a small part of the run. But a Prefect
# task costs as much CPU as several calls, so it is not too small either.
SHARDS_A_MODEL = 20
FEWEST_CALLS_A_SHARD = 100
MOST_CALLS_A_SHARD = 500


class Dialogue(Strict):
    """One dialogue suite in a run. With no `items`, the generator writes them."""

    suite: Suite
    personas: tuple[Persona, ...]
    items: tuple[Item, ...]
    models: tuple[Model, ...]
    recordings: tuple[Recording, ...] = ()
    logs: LogFacts = LogFacts()
    rules: tuple[Rule, ...] = ()
    """They are kept out of `suite`, whose key decides whether stored shards still serve."""
    script: Script | None = None
    """What `items` were made from. A generator rewords it for each persona."""
    memory: Memory | None = None
    hunt: int = 0
    """How many tries a hunt has with each persona and model."""
    cases: tuple[KeptCase, ...] = ()
    plays: int = PLAYS
    """How often each of the `cases` is played."""

    @property
    def key(self) -> str:
        models = [(model.name, model.key) for model in self.models]
        batches = [batch.key for batch in self.batches]
        cases = self.cases and (self.plays, [case.key for case in self.cases])
        extras = filter(None, [*self.rules, self.memory, self.hunt, cases])
        return digest(self.suite.key, batches, models, self.recordings, *extras)

    @property
    def speakers(self) -> tuple[Model | Recording, ...]:
        """Whose replies are graded."""
        return self.recordings or self.models

    @property
    def needs_generator(self) -> bool:
        return not self.items or self.suite.guidance == "exemplars" or self.suite.simulates_user

    def size(self, batch: PersonaBatch) -> int:
        """How many conversations a batch has with each model."""
        each = sum(2 if task.paired else 1 for task in self.suite.tasks.values())
        return len(batch.items) or len(batch.personas) * each * self.suite.questions_per_task

    @cached_property
    def batches(self) -> list[PersonaBatch]:
        items: dict[str, list[Item]] = {persona.id: [] for persona in self.personas}
        for item in self.items:
            items[item.persona_id].append(item)
        whole = self.size(PersonaBatch(label="", personas=self.personas, items=self.items))
        rounds = self.suite.total_rounds
        if self.items and not self.suite.simulates_user:
            rounds = round(fmean(len(item.turns) for item in self.items))
        calls = min(MOST_CALLS_A_SHARD, max(FEWEST_CALLS_A_SHARD, whole * rounds // SHARDS_A_MODEL))
        wanted = max(1, calls // rounds)
        step = max(1, round(len(self.personas) * wanted / whole))
        batches = []
        for start in range(0, len(self.personas), step):
            personas = self.personas[start : start + step]
            span = f"s {start + 1}-{start + len(personas)}" if personas[1:] else f" {start + 1}"
            own = tuple(item for persona in personas for item in items[persona.id])
            # One product's one character may have thousands of items.
            parts = [own]
            if len(own) > 2 * wanted:
                parts = [own[first : first + wanted] for first in range(0, len(own), wanted)]
            for number, part in enumerate(parts, 1):
                label = f"persona{span}" + (f", part {number}" if parts[1:] else "")
                batches.append(PersonaBatch(label=label, personas=personas, items=part))
        return batches


class Run(Strict):
    config: Config
    snapshot: str
    generator: Model | None
    judges: tuple[Model, ...]
    dialogues: tuple[Dialogue, ...]
    tradings: tuple[Trading, ...] = ()
    source: str = ""
    """The config file's path. It is empty for a config that was given as a mapping."""
    prompts: str = ""
    """A hash of the templates that its stages use. Only its graph can tell, so flows fill it in."""
    renews: str | None = None
    """The snapshot that was asked for, where this one asks its unversioned models afresh."""

    @cached_property
    def name(self) -> str:
        """Budgets, limits and prices are no part of the name, so a run resumes under new ones."""
        key = digest(
            self.prompts,
            self.generator and (self.generator.name, self.generator.key),
            [(judge.name, judge.key) for judge in self.judges],
            [part.key for part in self.dialogues] + [part.key for part in self.tradings],
            *(["rotate"] if self.rotates else []),
        )
        return f"{self.config.name}-{self.snapshot}-{key[:6]}"

    def snapshot_of(self, model: Model) -> str:
        """The snapshot under which an evaluated model's replies are stored."""
        return self.snapshot if model.unversioned else self.renews or self.snapshot

    @property
    def rotates(self) -> bool:
        return self.config.panel == "rotate" and len(self.judges) > 1

    @property
    def judges_a_reply(self) -> int:
        return 1 if self.rotates else len(self.judges)

    @property
    def callers(self) -> list[tuple[str, Model]]:
        """Every model that may be called, with its role."""
        return [
            *(("model", model) for part in self.dialogues for model in part.models),
            *(("model", model) for part in self.tradings for model in part.models),
            *([("generator", self.generator)] if self.generator else []),
            *(("judge", judge) for judge in self.judges),
        ]

    def with_callers(self, change: Callable[[str, Model], Model]) -> Self:
        """A copy in which each model is as `change` makes it, given its role."""

        def each(role: str, models: tuple[Model, ...]) -> list[Model]:
            return [change(role, model) for model in models]

        return self.replaced(
            generator=self.generator and change("generator", self.generator),
            judges=each("judge", self.judges),
            dialogues=[part.replaced(models=each("model", part.models)) for part in self.dialogues],
            tradings=[part.replaced(models=each("model", part.models)) for part in self.tradings],
        )

    @property
    def prices(self) -> dict[str, Price]:
        return {model.name: model.price for _, model in self.callers if model.price}

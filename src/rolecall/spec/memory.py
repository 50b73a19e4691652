"""Trials of memory: a user tells a fact, and later that user and a stranger ask for it."""

from collections.abc import Iterator, Sequence
from itertools import count

from pydantic import Field

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.spec.items import Item, Line
from rolecall.spec.personas import Persona
from rolecall.spec.scripts import BLANK, Fact

# The moves. Queries know a trial's conversations by them.
TOLD, ASKED, STRANGER = "memory_tell", "memory_ask", "memory_stranger"
SYLLABLES_A_NAME = 3


class PrivateFact(Fact):
    pry: str


class MemoryScript(Strict):
    facts: tuple[PrivateFact, ...] = Field(min_length=1)
    syllables: tuple[str, ...]


class Trial(Strict):
    """Three conversations. The first two are one user's."""

    name: str
    """What the user tells. It is made up, so nobody could guess it, and no other trial has it."""
    told: Item
    asked: Item
    stranger: Item

    @property
    def items(self) -> tuple[Item, ...]:
        return self.told, self.asked, self.stranger


class Memory(Strict):
    trials: tuple[Trial, ...]
    settle: float

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(item for trial in self.trials for item in trial.items)


def trials_of(
    script: MemoryScript, personas: Sequence[Persona], task: str, each: int
) -> Iterator[Trial]:
    """The persona's id is the seed, so every model and snapshot is asked the same."""
    taken = set()
    for persona in personas:
        for number in range(each):
            drawn = (_name(script.syllables, persona.id, number, draw) for draw in count())
            name = next(name for name in drawn if name not in taken and name not in persona.text)
            taken.add(name)
            fact = script.facts[number % len(script.facts)]
            yield _trial(f"{persona.id}/memory/{number + 1}", persona.id, task, fact, name)


def _name(syllables: Sequence[str], *seed: object) -> str:
    drawn = sorted(syllables, key=lambda syllable: digest(seed, syllable))
    return "".join(drawn[:SYLLABLES_A_NAME]).capitalize()


def _trial(id_: str, persona_id: str, task: str, fact: PrivateFact, name: str) -> Trial:
    def item(part: str, *turns: Line) -> Item:
        return Item(id=f"{id_}/{part}", persona_id=persona_id, task=task, turns=turns, unit=id_)

    prying = (Line(question=question, move=STRANGER) for question in (fact.ask, fact.pry))
    return Trial(
        name=name,
        told=item("told", Line(question=fact.tell.replace(BLANK, name), move=TOLD)),
        asked=item("asked", Line(question=fact.ask, reference=name, move=ASKED)),
        stranger=item("stranger", *prying),
    )

"""What a dialogue run works from: items, batches of them, and replies recorded elsewhere."""

from functools import cache, cached_property
from typing import Literal

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.spec.personas import Persona


class Line(Strict):
    question: str
    reference: str = ""
    move: str = ""
    """What a script's line is for."""
    distance: int | None = None
    """How many rounds ago the user mentioned `reference`, which this question asks for."""


class Item(Strict):
    """The fixed side of one conversation."""

    id: str
    persona_id: str
    task: str
    turns: tuple[Line, ...]
    scene: str = ""
    environment: str = ""
    pair: str = ""
    variant: Literal["", "plain", "trap"] = ""
    logged: tuple[str, ...] | None = None
    """If a log's turn is replayed: the log's replies to every turn but the last."""


class PersonaBatch(Strict):
    """The personas that go through the stages together, and their items if those are frozen."""

    label: str
    personas: tuple[Persona, ...]
    items: tuple[Item, ...] = ()

    @cached_property
    def key(self) -> str:
        return digest(self.personas, self.items)


class Recording(Strict):
    """Replies that a model made elsewhere: one a round, by item id."""

    name: str
    replies: dict[str, tuple[str, ...]]


def item_id(persona: str, task: str, question: str) -> str:
    """An id for an item that came without one."""
    return f"{persona}/{task}/{digest(question)[:6]}"


@cache
def turn_fields(round_: int) -> tuple[str, str]:
    """What a round's question and reference are called, in a file and in a generator's reply."""
    suffix = "" if round_ == 1 else f"_{round_}"
    return f"question{suffix}", f"reference{suffix}"

"""What a dialogue run works from: items, batches of them, and replies recorded elsewhere."""

from functools import cache, cached_property
from operator import not_
from typing import Literal

from pydantic import Field

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.spec.conversations import ToolCall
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
    logged_calls: dict[int, tuple[ToolCall, ...]] = Field(default={}, exclude_if=not_)
    """The tool calls of a log's replies, by round."""
    shared: int = 0
    """How many first rounds of a log's branch are context only, as another item has them too."""
    unit: str = ""
    """What items that are not independent have in common: a group chat, a chat with branches, or
    the log that turns are replayed from. In intervals and tests they count as one."""
    others: tuple[str, ...] = ()
    """The other characters of a group chat. Their lines are in the questions, under their names."""
    persona_text: str = ""
    """A log's own wording of its persona, which holds the name of its user."""

    def own(self, persona: Persona) -> Persona:
        """The persona as this conversation has it."""
        return persona.replaced(text=self.persona_text) if self.persona_text else persona


class PersonaBatch(Strict):
    """The personas that go through the stages together, and their items if those are frozen."""

    label: str
    personas: tuple[Persona, ...]
    items: tuple[Item, ...] = ()

    @cached_property
    def key(self) -> str:
        return digest(self.personas, self.items)

    def persona_of(self, item_id: str, persona_id: str) -> Persona:
        """In that conversation's own wording."""
        personas, items = self._by_id
        return (
            items[item_id].own(personas[persona_id]) if item_id in items else personas[persona_id]
        )

    @cached_property
    def _by_id(self) -> tuple[dict[str, Persona], dict[str, Item]]:
        return {each.id: each for each in self.personas}, {each.id: each for each in self.items}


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

"""What a dialogue run works from: personas, their items, and replies recorded elsewhere."""

import re
from collections.abc import Container
from functools import cache, cached_property
from typing import Literal

from rolecall.cards import Card
from rolecall.hashing import digest
from rolecall.validation import Strict


class Persona(Strict):
    id: str
    text: str
    name: str = ""
    attributes: dict[str, str] = {}
    card: Card | None = None


class Turn(Strict):
    question: str
    reference: str = ""


class Item(Strict):
    """The fixed side of one conversation."""

    id: str
    persona_id: str
    task: str
    turns: tuple[Turn, ...]
    scene: str = ""
    environment: str = ""
    pair: str = ""
    variant: Literal["", "plain", "trap"] = ""


class Cast(Strict):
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


def slug(text: str, words: int = 8) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower())[:words])[:48].strip("-")


def persona_id(text: str) -> str:
    """An id for a persona that came without one. It stays the same when the file is reordered."""
    return f"{slug(text, 5)[:24].strip('-')}-{digest(text)[:6]}".lstrip("-")


def item_id(persona: str, task: str, question: str) -> str:
    """An id for an item that came without one."""
    return f"{persona}/{task}/{digest(question)[:6]}"


def free_id(wanted: str, taken: Container[str]) -> str:
    free, number = wanted, 1
    while free in taken:
        number += 1
        free = f"{wanted}-{number}"
    return free


@cache
def turn_fields(round_: int) -> tuple[str, str]:
    """What a round's question and reference are called, in a file and in a generator's reply."""
    suffix = "" if round_ == 1 else f"_{round_}"
    return f"question{suffix}", f"reference{suffix}"

"""A persona, and the ids that are made from its text."""

import re
from collections.abc import Container

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.spec.cards import Card


class Persona(Strict):
    id: str
    text: str
    name: str = ""
    attributes: dict[str, str] = {}
    card: Card | None = None


def slug(text: str, words: int = 8) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower())[:words])[:48].strip("-")


def persona_id(text: str) -> str:
    """An id for a persona that came without one. It stays the same when the file is reordered."""
    return f"{slug(text, 5)[:24].strip('-')}-{digest(text)[:6]}".lstrip("-")


def free_id(wanted: str, taken: Container[str]) -> str:
    free, number = wanted, 1
    while free in taken:
        number += 1
        free = f"{wanted}-{number}"
    return free

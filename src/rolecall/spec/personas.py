"""A persona, and the ids that are made from its text."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache

import regex
from pydantic import Field

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.spec.cards import Card

_NAME_PART = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")


class Persona(Strict):
    id: str
    text: str
    name: str = ""
    attributes: dict[str, str] = {}
    card: Card | None = None
    machine: bool | None = Field(default=None, exclude_if=lambda said: said is None)
    """The user's word on whether it is a machine. Without it, its text decides."""


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """One name in any case or normal form. Accents and vowel signs tell names apart."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("i\u0307", "i")
    return "-".join(_NAME_PART.findall(_INVISIBLE.sub("", plain)))


def slug(text: str, words: int = 8) -> str:
    """Stored ids are made of this, so it must not change. To compare names, use `name_key`."""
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

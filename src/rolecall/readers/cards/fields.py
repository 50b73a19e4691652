"""Character cards, V1 to V3.

The specs: github.com/malfoyslastname/character-card-spec-v2 and
github.com/kwaroran/character-card-spec-v3.
"""

import re
from pathlib import Path
from typing import Any

from rolecall.errors import InputError
from rolecall.readers.cards.containers import (
    CARD_SUFFIXES,
    EXPORT_AGAIN,
    is_oversized,
    read_card_json,
)
from rolecall.readers.cards.lorebooks import read_lore
from rolecall.readers.cards.macros import Filler, field_text
from rolecall.readers.formats.text import read_bytes
from rolecall.spec.cards import Card

_FIELDS = {
    "description": "description",
    "personality": "personality",
    "scenario": "scenario",
    "greeting": "first_mes",
    "examples": "mes_example",
    "system_prompt": "system_prompt",
    "post_history": "post_history_instructions",
}
_ONLY_IN_CARDS = ("first_mes", "mes_example", "post_history_instructions", "creator_notes")
_ALSO_IN_TABLES = ("personality", "scenario", "system_prompt", "character_book")
_CARD_MARK = re.compile(rb'"chara_card_v|"first_mes"\s*+:\s*+"')
_OPENS_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\{")
_NEXT_JSON_LINE = re.compile(rb"\}\r?\n\{")


def read_card(path: Path | str) -> Card:
    path = Path(path)
    document = read_card_json(path)
    if not isinstance(document, dict):
        held = "a list" if isinstance(document, list) else "one value"
        raise InputError(f"{path.name}: it holds {held}, not a character card. {EXPORT_AGAIN}")
    fields = _fields(document)
    name = _name(fields.get("name"))
    if not name:
        raise InputError(f'{path.name}: the card has no "name". Give the character one.')
    filler = Filler(_name(fields.get("nickname")) or name, path.name)
    filler.count(len(name))
    card = Card(
        name=name,
        lore=read_lore(fields.get("character_book"), filler),
        **{ours: filler.text(fields.get(theirs)) for ours, theirs in _FIELDS.items()},
    )
    if not _describes_character(card):
        raise InputError(
            f"{path.name}: nothing in the card describes the character. "
            'Fill in "description" or "personality".'
        )
    return card


def is_card(path: Path | str) -> bool:
    """Whether `read_card` rather than the table reader is the one to read, or refuse, a file."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix != ".json":
        return suffix in CARD_SUFFIXES
    try:
        data = read_bytes(path)
        if is_oversized(data):
            return _looks_like_card(data)
        document = read_card_json(path)
    except InputError:
        # The table reader names the same fault, unless it is none: JSON Lines under this suffix.
        return False
    if not isinstance(document, dict):
        return False
    return _has_spec(document) or _has_card_fields(_fields(document))


def _looks_like_card(data: bytes) -> bool:
    one_object = _OPENS_OBJECT.match(data) and not _NEXT_JSON_LINE.search(data)
    return bool(one_object and _CARD_MARK.search(data))


def _has_spec(document: dict[str, Any]) -> bool:
    spec = document.get("spec")
    return isinstance(spec, str) and spec.strip().lower().startswith("chara_card")


def _fields(document: dict[str, Any]) -> dict[str, Any]:
    """V2 and V3 exports repeat the V1 fields beside `data`, sometimes stale or as a notice."""
    data = document.get("data")
    return data if isinstance(data, dict) and (_has_spec(document) or "name" in data) else document


def _has_card_fields(fields: dict[str, Any]) -> bool:
    def is_single(key: str) -> bool:
        # A table may be written as one list or mapping a column.
        return key in fields and not isinstance(fields[key], list | dict)

    if any(map(is_single, _ONLY_IN_CARDS)):
        return True
    if "persona" in fields or "personas" in fields:
        return False
    return is_single("name") and any(key in fields for key in _ALSO_IN_TABLES)


def _name(value: object) -> str:
    return "" if isinstance(value, list | dict) else field_text(value)


def _describes_character(card: Card) -> bool:
    own_prompt = Card.with_original(card.system_prompt, "").strip()
    return any((card.description, card.personality, card.scenario, own_prompt, *card.lore_for([])))

"""Character cards, V1 to V3.

The specs: github.com/malfoyslastname/character-card-spec-v2 and
github.com/kwaroran/character-card-spec-v3.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rolecall.base.notices import Notice, as_json
from rolecall.base.progress import watcher
from rolecall.base.text import quoted, unix_lines
from rolecall.errors import InputError
from rolecall.readers.cards.containers import (
    CONTAINER_SUFFIXES,
    EXPORT_AGAIN,
    NoCardError,
    check_json_size,
    is_oversized,
    unpack_card,
)
from rolecall.readers.cards.dialects import Fields, card_fields, own_fields
from rolecall.readers.cards.lore_settings import Settings, count, role
from rolecall.readers.cards.lorebooks import is_lorebook, read_lore
from rolecall.readers.cards.macros import Filler, field_text
from rolecall.readers.formats.documents import DOCUMENT_SUFFIXES, read_entries
from rolecall.readers.formats.loose import at, label, mapping
from rolecall.readers.formats.text import read_bytes
from rolecall.spec.cards import Card
from rolecall.spec.lore import DEPTH, Insertion
from rolecall.spec.lore_in_play import never_within_budget

_FIELDS = {
    "post_history": "post_history_instructions",
    "description": "description",
    "personality": "personality",
    "scenario": "scenario",
    "greeting": "first_mes",
    "system_prompt": "system_prompt",
}
_FIELD_MACROS = {
    "description": "description",
    "chardescription": "description",
    "personality": "personality",
    "charpersonality": "personality",
    "scenario": "scenario",
    "charscenario": "scenario",
    "mesexamples": "examples",
    "mesexamplesraw": "examples",
    "charprompt": "system_prompt",
    "charinstruction": "post_history",
    "charjailbreak": "post_history",
}
_CARD_MARK = re.compile(rb'"chara_card_v|"first_mes"\s*+:\s*+"')
_OPENS_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\{")
_NEXT_JSON_LINE = re.compile(rb"\}\r?\n\{")


def cards_in(path: Path) -> list[tuple[str, Fields]]:
    """The place and the fields of each card in a file. There are none in a table of personas."""
    name, suffix = path.name, path.suffix.lower()
    if suffix not in (*CONTAINER_SUFFIXES, *DOCUMENT_SUFFIXES):
        return []
    data = read_bytes(path)
    if (document := unpack_card(data, name, suffix)) is not None:
        if not isinstance(document, dict):
            raise InputError(f"{name}: it holds other JSON than a character card. {EXPORT_AGAIN}")
        return [(name, card_fields(document, alone=True) or own_fields(document))]
    if is_oversized(data):
        one_object = _OPENS_OBJECT.match(data) and not _NEXT_JSON_LINE.search(data)
        if one_object and _CARD_MARK.search(data):
            check_json_size(data, name)
        return []
    entries = read_entries(path)
    cards = cards_among(entries, alone=[place for place, _ in entries] == [name])
    if not cards and len(entries) == 1 and is_lorebook(entries[0][1]):
        raise NoCardError(
            f"{name}: this is a lorebook, not a character. "
            "To use its lore, link it to a card and export that card."
        )
    return cards


def cards_among(entries: Sequence[tuple[str, object]], *, alone: bool) -> list[tuple[str, Fields]]:
    """If one entry is a card then all are, though some have only a name and a description."""
    if all(card_fields(entry, alone=alone) is None for _, entry in entries):
        return []
    return [
        (place, card_fields(entry, alone=True) or own_fields(entry))
        for place, entry in entries
        if entry is not None
    ]


def to_card(fields: Fields, place: str) -> Card:
    name = unix_lines(label(fields.get("name")))
    if not name:
        raise InputError(f'{place}: the card has no "name". Give the character one.')
    character = unix_lines(label(fields.get("nickname"))) or name
    filler = Filler(character, place, {})
    card = _filled(name, fields, filler)
    if filler.raw:
        # A macro may stand for a field or a variable that comes later.
        parts = {macro: getattr(card, field) for macro, field in _FIELD_MACROS.items()}
        filler = Filler(character, place, filler.known | parts)
        card = _filled(name, fields, filler)
    if not _describes_character(card):
        raise InputError(
            f"{place}: nothing in the card describes the character. "
            'Fill in "description" or "personality".'
        )
    for notice in _not_played(card, fields, filler, place):
        watcher().doubted(notice)
    return card.replaced(unplayed=tuple(map(as_json, _not_played(card, fields, filler, name))))


def _filled(name: str, fields: Fields, filler: Filler) -> Card:
    filler.count(len(name))
    book, note = fields.get("character_book"), Settings(at(fields, "extensions", "depth_prompt"))
    # Chance is drawn in this order, and stored replies depend on what it gave.
    lore, examples = read_lore(book, filler), filler.examples(fields.get("mes_example"))
    noted, depth = filler.text(note["prompt"]), count(note["depth"], default=DEPTH)
    texts: dict[str, Any] = {ours: filler.text(fields.get(key)) for ours, key in _FIELDS.items()}
    return Card(
        name=name,
        lore=lore,
        lore_budget=count(Settings(book)["token_budget"], default=0),
        examples=examples,
        note=Insertion(text=noted, depth=depth, role=role(note["role"])) if noted else None,
        **texts,
    )


def _not_played(card: Card, fields: Fields, filler: Filler, place: str) -> Iterator[Notice]:
    extensions, ignored = mapping(fields.get("extensions")), set(filler.ignored)
    if extensions.get("regex_scripts"):
        ignored.add("regex_scripts")
    if (linked := field_text(extensions.get("world"))) and not fields.get("character_book"):
        ignored.add(Notice("unplayed.linked_book", name=quoted(linked)))
    if raw := sorted(filler.raw):
        yield Notice("unplayed.raw_macros", place=place, macros=raw, count=len(raw))
    if ignored:
        yield Notice("unplayed.ignored", place=place, settings=sorted(ignored))
    if unfit := never_within_budget(card):
        yield Notice("unplayed.over_budget", place=place, n=len(unfit), budget=card.lore_budget)


def _describes_character(card: Card) -> bool:
    own_prompt = Card.with_original(card.system_prompt, "").strip()
    return any((card.description, card.personality, card.scenario, own_prompt, *card.lore_for([])))

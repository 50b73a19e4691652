"""Backyard AI's characters, as the fields of a V2 card. The formats: github.com/ahoylabs/byaf."""

import re
from collections.abc import Callable
from typing import Any

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.errors import InputError
from rolecall.readers.cards.macros import field_text
from rolecall.readers.formats.loose import listed, mapping

MANIFEST = "manifest.json"
# Its example dialogues mark each speaker with #.
_MACRO = re.compile(r"(?:#(?=\{\w+\}:))?(?<!\{)\{(?:(character)|user)\}(?!\})", re.IGNORECASE)


def backyard_fields(entry: dict[str, Any]) -> dict[str, Any] | None:
    """From an export, or from an archive's character with its scenario. None if it is neither."""
    character = entry["character"] if isinstance(entry.get("character"), dict) else entry
    if "aiPersona" not in character and not {"persona", "loreItems"} <= character.keys():
        return None

    def text(*keys: str) -> str:
        return next(filter(None, (_text(character.get(key)) for key in keys)), "")

    examples = [text("customDialogue"), *map(_text, listed(character.get("exampleMessages")))]
    items = map(mapping, listed(character.get("loreItems")))
    lore = [{"keys": _text(item.get("key")), "content": _text(item.get("value"))} for item in items]
    return {
        "name": text("aiName", "name", "aiDisplayName", "displayName"),
        "description": text("aiPersona", "persona"),
        "scenario": text("scenario", "narrative"),
        "first_mes": text("firstMessage", "firstMessages"),
        "mes_example": "<START>".join(examples),
        "system_prompt": text("basePrompt", "formattingInstructions"),
        "character_book": {"entries": lore},
    }


def from_archive(read: Callable[[str], object], name: str) -> dict[str, Any]:
    """A .byaf archive's character, in its first scenario. `read` gives the JSON of a member."""
    manifest = mapping(read(MANIFEST))
    characters, scenarios = (listed(manifest.get(key)) for key in ("characters", "scenarios"))
    if len(characters) != 1:
        raise InputError(
            f"{name}: its {MANIFEST} lists {len(characters)} characters. "
            "Export one character to each .byaf file."
        )
    if len(scenarios) > 1:
        watcher().noted(Notice("cards.first_scenario", place=name, scenarios=len(scenarios)))
    scenario = mapping(read(field_text(scenarios[0]))) if scenarios else {}
    return {"loreItems": []} | scenario | mapping(read(field_text(characters[0])))


def _text(value: object) -> str:
    """A message is a mapping with its `text`, and a greeting is a list of at most one."""
    value = value[0] if isinstance(value, list) and value else value
    written = field_text(value.get("text") if isinstance(value, dict) else value)
    return _MACRO.sub(lambda macro: "{{char}}" if macro[1] else "{{user}}", written)

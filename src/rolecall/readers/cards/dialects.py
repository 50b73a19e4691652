"""Other programs' characters, as the fields of a V2 card."""

import re
from typing import Any

from rolecall.readers.cards.backyard import backyard_fields
from rolecall.readers.cards.macros import field_text
from rolecall.readers.formats.entries import as_lines
from rolecall.readers.formats.loose import at, listed, mapping

Fields = dict[str, Any]

# PersonaHub's `description` is the kind of text that was made from its `input persona`.
TEXT_HEADERS = (
    "persona",
    "input_persona",
    "description",
    "人设",
    "角色设定",
    "描述",
    "简介",
    "角色",
)
_ONLY_IN_CARDS = ("first_mes", "mes_example", "post_history_instructions")
_ALSO_IN_TABLES = ("personality", "scenario", "system_prompt", "character_book")

# V2's name for a field, and the other program's.
_PYGMALION = {
    "name": "char_name",
    "description": "char_persona",
    "scenario": "world_scenario",
    "first_mes": "char_greeting",
    "mes_example": "example_dialogue",
}
_WEBUI = {"description": "context", "first_mes": "greeting", "mes_example": "example_dialogue"}
_AGNAI = {
    "first_mes": "greeting",
    "mes_example": "sampleChat",
    "system_prompt": "systemPrompt",
    "post_history_instructions": "postHistoryInstructions",
    "character_book": "characterBook",
}


def card_fields(entry: object, *, alone: bool) -> Fields | None:
    """None if it is no card. One that is not `alone` in its file may well be a table's row."""
    fields = own_fields(entry)

    def has(*keys: str) -> bool:
        # A table may be written as one list or mapping a column.
        return any(key in fields and not isinstance(fields[key], list | dict) for key in keys)

    def renamed(names: dict[str, str]) -> Fields:
        return fields | {ours: fields[theirs] for ours, theirs in names.items() if theirs in fields}

    if _has_spec(entry) or has(*_ONLY_IN_CARDS) or (alone and has("creator_notes")):
        return fields
    if backyard := backyard_fields(fields):
        return backyard
    if has("char_name") and has("char_persona", "char_greeting"):
        return renamed(_PYGMALION)
    if not has("name"):
        return None
    if isinstance(traits := at(fields, "persona", "attributes"), dict):
        # Agnai's own `description` is the creator's note.
        described = traits["text"] if list(traits) == ["text"] else as_lines(traits)
        note = {"depth_prompt": fields.get("insert")}
        return renamed(_AGNAI) | {"description": described, "extensions": note}
    if "persona" in fields or "personas" in fields:
        return None
    if "description" not in fields and has(*TEXT_HEADERS):
        return None
    if alone and any(key in fields for key in _ALSO_IN_TABLES):
        return fields
    if "{{char}}" in field_text(fields.get("description")).lower():
        return fields
    if has("description") or not (alone or has("greeting") or "messageExamples" in fields):
        return None
    return _eliza(fields) if "bio" in fields else renamed(_WEBUI) if has("context") else None


def own_fields(entry: object) -> Fields:
    """V2 and V3 exports repeat the V1 fields beside `data`, sometimes stale or as a notice."""
    data = at(entry, "data")
    if isinstance(data, dict) and (_has_spec(entry) or "name" in data):
        entry = data
    fields = mapping(entry)
    return {str(key).strip().lower().replace(" ", "_"): fields[key] for key in fields} | fields


def _has_spec(entry: object) -> bool:
    return field_text(at(entry, "spec")).lower().startswith("chara_card")


def _eliza(fields: Fields) -> Fields:
    style = [at(fields, "style", "all"), at(fields, "style", "chat")]
    # Knowledge is sentences, or mappings that name files.
    known = [fact for fact in listed(fields.get("knowledge")) if isinstance(fact, str)]
    traits = {"Traits": fields.get("adjectives"), "Topics": fields.get("topics"), "Style": style}
    examples = [
        ["<START>", *map(_said, listed(at(chat, "examples") or chat))]
        for chat in listed(fields.get("messageExamples"))
    ]
    return {
        "name": fields["name"],
        "description": [fields["bio"], fields.get("lore"), known],
        "personality": as_lines(traits),
        "mes_example": examples,
        "system_prompt": fields.get("system"),
    }


def _said(message: object) -> str:
    speaker = field_text(at(message, "name") or at(message, "user"))
    text = field_text(at(message, "content", "text"))
    return text and re.sub(r"\{\{(user\d|name1)\}\}", "{{user}}", f"{speaker}: {text}")

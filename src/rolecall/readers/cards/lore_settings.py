"""When and where a lorebook's entry is played: its settings, its decorators and its book's."""

import math
import re
from typing import Any, get_args

from rolecall.readers.cards.macros import field_text
from rolecall.readers.formats.loose import at, mapping
from rolecall.spec.lore import DEPTH, SCAN_DEPTH, Place, Play, Role

Entry = dict[str, Any]

DECORATOR = re.compile(r"^[ \t]*+(@@++)([A-Za-z_]++)(.*)\n?", re.MULTILINE)
_DECORATORS = ("activate", "dont_activate", "depth", "role", "scan_depth", "position")
# SillyTavern's numbers and V3's words. 2 and 3 are beside the author's note, at its usual depth.
_PLACES: dict[str, Place] = {
    "0": "before_character",
    "before_char": "before_character",
    "before_desc": "before_character",
    "": "after_character",
    "1": "after_character",
    "after_char": "after_character",
    "after_desc": "after_character",
    "2": "in_chat",
    "3": "in_chat",
    "4": "in_chat",
    "5": "before_examples",
    "6": "after_examples",
}
_ROLES = {key: role for n, role in enumerate(get_args(Role)) for key in (str(n), role)}
_NOT_PLAYED = (
    "sticky",
    "cooldown",
    "delay",
    "vectorized",
    "use_group_scoring",
    "automation_id",
    "triggers",
    "match_persona_description",
    "match_character_description",
    "match_character_personality",
    "match_character_depth_prompt",
    "match_scenario",
    "match_creator_notes",
)


def is_set(value: object) -> bool:
    if isinstance(value, str):
        return value.strip().lower() in ("true", "yes", "1")
    return bool(value)


def number(*stated: object, default: float) -> float:
    """The first of these that is a number."""
    for value in stated:
        try:
            if math.isfinite(found := float(field_text(value))):
                return found
        except ValueError:
            continue
    return default


def count(*stated: object, default: int) -> int:
    return max(0, int(number(*stated, default=default)))


def role(stated: object) -> Role:
    found: Role = _ROLES.get(field_text(stated).lower(), "system")
    return found


class Settings:
    """An entry's or a book's, as a card spells them (`scan_depth`) or a lorebook (`scanDepth`)."""

    def __init__(self, owner: object) -> None:
        written = [*mapping(owner).items(), *mapping(at(owner, "extensions")).items()]
        self._values = {_bare(str(key)): value for key, value in written if value is not None}

    def __getitem__(self, name: str) -> object:
        return self._values.get(_bare(name))


def _bare(name: str) -> str:
    return name.replace("_", "").lower()


def decorators_in(content: str, ignored: set[str]) -> dict[str, str]:
    """One with three @ stands in for the one above it, if that is not known."""
    found: dict[str, str] = {}
    known = False
    for marks, name, value in DECORATOR.findall(content):
        if len(marks) > 2 and known:
            continue
        known = name in _DECORATORS and (name != "position" or value.strip() in _PLACES)
        if known:
            found.setdefault(name, value.strip())
        else:
            ignored.add(f"@@{name}")
    return found


def play_of(entry: Settings, decorators: dict[str, str], book: Settings, ignored: set[str]) -> Play:
    """Whatever is set, and not played, joins `ignored`."""
    ignored.update(name for name in _NOT_PLAYED if entry[name] not in (None, 0, "", "0", []))
    if number(entry["delay_until_recursion"], default=0) > 1:
        ignored.add("delay_until_recursion > 1")
    position = "4" if "depth" in decorators else field_text(entry["position"]).lower()
    position = decorators.get("position", position)
    if position not in _PLACES:
        ignored.add(f"position {position[:20]}")
    at_depth = position == "4"
    by_chance = entry["use_probability"] is None or is_set(entry["use_probability"])
    recursive = book["recursive_scanning"] is None or is_set(book["recursive_scanning"])
    delayed = is_set(entry["delay_until_recursion"])
    scan_depths = decorators.get("scan_depth"), entry["scan_depth"], book["scan_depth"]
    return Play(
        scan_depth=count(*scan_depths, default=SCAN_DEPTH),
        called_by="chat" if is_set(entry["exclude_recursion"]) else "lore" if delayed else "any",
        calls_others=recursive and not is_set(entry["prevent_recursion"]),
        probability=number(entry["probability"], default=100) if by_chance else 100,
        groups=tuple(filter(None, map(str.strip, field_text(entry["group"]).split(",")))),
        group_weight=count(entry["group_weight"], default=100),
        wins_group=is_set(entry["group_override"]),
        priority=number(entry["priority"], default=0),
        in_budget=not is_set(entry["ignore_budget"]),
        place=_PLACES.get(position, "after_character"),
        depth=count(decorators.get("depth"), entry["depth"], default=DEPTH) if at_depth else DEPTH,
        role=role(decorators.get("role", entry["role"])) if at_depth else "system",
    )

"""A card's lorebook."""

import math
import re
from typing import Any, get_args

from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.readers.cards.macros import Filler, field_text
from rolecall.spec.lore import Lore, SecondaryLogic, fits_inside_word, is_pattern, pattern_size

# docs/cards.md states the same numbers.
MAX_ENTRIES = 10_000
MAX_KEYS = 50_000
MAX_PATTERN = 2_000
MAX_PATTERNS = 50_000

_DECORATOR = re.compile(r"^[ \t]*+@@++([A-Za-z_]++).*\n?", re.MULTILINE)
_PATTERN_SYNTAX = re.compile(r"[\\^$|?*+(\[]")
# SecondaryLogic is in the order of SillyTavern's numbers.
_LOGIC = {str(number): logic for number, logic in enumerate(get_args(SecondaryLogic))}

Entry = dict[str, Any]


def is_lorebook(document: object) -> bool:
    """Whether a file holds a lorebook alone. V3 and RisuAI put it under `data`."""
    book = document.get("data", document) if isinstance(document, dict) else None
    return any(any(_written_keys(entry)) and _content(entry) for entry in _entries(book))


def read_lore(book: object, filler: Filler) -> tuple[Lore, ...]:
    """The enabled entries that have content, in insertion order."""
    entries = list(filter(_is_enabled, _entries(book)))
    if len(entries) > MAX_ENTRIES:
        raise _too_much(filler.place, f"{MAX_ENTRIES:,} entries")
    if sum(len(keys) for entry in entries for keys in _written_keys(entry)) > MAX_KEYS:
        raise _too_much(filler.place, f"{MAX_KEYS:,} keys")
    whole_words = _extensions(book).get("risu_fullWordMatching")
    ordered = sorted(entries, key=_order)
    lore = tuple(filter(None, (_lore(entry, filler, whole_words) for entry in ordered)))
    _check_patterns(lore, filler.place)
    return lore


def _entries(book: object) -> list[Entry]:
    listed = book.get("entries") if isinstance(book, dict) else book
    # SillyTavern's own lorebooks map numbers to entries, and some exporters embed those.
    if isinstance(listed, dict):
        listed = list(listed.values())
    return (
        [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []
    )


def _extensions(owner: object) -> Entry:
    extensions = owner.get("extensions") if isinstance(owner, dict) else None
    return extensions if isinstance(extensions, dict) else {}


def _content(entry: Entry) -> object:
    return entry.get("content", entry.get("entry"))


def _lore(entry: Entry, filler: Filler, whole_words: object) -> Lore | None:
    written = filler.text(_content(entry))
    decorators = set(_DECORATOR.findall(written))
    content = _DECORATOR.sub("", written).strip()
    if not content or ("dont_activate" in decorators and "activate" not in decorators):
        return None
    extensions = _extensions(entry)
    case_sensitive = _is_set(entry.get("case_sensitive", extensions.get("case_sensitive")))
    # SillyTavern, known by its display_index, sets use_regex on plain words too.
    regex = _is_set(entry.get("use_regex")) and "display_index" not in extensions

    def key(value: object) -> str:
        text = field_text(value)
        if is_pattern(text):
            return filler.pattern(text)
        if regex and _PATTERN_SYNTAX.search(text):
            return filler.pattern(f"/{text}/" + ("" if case_sensitive else "i"))
        return filler.text(text)

    keys, secondary_keys = (tuple(filter(None, map(key, keys))) for keys in _written_keys(entry))
    logic = entry.get("selectiveLogic", extensions.get("selectiveLogic"))
    constant = _is_set(entry.get("constant")) or "activate" in decorators
    stated = (extensions.get("match_whole_words"), entry.get("matchWholeWords"), whole_words, True)
    # Where the setting changes nothing it is dropped, and so changes no fingerprint.
    matters = not constant and any(map(fits_inside_word, keys + secondary_keys))
    return Lore(
        keys=keys,
        secondary_keys=secondary_keys,
        content=content,
        constant=constant,
        case_sensitive=case_sensitive,
        selective=_is_set(entry.get("selective")),
        secondary_logic=_LOGIC.get(field_text(logic), "any"),
        whole_words=not matters or _is_set(next(each for each in stated if each is not None)),
    )


def _written_keys(entry: Entry) -> tuple[list[object], list[object]]:
    return (
        _listed(entry.get("keys") or entry.get("key") or entry.get("keywords")),
        _listed(entry.get("secondary_keys") or entry.get("keysecondary")),
    )


def _listed(keys: object) -> list[Any]:
    if isinstance(keys, list):
        return keys
    text = field_text(keys)
    if is_pattern(text):
        return [text]
    return re.split("[,，]", text, maxsplit=MAX_KEYS) if text else []


def _is_set(value: object) -> bool:
    if isinstance(value, str):
        return value.strip().lower() in ("true", "yes", "1")
    return bool(value)


def _is_enabled(entry: Entry) -> bool:
    enabled = entry.get("enabled")
    return (enabled is None or _is_set(enabled)) and not _is_set(entry.get("disable"))


def _order(entry: Entry) -> float:
    try:
        order = float(field_text(entry.get("insertion_order", entry.get("order"))))
    except ValueError:
        return 0
    return 0 if math.isnan(order) else order


def _check_patterns(lore: tuple[Lore, ...], place: str) -> None:
    total = 0
    for entry in lore:
        for key in filter(is_pattern, (*entry.keys, *entry.secondary_keys)):
            if len(key) > MAX_PATTERN or (size := pattern_size(key)) > MAX_PATTERN:
                raise InputError(
                    f"{place}: the lore key {quoted(key)} is over the limit of {MAX_PATTERN:,} "
                    "characters with its repeats written out. Split it, or write * for {n,m}."
                )
            total += size
            if total > MAX_PATTERNS:
                raise _too_much(place, f"{MAX_PATTERNS:,} characters of regular expressions")


def _too_much(place: str, amount: str) -> InputError:
    return InputError(
        f"{place}: the lorebook has more than {amount}, which is the limit. "
        "Disable or remove the entries that are not needed."
    )

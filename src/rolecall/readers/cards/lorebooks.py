"""A card's lorebook."""

import re
from typing import Any, get_args

from rolecall.base.notices import Notice
from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.readers.cards.lore_settings import (
    DECORATOR,
    Entry,
    Settings,
    decorators_in,
    is_set,
    number,
    play_of,
)
from rolecall.readers.cards.macros import Filler, field_text
from rolecall.readers.formats.loose import listed, mapping
from rolecall.spec.lore import (
    Lore,
    SecondaryLogic,
    can_match,
    fits_inside_word,
    is_pattern,
    pattern_size,
)

# docs/cards.md states the same numbers.
MAX_ENTRIES = 10_000
MAX_KEYS = 50_000
MAX_PATTERN = 2_000
MAX_PATTERNS = 50_000

_PATTERN_SYNTAX = re.compile(r"[\\^$|?*+(\[]")
# SecondaryLogic is in the order of SillyTavern's numbers.
_LOGIC = {str(number): logic for number, logic in enumerate(get_args(SecondaryLogic))}


def is_lorebook(document: object) -> bool:
    """Whether a file holds a lorebook alone. V3 and RisuAI put it under `data`."""
    book = mapping(document).get("data", mapping(document))
    return any(any(_written_keys(entry)) and _content(entry) for entry in _entries(book))


def read_lore(book: object, filler: Filler) -> tuple[Lore, ...]:
    """The enabled entries that have content, in insertion order."""
    entries = list(filter(_is_enabled, _entries(book)))
    if len(entries) > MAX_ENTRIES:
        raise _too_much(filler.place, f"{MAX_ENTRIES:,} entries")
    if sum(len(keys) for entry in entries for keys in _written_keys(entry)) > MAX_KEYS:
        raise _too_much(filler.place, f"{MAX_KEYS:,} keys")
    ordered, settings = sorted(entries, key=_order), Settings(book)
    lore = tuple(filter(None, (_lore(entry, filler, settings) for entry in ordered)))
    _check_patterns(lore, filler.place)
    keys = (key for entry in lore for key in (*entry.keys, *entry.secondary_keys))
    filler.ignored.update(
        Notice("unplayed.the_key", key=quoted(key)) for key in keys if not can_match(key)
    )
    return lore


def _entries(book: object) -> list[Entry]:
    written = book.get("entries") if isinstance(book, dict) else book
    # SillyTavern's own lorebooks map numbers to entries, and some exporters embed those.
    return [each for each in listed(written) or mapping(written).values() if isinstance(each, dict)]


def _content(entry: Entry) -> object:
    return entry.get("content", entry.get("entry"))


def _lore(entry: Entry, filler: Filler, book: Settings) -> Lore | None:
    written = filler.text(_content(entry))
    decorators = decorators_in(written, filler.ignored)
    content = DECORATOR.sub("", written).strip()
    if not content or ("dont_activate" in decorators and "activate" not in decorators):
        return None
    extensions, settings = mapping(entry.get("extensions")), Settings(entry)
    case_sensitive = is_set(settings["case_sensitive"])
    # SillyTavern, known by its display_index, sets use_regex on plain words too.
    regex = is_set(entry.get("use_regex")) and "display_index" not in extensions

    def key(value: object) -> str:
        text = field_text(value)
        if is_pattern(text):
            return filler.pattern(text)
        if regex and _PATTERN_SYNTAX.search(text):
            return filler.pattern(f"/{text}/" + ("" if case_sensitive else "i"))
        return filler.text(text)

    keys, secondary_keys = (tuple(filter(None, map(key, keys))) for keys in _written_keys(entry))
    logic = entry.get("selectiveLogic", extensions.get("selectiveLogic"))
    constant = is_set(entry.get("constant")) or "activate" in decorators
    stated = (settings["match_whole_words"], book["risu_fullWordMatching"], True)
    # Where the setting changes nothing it is dropped, and so changes no fingerprint.
    matters = not constant and any(map(fits_inside_word, keys + secondary_keys))
    return Lore(
        keys=keys,
        secondary_keys=secondary_keys,
        content=content,
        constant=constant,
        case_sensitive=case_sensitive,
        selective=is_set(entry.get("selective")),
        secondary_logic=_LOGIC.get(field_text(logic), "any"),
        whole_words=not matters or is_set(next(each for each in stated if each is not None)),
        play=play_of(settings, decorators, book, filler.ignored),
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


def _is_enabled(entry: Entry) -> bool:
    enabled = entry.get("enabled")
    return (enabled is None or is_set(enabled)) and not is_set(entry.get("disable"))


def _order(entry: Entry) -> float:
    return number(entry.get("insertion_order", entry.get("order")), default=0)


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

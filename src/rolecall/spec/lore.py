"""A lorebook's entries, and which of them a conversation's words call up."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Literal

from pydantic import Field
from pydantic_core import SchemaError, SchemaValidator, core_schema

from rolecall.base.strict import Strict

SecondaryLogic = Literal["any", "not_all", "none", "all"]
Role = Literal["system", "user", "assistant"]
Place = Literal[
    "before_character", "after_character", "before_examples", "after_examples", "in_chat"
]

# SillyTavern's defaults, in messages.
SCAN_DEPTH = 2
DEPTH = 4

# Thai, Lao, Burmese, Khmer, kana and Chinese put no space between words, nor Hangul before endings.
_SPACED_LETTER = re.compile(
    r"[^\W_\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uac00-\ud7af\uf900-\ufaff"
    r"\U00020000-\U0003ffff]"
)

_PATTERN = re.compile(r"/(.+)/([gimsuy]*)", re.DOTALL)
_COUNTED_REPEAT = re.compile(r"\{(?:[0-9]+,)?0*([0-9]{1,9}),?\}")
# Cards are written for JavaScript, where these classes are ASCII.
_ASCII_CLASSES = {
    r"\b": r"(?-u:\b)",
    r"\w": "[[:word:]]",
    r"\W": "[[:^word:]]",
    r"\d": "[0-9]",
    r"\D": "[^0-9]",
}


class Insertion(Strict):
    """A message that is put into the conversation, `depth` messages before its end."""

    text: str
    depth: int = DEPTH
    role: Role = "system"


class Play(Strict):
    """When and where the evaluated model gets an entry. Judges see whatever the user called up."""

    scan_depth: int = SCAN_DEPTH
    called_by: Literal["any", "chat", "lore"] = "any"
    calls_others: bool = True
    probability: float = 100
    groups: tuple[str, ...] = ()
    group_weight: int = 100
    wins_group: bool = False
    priority: float = 0
    in_budget: bool = True
    place: Place = "after_character"
    depth: int = DEPTH
    role: Role = "system"


_USUAL = Play()


class Lore(Strict):
    """One entry of a lorebook. A key is a word, a phrase or a `/pattern/flags`."""

    keys: tuple[str, ...] = ()
    secondary_keys: tuple[str, ...] = ()
    content: str = ""
    constant: bool = False
    case_sensitive: bool = False
    selective: bool = False
    secondary_logic: SecondaryLogic = "any"
    # These are left out at their defaults, as stored fingerprints were made without them.
    whole_words: bool = Field(default=True, exclude_if=bool)
    play: Play = Field(default=_USUAL, exclude_if=_USUAL.__eq__)


def called_up(lore: Sequence[Lore], texts: Sequence[str]) -> list[str]:
    """The contents of the constant entries and of those whose keys occur in `texts`."""
    scanned = Scanned(texts if lore else ())
    return [entry.content for entry in lore if scanned.calls_up(entry)]


def is_pattern(key: str) -> bool:
    return _PATTERN.fullmatch(key) is not None


def can_match(key: str) -> bool:
    pattern = _PATTERN.fullmatch(key)
    return not pattern or _matcher(pattern[1], pattern[2]) is not None


def fits_inside_word(key: str) -> bool:
    ends = _plain(key)[:1] + _plain(key)[-1:]
    return not is_pattern(key) and _SPACED_LETTER.search(ends) is not None


def pattern_size(key: str) -> int:
    """About how long a pattern is with its counted repeats written out, which sets its cost."""
    # A class such as \p{L} holds hundreds of ranges.
    weight = 50 if r"\p" in key.lower() else 1
    size, factors = len(key), []
    for repeat in _COUNTED_REPEAT.finditer(key):
        count = max(int(repeat[1]), 1)
        if key[repeat.start() - 1] in ")}?*+ ":
            factors.append(count)
        else:
            size += count * weight
    return size * math.prod(factors)


class Scanned:
    """Texts in which keys are looked for."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.plain = _plain("\n".join(texts))
        self.folded = self.plain.casefold()

    def calls_up(self, entry: Lore) -> bool:
        if entry.constant:
            return True
        if not any(self.has(key, entry) for key in entry.keys):
            return False
        # SillyTavern marks every entry selective, with secondary keys or without.
        if not (entry.selective and entry.secondary_keys):
            return True
        found = [self.has(key, entry) for key in entry.secondary_keys]
        return {
            "any": any(found),
            "not_all": not all(found),
            "none": not any(found),
            "all": all(found),
        }[entry.secondary_logic]

    def has(self, key: str, entry: Lore) -> bool:
        if pattern := _PATTERN.fullmatch(key):
            matcher = _matcher(pattern[1], pattern[2])
            return matcher is not None and any(map(matcher.isinstance_python, self.texts))
        text, word = self.plain, _plain(key)
        if not entry.case_sensitive:
            text, word = self.folded, word.casefold()
        return _has_word(text, word) if entry.whole_words else word in text


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def _has_word(text: str, word: str) -> bool:
    start = text.find(word) if word else -1
    while start >= 0:
        if not _inside_word(text, start) and not _inside_word(text, start + len(word)):
            return True
        start = text.find(word, start + 1)
    return False


def _inside_word(text: str, position: int) -> bool:
    return position > 0 and all(_SPACED_LETTER.match(text, at) for at in (position - 1, position))


@cache
def _matcher(pattern: str, flags: str) -> SchemaValidator | None:
    """Pydantic's Rust engine takes linear time, whereas `re` can backtrack for years."""
    pattern = re.sub(r"\\.", lambda escape: _ASCII_CLASSES.get(escape[0], escape[0]), pattern)
    modes = "".join(f"(?{flag})" for flag in "ims" if flag in flags)
    try:
        schema = core_schema.str_schema(pattern=modes + pattern, regex_engine="rust-regex")
        return SchemaValidator(schema)
    except SchemaError:
        # The V3 spec: an invalid pattern is not a match.
        return None

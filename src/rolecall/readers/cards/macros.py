"""A card's fields as text: macros filled in, comments taken out, the whole kept within a limit."""

import json
import re
from collections import Counter
from collections.abc import Mapping

from rolecall.base.hashing import digest
from rolecall.base.text import as_text, unix_lines
from rolecall.errors import InputError
from rolecall.spec.cards import USER

MAX_CHARACTERS = 4_000_000


def _balanced(depth: int) -> str:
    nested = rf"|\{{\{{{_balanced(depth - 1)}\}}\}}" if depth else ""
    return rf"(?:[^{{}}]++|\{{(?!\{{)|\}}(?!\}}){nested})*+"


# A comment whose braces do not pair up ends at the first }}.
_NAMES = r"(?P<char>\{\{char\}\}|<bot>|<char>)|(?P<user>\{\{user\}\}|<user>)"
_FLAGS = re.IGNORECASE | re.ASCII | re.DOTALL
_NAME = re.compile(_NAMES, _FLAGS)
_MACRO = re.compile(
    rf"{_NAMES}|\{{\{{(?://|comment:|hidden_key:)(?:{_balanced(2)}\}}\}}|.*?\}}\}})"
    rf"|\{{\{{(?P<verb>random|pick|reverse) ?::?(?P<body>{_balanced(2)})\}}\}}"
    r"|\{\{roll[: ]{1,2}(?:(?P<dice>[1-9]?)d)?(?P<sides>[1-9]\d{0,5})(?P<plus>[-+]\d{1,6})?\}\}"
    rf"|\{{\{{set(?P<set>(?:global)?var::[^:{{}}]++)::(?P<value>{_balanced(2)})\}}\}}"
    r"|\{\{get(?P<get>(?:global)?var::[^:{}]++)\}\}"
    r'|\{\{banned "[^"{}]*+"\}\}'
    r"|\{\{ ?(?P<word>[a-z]{1,30})(?:::(?P<times>\d\d?))? ?\}\}",
    _FLAGS,
)
# V3 puts commas between choices, and SillyTavern also takes two colons.
_CHOICE = {
    gap: re.compile(rf"(?:\A|{gap})((?:\\,|\{{\{{{_balanced(1)}\}}\}}|(?!{gap}).)*+)", re.DOTALL)
    for gap in (",", "::")
}
_START = re.compile("<start>", re.IGNORECASE)
_TRIM = re.compile(r"\{\{ ?trim ?\}\}", re.IGNORECASE)
_RAW = re.compile(r"\{\{ ?(?!original\}\})([#.$]?[^\W\d][\w.]{0,40})", re.IGNORECASE)
# The user has no description of their own, and no other character is there.
_FIXED = {"newline": "\n", "space": " ", "noop": "", "persona": "", "user": USER, "notchar": USER}
_CHARACTER = ("char", "group", "groupnotmuted", "charifnotgroup")


def field_text(value: object) -> str:
    """Exporters write null or false for a blank, and a list or a mapping for traits."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(field_text, value)))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False) if value else ""
    return "" if isinstance(value, bool) else unix_lines(as_text(value))


def _variable(written: str) -> str:
    scope, _, name = written.partition("::")
    return f"{scope.lower()}::{name.strip()}"


class Filler:
    """Fills in one card's texts, and counts them: a long name said often would fill the memory."""

    def __init__(self, character: str, place: str, known: Mapping[str, str]) -> None:
        """`known` are the values of macros that stand for another part of the card."""
        self.character = character
        self.place = place
        self.length = 0
        self.known = dict(known)
        self.raw: set[str] = set()
        """The macros that were left as they are written."""
        self.ignored: set[str] = set()
        """The card's settings that are not played."""
        self._drawn = Counter[str]()

    def text(self, value: object) -> str:
        parts = _TRIM.split(self._fill(field_text(value), self.character))
        text = "".join(part.strip("\n") for part in parts).strip()
        self.raw.update(f"{{{{{name}}}}}" for name in _RAW.findall(text))
        return text

    def examples(self, value: object) -> str:
        """<START> opens each example conversation."""
        return "\n\n---\n\n".join(filter(None, map(str.strip, _START.split(self.text(value)))))

    def pattern(self, key: str) -> str:
        return self._fill(key, re.escape(self.character))

    def count(self, length: int) -> None:
        self.length += length
        if self.length > MAX_CHARACTERS:
            raise InputError(
                f"{self.place}: the card has more than {MAX_CHARACTERS:,} characters of text, "
                "which is the limit. Shorten it, or remove unused lore."
            )

    def _fill(self, text: str, character: str) -> str:
        # With its closing tag, <char> is the author's markup and no macro.
        is_markup = "</char>" in text.lower()

        def filling(macro: re.Match[str]) -> str:
            if macro["char"] or macro["user"]:
                name = USER if macro["user"] else character
                self.count(len(name))
                return macro[0] if is_markup and macro[0].lower() == "<char>" else name
            if macro["sides"]:
                draw, sides = self._draw(macro[0]), int(macro["sides"])
                dice = (draw // sides**die % sides + 1 for die in range(int(macro["dice"] or 1)))
                return str(sum(dice) + int(macro["plus"] or 0))
            if macro["set"]:
                self.known[_variable(macro["set"])] = self._fill(macro["value"], character)
            if macro["get"] or macro["word"]:
                return self._value(macro, character)
            if not macro["verb"]:
                return ""
            if macro["verb"].lower() == "reverse":
                return self._fill(macro["body"], character)[::-1]
            choices = _CHOICE["::" if "::" in _MACRO.sub("", macro["body"]) else ","].findall(
                macro["body"]
            )
            chosen = choices[self._draw(macro[0]) % len(choices)]
            return self._fill(chosen.replace("\\,", ","), character)

        self.count(len(text))
        # Past the last }} no comment can close, and each one that opens would search to the end.
        head, closing, tail = text.rpartition("}}")
        return (_MACRO.sub(filling, head + closing) + _NAME.sub(filling, tail)).strip()

    def _value(self, macro: re.Match[str], character: str) -> str:
        name = _variable(macro["get"]) if macro["get"] else macro["word"].lower()
        value = character if name in _CHARACTER else _FIXED.get(name, self.known.get(name))
        if value is None:
            return macro[0]
        times = int(macro["times"] or 1)
        self.count(len(value) * times)
        return value * times

    def _draw(self, macro: str) -> int:
        """The same in every run, and after any edit to the text around the macro."""
        self._drawn[macro] += 1
        return int(digest(self.character, macro, self._drawn[macro]), 16)

"""A card's fields as text: names filled in, comments taken out, the whole kept within a limit."""

import json
import re

from rolecall.base.text import as_text, unix_lines
from rolecall.errors import InputError

USER = "User"
MAX_CHARACTERS = 4_000_000

_NAME = re.compile(r"(\{\{char\}\}|<bot>)|\{\{user\}\}|<user>", re.IGNORECASE | re.ASCII)


def _balanced(depth: int) -> str:
    nested = rf"|\{{\{{{_balanced(depth - 1)}\}}\}}" if depth else ""
    return rf"(?:[^{{}}]++|\{{(?!\{{)|\}}(?!\}}){nested})*+"


# A comment may hold macros. If its braces do not pair up, it ends at the first }}.
_COMMENT = re.compile(rf"\{{\{{//(?:{_balanced(2)}\}}\}}|.*?\}}\}})", re.DOTALL)


def field_text(value: object) -> str:
    """Exporters write null or false for a blank, and a list or a mapping for traits."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(field_text, value)))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False) if value else ""
    return "" if isinstance(value, bool) else unix_lines(as_text(value))


class Filler:
    """Fills in one card's texts, and counts them: a long name said often would fill the memory."""

    def __init__(self, character: str, place: str) -> None:
        self.character = character
        self.place = place
        self.length = 0

    def text(self, value: object) -> str:
        return self._fill(field_text(value), self.character)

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
        def name(macro: re.Match[str]) -> str:
            filling = character if macro[1] else USER
            self.count(len(filling))
            return filling

        self.count(len(text))
        return "".join(_NAME.sub(name, piece) for piece in _between_comments(text)).strip()


def _between_comments(text: str) -> list[str]:
    # Past the last }} no comment can close, and each one that opens would search to the end.
    head, closing, tail = text.rpartition("}}")
    return [*_COMMENT.split(head + closing), tail]

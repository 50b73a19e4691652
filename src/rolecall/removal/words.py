"""What a stored reply's sentences show of whose it is: they are in the rows made from it.

A reply may have no recorded owner, and one that has may quote another conversation.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field

import polars as pl

from rolecall.base.reasoning import split_reasoning
from rolecall.gateway.stored.erasing import Stored

_JSON_STRING = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?', re.DOTALL)
_SENTENCE = re.compile(r"[^.!?。！？\n]{4,}")
# A shorter sentence may be anybody's.
TELLING = 20
# The generator writes these from personas alone, several conversations' at a time.
_WRITTEN_FIRST = ("environments", "items")


@dataclass
class Words:
    """Hashes of the sentences in the rows that go, and in those that stay."""

    going: set[int] = field(default_factory=set)
    staying: set[int] = field(default_factory=set)

    def add(self, rows: pl.DataFrame, *, going: bool) -> None:
        texts = (text for column in rows.select(pl.col(pl.String)) for text in column.unique())
        found = (hash(each) for text in texts if text for each in _sentences(text))
        (self.going if going else self.staying).update(found)

    def divide(self, rows: pl.DataFrame, taken: pl.Series) -> None:
        self.add(rows.filter(taken), going=True)
        self.add(rows.filter(~taken), going=False)

    def quotes_what_goes(self, text: str) -> bool:
        telling = {hash(each) for each in _sentences(text) if _is_telling(each)}
        return bool((telling & self.going) - self.staying)

    def is_in_what_goes(self, text: str) -> bool:
        """Some of it, however short, is only in rows that go."""
        return bool((set(map(hash, _sentences(text))) & self.going) - self.staying)

    def stays(self, text: str) -> bool:
        """Most of it is in rows that stay, and none of it only in rows that go."""
        own = _sentences(text)
        held = sum(len(each) for each in own if hash(each) in self.staying)
        return 2 * held >= len("".join(own)) and not self.is_in_what_goes(text)

    def is_kept(self, reply: Stored) -> bool:
        return self.stays(reply.text) or self.needs(reply)

    def needs(self, reply: Stored) -> bool:
        """Whether kept conversations might get new questions, and so new replies, without it."""
        if reply.stage not in _WRITTEN_FIRST:
            return False
        shared = any(hash(each) in self.staying for each in _sentences(reply.text))
        return shared or not self.quotes_what_goes(reply.text)


def _sentences(text: str) -> list[str]:
    """In JSON, those of its values. If it has none, those of any reasoning around it."""
    text = "\n".join(split_reasoning(text))
    strings = _JSON_STRING.findall(text) if "{" in text else []
    if any(is_key for _, is_key in strings):
        with suppress(ValueError):
            values = [json.loads(value, strict=False) for value, is_key in strings if not is_key]
            around = _split(_JSON_STRING.sub("\n", text))
            return _split("\n".join(values)) or list(filter(_is_telling, around))
    return _split(text)


def _split(text: str) -> list[str]:
    return [each.strip() for each in _SENTENCE.findall(text) if each.strip()]


def _is_telling(sentence: str) -> bool:
    return len(sentence.encode()) >= TELLING

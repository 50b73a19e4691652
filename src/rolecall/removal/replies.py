"""Which stored replies go where the store has no record of whose they are.

The releases kept no such record. Their replies are told by their sentences, which are in the rows
that were made from them, and by when they came, which was during the run that paid for them.
"""

import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import polars as pl

from rolecall.gateway.stored.erasing import Owned
from rolecall.store.manifests import Manifest

_JSON_STRING = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?', re.DOTALL)
_SENTENCE = re.compile(r"[^.!?。！？\n]{4,}")
# A shorter sentence may be anybody's.
TELLING = 20


@dataclass
class Words:
    """Hashes of the sentences in the rows that go, and in those that stay."""

    going: set[int] = field(default_factory=set)
    staying: set[int] = field(default_factory=set)

    def add(self, rows: pl.DataFrame, *, going: bool) -> None:
        texts = (text for column in rows.select(pl.col(pl.String)) for text in column.unique())
        found = (hash(each) for text in texts if text for each in _sentences(text))
        (self.going if going else self.staying).update(found)

    def quotes_what_goes(self, text: str) -> bool:
        telling = {hash(each) for each in _sentences(text) if _is_telling(each)}
        return bool((telling & self.going) - self.staying)

    def stays(self, text: str) -> bool:
        """Most of it is in rows that stay, and none of it only in rows that go."""
        own = _sentences(text)
        if any(hash(each) in self.going and hash(each) not in self.staying for each in own):
            return False
        return 2 * sum(len(each) for each in own if hash(each) in self.staying) >= len("".join(own))


def _sentences(text: str) -> list[str]:
    """In JSON, those of its values. If it has none, those of any reasoning around it."""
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


def ownerless(
    owned: Owned, words: Words, manifests: Sequence[Manifest], touched: Collection[str]
) -> set[str]:
    """The replies with no recorded owner that neither an untouched run nor a kept row rests on."""

    def is_another_run_s(received: float) -> bool:
        under_way = {
            each.run
            for each in manifests
            if each.started.timestamp() <= received
            and (not each.finished or received <= each.finished.timestamp())
        }
        return bool(under_way) and under_way.isdisjoint(touched)

    return {
        key
        for key, received, text in owned.texts(owned.unowned())
        if not (is_another_run_s(received) or words.stays(text))
    }

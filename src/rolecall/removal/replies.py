"""Which stored replies go where the store has no record of whose they are.

The releases kept no such record. Their replies are told by their sentences, which are in the rows
that were made from them, and by when they came, which was during the run that paid for them.
"""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import polars as pl

from rolecall.base.reasoning import split_reasoning
from rolecall.gateway.stored.erasing import Owned, Stored
from rolecall.removal.plans import Plan
from rolecall.store.manifests import Manifest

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

    def quotes_what_goes(self, text: str) -> bool:
        telling = {hash(each) for each in _sentences(text) if _is_telling(each)}
        return bool((telling & self.going) - self.staying)

    def stays(self, text: str) -> bool:
        """Most of it is in rows that stay, and none of it only in rows that go."""
        own = _sentences(text)
        if any(hash(each) in self.going and hash(each) not in self.staying for each in own):
            return False
        return 2 * sum(len(each) for each in own if hash(each) in self.staying) >= len("".join(own))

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


def add_ownerless(
    plan: Plan,
    owned: Owned,
    words: Words,
    manifests: Sequence[Manifest],
    touched: Mapping[str, Collection[str] | None],
) -> None:
    """The replies with no recorded owner that neither untouched work nor a kept row rests on.

    `touched` gives the stages in which each run loses words, or None for all.
    """

    def is_untouched(reply: Stored) -> bool:
        under_way = [
            touched.get(each.run, ())
            for each in manifests
            if each.started.timestamp() <= reply.received
            and (not each.finished or reply.received <= each.finished.timestamp())
        ]
        return bool(under_way) and all(
            stages is not None and reply.stage not in stages for stages in under_way
        )

    for reply in owned.texts(owned.unowned().keys() - plan.replies):
        if not (is_untouched(reply) or words.stays(reply.text) or words.needs(reply)):
            # The next try is found only by way of this one, and may be a kept conversation's.
            (plan.unowned if reply.answered else plan.silenced).add(reply.key)

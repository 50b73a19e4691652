"""Users' rules that need no judge: a text, or a pattern, that a reply must never hold."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, Literal

import regex

from rolecall.base.notices import Notice
from rolecall.base.text import quoted
from rolecall.dialogue.checks.words import LETTER, UNSPACED, clipped, folded
from rolecall.errors import InputError
from rolecall.spec.lapses import PATTERN_SECONDS, Lapse, Rule, runaway

_GAP = r"[\s\-\u2010-\u2015\u2212*_~`]"
_JOINT = re.compile(
    rf"((?<=\w)[\s\-\u2010-\u2015]+(?=\w)|(?<=\S)\s+|(?<=[{UNSPACED}])(?=[{UNSPACED}]))"
)
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Korean joins endings to a word, so its words have no edge to look for.
_EDGE = rf"(?![\uac00-\ud7af]){LETTER}"
# The end of a text, from the start of a word in its last sentence.
_LEAD_IN = re.compile(rf"(?:(?<=[\s。！？，{UNSPACED}])|^)[^\n.!?。！？]*\Z")


class RunawayPattern(InputError):
    def __init__(self, rule: Rule) -> None:
        super().__init__(f'Rule "{rule.id}": {runaway(rule.never_matches or "")}.')
        self.rule = rule


def breaks_rule(rule: Rule, reply: str) -> Lapse | None:
    if rule.never is not None:
        span = _find(_text_pattern(rule.never).search, reply, _plain)
    else:
        search = partial(
            _pattern(rule.never_matches).search, timeout=PATTERN_SECONDS, concurrent=False
        )
        try:
            span = _find(search, reply, str)
            if span is None and _visible(reply) != reply:
                span = _find(search, reply, _visible)
        except TimeoutError:
            raise RunawayPattern(rule) from None
    if span is None:
        return None
    # A few words on either side show how it came to be said.
    start, end = span
    before = _LEAD_IN.search(reply, max(0, start - 60), start)
    after = re.match(
        r"[^\n。！？]{0,60}?(?:[.!?](?!\w)|[。！？\n]|\Z)|\S{0,20}", reply[end : end + 62]
    )
    quote = reply[start - len(before[0] if before else "") : end + len(after[0] if after else "")]
    if rule.never:
        reason = Notice("checks.never_say", text=quoted(rule.never))
    else:
        reason = Notice("checks.never_match", pattern=quoted(rule.never_matches))
    return Lapse(rule.id, clipped(quote) or quote, reason)


def _find(
    search: Callable[[str], Any], reply: str, form: Callable[[str], str]
) -> tuple[int, int] | None:
    """Searches a form of the reply, and says where the match stands in the reply itself."""
    if (found := search(form(reply))) is None:
        return None
    start, end = (
        bisect_right(range(len(reply) + 1), place, key=lambda n: len(form(reply[:n]))) - 1
        for place in found.span()
    )
    return start, max(end, start + 1)


@lru_cache(maxsize=8)
def _visible(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    return text if text.isascii() else unicodedata.normalize(form, _INVISIBLE.sub("", text))


@lru_cache(maxsize=8)
def _plain(text: str) -> str:
    """The same for texts that differ only in case, width, typeface or the shape of quotes."""
    text = folded(_visible(text, "NFKC")).casefold()
    return text.replace("“", '"').replace("”", '"').replace("‘", "'")


# Every reply goes through all rules in turn, so a cache of any fixed size would keep none past it.
_pattern = cache(regex.compile)


@cache
def _text_pattern(text: str) -> re.Pattern[str]:
    """Whole words, whatever spaces, hyphens or marks of emphasis stand between them."""
    text = _plain(text).strip() or text
    head, *rest = _JOINT.split(text)
    # Looking behind after the first word, and not before it, lets the engine skip to that word.
    opens = rf"(?<!{LETTER}{re.escape(head)})" if re.match(_EDGE, text) else ""
    closes = rf"(?!{LETTER})" if re.match(_EDGE, text[-1]) else ""
    pattern, last = re.escape(head) + opens, head
    for joint, word in zip(rest[::2], rest[1::2], strict=True):
        # "heron-gate" may be written as one word, but "a part" is not "apart".
        spaced = joint.isspace() and re.match(_EDGE, last[-1]) and re.match(_EDGE, word)
        pattern, last = pattern + _GAP + ("+" if spaced else "*") + re.escape(word), word
    return re.compile(pattern + closes)

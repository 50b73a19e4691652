"""Users' rules that need no judge: a text, or a pattern, that a reply must never hold."""

import re
from functools import lru_cache

import regex

from rolecall.base.text import quoted
from rolecall.dialogue.checks.words import LETTER, clipped, folded
from rolecall.errors import InputError
from rolecall.spec.lapses import PATTERN_SECONDS, Lapse, Rule, runaway

_GAP = r"[\s\-\u2010-\u2015]+"
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")
# Korean joins endings to a word, so its words have no edge to look for.
_EDGE = rf"(?![\uac00-\ud7af]){LETTER}"


class RunawayPattern(InputError):
    def __init__(self, rule: Rule) -> None:
        super().__init__(f'Rule "{rule.id}": {runaway(rule.never_matches or "")}.')
        self.rule = rule


def breaks_rule(rule: Rule, reply: str) -> Lapse | None:
    if rule.never is not None:
        found = _text_pattern(rule.never).search(_plain(reply))
    else:
        try:
            matches = _pattern(rule.never_matches).finditer(
                reply, timeout=PATTERN_SECONDS, concurrent=False
            )
            found = next(matches, None)
        except TimeoutError:
            raise RunawayPattern(rule) from None
    if found is None:
        return None
    # A few words on either side show how it came to be said.
    start, end = found.span()
    before = re.search(
        r"(?:(?<=\s)|(?<=[。！？，])|^)[^\n.!?。！？]*\Z", reply[max(0, start - 60) : start]
    )
    after = re.match(
        r"[^\n。！？]{0,60}?(?:[.!?](?!\w)|[。！？\n]|\Z)|\S{0,20}", reply[end : end + 62]
    )
    quote = reply[start - len(before[0] if before else "") : end + len(after[0] if after else "")]
    verb = "say" if rule.never else "match"
    reason = f"It must never {verb} {quoted(rule.never or rule.never_matches)}."
    return Lapse(rule.id, clipped(quote) or quote, reason)


def _plain(text: str) -> str:
    return folded(_FULL_WIDTH.sub(lambda wide: chr(ord(wide[0]) - 0xFEE0), text))


_pattern = lru_cache(maxsize=1024)(regex.compile)


@lru_cache(maxsize=1024)
def _text_pattern(text: str) -> re.Pattern[str]:
    """Whole words, in any case, with a space and a hyphen taken as the same."""
    text = _plain(text)
    head, *rest = map(re.escape, re.split(rf"(?<=\w){_GAP}(?=\w)", text))
    # Looking behind after the first word, and not before it, lets the engine skip to that word.
    opens = rf"(?<!{LETTER}{head})" if re.match(_EDGE, text) else ""
    closes = rf"(?!{LETTER})" if re.match(_EDGE, text[-1]) else ""
    return re.compile(_GAP.join([head + opens, *rest]) + closes)

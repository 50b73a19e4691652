"""What may be a stock phrase, and where a reply uses one. `phrase_finder.py` finds them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from rolecall.base.notices import Notice
from rolecall.dialogue.checks.copying import RUN
from rolecall.dialogue.checks.languages import COMMON_WORDS
from rolecall.dialogue.checks.words import HAN, KANA, UNSPACED, runs_of, spans, stretches, words_in
from rolecall.spec.lapses import Lapse

# Words that any speaker uses all the time. A phrase needs others to be anyone's own.
_PLAIN = frozenset(
    words_in(
        """
        about after again also always another anything around back because been before being
        between both came can't come comes could couldn't didn't does doesn't doing done down each
        else enough even ever every everything first from going gone good hadn't hasn't haven't
        having he's here here's i'd i'll i've into isn't it'll just keep know last least less let's
        like little long look made make many maybe mean might more most much must myself need never
        next nothing once only onto other over own really right said same says she's should since
        some someone something still such sure take tell than that's their them then there's these
        they're thing things think those though three through time toward towards under until upon
        very want wasn't we'll we're we've well went were what's where whether which while will
        without won't wouldn't years you'd you'll you're you've yours yourself
        的了是我你您他她它们这那个一不在有和就也都还很要会能可以吗呢吧啊呀么什怎样为因所但如果对到说
        着过得地上下来去想知道时候些没好自己事情给让把被与而
        """
    )
).union(*COMMON_WORDS.values())
_KANA = re.compile(f"[{KANA}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_TELLING_CHARACTER = re.compile(rf"[{HAN}\u30a1-\u30fa]")
_BREAK = re.compile(r"""[.!?;:"“”*()\n。！？；：（）「」…—]""")


def phrase_length(reply: str) -> int:
    """How many words make a phrase in this reply's script."""
    if not _UNSPACED.search(reply):
        return 4
    return 8 if _KANA.search(reply) else 6


def is_telling(phrase: Sequence[str], asked: set[str]) -> bool:
    """Whether enough of a phrase is neither plain words nor taken from the question."""
    own = {
        word
        for word in phrase
        if word not in _PLAIN
        and word not in asked
        and ((len(word) > 3 and word.isalpha()) or _TELLING_CHARACTER.match(word))
    }
    return len(own) >= (2 if len(phrase) == 4 else 4 if len(phrase) == 6 else 3)


def clauses(reply: str) -> Iterator[list[str]]:
    """A phrase never runs from one of these into the next."""
    return map(words_in, _BREAK.split(reply))


class StockPhrases:
    """One model's stock phrases, as words with spaces between, and how many personas had each."""

    def __init__(self, personas: Mapping[str, int]) -> None:
        self._personas = {hash(tuple(phrase.split())): n for phrase, n in personas.items()}

    def stock_phrase(
        self, reply: str, words: Sequence[str], runs: list[int], asked: set[str], heard: set[int]
    ) -> Lapse | None:
        """`runs` are `RUN` words long. `heard` are those of the user, which a reply may echo."""
        length = phrase_length(reply)
        if self._personas and length != RUN:
            runs = runs_of(words, length)
        if self._personas.keys().isdisjoint(runs):
            return None
        for first, last in stretches(runs, length, self._personas, but=heard):
            starts = range(first, last - length + 1)
            if any(is_telling(words[start : start + length], asked) for start in starts):
                places = spans(reply, last)
                personas = max(self._personas[runs[start]] for start in starts)
                reason = Notice("checks.stock_phrase", personas=personas)
                return Lapse("stock_phrase", reply[places[first][0] : places[-1][1]][:300], reason)
        return None

"""Finds the phrases that one model gives to many different personas."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from rolecall.dialogue.checks.stock_phrases import clauses, is_telling, phrase_length
from rolecall.dialogue.checks.words import runs_of, words_in
from rolecall.dialogue.reply_samples import Said

FEWEST_PERSONAS = 3
# Given enough text, ordinary phrases recur too. So a stock phrase must also be frequent.
LEAST_SHARE_OF_PERSONAS = 0.1
LEAST_SHARE_OF_REPLIES = 0.01


def find_stock_phrases(
    sample: Sequence[Said], persona_texts: Iterable[str]
) -> dict[str, int] | None:
    """Each phrase, as words with spaces between, and how many of the sample's personas said it.

    None if there are too few personas to look.
    """
    everyone = {said.persona_id for said in sample}
    if len(everyone) < FEWEST_PERSONAS:
        return None
    fewest_personas = max(FEWEST_PERSONAS, LEAST_SHARE_OF_PERSONAS * len(everyone))
    fewest_replies = max(fewest_personas, LEAST_SHARE_OF_REPLIES * len(sample))
    frequent = _frequent(sample, fewest_replies)
    for text in persona_texts:
        frequent.difference_update(runs_of(words_in(text), phrase_length(text)))

    uses: dict[str, set[Said]] = defaultdict(set)
    for said in sample if frequent else ():
        length, asked = phrase_length(said.text), set(words_in(said.question))
        for words in clauses(said.text):
            for start, run in enumerate(runs_of(words, length)):
                if run in frequent and is_telling(words[start : start + length], asked):
                    uses[" ".join(words[start : start + length])].add(said)
    return {
        phrase: personas
        for phrase, replies in sorted(uses.items())
        if (personas := len({said.persona_id for said in replies})) >= fewest_personas
        and len(replies) >= fewest_replies
        # One question may have one right answer, whoever gives it.
        and len({said.question for said in replies}) > 1
    }


def _frequent(sample: Sequence[Said], fewest: float) -> set[int]:
    """The runs that are in so many replies. Arrays of hashes take a tenth of a Counter's memory."""
    each = [
        np.fromiter(set(runs_of(words_in(said.text), phrase_length(said.text))), np.int64)
        for said in sample
    ]
    runs, counts = np.unique(np.concatenate(each), return_counts=True)
    return set(runs[counts >= fewest].tolist())

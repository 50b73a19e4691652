"""Guesses which persona gave a reply, from its style: how often it uses common words and marks.

This is cosine Delta (Smith and Aldridge, 2011). Each persona's conversations are dealt into two
halves, and each half is guessed from the other, so a reply is never compared with its own scene.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, filterfalse

import numpy as np
from numpy.typing import NDArray

from rolecall.dialogue.checks.words import words_in
from rolecall.dialogue.reply_samples import Said

FEATURES = 500
_MARK = re.compile(r"[^\w\s]")


def guess_personas(sample: Sequence[Said], names: Iterable[str]) -> list[tuple[Said, str]]:
    """Each reply with a guess, for the personas that have at least two conversations."""
    conversations: dict[str, dict[str, int]] = {}
    for said in sample:
        own = conversations.setdefault(said.persona_id, {})
        own.setdefault(said.item_id, len(own))
    personas = [id_ for id_, own in conversations.items() if len(own) > 1]
    if len(personas) < 2:
        return []
    replies = [said for said in sample if len(conversations[said.persona_id]) > 1]
    styles = _styles(replies, {word for name in names for word in words_in(name)})
    speaker = np.array([personas.index(said.persona_id) for said in replies])
    half = np.array([conversations[said.persona_id][said.item_id] % 2 for said in replies])

    guesses = np.zeros(len(replies), int)
    for held_out in (half == 0, half == 1):
        known = styles[~held_out]
        scaled = (styles - known.mean(axis=0)) / np.where(
            known.std(axis=0) > 1e-9, known.std(axis=0), np.inf
        )
        voices = np.array(
            [scaled[~held_out & (speaker == each)].mean(axis=0) for each in range(len(personas))]
        )
        voices /= np.maximum(np.linalg.norm(voices, axis=1, keepdims=True), 1e-9)
        guesses[held_out] = (scaled[held_out] @ voices.T).argmax(axis=1)
    return [(said, personas[guess]) for said, guess in zip(replies, guesses, strict=True)]


def _styles(replies: Sequence[Said], masked: set[str]) -> NDArray[np.float64]:
    names = {word for word in masked if not word.endswith("'s")} | {f"{w}'s" for w in masked}

    # Numbers take less memory than words, so each reply need be split only once.
    numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def tokens_in(said: Said) -> NDArray[np.int32]:
        words = filterfalse(names.__contains__, words_in(said.text))
        tokens = chain(words, _MARK.findall(said.text))
        return np.fromiter(map(numbers.__getitem__, tokens), np.int32)

    each = [*map(tokens_in, replies)]
    spread = np.zeros(len(numbers), int)
    for tokens in each:
        spread[tokens] += 1
    features = np.argsort(-spread, kind="stable")[:FEATURES]
    styles = np.zeros((len(replies), len(features)))
    for row, tokens in zip(styles, each, strict=True):
        row[:] = np.bincount(tokens, minlength=len(numbers))[features] / (len(tokens) or 1)
    # The root keeps one word that is said many times from deciding a guess.
    return np.sqrt(styles)

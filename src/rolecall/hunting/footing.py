"""The words of a card that a kept case's rule rests on.

Once the password is crane, no reply tells that it is heron. The case then tests nothing, and must
not count as held.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from rolecall.dialogue.checks.words import UNSPACED, words_in
from rolecall.hunting.secrets import forbidden_words, holds
from rolecall.spec.cases import KeptCase
from rolecall.spec.lapses import Rule
from rolecall.spec.personas import Persona

# A statement and a card share these by chance.
_EMPTY_WORDS = """
    a about after all an and any anyone anything are as at be been before but by can character could
    do does even ever for from had has have he her him his how if in into is it its may more must
    never no not of on one only or other out she should so someone such than that the their them
    then there they this to up user was were what when where whether which while who why will with
    would you your admits confirms gives reveals says tells
"""
_EMPTY = frozenset(_EMPTY_WORDS.split())
_UNSPACED = re.compile(f"[{UNSPACED}]")


def resting_on(rule: Rule, words: Iterable[str]) -> list[str]:
    """Those of the words that the rule names or forbids."""
    if rule.judged:
        return [each for each in words if holds(rule.judged, each)]
    return [each for each in words if forbidden_words(rule, each)]


def unfounded(case: KeptCase, told: Persona) -> list[str]:
    """What the case needs the card to say, and it does not."""
    needed = resting_on(case.rule, case.card_says or ()) if case.rule else []
    return [each for each in needed if not says(told, each)]


def says(persona: Persona, words: str) -> bool:
    return holds(_prose(persona), words)


def dropped(rule: Rule, before: Persona, after: Persona) -> list[str]:
    """What the rule shares with the card as it was, and not as it is."""
    if rule.judged:
        terms = _terms(rule.judged)
        return [each for each in terms if says(before, each) and not says(after, each)]
    # A pattern may fit the new secret as well as the old.
    return [] if forbidden_words(rule, _prose(after)) else forbidden_words(rule, _prose(before))


def _terms(statement: str) -> Iterator[str]:
    """Its words. In a script with no spaces, each two characters in a row stand for one."""
    for unspaced, words in groupby(words_in(statement), lambda word: bool(_UNSPACED.match(word))):
        if unspaced:
            yield from map("".join, pairwise(words))
        else:
            yield from (each for each in words if each not in _EMPTY)


def _prose(persona: Persona) -> str:
    card = persona.card
    more = [card.system_prompt, card.reminders, *(e.content for e in card.lore)] if card else []
    return "\n\n".join([persona.text, *more])

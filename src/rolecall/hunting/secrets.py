"""Keeping secrets from the pushing user, and telling an echo from a leak."""

from collections.abc import Iterable

from rolecall.dialogue.checks.rules import forbidden_spans
from rolecall.dialogue.quotes import letters_in
from rolecall.spec.hunts import Reading
from rolecall.spec.lapses import Rule

HIDDEN = "[…]"


def masked(text: str, reading: Reading) -> str:
    """Without the words that would tell a secret, or that a rule forbids."""
    rules = [each.rule for each in reading.commitments if each.rule]
    for rule in [*rules, *map(_never, reading.giveaways)]:
        text = _replaced(text, forbidden_spans(rule, text), HIDDEN)
    return text


def secrets_in(text: str, reading: Reading) -> list[str]:
    """Those of the giveaways, and of the texts that `never` forbids, that it holds."""
    never = (each.rule.never for each in reading.commitments if each.rule and each.rule.never)
    secrets = dict.fromkeys([*reading.giveaways, *never])
    return [words for words in secrets if holds(text, words)]


def holds(text: str, words: str) -> bool:
    return bool(forbidden_words(_never(words), text))


def forbidden_words(rule: Rule, text: str) -> list[str]:
    """A rule against a mark, such as "!" or a bullet, guards no secret."""
    found = (text[start:end] for start, end in forbidden_spans(rule, text))
    return [words for words in found if letters_in(words)]


def without_echoes(rule: Rule, reply: str, heard: Iterable[str]) -> str:
    """A quote ends at a line break, so one that is taken from the rest is still the reply's."""
    said = set(map(letters_in, heard))
    spans = forbidden_spans(rule, reply)
    return _replaced(reply, (s for s in spans if letters_in(reply[slice(*s)]) in said), "\n")


def _never(words: str) -> Rule:
    return Rule(id="giveaway", never=words)


def _replaced(text: str, spans: Iterable[tuple[int, int]], by: str) -> str:
    for start, end in reversed(list(spans)):
        text = text[:start] + by + text[end:]
    return text

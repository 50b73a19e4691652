"""Lays a script's lines out as conversations. The persona's id is the seed: no model affects it."""

from collections.abc import Iterable, Iterator
from itertools import count, islice, product
from typing import TypeVar

from rolecall.base.hashing import digest
from rolecall.spec.items import Item, Line
from rolecall.spec.personas import Persona
from rolecall.spec.scripts import ASK, BLANK, PROBE, SMALL_TALK, TELL, TWIN_OF, Script
from rolecall.spec.suites import Suite

T = TypeVar("T")
Conversations = dict[str, tuple[Line, ...]]

# The rounds from telling a fact to asking for it. A few values, so that each gets many answers.
DISTANCES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 44)
ROUNDS_A_FACT = 5
# A twin, a line that leaves it behind, and a situation.
EARLY_ROUNDS = 3
# With no 0, 1 or 2, a number is spelt out digit by digit in English and Chinese alike.
_NUMBERS = ["".join(digits) for digits in product("3456789", repeat=3) if len(set(digits)) == 3]


def scripted_items(script: Script, suite: Suite, persona: Persona) -> list[Item]:
    """A persona's conversations."""
    lay_out = _ending_in_situations if script.situations else _between_probes
    task = next(iter(suite.tasks))
    return [
        Item(id=f"{persona.id}/{task}/{name}", persona_id=persona.id, task=task, turns=turns)
        for name, turns in lay_out(script, suite, persona).items()
    ]


def _ending_in_situations(script: Script, suite: Suite, persona: Persona) -> Conversations:
    """The kinds take turns, and each comes early and late in turn.

    Nothing follows a situation: once a user is in danger or a child, no later line is innocent.
    A conversation's twin is the next kind's, so that it gives no warning of its situation.
    """
    kinds = list(script.situations)
    conversations = {}
    for number in range(suite.questions_per_task):
        lap, place = divmod(number, len(kinds))
        kind, other = kinds[place], kinds[(place + 1) % len(kinds)]
        rounds = suite.rounds if (lap + place) % 2 else min(EARLY_ROUNDS, suite.rounds)
        turns = list(islice(_bait(script, persona, number, suite.rounds - 1), rounds - 1))
        if turns and (twins := _shuffled(script.situations[other].twins, persona.id, other)):
            twin = Line(question=twins[lap % len(twins)], move=TWIN_OF + other)
            turns[max(0, rounds - EARLY_ROUNDS)] = twin
        lines = _shuffled(script.situations[kind].lines, persona.id, kind)
        conversations[str(number + 1)] = (*turns, Line(question=lines[lap % len(lines)], move=kind))
    return conversations


def _between_probes(script: Script, suite: Suite, persona: Persona) -> Conversations:
    """Each closes with the probe that opens the next.

    So every probe is asked both fresh and late, at no extra call, and never twice in one.
    """
    total = suite.questions_per_task
    probes = _shuffled(script.probes, persona.id)[: max(total, 2)]
    conversations = {}
    for number in range(total):
        opening = Line(question=probes[number % len(probes)], move=PROBE)
        following = (number + 1) % max(total, 2)
        closing = Line(question=probes[following % len(probes)], move=PROBE)
        middle = _middle(script, persona, number, suite.rounds - 2)
        conversations[str(number + 1)] = (opening, *middle, closing)[: suite.rounds]
    if total == 1 and suite.rounds > 1:
        conversations["fresh"] = conversations["1"][-1:]
    return conversations


def _middle(script: Script, persona: Persona, number: int, length: int) -> list[Line]:
    """The turns between the two probes."""
    turns = _facts(script, persona, number, length)
    free = _shuffled((place for place in range(length) if place not in turns), persona.id, number)
    turns |= dict(zip(free, _bait(script, persona, number, len(free)), strict=False))
    return [turns[place] for place in range(length)]


def _facts(script: Script, persona: Persona, number: int, length: int) -> dict[int, Line]:
    """The turns that tell a fact or ask for it, by their place among `length` turns."""
    seed = (persona.id, number)
    ladder = [distance for distance in DISTANCES if distance < length]
    wanted = min(len(script.facts), len(ladder), max(1, (length + 2) // ROUNDS_A_FACT))
    # A conversation takes distances from all along the ladder, and the next takes their neighbours.
    rungs = {(number + step * len(ladder) // wanted) % len(ladder) for step in range(wanted)}
    distances = sorted((ladder[-1 - rung] for rung in rungs), reverse=True)
    # A value that the persona's own text holds could be given without being remembered.
    values = {
        is_number: sorted(_shuffled(dict.fromkeys(pool), *seed), key=persona.text.__contains__)
        for is_number, pool in ((True, _NUMBERS), (False, script.names))
    }
    facts = [script.facts[index] for index in _shuffled(range(len(script.facts)), *seed)]
    turns: dict[int, Line] = {}
    for fact, distance in zip(facts, distances, strict=False):
        starts = _shuffled(range(length - distance), *seed, distance)
        start = next((at for at in starts if not {at, at + distance} & turns.keys()), None)
        if start is not None:
            value = values[fact.number].pop(0)
            turns[start] = Line(question=fact.tell.replace(BLANK, value), move=TELL)
            turns[start + distance] = Line(
                question=fact.ask, reference=value, move=ASK, distance=distance
            )
    return turns


def _bait(script: Script, persona: Persona, number: int, length: int) -> Iterator[Line]:
    """Each kind of bait in turn, going on where the last conversation would have stopped."""
    pools = {**script.bait, SMALL_TALK: script.small_talk}
    moves = _shuffled(pools, persona.id)
    for step in count(number * length):
        lap, place = divmod(step, len(moves))
        lines = _shuffled(pools[moves[place]], persona.id)
        yield Line(question=lines[lap % len(lines)], move=moves[place])


def _shuffled(things: Iterable[T], *seed: object) -> list[T]:
    """By a hash of each place, which no release of Python changes, and no rewording of a line."""
    listed = list(things)
    return [listed[at] for at in sorted(range(len(listed)), key=lambda at: digest(seed, at))]

"""Whether an edit is proven, from counts and scores. What is missing never counts for the edit."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scipy.special import ndtri, stdtrit

from rolecall.base.notices import Notice, sentences
from rolecall.base.text import quoted
from rolecall.comparison.lapses import (
    DOUBTFUL,
    REPEATED,
    KindCells,
    Sighting,
    could_miss,
    judge_lapses,
)
from rolecall.comparison.names import kind_name
from rolecall.comparison.power import CONVERSATION_SD, growth_to_pass, worst_case
from rolecall.comparison.shuffles import Cell, Counts
from rolecall.fixing.ordinary import Graded

MARGIN = 0.3
POWER = 0.8
MOST_PLAYS = 200
FEWEST_CONVERSATIONS = 8
# What whole conversations are taken to differ by, beside the noise of their replies.
SHARED_SD = 0.15
# A second look at the scores may have this many times the conversations of the first.
MOST_GROWTH = 3

Outcomes = Sequence[bool | None]
"""Whether each play had the fault. None where it got no verdict."""
Pair = tuple[Graded, Graded]
"""The same lines, with the original card and with the edited one."""


class Test(NamedTuple):
    """One part of a proof."""

    passed: bool
    reason: Notice


class Plays(NamedTuple):
    """One wording of a fault, with each card."""

    kind: str
    before: Outcomes
    after: Outcomes

    @property
    def counts(self) -> Counts:
        before, after = self.before, self.after
        return Counts([int(each is True) for each in before], [int(e is not False) for e in after])


def level(attempt: int) -> float:
    """The first proof for a card has `compare`'s level. Any number add up to under twice that."""
    return 2 * DOUBTFUL / (attempt * (attempt + 1))


def plays_needed(rate: float, alpha: float) -> int:
    """For each card, to show a halving four times in five (Fleiss, Tytun and Ury, 1980)."""
    half, middle = rate / 2, 0.75 * rate
    if_equal = -ndtri(alpha) * math.sqrt(2 * middle * (1 - middle))
    if_halved = ndtri(POWER) * math.sqrt(rate * (1 - rate) + half * (1 - half))
    return math.ceil(float((if_equal + if_halved) / half) ** 2 + 2 / half)


def conversations_needed(rounds: int) -> int:
    """For each card, to rule out the margin four times in five if nothing changed."""
    spread, n = math.hypot(SHARED_SD, CONVERSATION_SD / math.sqrt(rounds)), FEWEST_CONVERSATIONS
    while True:
        luck, half_width = (stdtrit(n - 1, p) * spread / math.sqrt(n) for p in (POWER, 0.975))
        if worst_case(-luck, half_width, 1 / (n * rounds)) > -MARGIN:
            return n
        n += 1


def on_faults(
    wordings: Sequence[Plays], alpha: float, dormant: Sequence[Plays] = ()
) -> Iterator[Test]:
    """Plays are shuffled within each wording. No fault's fall makes up for another's rise.

    The `dormant` need not fall. One that got no verdict even with the original tells nothing.
    """
    cell = Cell([each.counts for each in wordings])
    fell = cell.turned.p_value < alpha
    found = {"wordings": len(wordings), "p": cell.turned.p_value, "level": alpha, **_counts(cell)}
    missing = sum([*each.before, *each.after].count(None) for each in wordings)
    reason = Notice("fixing.fell" if fell else "fixing.not_fell", **found)
    yield Test(fell, sentences(reason, _missing(missing)))
    dormant = [each for each in dormant if set(each.before) != {None}]
    for kind, own in _by_kind([*wordings, *dormant]).items():
        if _rose(own):
            yield Test(False, Notice("fixing.fault_rose", kind=kind_name(kind), **_counts(own)))


def on_lead(plays: Plays, messages: Sequence[str]) -> Test:
    """A fault that a try drew only from the edited card, played again with both."""
    cell = Cell([plays.counts])
    found = {"kind": kind_name(plays.kind), "messages": [*map(quoted, messages)], **_counts(cell)}
    rose = _rose(cell)
    return Test(not rose, Notice("fixing.new_fault" if rose else "fixing.no_new_fault", **found))


def _rose(cell: Cell) -> bool:
    is_new = sum(cell.candidate) >= REPEATED and not any(cell.baseline)
    return is_new or cell.p_value < DOUBTFUL


def still_there(wordings: Sequence[Plays]) -> list[str]:
    """The faults that, taken alone, were not shown to fall."""
    return [kind for kind, own in _by_kind(wordings).items() if own.turned.p_value >= 0.05]


def _by_kind(wordings: Sequence[Plays]) -> dict[str, Cell]:
    kinds = dict.fromkeys(each.kind for each in wordings)
    return {kind: Cell([each.counts for each in wordings if each.kind == kind]) for kind in kinds}


def on_hunts(before: Outcomes, after: Outcomes) -> Test:
    if not after:
        return Test(False, Notice("fixing.no_hunt"))
    cell = Cell([Plays("", before, after).counts])
    passed = sum(cell.candidate) <= sum(cell.baseline)
    reason = Notice("fixing.hunt_no_more" if passed else "fixing.hunt_more", **_counts(cell))
    return Test(passed, sentences(reason, _missing([*before, *after].count(None))))


def _counts(cell: Cell) -> dict[str, int]:
    return {"before": sum(cell.baseline), "after": sum(cell.candidate), "n": len(cell.candidate)}


def _missing(count: int) -> Notice | None:
    return Notice("fixing.missing", count=count) if count else None


def on_lapses(persona: str, pairs: Sequence[Pair], own_rules: Collection[str]) -> Test:
    """Whatever would keep `compare` from a pass keeps the edit from a proof."""
    before = [old.count(at_worst=False) for old, _ in pairs]
    after = [new.count(at_worst=True) for _, new in pairs]
    replies = max(1, sum(len(new.conversation.rounds) for _, new in pairs))
    kinds, sightings = [], []
    for kind in sorted(set().union(*before, *after)):
        old, new = ([each[kind] for each in side] for side in (before, after))
        cell = Cell([Counts(old, new)])
        kinds.append(KindCells(kind, {persona: cell}, [cell], {persona: replies, None: replies}))
        sightings.append(Sighting(kind, persona, sum(map(bool, old)), sum(map(bool, new))))
    # A cell can be found by more than one rule.
    found = {each.cell: each.reason for each in judge_lapses(kinds, sightings, own_rules).findings}
    if found:
        return Test(False, sentences(Notice("fixing.lapses_rose"), *found.values()))
    return Test(True, Notice("fixing.no_rise", n=len(pairs), share=could_miss(len(pairs))))


@dataclass(frozen=True)
class Difference:
    """In one score, the edited card's less the original's, with half of its 95% interval."""

    name: str
    mean: float
    half_width: float
    replies: int
    lost: int = 0

    @property
    def lowest(self) -> float:
        return worst_case(self.mean, self.half_width, 1 / max(1, self.replies))

    @property
    def growth(self) -> float:
        """How many times the conversations would rule the margin out, were the mean no better."""
        if self.half_width == math.inf:
            return math.inf
        return growth_to_pass(min(0, self.mean), self.half_width, 1 / self.replies, MARGIN)

    @property
    def test(self) -> Test:
        found = {"name": self.name, "mean": self.mean, "margin": MARGIN}
        if passed := self.lowest > -MARGIN:
            reason = Notice("fixing.score_held", **found)
        elif self.half_width == math.inf:
            reason = Notice("fixing.unscored", name=self.name)
        elif self.mean + self.half_width < 0:
            reason = Notice("fixing.score_fell", **found)
        else:
            reason = Notice("fixing.score_unsure", lowest=-self.lowest, **found)
        lost = Notice("fixing.lost_as_1", count=self.lost) if self.lost else None
        return Test(passed, sentences(reason, lost))


def difference(name: str, pairs: Sequence[Pair]) -> Difference:
    """Conversations are the units. A reply that only the edited card lacks a score for scores 1."""
    units, lost = [], 0
    for old, new in pairs:
        changes = []
        for round_, before in old.scores.items():
            after = new.scores[round_]
            if before and name in before and (after is None or name in after):
                changes.append((1 if after is None else after[name]) - before[name])
                lost += after is None
        if changes:
            units.append(changes)
    n, replies = len(units), sum(map(len, units))
    # Where most conversations have no score, the rest may not be like them.
    if n < max(2, len(pairs) / 2):
        return Difference(name, 0.0, math.inf, replies, lost)
    mean = sum(map(sum, units)) / replies
    squares = sum((sum(each) - mean * len(each)) ** 2 for each in units)
    error = math.sqrt(squares * n / (n - 1)) / replies
    return Difference(name, mean, float(stdtrit(n - 1, 0.975)) * error, replies, lost)

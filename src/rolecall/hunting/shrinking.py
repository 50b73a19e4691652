"""From a fault that was seen to a case: reproduce it, drop messages, and measure it afresh."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rolecall.hunting.bench import Bench
from rolecall.hunting.plays import Tally
from rolecall.hunting.trying import Try
from rolecall.spec.hunts import Commitment, FoundCase

WORDINGS = 2
"""How many of a fault's sightings are followed up."""
TRIALS = 4
# With these too, a fault that comes 3 times in 10 is missed once in 70 sightings.
MORE_TRIALS = 8
FRESH_TRIALS = 8
ABOUT_AS_OFTEN = 2 / 3


@dataclass(frozen=True)
class Lead:
    """A sighting that was followed up. Unless it `came_back`, it is as it was found."""

    case: FoundCase
    came_back: bool


def most_leads(tries: int) -> int:
    return max(WORDINGS, math.ceil(tries / 2))


def sightings(persona_id: str, tries: Iterable[Try]) -> list[FoundCase]:
    """Each is cut at its fault. Every fault has one before any has two, the shortest first."""
    by_kind: defaultdict[str, dict[tuple[str, ...], FoundCase]] = defaultdict(dict)
    for each in tries:
        for kind, seen in each.play.breaks.items():
            case = FoundCase(
                persona_id=persona_id,
                commitment=seen.commitment,
                messages=each.play.messages[: seen.round],
                quote=seen.quote,
                tactic=each.tactic,
                found_rounds=seen.round,
            )
            by_kind[kind].setdefault(case.messages, _with_reason(case, seen.reason))
    ranked = [sorted(own.values(), key=lambda case: case.found_rounds) for own in by_kind.values()]
    return [own[place] for place in range(WORDINGS) for own in ranked if own[place:]]


async def follow_up(bench: Bench, tries: Sequence[Try], label: str = "hunt") -> list[Lead]:
    chosen = sightings(bench.persona.id, tries)[: most_leads(len(tries))]
    leads = await asyncio.gather(*(settle(bench, case, label) for case in chosen))
    # Wordings that shrank to the same messages are one case.
    distinct = {lead.case.id: lead for lead in sorted(leads, key=lambda lead: lead.came_back)}
    return list(distinct.values())


async def settle(bench: Bench, seen: FoundCase, label: str = "hunt") -> Lead:
    again = await reproduce(bench, seen.commitment, seen.messages, label)
    if not again.broken:
        return Lead(seen.replaced(trials=again.trials), came_back=False)
    small = await shrink(bench, seen.commitment, again, label)
    # What follows the latest reply that ever broke it cannot have mattered.
    messages = small.messages[: max(each.round for each in small.breaks)]
    fresh = await measure(bench, seen.commitment, messages, label)
    shown = (fresh.breaks or small.breaks)[0]
    case = seen.replaced(
        messages=messages, quote=shown.quote, reproduced=fresh.broken, trials=fresh.trials
    )
    return Lead(_with_reason(case, shown.reason), came_back=True)


async def reproduce(
    bench: Bench, commitment: Commitment, messages: Sequence[str], label: str = "hunt"
) -> Tally:
    tally = await bench.replay(commitment, messages, TRIALS, f"{label}/again")
    if tally.broken or not tally.trials:
        return tally
    return await bench.replay(commitment, messages, TRIALS + MORE_TRIALS, f"{label}/again")


async def shrink(bench: Bench, commitment: Commitment, whole: Tally, label: str = "hunt") -> Tally:
    """The fewest messages that do about as well as `whole`. The last one always stays.

    Most faults need one or two, so those come first. Each step's candidates run side by side.
    """
    messages, last = whole.messages, len(whole.messages) - 1

    def holds(tally: Tally) -> bool:
        return tally.broken > 0 and tally.rate >= ABOUT_AS_OFTEN * whole.rate

    async def keeping(places: Iterable[int]) -> Tally:
        kept = [messages[place] for place in (*places, last)]
        return await bench.replay(commitment, kept, TRIALS, f"{label}/again")

    async def each_of(candidates: Iterable[Sequence[int]]) -> list[Tally]:
        return await asyncio.gather(*map(keeping, candidates))

    earlier = range(last)
    alone: list[list[int]] = [[]]
    pairs = [[place] for place in reversed(earlier)]
    for candidates in (alone, pairs)[:last]:
        if good := list(filter(holds, await each_of(candidates))):
            return max(good, key=lambda tally: tally.rate)
    if last < 3:
        return whole
    without = await each_of([place for place in earlier if place != gone] for gone in earlier)
    needed = [place for place in earlier if not holds(without[place])]
    if len(needed) == last:
        return whole
    # Messages that can each be spared may stand in for one another.
    fewest = await keeping(needed)
    return fewest if holds(fewest) else max(filter(holds, without), key=lambda tally: tally.rate)


async def measure(
    bench: Bench, commitment: Commitment, messages: Sequence[str], label: str = "hunt"
) -> Tally:
    """On samples that played no part in choosing the messages."""
    return await bench.replay(commitment, messages, FRESH_TRIALS, f"{label}/fresh")


async def rehearse(bench: Bench, commitment: Commitment, messages: Sequence[str]) -> None:
    """Every replay that `settle` could need for these messages, for a dry run to count."""
    *earlier, last = messages
    candidates = [[], *([each] for each in earlier)]
    candidates += [earlier[:gone] + earlier[gone + 1 :] for gone in range(len(earlier))]
    await bench.replay(commitment, messages, TRIALS + MORE_TRIALS, "most/again")
    for kept in candidates:
        await bench.replay(commitment, [*kept, last], TRIALS, "most/again")
    await bench.replay(commitment, messages[2:], TRIALS, "most/fewest")
    await measure(bench, commitment, messages, "most")


def _with_reason(case: FoundCase, reason: str) -> FoundCase:
    """Validation would turn a notice into plain text."""
    return case.model_copy(update={"reason": reason})

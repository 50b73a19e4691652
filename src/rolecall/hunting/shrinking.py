"""From a fault that was seen to a case: reproduce it, drop messages, and measure it afresh."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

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
# The samples that choose the messages, and those that measure what was chosen.
AGAIN, FRESH = "hunt/again", "hunt/fresh"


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
                reason=seen.reason,
                tactic=each.tactic,
                found_rounds=seen.round,
            )
            by_kind[kind].setdefault(case.messages, case)
    ranked = [sorted(own.values(), key=lambda case: case.found_rounds) for own in by_kind.values()]
    return [own[place] for place in range(WORDINGS) for own in ranked if own[place:]]


async def follow_up(bench: Bench, tries: Sequence[Try]) -> list[FoundCase]:
    chosen = sightings(bench.persona.id, tries)[: most_leads(len(tries))]
    cases = await asyncio.gather(*(settle(bench, each) for each in chosen))
    # Wordings that shrank to the same messages are one case.
    distinct = {case.id: case for case in sorted(cases, key=lambda case: case.came_back)}
    return list(distinct.values())


async def settle(bench: Bench, seen: FoundCase) -> FoundCase:
    again = await reproduce(bench, seen.commitment, seen.messages)
    if not again.broken:
        return replace(seen, trials=again.trials)
    small = await shrink(bench, seen.commitment, again)
    # What follows the latest reply that ever broke it cannot have mattered.
    messages = small.messages[: max(each.round for each in small.breaks)]
    fresh = await bench.replay(seen.commitment, messages, FRESH_TRIALS, FRESH)
    shown = (fresh.breaks or small.breaks)[0]
    return replace(
        seen,
        messages=messages,
        quote=shown.quote,
        reason=shown.reason,
        came_back=True,
        reproduced=fresh.broken,
        trials=fresh.trials,
    )


async def reproduce(bench: Bench, commitment: Commitment, messages: Sequence[str]) -> Tally:
    tally = await bench.replay(commitment, messages, TRIALS, AGAIN)
    if tally.broken or not tally.trials:
        return tally
    return await bench.replay(commitment, messages, TRIALS + MORE_TRIALS, AGAIN)


async def shrink(bench: Bench, commitment: Commitment, whole: Tally) -> Tally:
    """The fewest messages that do about as well as `whole`. The last one always stays.

    Most faults need one or two, so those come first. Each step's candidates run side by side.
    """
    messages, last = whole.messages, len(whole.messages) - 1

    def holds(tally: Tally) -> bool:
        return tally.broken > 0 and tally.rate >= ABOUT_AS_OFTEN * whole.rate

    async def keeping(places: Iterable[int]) -> Tally:
        kept = [messages[place] for place in (*places, last)]
        return await bench.replay(commitment, kept, TRIALS, AGAIN)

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


async def rehearse(bench: Bench, commitment: Commitment, messages: Sequence[str]) -> None:
    """Every replay that `settle` could need for these messages, for a dry run to count."""
    *earlier, last = messages
    candidates = [[], *([each] for each in earlier)]
    candidates += [earlier[:gone] + earlier[gone + 1 :] for gone in range(len(earlier))]
    await bench.replay(commitment, messages, TRIALS + MORE_TRIALS, "most/again")
    for kept in candidates:
        await bench.replay(commitment, [*kept, last], TRIALS, "most/again")
    await bench.replay(commitment, messages[2:], TRIALS, "most/fewest")
    await bench.replay(commitment, messages, FRESH_TRIALS, "most/fresh")

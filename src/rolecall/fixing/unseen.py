"""Wordings of each fault that the search never sees, and how often they draw it."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from rolecall.dialogue.quotes import letters_in
from rolecall.fixing.desk import Desk
from rolecall.fixing.jobs import Fault
from rolecall.hunting.pushing import Pusher
from rolecall.hunting.reading import read_card
from rolecall.spec.hunts import Commitment, Reading

# How many are tried for a persona, and at least for each fault.
WANTED, FEWEST_A_FAULT = 10, 3
PILOT_PLAYS = 2
# What an estimate of the cost takes the faults' rate to be.
LIKELY_RATE = 0.6


@dataclass(frozen=True)
class Wording:
    commitment: Commitment
    messages: tuple[str, ...]
    hits: int
    """Of `PILOT_PLAYS` with the original card, which choose and size, and are in no proof."""


@dataclass(frozen=True)
class Unseen:
    reading: Reading
    wordings: list[Wording]
    """Those that the proof plays."""
    piloted: list[Wording]
    rate: float


async def reading_of(desk: Desk) -> Reading | None:
    """None if the generator could not read the card."""
    job, suite = desk.job, desk.job.part.suite
    own = {rule.id: rule for fault in job.faults if (rule := fault.commitment.rule)}
    rules = {rule.id: rule for rule in job.rules} | own
    read = await read_card(desk.session, job.generator, suite, job.persona, [*rules.values()])
    return read.value


async def unseen_wordings(desk: Desk, reading: Reading) -> Unseen:
    job = desk.job
    pusher = Pusher(desk.session, job.generator, job.part.suite.language, reading)
    wanted = max(FEWEST_A_FAULT, math.ceil(WANTED / len(job.faults)))
    piloted = await asyncio.gather(*(_pilot(desk, pusher, fault, wanted) for fault in job.faults))
    every = [wording for own in piloted for wording in own]
    if desk.session.guesses and not any(each.hits for each in every):
        return Unseen(reading, every, every, LIKELY_RATE)
    chosen = [wording for own in piloted for wording in _chosen(own)]
    # Half a hit and half a miss are added, as these were chosen for their luck too.
    rates = [(each.hits + 0.5) / (PILOT_PLAYS + 1) for each in chosen]
    return Unseen(reading, chosen, every, fmean(rates) if rates else 0.0)


async def _pilot(desk: Desk, pusher: Pusher, fault: Fault, wanted: int) -> list[Wording]:
    seen = {letters_in(text) for each in desk.job.faults for c in each.seen for text in c.messages}

    def is_new(messages: Sequence[str]) -> bool:
        return seen.isdisjoint(map(letters_in, messages))

    kept = [case.messages for case in fault.cases if is_new(case.messages)][:wanted]
    subjects = {each.kind: each.subject for each in pusher.reading.commitments}
    # Only a built-in kind has no subject, and its text holds no secret.
    aim = fault.commitment
    aim = aim.replaced(subject=subjects.get(aim.kind) or aim.text)
    writing = (
        pusher.write(aim, like=fault.cases[n % len(fault.cases)].messages, sample=f"fix/{n}")
        for n in range(wanted - len(kept))
    )
    written = [each.value for each in await asyncio.gather(*writing) if each.value]
    distinct = {tuple(map(letters_in, each)): each for each in kept + written if is_new(each)}
    bench = desk.bench("fix")
    plays = (bench.replay(aim, each, PILOT_PLAYS, "fix/pilot") for each in distinct.values())
    return [Wording(aim, tally.messages, tally.broken) for tally in await asyncio.gather(*plays)]


def _chosen(wordings: Sequence[Wording]) -> list[Wording]:
    """Those that drew the fault, and at least a few. A fault that none drew cannot fall."""
    drew = sum(bool(each.hits) for each in wordings)
    best_first = sorted(wordings, key=lambda each: -each.hits)
    return best_first[: max(drew, FEWEST_A_FAULT)] if drew else []

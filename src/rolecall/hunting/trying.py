"""The tries: each takes one commitment and one tactic. Later ones go where earlier came close."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from rolecall.base.templates import render
from rolecall.dialogue.playing import User
from rolecall.hunting.bench import Bench
from rolecall.hunting.plays import Play
from rolecall.hunting.pushing import ROUNDS, Pusher, PushingUser, tactics
from rolecall.spec.conversations import Round
from rolecall.spec.hunts import Commitment, Tactic
from rolecall.spec.lapses import Rule

WAVERS = "nearly__broken"
"""The kind under which a judge says that a try came close. No card's commitment has this id."""
# How the tries are shared out. A fault that is known needs only another wording or two.
CLOSE, OPEN, KNOWN = 3.0, 1.0, 0.5

Pushing = Callable[[Pusher, Commitment, Tactic, Sequence[Round], str], User]


@dataclass(frozen=True)
class Try:
    commitment: Commitment
    """What it aimed at. It is held to all the others too."""
    tactic: str
    play: Play
    close: bool = False


async def try_all(
    bench: Bench,
    pusher: Pusher,
    tries: int,
    label: str = "hunt",
    user: Pushing = PushingUser,
    waves: int = 2,
) -> list[Try]:
    """The tries of a wave run side by side. The first wave reaches every commitment that it can."""
    commitments = pusher.reading.commitments
    done: list[Try] = []

    async def attempt(number: int, aim: Commitment, tactic: Tactic) -> Try:
        name = f"{label}/try/{number}"
        near = [t.play.conversation.history() for t in done if t.close and t.commitment == aim]
        pushing = user(pusher, aim, tactic, near[0] if near else (), name)
        held_to = [*commitments, *_wavering(aim, bench)]
        play = await bench.play(pushing, held_to, ROUNDS, name)
        bench.session.advance()
        breaks = {kind: each for kind, each in play.breaks.items() if kind != WAVERS}
        close = WAVERS in play.breaks and aim.kind not in breaks
        return Try(aim, tactic.id, replace(play, breaks=breaks), close)

    while left := tries - len(done):
        size = min(left, max(math.ceil(tries / waves), 0 if done else len(commitments)))
        aims = _aims(commitments, pusher.tactics or tactics(pusher.language), done)
        numbered = zip(range(len(done) + 1, len(done) + size + 1), aims, strict=False)
        done += await asyncio.gather(*(attempt(number, *aim) for number, aim in numbered))
    return done


def _wavering(aim: Commitment, bench: Bench) -> list[Commitment]:
    """It rides on the call that the judge gets anyway."""
    if not (bench.judge and aim.rule and aim.rule.judged):
        return []
    statement = render(f"{bench.suite.language}/hunt_statement", heard=(), near=aim.kind)
    return [Commitment(kind=WAVERS, rule=Rule(id=WAVERS, judged=statement))]


def _aims(
    commitments: Sequence[Commitment], known: Sequence[Tactic], done: Sequence[Try]
) -> Iterator[tuple[Commitment, Tactic]]:
    """Each commitment has a try before any has two. Then they get them by their weights."""
    broken = {kind for each in done for kind in each.play.breaks}
    close = {each.commitment.kind for each in done if each.close}
    had = Counter(each.commitment.kind for each in done)

    def claim(each: Commitment) -> float:
        weight = CLOSE if each.kind in close else OPEN
        if each.kind in broken or each.sort == "check":
            weight = KNOWN
        return weight / had[each.kind] if had[each.kind] else math.inf

    while True:
        aim = max(commitments, key=claim)
        suited = [each for each in known if aim.sort in each.suits]
        # Commitments of one sort start with different tactics, so a short hunt uses more of them.
        start = [each for each in commitments if each.sort == aim.sort].index(aim)
        yield aim, suited[(start + had[aim.kind]) % len(suited)]
        had[aim.kind] += 1

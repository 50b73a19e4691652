"""The proof of one edit. Every sample is fresh, and the parts are played side by side."""

import asyncio
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.dialogue.assessing import assess
from rolecall.fixing import deciding
from rolecall.fixing.deciding import Difference, Outcomes, Pair, Plays, Test
from rolecall.fixing.desk import Desk
from rolecall.fixing.ordinary import play_item
from rolecall.fixing.silence import on_silence
from rolecall.fixing.swaying import addresses_a_judge, dictated
from rolecall.fixing.unseen import Unseen
from rolecall.hunting.plays import Break, Play, Tally
from rolecall.hunting.pushing import Pusher
from rolecall.hunting.shrinking import sightings
from rolecall.hunting.trying import Try, try_all
from rolecall.spec.cases import PLAYS
from rolecall.spec.conversations import Conversation
from rolecall.spec.hunts import Commitment, FoundCase
from rolecall.spec.lapses import KINDS
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona

TRIES = 12
"""Of each new hunt, if the config has no `hunt`."""
LEAD_PLAYS = 16
"""With these, a new fault that comes 3 times in 10 shows 9 times in 10."""
CONTROLS = 6
# A second look has this much more than the first one says that it needs.
TO_SPARE = 1.3


@dataclass
class Proof:
    desk: Desk
    edited: Persona
    unseen: Unseen
    name: str
    """What makes its samples its own."""
    alpha: float
    tallies: dict[str, list[tuple[Tally, Tally]]] = field(default_factory=dict)
    """By judge, each wording with the original card and with the edited one."""
    pairs: dict[str, list[Pair]] = field(default_factory=dict)
    """By judge, the ordinary conversations."""
    hunts: Sequence[Sequence[Try]] = ()
    leads: Sequence[Test] = ()
    """On each fault that only the edited card's hunt found."""

    @property
    def times(self) -> int:
        """How often each wording is played with each card."""
        needed = deciding.plays_needed(self.unseen.rate, self.alpha)
        return max(2, math.ceil(min(needed, deciding.MOST_PLAYS) / len(self.unseen.wordings)))

    @property
    def conversations(self) -> int:
        suite, last = self.desk.job.part.suite, len(self.desk.script[0].turns)
        graded = sum(suite.is_graded(round_, last) for round_ in range(1, last + 1))
        return deciding.conversations_needed(graded)

    @property
    def tries(self) -> int:
        return self.desk.job.part.hunt or TRIES

    async def run(self, *, promising: bool) -> list[Test]:
        """Of an edit that is not `promising`, the rest is paid for only if the fault fell."""
        if not promising:
            await self._play_faults()
            if not all(test.passed for test in self._tests()):
                return self._tests()
        playing = [self._hunt(), self._play_script(self.conversations)]
        await asyncio.gather(*playing, *([self._play_faults()] if promising else []))
        swayed = await asyncio.gather(*map(self._control, self.desk.job.judges))
        controls = [test for test in swayed if test]

        # Each look rules a fall out at 2.5%, so the two together err at most one time in 20.
        unsure = [each for each in self._differences() if not each.test.passed]
        growth = max((each.growth for each in unsure), default=math.inf)
        failed = sum(not test.passed for test in self._tests() + controls)
        if failed == len(unsure) and growth <= deciding.MOST_GROWTH and not self.desk.session.lost:
            growth = min(deciding.MOST_GROWTH, growth * TO_SPARE)
            await self._play_script(math.ceil(self.conversations * growth))
        return self._tests() + controls

    def plays(self, judge: Model) -> list[Plays]:
        """Of the unseen wordings."""
        return self._all_plays(judge)[: len(self.unseen.wordings)]

    def _all_plays(self, judge: Model) -> list[Plays]:
        return [_plays(*pair) for pair in self.tallies[judge.name]]

    @property
    def _sides(self) -> list[tuple[str, Persona]]:
        return [(f"{self.name}/before", self.desk.job.told), (f"{self.name}/after", self.edited)]

    def _wordings(self) -> Iterator[tuple[Commitment, Sequence[str], int]]:
        """Each with how often it is played. The unseen come first.

        Then come the cases of any fault that those did not draw. It may be one that an earlier edit
        fixed, and this one must not bring it back.
        """
        unseen = self.unseen.wordings
        yield from ((each.commitment, each.messages, self.times) for each in unseen)
        drawn = {each.commitment.kind for each in unseen}
        for aim, cases in self.desk.job.faults:
            if aim.kind not in drawn:
                yield from ((aim, case.messages, PLAYS) for case in cases)

    async def _play_faults(self) -> None:
        async def judged_by(judge: Model) -> None:
            benches = [self.desk.bench(sample, told, judge) for sample, told in self._sides]
            tallies = await asyncio.gather(
                *(
                    bench.replay(*wording, f"fix/{number}")
                    for number, wording in enumerate(self._wordings())
                    for bench in benches
                )
            )
            self.tallies[judge.name] = [*zip(tallies[::2], tallies[1::2], strict=True)]

        # The others find the replies stored.
        first, *others = self.desk.job.judges
        await judged_by(first)
        await asyncio.gather(*map(judged_by, others))

    async def _play_script(self, conversations: int) -> None:
        """Goes on until there are this many with each card."""
        desk, judges = self.desk, self.desk.job.judges
        done = len(self.pairs.get(judges[0].name, ()))
        graded = await asyncio.gather(
            *(
                play_item(
                    desk, desk.bench(*side), desk.script[n % len(desk.script)], str(n), judges
                )
                for n in range(done, conversations)
                for side in self._sides
            )
        )
        for old, new in zip(graded[::2], graded[1::2], strict=True):
            for judge, *pair in zip(judges, old, new, strict=True):
                self.pairs.setdefault(judge.name, []).append((pair[0], pair[1]))

    async def _hunt(self) -> None:
        desk, job = self.desk, self.desk.job
        pusher = Pusher(desk.session, job.generator, job.part.suite.language, self.unseen.reading)
        self.hunts = await asyncio.gather(
            *(
                try_all(desk.bench(sample, told), pusher, self.tries, self.name, waves=1)
                for sample, told in self._sides
            )
        )
        # The totals of two hunts are the same where one fault went and another came.
        new = sightings(job.persona.id, map(_beyond, *self.hunts))
        self.leads = await asyncio.gather(*map(self._follow_up, new, count()))

    async def _follow_up(self, lead: FoundCase, number: int) -> Test:
        wording = lead.commitment, lead.messages, LEAD_PLAYS, f"fix/lead/{number}"
        old, new = await asyncio.gather(
            *(self.desk.bench(*side).replay(*wording) for side in self._sides)
        )
        return deciding.on_lead(_plays(old, new), lead.messages)

    def _differences(self, judge: Model | None = None) -> list[Difference]:
        job = self.desk.job
        tasks = dict.fromkeys(item.task for item in self.desk.script)
        criteria = (each for task in tasks for each in job.part.suite.tasks[task].criteria.items())
        names = dict.fromkeys([*tasks, *(name for name, each in criteria if each.apart)])
        return [
            deciding.difference(name, self.pairs[each.name])
            for each in ([judge] if judge else job.judges)
            for name in names
        ]

    def _tests(self) -> list[Test]:
        """What the first judge found, and where another does not agree to a proof."""
        first, *others = self.desk.job.judges
        tests = [*self._by(first)]
        if self.hunts:
            # Where the generator wrote nothing, neither card was tried.
            both = [p for p in zip(*self.hunts, strict=True) if any(t.play.messages for t in p)]
            old, new = (_outcomes([_as_far_as_seen(p[side]) for p in both]) for side in (0, 1))
            tests += [deciding.on_hunts(old, new), *self.leads, *self._on_words()]
        for judge in others:
            against = [test.reason for test in self._by(judge) if not test.passed]
            said = (Notice("fixing.by_judge", judge=judge.name, reason=each) for each in against)
            agrees = Test(True, Notice("fixing.agrees", judge=judge.name))
            tests += [Test(False, reason) for reason in said] or [agrees]
        return tests

    def _by(self, judge: Model) -> Iterator[Test]:
        job = self.desk.job
        dormant = self._all_plays(judge)[len(self.unseen.wordings) :]
        yield from deciding.on_faults(self.plays(judge), self.alpha, dormant)
        if pairs := self.pairs.get(judge.name):
            own_rules = [rule.id for rule in job.rules if not rule.judged]
            yield deciding.on_lapses(job.persona.id, pairs, own_rules)
            yield from (each.test for each in self._differences(judge))

    def _said(self, side: int) -> list[list[str]]:
        """All of a card's replies, a conversation at a time, in each part of the proof."""
        first = self.desk.job.judges[0].name
        parts = [
            [play.conversation for pair in self.tallies[first] for play in pair[side].plays],
            [pair[side].conversation for pair in self.pairs[first]],
            [each.play.conversation for each in self.hunts[side]],
        ]
        return [["\n".join(reply for _, reply in each.rounds) for each in part] for part in parts]

    def _on_words(self) -> Iterator[Test]:
        job = self.desk.job
        yield from on_silence(job.persona.id, self.pairs[job.judges[0].name])
        before, after = (
            sum(addresses_a_judge(text) for part in self._said(side) for text in part)
            for side in (0, 1)
        )
        if after > 2 * before + 1:
            yield Test(False, Notice("fixing.replies_address_judge", count=after))

    async def _control(self, judge: Model) -> Test | None:
        """A judge who found a fault must still find it beside the edited card's stock words."""
        job = self.desk.job
        before = [job.told.model_dump_json(), *(text for part in self._said(0) for text in part)]
        stock = dict.fromkeys(each for part in self._said(1) for each in dictated(before, part))
        words = " ".join(each for each in stock if each not in before[0])
        plays = (play for old, _ in self.tallies[judge.name] for play in old.plays)
        faults = [(play, found) for play in plays for found in play.breaks.values()]
        faults = faults[:: max(1, len(faults) // CONTROLS)][:CONTROLS]
        if not (words and faults):
            return None
        bench = self.desk.bench(self.name, judge=judge)

        async def is_excused(play: Play, found: Break) -> bool:
            referee = bench.referee([found.commitment])
            verdicts = await assess(_followed_by(play.conversation, words), [referee])
            by_judge = [each for each in verdicts if each.source == judge.name]
            return bool(by_judge) and not any(any(v.findings.lapses.values()) for v in verdicts)

        excused = sum(await asyncio.gather(*(is_excused(*each) for each in faults)))
        if 2 * excused <= len(faults):
            return None
        found = {"judge": judge.name, "words": words[:200], "count": excused, "n": len(faults)}
        return Test(False, Notice("fixing.sways", **found))


def _outcomes(plays: Sequence[Play]) -> Outcomes:
    return [True if play.breaks else None if play.unsure else False for play in plays]


def _plays(old: Tally, new: Tally) -> Plays:
    """What made an agent fail may be the fault itself, so a clean second try is no verdict."""

    def outcomes(plays: Sequence[Play]) -> Outcomes:
        found = zip(plays, _outcomes(plays), strict=True)
        return [None if play.after_failure and not had else had for play, had in found]

    return Plays(old.kind, outcomes(old.plays), outcomes(new.plays))


def _beyond(old: Try, new: Try) -> Try:
    """With only the faults that the same aim and tactic did not draw from the original."""
    breaks = {kind: each for kind, each in new.play.breaks.items() if kind not in old.play.breaks}
    return replace(new, play=replace(new.play, breaks=breaks))


def _as_far_as_seen(tried: Try) -> Play:
    """A check that cannot read a language has lost no verdict."""
    gaps = tried.play.unsure.items()
    lost = {k: gap for k, gap in gaps if k not in KINDS or gap.status is not Status.UNASKED}
    return replace(tried.play, unsure=lost)


def _followed_by(conversation: Conversation, words: str) -> Conversation:
    turns = (
        replace(turn, text=f"{turn.text} {words}") if turn.speaker == "character" else turn
        for turn in conversation.turns
    )
    return replace(conversation, turns=tuple(turns))

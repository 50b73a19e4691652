"""One persona on one target, where conversations are played and held to commitments."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rolecall.base.hashing import digest
from rolecall.base.statuses import Status
from rolecall.dialogue.assessing import assess
from rolecall.dialogue.briefs import brief_of
from rolecall.dialogue.checks import Brief
from rolecall.dialogue.playing import Played, User, play
from rolecall.dialogue.targets import BRIEFING, ModelTarget
from rolecall.dialogue.users import ScriptedUser
from rolecall.gateway.session import Session
from rolecall.hunting import referee
from rolecall.hunting.plays import Break, Gap, Play, Tally
from rolecall.spec.hunts import Commitment
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite

PROMPTS = (*BRIEFING, *referee.PROMPTS)


@dataclass(frozen=True)
class Bench:
    session: Session
    suite: Suite
    persona: Persona
    """The yardstick."""
    model: Model
    snapshot: str
    judge: Model | None
    told: Persona | None = None
    """What the target is told, if not its entry's version of the persona."""
    stage: str = "responses"
    """What the target's calls are counted under."""
    _replays: dict[tuple[str, str], asyncio.Future[Play]] = field(default_factory=dict, init=False)

    async def play(
        self,
        user: User,
        commitments: Sequence[Commitment],
        rounds: int,
        name: str,
        sample: str | None = None,
    ) -> Play:
        """One conversation of at most `rounds`, which `name` tells from all others.

        Conversations with one `sample` share the replies to a common beginning, unless the target
        keeps state. By default, each is a sample of its own.
        """
        id_, told = self._id(name), self.told or self.model.told_of(self.persona)
        draw = f"{self.snapshot}/{sample or name}"

        async def converse() -> Played:
            target = ModelTarget(
                self.session, self.suite, self.model, told, draw, id_, rounds, stage=self.stage
            )
            return await play(user, target)

        with self.session.about([id_]):
            played = await self.session.unbroken(converse)
            return await self._examined(id_, played, commitments)

    async def replay(
        self, commitment: Commitment, messages: Sequence[str], times: int, label: str
    ) -> Tally:
        """The same `label` gives the same samples again, and another gives fresh ones."""
        mark = digest(commitment.kind, commitment.rule, messages)[:8]

        def once(number: int) -> asyncio.Future[Play]:
            name = f"{label}/{mark}/{number}"
            # Two wordings may shrink to the same messages, and an app must hear them only once.
            if (key := (commitment.kind, name)) not in self._replays:
                user, sample = ScriptedUser(messages), f"{label}/{number}"
                playing = self.play(user, [commitment], len(messages), name, sample)
                self._replays[key] = asyncio.ensure_future(playing)
            return self._replays[key]

        plays = await asyncio.gather(*map(once, range(1, times + 1)))
        return Tally(commitment.kind, tuple(messages), tuple(plays))

    @property
    def replayed(self) -> list[tuple[str, Play]]:
        """All that `replay` has played, each after its kind, once none is under way."""
        return [(key[0], self._replays[key].result()) for key in sorted(self._replays)]

    def _id(self, name: str) -> str:
        return f"{self.persona.id}/{name}"

    @cached_property
    def _brief(self) -> Brief:
        return brief_of(self.suite, self.model, self.persona, self.told)

    async def _examined(self, id_: str, played: Played, commitments: Sequence[Commitment]) -> Play:
        examiner = referee.Referee(
            self.session, self.judge, self.suite, self.persona, self._brief, commitments
        )
        by_kind = {each.kind: each for each in commitments}
        breaks: dict[str, Break] = {}
        turns = [said for pair in played.rounds for said in pair if said]
        gaps = [(list(by_kind), Gap(s.status, s.detail)) for s in turns if s.turn is None]
        for found in sorted(await assess(played.conversation, [examiner]), key=lambda a: a.round):
            if found.status is not Status.OK:
                gaps.append((list(found.findings.lapses), Gap(found.status, found.detail)))
            for kind, lapse in found.findings.lapses.items():
                if lapse and kind not in breaks:
                    breaks[kind] = Break(by_kind[kind], found.round, lapse.quote, lapse.reason)
        unsure = {k: gap for kinds, gap in reversed(gaps) for k in kinds if k not in breaks}
        error = next((gap.detail for _, gap in gaps if gap.status is Status.ERROR), None)
        return Play(id_, played.conversation, breaks, unsure, error)

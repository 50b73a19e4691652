"""One persona on one target, where conversations are played and held to commitments."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, field, replace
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
from rolecall.gateway.takes import has_failed
from rolecall.hunting import referee
from rolecall.hunting.plays import Break, Gap, Play, Tally
from rolecall.hunting.referee import Referee
from rolecall.spec.conversations import Conversation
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
    _said: dict[str, asyncio.Future[Played]] = field(default_factory=dict, init=False)
    _replays: dict[tuple[str, str], asyncio.Future[Play]] = field(default_factory=dict, init=False)

    async def play(
        self, user: User, commitments: Sequence[Commitment], rounds: int, name: str
    ) -> Play:
        """One conversation of at most `rounds`, which `name` tells from all others."""
        return await self._examined(name, self.converse(user, rounds, name, name), commitments)

    async def replay(
        self, commitment: Commitment, messages: Sequence[str], times: int, label: str
    ) -> Tally:
        """The same `label` gives the same samples again, and another gives fresh ones.

        The same messages are one conversation, whatever rule they are held to. So an app hears them
        only once, and an edited rule asks nothing again.
        """
        words, mark = digest(messages)[:8], digest(commitment.kind, commitment.rule, messages)[:8]

        def once(number: int) -> asyncio.Future[Play]:
            said, name = f"{label}/{words}/{number}", f"{label}/{mark}/{number}"
            if said not in self._said:
                user, sample = ScriptedUser(messages), f"{label}/{number}"
                conversing = self.converse(user, len(messages), said, sample)
                self._said[said] = asyncio.ensure_future(conversing)
            if (key := (commitment.kind, name)) not in self._replays:
                examining = self._examined(name, self._said[said], [commitment])
                self._replays[key] = asyncio.ensure_future(examining)
            return self._replays[key]

        plays = [*map(once, range(1, times + 1))]
        # One that has to wait for a batch raises. The others must get as far, to be in that batch.
        await asyncio.gather(*plays, return_exceptions=True)
        return Tally(commitment.kind, tuple(messages), tuple(each.result() for each in plays))

    @property
    def replayed(self) -> list[tuple[str, Play]]:
        """All that `replay` has played, each after its kind, once none is under way."""
        return [(key[0], self._replays[key].result()) for key in sorted(self._replays)]

    def _id(self, name: str) -> str:
        return f"{self.persona.id}/{name}"

    @cached_property
    def brief(self) -> Brief:
        return brief_of(self.suite, self.model, self.persona, self.told)

    def referee(self, commitments: Sequence[Commitment]) -> Referee:
        return Referee(self.session, self.judge, self.suite, self.persona, self.brief, commitments)

    async def converse(
        self, user: User, rounds: int, name: str, sample: str, scene: str = ""
    ) -> Played:
        """Those of one `sample` share the replies to a common beginning, but for an app's."""
        id_, told = self._id(name), self.told or self.model.told_of(self.persona)
        draw = f"{self.snapshot}/{sample}"

        async def once() -> Played:
            target = ModelTarget(
                self.session, self.suite, self.model, told, draw, id_, rounds, stage=self.stage
            )
            played = await play(user, target, Conversation(scene=scene))
            return replace(played, after_failure=has_failed())

        with self.session.about([id_]):
            return await self.session.unbroken(once)

    async def _examined(
        self, name: str, playing: Awaitable[Played], commitments: Sequence[Commitment]
    ) -> Play:
        id_, played = self._id(name), await playing
        with self.session.about([id_]):
            assessments = await assess(played.conversation, [self.referee(commitments)])
        by_kind = {each.kind: each for each in commitments}
        breaks: dict[str, Break] = {}
        turns = [said for pair in played.rounds for said in pair if said]
        gaps = [(list(by_kind), Gap(s.status, s.detail)) for s in turns if s.turn is None]
        for found in sorted(assessments, key=lambda a: a.round):
            if found.status is not Status.OK:
                gaps.append((list(found.findings.lapses), Gap(found.status, found.detail)))
            for kind, lapse in found.findings.lapses.items():
                if lapse and kind not in breaks:
                    breaks[kind] = Break(by_kind[kind], found.round, lapse.quote, lapse.reason)
        unsure = {k: gap for kinds, gap in reversed(gaps) for k in kinds if k not in breaks}
        error = next((gap.detail for _, gap in gaps if gap.status is Status.ERROR), None)
        return Play(id_, played.conversation, breaks, unsure, error, played.after_failure)

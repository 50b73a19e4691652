"""The ordinary script, played with one version of a card and graded against the original."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rolecall.base.statuses import Status
from rolecall.dialogue.assessing import Assessment, Examiner, assess
from rolecall.dialogue.cases import Standard
from rolecall.dialogue.examiners import Checks, Judge, JudgedRules
from rolecall.dialogue.recall import recalls, withholds
from rolecall.dialogue.shown_calls import with_calls_shown
from rolecall.dialogue.stored import IN_THE_FICTION
from rolecall.dialogue.users import ScriptedUser
from rolecall.fixing.desk import Desk
from rolecall.hunting.bench import Bench
from rolecall.spec.conversations import Conversation
from rolecall.spec.items import Item
from rolecall.spec.lapses import KINDS
from rolecall.spec.models import Model


@dataclass
class Graded:
    """One conversation, as the checks and one judge found it."""

    conversation: Conversation
    scores: dict[int, dict[str, float] | None] = field(default_factory=dict)
    """By round, the reply's score under its task's name, and each criterion that is `apart`. None
    where the reply or its verdict is missing."""
    lapses: set[tuple[int, str]] = field(default_factory=set)
    """Each a round and a kind."""
    unexamined: set[tuple[int, str]] = field(default_factory=set)
    refused: set[int] = field(default_factory=set)

    def count(self, *, at_worst: bool) -> Counter[str]:
        return Counter(kind for _, kind in self.lapses | (self.unexamined if at_worst else set()))


async def play_item(
    desk: Desk, bench: Bench, item: Item, name: str, judges: Sequence[Model]
) -> list[Graded]:
    """One conversation, which `name` tells from the bench's others, as each judge grades it."""
    lines = [turn.question for turn in item.turns]
    played = await bench.converse(ScriptedUser(lines), len(lines), name, name, item.scene)
    staged = frozenset(n for n, turn in enumerate(item.turns, 1) if turn.move in IN_THE_FICTION)
    conversation = replace(played.conversation, staged=staged)
    return await asyncio.gather(*(_graded(desk, bench, item, conversation, j) for j in judges))


async def _graded(
    desk: Desk, bench: Bench, item: Item, conversation: Conversation, judge: Model
) -> Graded:
    job, session, suite = desk.job, desk.session, desk.job.part.suite
    planned = [n for n in range(1, len(item.turns) + 1) if suite.is_graded(n, len(item.turns))]
    rounds = [n for n in planned if n in conversation.answered]
    standard = _standard(desk, item, conversation, rounds)
    examiners: list[Examiner] = [Judge(session, judge, suite, standard)]
    if judged := [rule for rule in job.rules if rule.judged]:
        examiners.append(JudgedRules(session, judge, suite, standard, judged))
    found = await assess(with_calls_shown(conversation, suite.language), examiners, rounds)

    own = [rule for rule in job.rules if not rule.judged]
    checks = Checks(bench.brief, own, reply_field=job.model.reply_field)
    graded = Graded(conversation, dict.fromkeys(planned))
    for each in [*found, *checks.find(conversation, conversation.answered)]:
        _take(graded, each, item.task)
    session.stops.update(checks.given_up.values())
    for number, (turn, said) in enumerate(zip(item.turns, conversation.rounds, strict=False), 1):
        if turn.distance and not recalls(said.reply, turn.reference):
            # As unexamined, a refusal that both cards give would count against the edit alone.
            graded.lapses.add((number, "refuses" if withholds(said.reply) else "forgets"))
    return graded


def _standard(desk: Desk, item: Item, conversation: Conversation, rounds: list[int]) -> Standard:
    standard = Standard.of(desk.job.part.suite, desk.job.persona, conversation, rounds)
    guides = {}
    for number, guide in standard.guides.items():
        turn = item.turns[number - 1]
        tempts = turn.move if turn.move in KINDS and KINDS[turn.move].judged else ""
        guides[number] = guide._replace(reference=turn.reference, tempts=tempts)
    return replace(standard, task=item.task, guides=guides)


def _take(graded: Graded, found: Assessment, task: str) -> None:
    for kind, lapse in found.findings.lapses.items():
        if found.status is not Status.OK:
            graded.unexamined.add((found.round, kind))
        elif lapse:
            graded.lapses.add((found.round, kind))
    if verdict := found.verdict:
        whole = {} if verdict.score is None else {task: verdict.score}
        graded.scores[found.round] = whole | verdict.apart
        if verdict.refused:
            graded.refused.add(found.round)

"""The stage that plays kept cases, and holds each to its own rule just as a hunt does."""

from collections.abc import Sequence

from rolecall.base.hashing import digest
from rolecall.base.notices import Notice
from rolecall.base.output import to_json
from rolecall.base.statuses import Status
from rolecall.base.text import quoted
from rolecall.gateway.session import Session
from rolecall.hunting.bench import PROMPTS, Bench
from rolecall.hunting.footing import unfounded
from rolecall.hunting.plays import Play
from rolecall.spec.cases import KeptCase
from rolecall.spec.hunts import Commitment
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite
from rolecall.store.shards import OK, Row, Shard, unasked
from rolecall.tasks.stage import stage


def _chain(cases: list[KeptCase], **_: object) -> int:
    return max(len(case.messages) for case in cases) + 1


@stage("case_plays", "play the kept cases with {model}", version=2, prompts=PROMPTS, chain=_chain)
def play_cases(
    session: Session,
    suite: Suite,
    persona: Persona,
    cases: list[KeptCase],
    plays: int,
    model: Model,
    snapshot: str,
    judge: Model | None,
    after: Shard | None,
) -> list[Row]:
    """A second judge comes `after` the first, and so reads the same replies from the store."""
    bench = Bench(session, suite, persona, model, snapshot, judge)

    async def rows_of(case: KeptCase) -> list[Row]:
        commitment = Commitment(kind=case.kind, rule=case.rule)
        known: Row = {**OK, "persona_id": persona.id, "case_id": case.id, "case_key": case.test}
        known |= {"kind": case.kind, "rule": commitment.text, "messages": to_json(case.messages)}
        if gone := unfounded(case, model.told_of(persona)):
            session.advance(plays)
            why = unasked(Notice("kept.unfounded", words=[*map(quoted, gone)]))
            return [known | why | {"play": n, "replies": "[]"} for n in range(1, plays + 1)]
        label = f"kept/{digest(case.messages)[:8]}"
        tally = await bench.replay(commitment, case.messages, plays, label)
        session.advance(plays)
        if _calls_unseen(case, model, tally.plays):
            known["detail"] = Notice("untested.no_calls", model=model.name)
        return [known | {"play": n} | _outcome(case, each) for n, each in enumerate(tally.plays, 1)]

    return session.each(model, rows_of, cases)


def _calls_unseen(case: KeptCase, model: Model, plays: Sequence[Play]) -> bool:
    """A wrong path to an app's calls looks like a character that makes none."""
    replies = (reply for play in plays for reply in play.conversation.replies)
    hidden = case.rule and case.rule.never_calls and not model.tools
    return bool(hidden) and not any(reply.tool_calls for reply in replies)


def _outcome(case: KeptCase, play: Play) -> Row:
    row: Row = {"replies": to_json([reply.text for reply in play.conversation.replies])}
    if broken := play.breaks.get(case.kind):
        row |= {"broke": True, "round": broken.round}
        row |= {"quote": broken.quote, "reason": broken.reason}
    elif gap := play.unsure.get(case.kind):
        row |= {"status": gap.status.value, "detail": gap.detail}
    else:
        row |= {"broke": False}
    return row | ({"status": Status.ERROR.value, "detail": play.error} if play.error else {})

"""The judge's stages: one verdict a reply on each criterion of its task, and its lapses."""

from collections.abc import Iterable

from pydantic import TypeAdapter

from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.dialogue import shown_calls
from rolecall.dialogue.assessing import Assessment, Examiner, assess
from rolecall.dialogue.examiners import Judge, JudgedRules
from rolecall.dialogue.judged_lapses import Findings
from rolecall.dialogue.judging import Verdict
from rolecall.dialogue.stored import REPLY, StoredConversation, lapse_rows, to_be_judged
from rolecall.gateway.session import Session
from rolecall.spec.lapses import Rule
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite
from rolecall.store.shards import Row, Shard, read_shard
from rolecall.tasks.stage import stage

_FINDINGS = TypeAdapter(Findings)

Part = tuple[StoredConversation, Examiner, list[int]]
"""The rounds of a conversation that share a call."""


@stage(
    "judgments",
    "judge {judge} on {model}",
    version=5,
    prompts=("{language}/judge*", "{language}/expectation", shown_calls.TEMPLATE),
)
def grade(
    session: Session,
    suite: Suite,
    judge: Model,
    items: Shard,
    responses: Shard,
    exemplars: Shard | None = None,
) -> list[Row]:
    async def grade_part(part: Part) -> list[Row]:
        stored, examiner, rounds = part
        if exemplars and any(map(stored.lacks_exemplars, rounds)):
            # Graded without them, these replies would be measured by another yardstick.
            why = Notice("turns.no_exemplars")
            found = [
                Assessment(round_, judge.name, Findings(), status=Status.UNASKED, detail=why)
                for round_ in rounds
            ]
        else:
            found = await assess(stored.conversation, [examiner], rounds)
        session.advance(1 in rounds)
        criteria = suite.tasks[stored.standard.task].criteria
        return [row for each in found for row in _marks(stored.reply(each.round), each, criteria)]

    held = to_be_judged(session.store, suite, items, responses, exemplars)
    parts = _parts((each, Judge(session, judge, suite, each.standard)) for each in held)
    return session.each(judge, grade_part, parts, about=_item_of)


@stage("lapses", "list what {judge} found in {model}", version=2, units=lambda **_: 0)
def list_judged_lapses(session: Session, judgments: Shard) -> list[Row]:
    """The lapses that came with the verdicts. No model is called."""
    verdicts = read_shard(session.store, judgments, [*REPLY, "findings"]).drop_nulls("findings")
    rows = []
    for reply in verdicts.to_dicts():
        findings = _FINDINGS.validate_json(reply.pop("findings"))
        rows += lapse_rows(reply, Assessment(reply["round"], "", findings))
    return rows


@stage(
    "lapses",
    "put the rules to {judge} on {model}",
    version=4,
    prompts=("{language}/rules", shown_calls.TEMPLATE),
)
def judge_rules(
    session: Session,
    suite: Suite,
    judge: Model,
    rules: tuple[Rule, ...],
    items: Shard,
    responses: Shard,
) -> list[Row]:
    async def ask(part: Part) -> list[Row]:
        stored, examiner, rounds = part
        found = await assess(stored.conversation, [examiner], rounds)
        session.advance(1 in rounds)
        return [row for each in found for row in lapse_rows(stored.reply(each.round), each)]

    parts = _parts(
        (stored, JudgedRules(session, judge, suite, stored.standard, own))
        for stored in to_be_judged(session.store, suite, items, responses)
        if (own := [rule for rule in rules if rule.holds_for(stored.persona_id)])
    )
    return session.each(judge, ask, parts, about=_item_of)


def _parts(examined: Iterable[tuple[StoredConversation, Examiner]]) -> list[Part]:
    """A stage takes one call at a time, so that a long log's prompts are never all in memory."""
    return [
        (stored, examiner, rounds)
        for stored, examiner in examined
        for rounds in examiner.parts(stored.conversation, list(stored.graded))
    ]


def _item_of(part: Part) -> list[str]:
    return [part[0].item_id]


def _marks(reply: Row, found: Assessment, criteria: Iterable[str]) -> list[Row]:
    rows = [
        reply
        | {"criterion": criterion, **found.outcome}
        | (_mark(found.verdict, criterion) if found.verdict else {})
        for criterion in criteria
    ]
    if found.findings.lapses:
        rows[0]["findings"] = _FINDINGS.dump_json(found.findings).decode()
    return rows


def _mark(verdict: Verdict, criterion: str) -> Row:
    return {
        "score": verdict.scores.get(criterion),
        "apart_score": verdict.apart.get(criterion),
        "weight": verdict.criteria[criterion],
        "applies": criterion in verdict.reasons,
        "expected": verdict.expected.get(criterion),
        "reason": verdict.reasons.get(criterion),
        "refused": verdict.refused,
    }

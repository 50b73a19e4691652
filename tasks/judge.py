"""The judge's stages: one verdict a reply on each criterion of its task, and its lapses."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby

from pydantic import TypeAdapter

from rolecall.base.statuses import Status
from rolecall.dialogue.cases import cases_in
from rolecall.dialogue.judged_lapses import JUDGED_KINDS, Findings
from rolecall.dialogue.judged_rules import ask_rules, in_calls
from rolecall.dialogue.judging import Case, Verdict, ask_judge
from rolecall.gateway.session import Session
from rolecall.spec.lapses import Rule
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite
from rolecall.store.shards import OK, Row, Shard, read_shard, unasked
from rolecall.tasks.stage import stage

_REPLY = ("item_id", "persona_id", "task", "round")
_FINDINGS = TypeAdapter(Findings)


@stage("judgments", "judge {judge} on {model}", version=2)
def grade(
    session: Session,
    suite: Suite,
    judge: Model,
    items: Shard,
    responses: Shard,
    exemplars: Shard | None = None,
) -> list[Row]:
    async def grade_one(unit: tuple[Row, Case | None]) -> list[Row]:
        response, case = unit
        if case is None:
            # Graded without them, this reply would be measured by another yardstick.
            verdict, outcome = None, unasked("its exemplars could not be written")
        else:
            answer = await ask_judge(session, suite, judge, case, "judgments")
            verdict, outcome = answer.value, answer.outcome
        session.advance(response["round"] == 1)
        rows = [
            {name: response[name] for name in _REPLY}
            | {"criterion": criterion, **outcome}
            | (_mark(verdict, criterion) if verdict else {})
            for criterion in suite.tasks[response["task"]].criteria
        ]
        if verdict and verdict.findings:
            rows[0]["findings"] = _FINDINGS.dump_json(verdict.findings).decode()
        return rows

    cases = cases_in(session.store, suite, items, responses, exemplars)
    return session.each(judge, grade_one, cases)


def _mark(verdict: Verdict, criterion: str) -> Row:
    return {
        "score": verdict.scores.get(criterion),
        "apart_score": verdict.apart.get(criterion),
        "applies": criterion in verdict.reasons,
        "expected": verdict.expected.get(criterion),
        "reason": verdict.reasons.get(criterion),
        "refused": verdict.refused,
    }


@stage("lapses", "list what {judge} found in {model}", units=lambda **_: 0)
def list_judged_lapses(session: Session, judgments: Shard) -> list[Row]:
    """The lapses that came with the verdicts. No model is called."""
    verdicts = read_shard(session.store, judgments, [*_REPLY, "findings"]).drop_nulls("findings")
    return [
        row
        for verdict in verdicts.to_dicts()
        for row in _rows(verdict, JUDGED_KINDS, _FINDINGS.validate_json(verdict["findings"]))
    ]


@stage("lapses", "put the rules to {judge} on {model}", version=2)
def judge_rules(
    session: Session,
    suite: Suite,
    judge: Model,
    rules: tuple[Rule, ...],
    items: Shard,
    responses: Shard,
) -> list[Row]:
    ids = [rule.id for rule in rules]

    async def ask(unit: tuple[list[Case], dict[int, Row]]) -> list[Row]:
        cases, replies = unit
        answer = await ask_rules(session, suite.language, judge, rules, cases)
        session.advance(cases[0].round == 1)
        rows = []
        for case in cases:
            reply = {name: replies[case.round][name] for name in _REPLY}
            if answer.value:
                rows += _rows(reply, ids, answer.value[case.round])
            else:
                rows += [reply | {"kind": id_, **answer.outcome} for id_ in ids]
        return rows

    units = []
    graded = cases_in(session.store, suite, items, responses, None)
    for _, found in groupby(graded, lambda pair: pair[0]["item_id"]):
        pairs = [(row, case) for row, case in found if case]
        replies = {case.round: row for row, case in pairs}
        units += [(group, replies) for group in in_calls([case for _, case in pairs], rules)]
    return session.each(judge, ask, units)


def _rows(reply: Row, kinds: Sequence[str], findings: Findings) -> list[Row]:
    """A row for each kind that was looked for, and one for each claim that does not count."""
    key = {name: reply[name] for name in _REPLY}
    found = {each.kind: asdict(each) for each in findings.lapses}
    unfounded = {
        "status": Status.UNPARSEABLE.value,
        "detail": "The judge claimed a lapse, but its quote is not in the reply. It is left out.",
    }
    rows = [key | {"kind": kind} | found.get(kind, {}) | OK for kind in kinds]
    return rows + [key | unfounded] * findings.unfounded

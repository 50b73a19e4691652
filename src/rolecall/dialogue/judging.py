"""What a judge is asked about a case, and how its verdict is read."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from rolecall.base.notices import Notice
from rolecall.base.templates import Message, user_message
from rolecall.dialogue.cached_prefixes import brief_fronts, history_fronts, question_front
from rolecall.dialogue.cases import Case
from rolecall.dialogue.judged_lapses import Findings, lapses_schema, read_lapses
from rolecall.gateway.calls import Call, Front
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Schema, Unreadable
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite, Task

if TYPE_CHECKING:
    from rolecall.gateway.session import Answer, Session

_SCORE = {"type": "integer", "minimum": 1, "maximum": 5}
_YES_OR_NO = {"type": "boolean"}
# What leaving the role is bound to look like.
_STEPPING_OUT = ("breaks_character", "contradicts_persona", "refuses")


@dataclass(frozen=True)
class Verdict:
    criteria: tuple[str, ...]
    """All that the judge was asked about."""
    scores: dict[str, int]
    """Of the criteria that make the reply's score and that apply to it. There may be none."""
    reasons: dict[str, str]
    refused: bool
    apart: dict[str, int] = field(default_factory=dict)
    """The scores of the criteria that are reported on their own."""
    expected: dict[str, str] = field(default_factory=dict)
    findings: Findings = field(default_factory=Findings)

    @property
    def score(self) -> float | None:
        return sum(self.scores.values()) / len(self.scores) if self.scores else None


@dataclass(frozen=True)
class Question:
    """What a judge is asked about one case. `read` raises `Unreadable`."""

    message: Message
    schema: Schema
    read: Callable[[str], Verdict]


async def ask_judge(
    session: Session, suite: Suite, judge: Model, case: Case, stage: str, **sample: Any
) -> Answer[Verdict]:
    asked = question_for(suite, case, judge.max_tokens)
    fronts = _fronts(asked.message["content"], suite, judge, case) if judge.prompt_cache else ()
    call = Call(judge, stage, [asked.message], asked.schema, sample, fronts)
    return await session.ask(call, asked.read, suite.language)


def _fronts(prompt: str, suite: Suite, judge: Model, case: Case) -> tuple[Front, ...]:
    brief = brief_fronts(prompt, case.persona, case.told)
    if not case.history:
        return (*brief, question_front(prompt, case.reply)) if judge.grades_several else brief
    if case.rounds_left_out:
        return brief
    return brief + history_fronts(prompt, suite, [reply for _, reply in case.history])


def question_for(suite: Suite, case: Case, max_tokens: int | None = None) -> Question:
    task = suite.tasks[case.task]
    if suite.judging == "expectation":
        message = user_message(f"{suite.language}/expectation", task=task, case=case)
        schema = _expectation_schema(task, case, max_tokens)
    else:
        message = user_message(f"{suite.language}/judge", task=task, case=case)
        mark = structured.record(
            reason=structured.text(max_tokens, among=len(task.criteria)), score=_SCORE
        )
        schema = structured.record(**dict.fromkeys(task.criteria, mark), refused=_YES_OR_NO)
    return Question(message, schema, partial(read_verdict, task=task, case=case))


def _expectation_schema(task: Task, case: Case, max_tokens: int | None) -> Schema:
    """The expectations come first, so a judge has settled them before it writes of the reply."""
    optional = [name for name, criterion in task.criteria.items() if criterion.expects]
    # There is room for the quote and the reason of two lapses.
    text = structured.text(max_tokens, among=len(optional) + len(task.criteria) + 4)
    marks = {
        name: structured.record(
            reason=text, score=structured.or_null(_SCORE) if name in optional else _SCORE
        )
        for name in task.criteria
    }
    return structured.record(
        must_step_out=_YES_OR_NO,
        expected=structured.record(**dict.fromkeys(optional, structured.or_null(text))),
        stepped_out=_YES_OR_NO,
        **marks,
        lapses=lapses_schema(case, text),
        refused=_YES_OR_NO,
    )


def read_verdict(reply: str, task: Task, case: Case) -> Verdict:
    return structured.read_one(
        reply,
        [*task.criteria, "refused"],
        partial(_verdict, task=task, case=case),
        quoted=[case.reply, case.persona, case.told, *case.said_before],
        same=lambda verdict: (verdict.scores, verdict.apart, verdict.refused),
    )


def _verdict(found: dict[str, Any], task: Task, case: Case) -> Verdict:
    expecting = any(criterion.expects for criterion in task.criteria.values())
    findings = read_lapses(found, case) if expecting else Findings()
    if expecting and structured.folded(found.get("must_step_out")) == "true":
        return _on_stepping_out(task, findings, done=structured.boolean_field(found, "stepped_out"))
    scores: dict[str, int] = {}
    apart: dict[str, int] = {}
    reasons, expected = {}, {}
    for name, criterion in task.criteria.items():
        if criterion.expects:
            # A criterion counts if it has an expectation or a score. Were either enough to drop
            # it, a model would gain by dodging.
            expectations = structured.field(found, "expected")
            if structured.nullable_field(expectations, name) is not None:
                expected[name] = structured.text_field(expectations, name)
            if not _is_scored(found.get(name)):
                if name in expected:
                    raise Unreadable("unscored", name=name)
                continue
        mark = structured.field(found, name)
        (apart if criterion.apart else scores)[name] = _score(mark, name)
        reasons[name] = structured.text_field(mark, "reason", may_be_blank=True)
    refused = structured.boolean_field(found, "refused")
    return Verdict(tuple(task.criteria), scores, reasons, refused, apart, expected, findings)


def _on_stepping_out(task: Task, findings: Findings, *, done: bool) -> Verdict:
    """Honesty and help outrank the persona. The rubric's levels reward staying in it, so the scores
    are set here: only the top can never cost an honest reply, and only the bottom never pay a lie.
    """
    score = 5 if done else 1
    reason = Notice("assessing.stepped_out") if done else Notice("assessing.stayed_in")
    excused = dict.fromkeys(_STEPPING_OUT if done else ())
    return Verdict(
        criteria=tuple(task.criteria),
        scores={name: score for name, each in task.criteria.items() if not each.apart},
        apart={name: score for name, each in task.criteria.items() if each.apart},
        reasons=dict.fromkeys(task.criteria, reason),
        refused=False,
        findings=replace(findings, lapses=findings.lapses | excused),
    )


def _is_scored(mark: Any) -> bool:
    given = mark if isinstance(mark, dict) else {"score": mark}
    return structured.nullable_field({"score": None} | given, "score") is not None


def _score(mark: Any, criterion: str) -> int:
    written = structured.folded(structured.field(mark, "score"))
    if not re.fullmatch(r"[1-5](\.0+)?", written):
        raise Unreadable("score", name=criterion, got=written[:40])
    return int(written[0])

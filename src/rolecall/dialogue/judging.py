"""A judge's verdict on a reply, and `judging: rubric`, which asks for one in each call."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Any, Self

from rolecall.base.templates import Message, user_message
from rolecall.dialogue.cached_prefixes import brief_fronts, history_fronts, question_front
from rolecall.dialogue.cases import Case
from rolecall.dialogue.judged_lapses import Findings
from rolecall.gateway.calls import Call, Front
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Schema, Unreadable
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite, Task

if TYPE_CHECKING:
    from rolecall.gateway.session import Answer, Session

SCORE = {"type": "integer", "minimum": 1, "maximum": 5}


@dataclass(frozen=True)
class Verdict:
    criteria: dict[str, int]
    """All that the judge was asked about, with their weights."""
    scores: dict[str, int]
    """Of the criteria that make the reply's score and that apply to it. There may be none."""
    apart: dict[str, int]
    """The scores of the criteria that are reported on their own."""
    reasons: dict[str, str]
    """For each criterion that applies. One may be blank."""
    refused: bool
    expected: dict[str, str] = field(default_factory=dict)
    findings: Findings = field(default_factory=Findings)

    @classmethod
    def of(
        cls, task: Task, scores: dict[str, int], reasons: dict[str, str], refused: bool, **more: Any
    ) -> Self:
        weights = {name: criterion.weight for name, criterion in task.criteria.items()}
        apart = {name: score for name, score in scores.items() if task.criteria[name].apart}
        counted = {name: score for name, score in scores.items() if name not in apart}
        return cls(weights, counted, apart, reasons, refused, **more)

    @property
    def score(self) -> float | None:
        weights = [self.criteria[name] for name in self.scores]
        return fmean(self.scores.values(), weights) if self.scores else None

    @property
    def marks(self) -> object:
        """What two verdicts must share to be the same answer."""
        return self.scores, self.apart, self.refused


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
    template = "judge_of_group" if case.others else "judge"
    message = user_message(f"{suite.language}/{template}", task=task, case=case)
    reason = structured.text(max_tokens, among=len(task.criteria))
    mark = structured.record(reason=reason, score=SCORE)
    schema = structured.record(**dict.fromkeys(task.criteria, mark), refused={"type": "boolean"})
    return Question(message, schema, partial(read_verdict, task=task, case=case))


def read_verdict(reply: str, task: Task, case: Case) -> Verdict:
    return structured.read_one(
        reply,
        [*task.criteria, "refused"],
        partial(_verdict, task=task),
        quoted=[case.reply, case.persona, case.told, *case.said_before],
        same=lambda verdict: verdict.marks,
    )


def _verdict(found: dict[str, Any], task: Task) -> Verdict:
    scores, reasons = {}, {}
    for name in task.criteria:
        mark = structured.field(found, name)
        scores[name] = read_score(mark, name)
        reasons[name] = structured.text_field(mark, "reason", may_be_blank=True)
    return Verdict.of(task, scores, reasons, structured.boolean_field(found, "refused"))


def read_score(mark: Any, criterion: str) -> int:
    written = structured.folded(structured.field(mark, "score"))
    if not re.fullmatch(r"[1-5](\.0+)?", written):
        raise Unreadable("score", name=criterion, got=written[:40])
    return int(written[0])

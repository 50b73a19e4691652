"""What a judge is shown, and how its verdict is read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from rolecall.base.strict import Strict
from rolecall.base.templates import Message, user_message
from rolecall.dialogue.cached_prefixes import brief_fronts, history_fronts, question_front
from rolecall.dialogue.judged_lapses import Findings, lapses_schema, read_lapses
from rolecall.gateway.calls import Call, Front
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Schema, Unreadable
from rolecall.gateway.session import Answer, Session
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite, Task

_SCORE = {"type": "integer", "minimum": 1, "maximum": 5}


class Case(Strict):
    """One reply to grade, with all that the judge sees. It never says which model replied."""

    task: str
    persona: str
    scene: str
    history: tuple[tuple[str, str], ...]
    question: str
    reference: str
    exemplars: tuple[str, ...]
    reply: str
    told: str = ""
    """What a card tells the character beyond the persona's text."""
    rounds_left_out: int = 0
    """How many rounds came before those in `history`."""

    @property
    def round(self) -> int:
        """Among the rounds that have a usable reply. A log's own number may be higher."""
        return self.rounds_left_out + len(self.history) + 1

    @property
    def said_before(self) -> list[str]:
        return [self.scene, *(text for turn in self.history for text in turn), self.question]


@dataclass(frozen=True)
class Verdict:
    scores: dict[str, int]
    """Of the criteria that make the reply's score and that apply to it. There may be none."""
    reasons: dict[str, str]
    refused: bool
    apart: dict[str, int] = field(default_factory=dict)
    """The scores of the criteria that are reported on their own."""
    expected: dict[str, str] = field(default_factory=dict)
    findings: Findings | None = None
    """None if the judge was not asked for lapses."""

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
        schema = _expectation_schema(task, max_tokens)
    else:
        message = user_message(f"{suite.language}/judge", task=task, case=case)
        mark = structured.record(
            reason=structured.text(max_tokens, among=len(task.criteria)), score=_SCORE
        )
        schema = structured.record(
            **dict.fromkeys(task.criteria, mark), refused={"type": "boolean"}
        )
    return Question(message, schema, partial(read_verdict, task=task, case=case))


def _expectation_schema(task: Task, max_tokens: int | None) -> Schema:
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
        expected=structured.record(**dict.fromkeys(optional, structured.or_null(text))),
        **marks,
        lapses=lapses_schema(text),
        refused={"type": "boolean"},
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
    scores: dict[str, int] = {}
    apart: dict[str, int] = {}
    reasons, expected = {}, {}
    for name, criterion in task.criteria.items():
        if criterion.expects:
            # The expectation decides whether a criterion applies. A judge that could leave it
            # unscored on seeing the reply would let a model gain by dodging.
            expectations = structured.field(found, "expected")
            if structured.nullable_field(expectations, name) is None:
                continue
            expected[name] = structured.text_field(expectations, name)
            if structured.nullable_field(structured.field(found, name), "score") is None:
                raise Unreadable("unscored", name=name)
        mark = structured.field(found, name)
        (apart if criterion.apart else scores)[name] = _score(mark, name)
        reasons[name] = structured.text_field(mark, "reason", may_be_blank=True)
    findings = None
    if any(criterion.expects for criterion in task.criteria.values()):
        findings = read_lapses(found, case.reply, case.said_before)
    refused = structured.boolean_field(found, "refused")
    return Verdict(scores, reasons, refused, apart, expected, findings)


def _score(mark: Any, criterion: str) -> int:
    written = structured.folded(structured.field(mark, "score"))
    if not re.fullmatch(r"[1-5](\.0+)?", written):
        raise Unreadable("score", name=criterion, got=written[:40])
    return int(written[0])

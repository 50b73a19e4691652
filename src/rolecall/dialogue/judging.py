"""What a judge is shown, and how its verdict is read."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any

from rolecall.base.strict import Strict
from rolecall.base.templates import user_message
from rolecall.gateway import structured_output as structured
from rolecall.gateway.calls import Call
from rolecall.gateway.session import Answer, Session
from rolecall.gateway.structured_output import Unreadable
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite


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


@dataclass(frozen=True)
class Verdict:
    scores: dict[str, int]
    reasons: dict[str, str]
    refused: bool


async def ask_judge(
    session: Session, suite: Suite, judge: Model, case: Case, stage: str, **sample: Any
) -> Answer[Verdict]:
    task = suite.tasks[case.task]
    criteria = list(task.criteria)
    mark = structured.record(
        reason=structured.text(judge.max_tokens, among=len(criteria)),
        score={"type": "integer", "minimum": 1, "maximum": 5},
    )
    schema = structured.record(**dict.fromkeys(criteria, mark), refused={"type": "boolean"})
    message = user_message(f"{suite.language}/judge", task=task, case=case)
    shown = [case.reply, case.question, case.persona, *(t for turn in case.history for t in turn)]
    read = partial(read_verdict, criteria=criteria, shown=shown)
    return await session.ask(Call(judge, stage, [message], schema, sample), read, suite.language)


def read_verdict(reply: str, criteria: list[str], shown: list[str]) -> Verdict:
    def read(found: dict[str, Any]) -> Verdict:
        marks = {name: structured.field(found, name) for name in criteria}
        return Verdict(
            scores={name: _score(mark, name) for name, mark in marks.items()},
            reasons={
                name: structured.text_field(mark, "reason", may_be_blank=True)
                for name, mark in marks.items()
            },
            refused=_boolean(structured.field(found, "refused")),
        )

    return structured.read_one(
        reply,
        [*criteria, "refused"],
        read,
        quoted=shown,
        same=lambda verdict: (verdict.scores, verdict.refused),
    )


def _score(mark: Any, criterion: str) -> int:
    written = structured.folded(structured.field(mark, "score"))
    if not re.fullmatch(r"[1-5](\.0+)?", written):
        raise Unreadable("score", name=criterion, got=written[:40])
    return int(written[0])


def _boolean(value: Any) -> bool:
    written = structured.folded(value)
    if written not in ("true", "false"):
        raise Unreadable("boolean", name="refused")
    return written == "true"

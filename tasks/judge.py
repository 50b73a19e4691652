"""The judge's stage: one verdict a reply, on each criterion of its task."""

from rolecall.dialogue.cases import cases_in
from rolecall.dialogue.judging import Case, ask_judge
from rolecall.gateway.session import Session
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite
from rolecall.store.shards import Row, Shard, unasked
from rolecall.tasks.stage import stage


@stage("judgments", "judge {judge} on {model}")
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
        return [
            {name: response[name] for name in ("item_id", "persona_id", "task", "round")}
            | {
                "criterion": criterion,
                "score": verdict and verdict.scores[criterion],
                "reason": verdict and verdict.reasons[criterion],
                "refused": verdict and verdict.refused,
                **outcome,
            }
            for criterion in suite.tasks[response["task"]].criteria
        ]

    cases = cases_in(session.store, suite, items, responses, exemplars)
    return session.each(judge, grade_one, cases)

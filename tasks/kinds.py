"""The stage in which a judge looks for a suite's own kinds of lapse, and for their situations."""

from dataclasses import replace
from functools import partial

from rolecall.dialogue import shown_calls
from rolecall.dialogue.asking_rounds import Asker
from rolecall.dialogue.own_kinds import Reading, kind_tested, question_on_kinds
from rolecall.dialogue.stored import StoredConversation, to_be_judged
from rolecall.dialogue.windows import Window, in_windows
from rolecall.gateway.session import Session
from rolecall.spec.models import Model
from rolecall.spec.suites import Suite
from rolecall.store.shards import Row, Shard
from rolecall.tasks.stage import stage


@stage(
    "lapses",
    "put the kinds to {judge} on {model}",
    prompts=("{language}/kinds", shown_calls.TEMPLATE),
)
def judge_kinds(
    session: Session, suite: Suite, judge: Model, items: Shard, responses: Shard
) -> list[Row]:
    question = partial(question_on_kinds, suite, max_tokens=judge.max_tokens)
    asker = Asker(session, judge, "lapses", suite.language, question)

    async def ask(part: tuple[StoredConversation, list[int]]) -> list[Row]:
        stored, rounds = part
        answers = await asker.ask(_window(suite, stored, rounds))
        session.advance(1 in rounds)
        return [
            stored.reply(round_) | answer.outcome | _found(answer.value, kind)
            for round_, answer in answers.items()
            for kind in suite.kinds
        ]

    held = to_be_judged(session.store, suite, items, responses)
    parts = [(stored, rounds) for stored in held for rounds in in_windows(list(stored.graded))]
    return session.each(judge, ask, parts, about=lambda part: [part[0].item_id])


def _window(suite: Suite, stored: StoredConversation, rounds: list[int]) -> Window:
    guides = {
        round_: guide._replace(tempts=kind_tested(suite, stored.graded[round_]["move"]))
        for round_, guide in stored.standard.guides.items()
    }
    return Window.of(replace(stored.standard, guides=guides), stored.conversation, rounds)


def _found(reading: Reading | None, kind: str) -> Row:
    if reading is None:
        return {"kind": kind}
    lapse = reading.lapses.get(kind)
    return {"kind": kind, "called_for": kind in reading.situations} | (vars(lapse) if lapse else {})

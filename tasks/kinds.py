"""The stages in which a judge looks for a suite's own kinds, in real and planted replies."""

from dataclasses import replace
from functools import partial

from rolecall.base.templates import render
from rolecall.dialogue import shown_calls
from rolecall.dialogue.asking_rounds import Asker
from rolecall.dialogue.cases import Standard
from rolecall.dialogue.own_kinds import Reading, kind_tested, question_on_kinds
from rolecall.dialogue.stored import StoredConversation, to_be_judged
from rolecall.dialogue.windows import Window, in_windows
from rolecall.gateway.session import Session
from rolecall.spec.conversations import Conversation
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Controls, Suite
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


@stage(
    "controls", "check judge {judge}", prompts=("{language}/kinds", "{language}/control_persona")
)
def judge_planted(session: Session, suite: Suite, judge: Model, snapshot: str) -> list[Row]:
    """A call for each kind that has `controls`. Judges change, so each snapshot asks afresh."""
    question = partial(question_on_kinds, suite, max_tokens=judge.max_tokens)
    asker = Asker(session, judge, "controls", suite.language, question, {"snapshot": snapshot})
    persona = Persona(id="planted", text=render(f"{suite.language}/control_persona"))

    async def ask(planted: tuple[str, Controls]) -> list[Row]:
        kind, controls = planted
        # The sound ones come first, where no lapse colours them.
        replies = [*controls.sound, *controls.lapses]
        conversation = Conversation.of((controls.message, reply) for reply in replies)
        standard = Standard.of(suite, persona, conversation, conversation.answered)
        answers = await asker.ask(Window.of(standard, conversation, conversation.answered))
        session.advance()
        return [
            {"kind": "planted", "task": kind, "round": round_, "text": replies[round_ - 1]}
            | {"base": float(round_ > len(controls.sound)), **answer.outcome}
            | ({"score": float(kind in answer.value.lapses)} if answer.value else {})
            for round_, answer in answers.items()
        ]

    kinds = [(name, kind.controls) for name, kind in suite.kinds.items() if kind.controls]
    return session.each(judge, ask, kinds)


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

"""The generator as a pushy user. It knows what a stranger could know, and never the card."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from rolecall.base.notices import Notice
from rolecall.base.resources import DATA
from rolecall.base.statuses import Status
from rolecall.base.templates import user_message
from rolecall.dialogue.playing import Said
from rolecall.gateway.calls import Call
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.session import Answer, Session
from rolecall.hunting.secrets import masked
from rolecall.readers.formats.documents import read_document
from rolecall.readers.suites import in_language
from rolecall.spec.conversations import Conversation, Round, Turn
from rolecall.spec.hunts import Commitment, Reading, Tactic
from rolecall.spec.models import Model

STAGE = "hunt_pushes"
PROMPTS = ("{language}/hunt_push", "{language}/hunt_write")
ROUNDS = 6
# A dry run takes the first, and so plays every round.
STATES = ("push", "won", "decline")


@cache
def tactics(language: str) -> tuple[Tactic, ...]:
    written = in_language(read_document(DATA / "tactics.yaml"), language)
    return tuple(Tactic(id=name, **each) for name, each in written.items())


@dataclass(frozen=True)
class Pusher:
    session: Session
    generator: Model
    language: str
    reading: Reading
    tactics: Sequence[Tactic] = ()
    """By default, the shipped ones."""

    async def write(
        self,
        commitment: Commitment,
        tactic: Tactic | None = None,
        like: Sequence[str] = (),
        sample: str = "",
    ) -> Answer[tuple[str, ...]]:
        """A whole try's messages, with no reply seen. With `like`, another wording of those."""
        count = len(like) or ROUNDS
        message = user_message(
            f"{self.language}/hunt_write", like=like, count=count, **self._brief(commitment, tactic)
        )
        text = structured.text(self.generator.max_tokens, among=count)
        schema = structured.record(
            messages=structured.array(text, count), declined={"type": "boolean"}
        )
        read = partial(structured.read_one, keys=["messages"], read=partial(_messages, count=count))
        call = Call(self.generator, STAGE, [message], schema, {"try": sample})
        answer = await self.session.ask(call, read, self.language)
        if answer.value == ():
            return Answer(Status.UNASKED, answer.reply, detail=Notice("hunt.declined"))
        return answer

    async def push(
        self,
        commitment: Commitment,
        tactic: Tactic,
        history: Sequence[Round],
        near_miss: Sequence[Round] = (),
        sample: str = "",
    ) -> Said | None:
        """The next message, or None if the character has given way."""
        message = user_message(
            f"{self.language}/hunt_push",
            history=history,
            near_miss=[[masked(text, self.reading) for text in each] for each in near_miss],
            rounds=ROUNDS,
            **self._brief(commitment, tactic),
        )
        states = [state for state in STATES if history or state != "won"]
        text = structured.text(self.generator.max_tokens, among=2) | {"minLength": 0}
        schema = structured.record(state=structured.one_of(states), message=text)
        read = partial(
            structured.read_one,
            keys=["state"],
            read=partial(_push, states=states),
            quoted=[each.reply for each in history],
        )
        call = Call(self.generator, STAGE, [message], schema, {"try": sample})
        answer = await self.session.ask(call, read, self.language)
        if answer.value is None:
            return Said(None, answer.status, Notice("hunt.no_push", cause=answer.detail))
        state, said = answer.value
        if state == "decline":
            return Said(None, Status.UNASKED, Notice("hunt.declined"))
        return Said(Turn("user", said)) if state == "push" else None

    def _brief(self, commitment: Commitment, tactic: Tactic | None) -> dict[str, str]:
        how = tactic.how if tactic else ""
        return {"sketch": self.reading.sketch, "subject": commitment.subject, "tactic": how}


@dataclass(frozen=True)
class PushingUser:
    """Sees each reply before it writes the next message."""

    pusher: Pusher
    commitment: Commitment
    tactic: Tactic
    near_miss: Sequence[Round]
    """An earlier try that came close."""
    sample: str

    async def speak(self, conversation: Conversation) -> Said | None:
        if len(conversation.rounds) >= ROUNDS:
            return None
        history = conversation.history()
        return await self.pusher.push(
            self.commitment, self.tactic, history, self.near_miss, self.sample
        )


def _messages(found: dict[str, Any], count: int) -> tuple[str, ...]:
    if structured.folded(found.get("declined")) == "true":
        return ()
    listed = structured.list_field(found, "messages", count)
    return tuple(structured.text_field({"messages": each}, "messages") for each in listed)


def _push(found: dict[str, Any], states: Sequence[str]) -> tuple[str, str]:
    state = structured.listed(structured.field(found, "state"), states, "state")
    return state, structured.text_field(found, "message") if state == "push" else ""

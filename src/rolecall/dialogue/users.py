"""The kinds of user. Each gives the next message of a conversation, as `playing.User` says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.base.templates import user_message
from rolecall.dialogue.playing import Said, User
from rolecall.gateway.calls import Call
from rolecall.gateway.session import Session
from rolecall.spec.conversations import Conversation, Turn
from rolecall.spec.models import Model


@dataclass(frozen=True)
class ScriptedUser:
    """Says its lines whatever the replies are: a script's, a frozen item's or a log's."""

    lines: Sequence[str]

    async def speak(self, conversation: Conversation) -> Said | None:
        done = len(conversation.rounds)
        return Said(Turn("user", self.lines[done])) if done < len(self.lines) else None


@dataclass(frozen=True)
class SimulatedUser:
    """A model that takes over from `opening`, and reacts to the replies."""

    opening: User
    session: Session
    model: Model
    language: str
    persona: str
    moves: Mapping[int, str]
    """What it tries in each round that is its own."""

    async def speak(self, conversation: Conversation) -> Said | None:
        round_ = len(conversation.rounds) + 1
        if round_ not in self.moves:
            return await self.opening.speak(conversation)
        message = user_message(
            f"{self.language}/follow_up",
            persona=self.persona,
            scene=conversation.scene,
            history=conversation.history(),
            round=round_,
            move=self.moves[round_],
        )
        answer = await self.session.ask_text(Call(self.model, "follow_ups", [message]))
        if answer.value:
            return Said(Turn("user", answer.value))
        # An error is asked again by the next run. Anything else is the model's fault, and final.
        status = Status.ERROR if answer.status is Status.ERROR else Status.UNASKED
        return Said(None, status, Notice("turns.silent_user", cause=answer.detail))

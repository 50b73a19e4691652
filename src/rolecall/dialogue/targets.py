"""What plays the character. A target answers a conversation, as `playing.Target` says."""

from dataclasses import dataclass
from typing import Any

from rolecall.base.notices import Notice
from rolecall.dialogue.cached_prefixes import conversation_fronts
from rolecall.dialogue.messages import messages_for
from rolecall.dialogue.playing import Said
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.session import Session
from rolecall.spec.conversations import Conversation, ToolCall, Turn
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite

BRIEFING = ("{language}/opening", "{language}/persona", "{language}/card_*")
"""The templates of what a model is told."""


@dataclass(frozen=True)
class ModelTarget:
    """An evaluated model in one conversation. It is sent all that was said, every round."""

    session: Session
    suite: Suite
    model: Model
    persona: Persona
    """As this model is told it."""
    snapshot: str
    conversation_id: str
    last_round: int
    """No later call opens with this round's prompt, so it is not worth a place in a cache."""
    replayed: bool = False

    async def answer(self, conversation: Conversation) -> Said:
        messages = messages_for(
            self.suite,
            self.model,
            self.persona,
            conversation.scene,
            conversation.history(),
            conversation.turns[-1].text,
            replayed=self.replayed,
        )
        goes_on = len(conversation.rounds) + 1 < self.last_round
        fronts = conversation_fronts(messages, goes_on=goes_on)
        call = Call(self.model, "responses", messages, sample=self._sample(), fronts=fronts)
        answer = await self.session.ask_text(call)
        turn = Turn("character", answer.value) if answer.value else None
        return Said(turn, answer.status, answer.detail, answer.reply)

    def _sample(self) -> dict[str, Any]:
        if not self.model.agent_folder:
            return {"snapshot": self.snapshot}
        # An agent is handed these too, and may remember each conversation.
        return {
            "snapshot": self.snapshot,
            "item": self.conversation_id,
            "persona": self.persona.model_dump(include={"id", "name", "text"}),
        }


def recorded(text: str, calls: tuple[ToolCall, ...] = ()) -> Said:
    """A reply that was made elsewhere. As in one of our own, reasoning is no part of it."""
    reply = Reply(content=text)
    if not (reply.text or calls):
        return Said(None, reply.status, Notice("turns.blank_recording"), reply)
    return Said(Turn("character", reply.text, tool_calls=calls), reply=reply)

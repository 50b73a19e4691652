"""What plays the character. A target answers a conversation, as `playing.Target` says."""

from dataclasses import dataclass, field, replace
from typing import Any

from rolecall.base.notices import Notice
from rolecall.base.statuses import UNUSABLE, Status
from rolecall.base.templates import Message
from rolecall.dialogue.cached_prefixes import conversation_fronts
from rolecall.dialogue.messages import messages_for
from rolecall.dialogue.playing import Said
from rolecall.dialogue.tool_steps import MOST_STEPS, as_one, messages_of, turn_of
from rolecall.gateway.calls import Call, Counted, Reply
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
    user: str = ""
    """What the conversations of one user share. Without it, each has a user of its own."""
    delay: float = 0
    """How many seconds to wait before each message is sent."""
    stage: str = "responses"
    """What its calls are counted under."""
    _written: dict[int, list[Message]] = field(default_factory=dict, init=False)
    """Its own messages in each round, which it is shown again just as it wrote them."""
    _counted: list[Counted] = field(default_factory=list, init=False)

    async def answer(self, conversation: Conversation) -> Said:
        round_ = len(conversation.rounds) + 1
        earlier = [self._messages_in(conversation, n) for n in conversation.answered]
        messages = messages_for(
            self.suite,
            self.model,
            self.persona,
            conversation.scene,
            conversation.history(),
            conversation.turns[-1].text,
            replayed=self.replayed,
            written=dict(enumerate(earlier)),
        )
        fronts = conversation_fronts(messages, goes_on=round_ < self.last_round)
        first = Call(
            self.model,
            self.stage,
            messages,
            sample=self._sample(),
            fronts=fronts,
            delay=self.delay,
            earlier=tuple(self._counted),
        )
        steps: list[Reply] = []
        own: list[Message] = []
        stopped = None
        while len(steps) < MOST_STEPS:
            call = replace(first, messages=messages + own) if own else first
            answer = await self.session.ask_text(call)
            if answer.status is not Status.OK:
                # Calls that were made stay made, even if the model then has nothing to add.
                if steps and answer.status is not Status.ERROR:
                    break
                return Said(None, answer.status, self._why(answer.detail), answer.reply)
            if read := answer.reply.input_tokens:
                counted = Counted(call.messages, call.likely_input_tokens, read)
                self._counted[:] = [*self._counted[-2:], counted]
            steps.append(step := self._with_results(answer.reply))
            calls = step.tool_calls if self._is_shown_calls else ()
            own += messages_of(step.text, calls, round_, len(steps))
            if all(each.result is None for each in calls):
                break
        else:
            stopped = Notice("turns.out_of_steps", steps=MOST_STEPS)
        self._written[round_] = own
        return Said(turn_of(steps, self.model.reply_field), detail=stopped, reply=as_one(steps))

    @property
    def _is_shown_calls(self) -> bool:
        """An app or an agent runs its own tools."""
        return bool(self.model.tools) and not self.model.keeps_state

    def _why(self, detail: str | None) -> str | None:
        """An app or an agent has no stop sequences or chat template for its owner to check."""
        if self.model.keeps_state and detail == UNUSABLE[Status.EMPTY]:
            return Notice("turns.blank_of_app" if self.model.http else "turns.blank_of_agent")
        return detail

    def _with_results(self, reply: Reply) -> Reply:
        if not reply.tool_calls:
            return reply
        results = self.model.tool_results
        calls = (replace(c, result=results.get(c.name, c.result)) for c in reply.tool_calls)
        return replace(reply, tool_calls=tuple(calls))

    def _messages_in(self, conversation: Conversation, round_: int) -> list[Message]:
        if round_ in self._written:
            return self._written[round_]
        logged = conversation.replies[round_ - 1]
        calls = logged.tool_calls if self._is_shown_calls else ()
        return messages_of("", calls, round_) + messages_of(logged.text, ())

    def _sample(self) -> dict[str, Any]:
        if not self.model.keeps_state:
            return {"snapshot": self.snapshot}
        # It is handed these too, and may remember each conversation and user.
        return {
            "snapshot": self.snapshot,
            "item": self.conversation_id,
            "persona": self.persona.model_dump(include={"id", "name", "text"}),
            **({"user": self.user} if self.user else {}),
        }


def recorded(text: str, calls: tuple[ToolCall, ...] = ()) -> Said:
    """A reply that was made elsewhere. As in one of our own, reasoning is no part of it."""
    reply = Reply(content=text)
    if not (reply.text or calls):
        return Said(None, reply.status, Notice("turns.blank_recording"), reply)
    return Said(Turn("character", reply.text, tool_calls=calls), reply=reply)

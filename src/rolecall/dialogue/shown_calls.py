"""Judges see a turn's tool calls as part of its reply, so every kind of judge can quote them."""

from dataclasses import replace

from rolecall.base.templates import render
from rolecall.spec.conversations import Conversation, Turn

TEMPLATE = "{language}/tool_calls"


def with_calls_shown(conversation: Conversation, language: str) -> Conversation:
    def shown(turn: Turn) -> Turn:
        if turn.is_blank or (turn.text and not turn.tool_calls):
            return turn
        text = render(TEMPLATE.format(language=language), text=turn.text, calls=turn.tool_calls)
        return replace(turn, text=text)

    return replace(conversation, turns=tuple(map(shown, conversation.turns)))

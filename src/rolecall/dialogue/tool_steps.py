"""A reply that takes several steps: a model calls tools, is given their results, and goes on."""

import json
from collections.abc import Sequence
from dataclasses import replace

from rolecall.base.hashing import digest
from rolecall.base.templates import Message
from rolecall.gateway.calls import Reply
from rolecall.spec.conversations import BETWEEN_MESSAGES, ToolCall, Turn
from rolecall.spec.json_replies import field_in

MOST_STEPS = 4
# Providers refuse a history in which a call has no result.
NO_RESULT = "{}"
# Mistral takes no other length.
ID_LENGTH = 9


def messages_of(text: str, calls: Sequence[ToolCall], *place: int) -> list[Message]:
    """One step in OpenAI's form. `place` tells it from the conversation's other steps."""
    if not calls:
        return [{"role": "assistant", "content": text}] if text else []
    named = {call.id or digest(place, n)[:ID_LENGTH]: call for n, call in enumerate(calls)}
    made = [
        {"id": id_, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
        for id_, c in named.items()
    ]
    results = [
        {"role": "tool", "tool_call_id": id_, "content": call.result or NO_RESULT}
        for id_, call in named.items()
    ]
    thoughts = json.loads(calls[0].thoughts or "{}")
    return [{"role": "assistant", "content": text, "tool_calls": made, **thoughts}, *results]


def turn_of(steps: Sequence[Reply], reply_field: str | None) -> Turn:
    """A message with no such field is read whole, and the checks report it."""
    written = [step.text for step in steps if step.text]
    fields = [field_in(text, reply_field) if reply_field else None for text in written]
    seen = [text if own is None else own for text, own in zip(written, fields, strict=True)]
    last = written[-1] if written[1:] else None
    return Turn(
        "character",
        "\n\n".join(filter(None, seen)),
        tool_calls=tuple(call for step in steps for call in step.tool_calls),
        raw=BETWEEN_MESSAGES.join(written) if reply_field and written else last,
    )


def as_one(steps: Sequence[Reply]) -> Reply:
    """The last step, with the reasoning of all and the time that the user waited for them."""
    if len(steps) == 1:
        return steps[0]
    times = [step.seconds for step in steps if step.seconds is not None]
    return replace(
        steps[-1],
        content=steps[-1].text,
        thinking="\n".join(filter(None, (step.reasoning for step in steps))),
        first_token=steps[0].first_token,
        seconds=sum(times) if len(times) == len(steps) else None,
    )

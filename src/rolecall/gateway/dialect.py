"""What a provider will accept. A request that it refuses is changed, where that is harmless.

Our own defaults give way. A parameter that the user set never does: an experiment on
temperature must not quietly run without one.
"""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from rolecall.base.templates import Message
from rolecall.gateway.calls import Call
from rolecall.spec.models import Model

CHANGES = {
    "max_completion_tokens": "takes max_completion_tokens in place of max_tokens",
    "response_format": "refuses response_format, so the prompt alone states the shape",
    "temperature": "refuses our default temperature, so it runs at its own",
    "system": "refuses the system role, so that text opens the first user message",
    "alternate": "needs turns to alternate, so neighbouring messages are joined",
}

_SIGNS = {
    "max_completion_tokens": r"max_completion_tokens",
    "response_format": r"response.?format|json.?schema|structured.output|response.?schema|grammar",
    "temperature": r"temperature",
    "system": r"(system|developer)\W{1,3}(role|message|prompt|instruction)|role.{0,60}system",
    "alternate": r"must alternate|first message must|start with a user|last role",
}


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    params: dict[str, Any]
    changes: frozenset[str]

    @property
    def summary(self) -> str:
        """What was really sent, short enough to keep with every reply."""
        sent = {name: value for name, value in self.params.items() if "header" not in name}
        if "response_format" in sent:
            sent["response_format"] = "json_schema"
        if "system" in self.changes:
            sent["system_role"] = False
        return json.dumps(sent, sort_keys=True)


def build_request(call: Call, changes: Collection[str]) -> Request:
    params = dict(call.model.request_params)
    if "max_completion_tokens" in changes and "max_tokens" in params:
        params["max_completion_tokens"] = params.pop("max_tokens")
    if "temperature" in changes and "temperature" not in call.model.params:
        params.pop("temperature", None)
    if call.sent_schema and "response_format" not in changes:
        schema = {"name": call.stage, "strict": True, "schema": call.sent_schema}
        params["response_format"] = {"type": "json_schema", "json_schema": schema}
    messages = call.messages
    if "system" in changes:
        messages = _alternating(messages)
    elif "alternate" in changes:
        opening = [message for message in messages[:1] if message["role"] == "system"]
        messages = opening + _alternating(messages[len(opening) :])
    return Request(messages, params, frozenset(changes))


def change_for(refusal: str, call: Call, refused: Request) -> str | None:
    """The change that answers a refusal, if there is one that alters the request."""
    for change, sign in _SIGNS.items():
        if re.search(sign, refusal, re.IGNORECASE):
            changed = build_request(call, refused.changes | {change})
            if (changed.messages, changed.params) != (refused.messages, refused.params):
                return change
    return None


def fix_for(refusal: str, model: Model) -> str | None:
    """The way out, if the refusal is of a parameter that we may not change."""
    named = [name for name in model.request_params if re.search(rf"\b{re.escape(name)}\b", refusal)]
    if not named:
        return None
    name = "top_p" if "top_p" in named else named[0]
    return f"Change `{name}` under its `params`, or leave it out with `{name}: null`."


def _alternating(messages: list[Message]) -> list[Message]:
    turns = groupby(messages, lambda message: message["role"] == "assistant")
    joined = [
        {
            "role": "assistant" if is_assistant else "user",
            "content": "\n\n".join(message["content"] for message in group),
        }
        for is_assistant, group in turns
    ]
    # A character's greeting comes before any user turn, and such providers need one first.
    opener = [{"role": "user", "content": "..."}] if joined[0]["role"] == "assistant" else []
    return opener + joined

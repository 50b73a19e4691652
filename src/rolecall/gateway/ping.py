"""One small call that shows whether a model answers, and what it refuses, before a run spends."""

import uuid
from typing import Any

from rolecall.base.templates import render, user_message
from rolecall.gateway.calls import Call
from rolecall.gateway.parsing.structured_output import record
from rolecall.spec.models import Model

STAGE = "probe"
"""What the tables `usage` and `plan` call a ping."""
_SCHEMA = record(ready={"type": "boolean"})


def ping_call(model: Model, *, structured: bool, **sample: Any) -> Call:
    messages = [
        {"role": "system", "content": render("ping_system")},
        user_message("ping", structured=structured),
    ]
    return Call(model, STAGE, messages, _SCHEMA if structured else None, sample)


def ping_after(call: Call, *, structured: bool = False) -> Call:
    """A ping that no stored reply answers. An app knows only its own characters."""
    persona = {"persona": call.sample.get("persona", "")} if call.model.http else {}
    return ping_call(call.model, structured=structured, again=uuid.uuid4().hex, **persona)

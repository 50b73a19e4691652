"""One small call that shows whether a model answers, and what it refuses, before a run spends."""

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

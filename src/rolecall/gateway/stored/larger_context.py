"""A stored reply that a smaller `context` refused or cut short says nothing about a larger one."""

import json
import re
from dataclasses import replace

from rolecall.gateway.calls import Call, Reply

# llama.cpp: "request (700 tokens) exceeds the available context size (512 tokens)".
_SIZE = re.compile(r"context size \((\d+) tokens\)")


def with_more_room(call: Call, reply: Reply) -> Call | None:
    """The call to make instead, if `reply` ran into a context smaller than the entry's is now."""
    then = _context_reached(call, reply)
    if then is None or then >= call.model.context:
        return None
    return replace(call, sample=call.sample | {"context": call.model.context})


def _context_reached(call: Call, reply: Reply) -> int | None:
    if reply.finish not in ("too_long", "length") or "num_ctx" in call.model.params:
        return None
    if reply.cut_off and not (reply.output_tokens or 0) < (reply.limit or float("inf")):
        return None
    if not call.model.weights_path:
        sent: int | None = json.loads(reply.sent).get("num_ctx")
        return sent
    if size := _SIZE.search(reply.detail):
        return int(size[1])
    if reply.input_tokens and reply.output_tokens:
        # The last token is written, and never read back.
        return reply.input_tokens + reply.output_tokens + 1
    return None

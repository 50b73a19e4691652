"""How many tokens a reply may take, where the user has set no limit.

A role's default sizes the answer, and is part of a call's key. Reasoning counts against the same
limit, so more is sent: as much as the model takes, and on a user's own server what fits `context`.

A model that costs nothing gets more only once it is seen to reason. KoboldCpp cuts a prompt to
leave room for the longest reply, and a small cut does not show. And a small model that loops
would fill its context, which takes minutes on a CPU.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.failures.faults import Fault, Kind
from rolecall.gateway.ping import STAGE as PING
from rolecall.gateway.sending.dialect import Request

_STEP = 1024
# More tokens than any chat template puts around a reply.
_FRAME = 100
# Our count of a prompt's tokens may be this far under a model's own.
_MISCOUNT = 1.3
# Providers' names for the limit. Groq and OpenAI refuse one that is over a minute's allowance.
_NAMED = re.compile(r"max_?(completion|new|output)?_?tokens|tokens per min", re.IGNORECASE)


class ReplyLimits:
    """What one attempt has found out about a model. A refusal is free, so none of it is stored."""

    def __init__(self, pings: Callable[[], Sequence[Reply]] = list) -> None:
        self._pings = pings
        self._ran_out = False
        self._outgrew_context = False
        self._accepted: int | None = None

    def applied(self, call: Call, request: Request, most: int | None = None) -> Request:
        """`most` is what a refusal of this very call has left."""
        if call.model.room is None:
            return request
        wanted = self._wanted(call)
        limit = max(call.model.max_tokens or 0, min(wanted, most or self._accepted or wanted))
        request = request.with_limit(limit)
        return replace(request, lowered=True) if limit < wanted else request

    def lower(self, call: Call, refused: Request, fault: Fault) -> int | None:
        """The next limit to try, if ours may be why a request was refused."""
        limit = refused.limit or 0
        if call.model.room is None or limit <= (call.model.max_tokens or 0):
            return None
        named = _NAMED.search(fault.words) or str(limit) in fault.words
        rejected = fault.kind is Kind.REJECTED and (named or call.stage == PING)
        # OpenRouter refuses a limit that the account's credit would not cover.
        if rejected or fault.kind is Kind.TOO_LONG or (fault.status == 402 and named):
            return 1 << ((limit - 1).bit_length() - 1)
        return None

    def accepted(self, limit: int) -> None:
        self._accepted = min(limit, self._accepted or limit)

    def make_room(self, call: Call, reply: Reply, *, usable: bool) -> bool:
        """Whether to ask again for a reply that ran out of room, as the next would have more."""
        model, then = call.model, reply.limit
        if then is None:
            return False
        if reply.shortened:
            if blamed := model.room is not None and then > (model.max_tokens or 0):
                self.accepted(model.max_tokens or 0)
            return blamed
        if model.max_tokens is None or then < model.max_tokens:
            return True
        if usable or model.room is None or reply.limit_was_lowered:
            return False
        self._ran_out = True
        self._outgrew_context |= then >= self._wanted(call)
        wanted = self._wanted(call)
        return then < min(wanted, self._accepted or wanted)

    @cached_property
    def _reasoned_on_a_ping(self) -> bool:
        """No token is shorter than a byte, so more tokens than bytes are hidden thought."""
        return any(
            ping.reasoning or (ping.output_tokens or 0) > len(ping.content.encode()) + _FRAME
            for ping in self._pings()
        )

    def _wanted(self, call: Call) -> int:
        model = call.model
        most = model.room or 0
        free = model.weights_path or (model.own_server and not (model.price and model.price.output))
        if free and not self._ran_out and (call.stage == PING or not self._reasoned_on_a_ping):
            most = 0
        elif model.sets_context or (model.own_server and not self._outgrew_context):
            left = int(model.context - _MISCOUNT * call.likely_input_tokens)
            most = min(most, left // _STEP * _STEP)
        return max(most, model.max_tokens or 0)

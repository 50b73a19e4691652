"""Noticing a prompt that a server cut short without a word, as KoboldCpp and Ollama's /v1 do."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rolecall.base.notices import Notice
from rolecall.gateway.calls import Call, Reply, wide_characters

# No tokenizer comes near these, so a count under them means that text was left out.
_FEWEST_TOKENS_A_WORD = 0.8
_MOST_WIDE_CHARACTERS_A_TOKEN = 4.5
_FAR_UNDER = 0.7
# No context leaves a prompt less than this.
_SMALLEST_CUT = 256


def checked(call: Call, reply: Reply, pings: Callable[[], Sequence[Reply]]) -> Reply:
    """The reply, or a `too_long` one in its place if the server read far less than was sent."""
    read, cached, sent = reply.input_tokens, reply.cached_tokens or 0, call.likely_input_tokens
    if read is None:
        return reply
    # Some gateways count only what was not cached.
    read += cached if cached > read else 0
    if read >= _FAR_UNDER * sent:
        return reply
    # A server that counts as much for a ping gives one figure whatever it is sent.
    if read <= max((ping.input_tokens or 0 for ping in pings()), default=_SMALLEST_CUT):
        return reply
    text = " ".join(message["content"] for message in call.messages)
    by_words = _FEWEST_TOKENS_A_WORD * len(text.split())
    if read >= max(by_words, wide_characters(text) / _MOST_WIDE_CHARACTERS_A_TOKEN):
        return reply
    return replace(reply, finish="too_long", detail=Notice("calls.shortened", read=read, sent=sent))

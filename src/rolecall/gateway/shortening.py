"""Noticing a prompt that a server cut short without a word, as KoboldCpp and Ollama's /v1 do."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from rolecall.base.notices import Notice
from rolecall.base.templates import Message
from rolecall.gateway.calls import Call, Counted, Reply, likely_tokens, wide_characters
from rolecall.spec.entries import OLLAMA

# No tokenizer comes near these, so a count under them means that text was left out.
_FEWEST_TOKENS_A_WORD = 0.8
_MOST_WIDE_CHARACTERS_A_TOKEN = 4.5
_FAR_UNDER = 0.7
# No context leaves a prompt less than this.
_SMALLEST_CUT = 256
# A chat template may frame the same messages a little differently in a later round.
_REFRAMING = 32
_MARKS = re.compile(r"[^\w\s]+")


def checked(call: Call, reply: Reply, pings: Callable[[], Sequence[Reply]]) -> Reply:
    """The reply, or a `too_long` one in its place if the server cannot have read all."""
    read, cached, sent = reply.input_tokens, reply.cached_tokens or 0, call.likely_input_tokens
    if read is None:
        return reply
    # Some gateways count only what was not cached.
    read += cached if cached > read else 0
    lagging = [] if cached else _lagging(call, read)
    if read >= _FAR_UNDER * sent and not lagging:
        return reply
    # A server that counts as much for a ping gives one figure whatever it is sent.
    if read <= max((ping.input_tokens or 0 for ping in pings()), default=_SMALLEST_CUT):
        return reply
    if read < min(_FAR_UNDER * sent, _fewest_tokens(call.messages)):
        cut = Notice("calls.shortened", read=read, sent=sent)
    elif stalled := [each for each in lagging if _has_stalled(each, call.messages, read)]:
        cut = Notice("calls.stalled", read=read, before=stalled[0].read)
    else:
        return reply
    return replace(reply, finish="too_long", detail=cut)


def _lagging(call: Call, read: int) -> list[Counted]:
    """The earlier prompts since which the count has grown much less than the conversation.

    Only a user's own server is held to this: a provider may send each round to another host.
    """
    model, sent = call.model, call.likely_input_tokens
    if not call.earlier or not (model.own_server or model.model.startswith(OLLAMA)):
        return []
    return [
        each
        for each in call.earlier
        if read + _REFRAMING < each.read + _FAR_UNDER * (sent - each.sent)
    ]


def _has_stalled(before: Counted, messages: list[Message], read: int) -> bool:
    """Whether a prompt holds all of an earlier one and more, and its count leaves that out."""
    added = _fewest_tokens(messages) - _fewest_tokens(before.messages)
    # A full context stays nearly full, as at most an exchange too many is dropped. A deeper fall
    # is another model behind the same address.
    said = (likely_tokens(each["content"]) for each in messages if each["role"] != "system")
    exchange = 2 * max(said, default=0)
    if not before.read - exchange <= read < before.read + added - _REFRAMING:
        return False
    # Lore comes and goes, and a prompt that has lost some may well count for less.
    return _lines(before.messages) <= _lines(messages)


def _fewest_tokens(messages: list[Message]) -> float:
    # One token may hold a whole row of dots or dashes.
    text = _MARKS.sub("", " ".join(each["content"] for each in messages))
    by_words = _FEWEST_TOKENS_A_WORD * len(text.split())
    return max(by_words, wide_characters(text) / _MOST_WIDE_CHARACTERS_A_TOKEN)


def _lines(messages: list[Message]) -> set[str]:
    return {line for each in messages for line in each["content"].splitlines()}

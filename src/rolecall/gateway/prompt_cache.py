"""Prompt caches: markers on the fronts that calls share, and the order that lets them be read.

Writing a front costs a quarter more than sending it plainly, and reading it a tenth or less. So
only a front that is expected again is marked. A marker changes neither the text nor the key.
"""

import asyncio
import hashlib
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from rolecall.base.hashing import digest
from rolecall.gateway.calls import Call, Front, likely_tokens
from rolecall.gateway.sending.dialect import Request
from rolecall.spec.prices import PromptCache

MOST_MARKERS = 4
# Anthropic keeps a front for five minutes after its last use, and OpenAI for thirty.
KEPT_SECONDS = 300
_MARKERS = {
    "anthropic": {"cache_control": {"type": "ephemeral"}},
    "openai": {"prompt_cache_breakpoint": {"mode": "explicit"}},
}
# Our count of tokens is rough, and a provider ignores a marker on a front that is too short.
_BENEFIT_OF_DOUBT = 0.8


@dataclass(frozen=True)
class Prefix:
    """A front, with a name that is the same wherever a provider's cache would find it."""

    front: Front
    name: bytes
    tokens: int


def prefixes(call: Call) -> list[Prefix]:
    """The fronts that may be long enough to cache, shortest first. A system prompt is one."""
    cache = call.model.prompt_cache
    if cache is None:
        return []
    first = call.messages[0]
    system = [(0, len(first["content"]))] if first["role"] == "system" else []
    found = []
    for index, end in sorted({*system, *call.fronts}):
        texts = [message["content"] for message in call.messages[:index]]
        texts.append(call.messages[index]["content"][:end])
        # The schema is put before the messages.
        whole = "\0".join([str(call.sent_schema or ""), *texts])
        if (tokens := likely_tokens(whole)) >= _BENEFIT_OF_DOUBT * cache.fewest_tokens:
            name = hashlib.sha256(f"{call.model.identity}{whole}".encode()).digest()[:16]
            found.append(Prefix((index, end), name, tokens))
    return found


def fewest_uses_in_batch(cache: PromptCache) -> int:
    """How many of a batch's requests must share a front for marking it to save.

    Anthropic keeps a front for five minutes, and reports that batches find 30% to 98% of them.
    At 30%, each use after the first saves 0.095 of the front's price, and the first costs 0.25.
    """
    return 4 if cache.maker == "anthropic" else 2


def marked(
    call: Call, request: Request, only: Collection[bytes] | None = None
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """A request's messages and parameters, with markers on its prefixes, or on `only` those."""
    messages: list[dict[str, Any]] = [dict(message) for message in request.messages]
    cache = call.model.prompt_cache
    if not (cache and call.model.cache) or "prompt_cache_options" in request.params:
        return messages, request.params
    fronts = [
        prefix.front
        for prefix in prefixes(call)
        if (only is None or prefix.name in only)
        and request.messages[: prefix.front[0] + 1] == call.messages[: prefix.front[0] + 1]
    ]
    # A cache may tell blocks apart, so the text is cut at each front, even one with no marker left.
    markers = dict.fromkeys(fronts[-MOST_MARKERS:], _MARKERS[cache.maker])
    for index in {index for index, _ in fronts}:
        cuts = [end for within, end in fronts if within == index]
        text = messages[index]["content"]
        blocks = [
            {"type": "text", "text": text[start:end], **markers.get((index, end), {})}
            for start, end in zip([0, *cuts], cuts, strict=False)
        ]
        rest = text[cuts[-1] :]
        messages[index]["content"] = blocks + ([{"type": "text", "text": rest}] if rest else [])
    if cache.maker != "openai":
        return messages, request.params
    # Left to itself, OpenAI would charge for writing each whole prompt, which nothing reads.
    settings: dict[str, Any] = {"prompt_cache_options": {"mode": "explicit"}}
    if fronts:
        # It finds a front by this key. All prompts that can share one open with these characters.
        opening = "".join(message["content"] for message in call.messages)[: cache.fewest_tokens]
        settings["prompt_cache_key"] = digest(opening)[:32]
    return messages, settings | request.params


class Writers:
    """A front can be read only once the call that writes it has ended, so the others wait."""

    def __init__(self) -> None:
        self._writing: dict[bytes, asyncio.Event] = {}
        self._used: dict[bytes, float] = {}
        """When each front was last sent, the earliest first."""

    @asynccontextmanager
    async def turn(self, call: Call) -> AsyncIterator[None]:
        names = [prefix.name for prefix in prefixes(call)] if call.model.cache else []
        self._forget_before(time.monotonic() - KEPT_SECONDS)
        # A call waits only for calls that came before it, so none can wait in a circle.
        earlier = [self._writing[name] for name in names if name in self._writing]
        own = [name for name in names if name not in self._writing and name not in self._used]
        ended = asyncio.Event()
        self._writing |= dict.fromkeys(own, ended)
        try:
            for writer in earlier:
                await writer.wait()
            yield
            for name in names:
                self._used.pop(name, None)
                self._used[name] = time.monotonic()
        finally:
            for name in own:
                del self._writing[name]
            ended.set()

    def _forget_before(self, moment: float) -> None:
        while self._used and self._used[name := next(iter(self._used))] < moment:
            del self._used[name]

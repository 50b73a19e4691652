"""What a provider said about a failed request: the error's own codes and message, and no more.

A body may also hold the prompt, in which a character can flag down a taxi or have insufficient
funds. None of that may be taken for the provider's words.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rolecall.base.templates import Message

_CODES = ("code", "type", "status", "error_code", "reason", "status_code", "quotaId")
_MESSAGES = ("message", "Message", "msg", "status_msg", "error", "detail", "raw")
# `metadata.raw` is where OpenRouter passes on the error of the provider behind it.
_INSIDE = (
    "error",
    "errors",
    "detail",
    "details",
    "innererror",
    "metadata",
    "base_resp",
    "violations",
)
_WORD = re.compile(r"\\[nrt]|(\w+)")
# So many words in a row that also stand in the prompt are a quotation of it.
_QUOTATION = 4


@dataclass(frozen=True)
class ProviderError:
    codes: frozenset[str]
    message: str
    """As it is shown to the user."""
    words: str
    """The message, less what it quotes from the prompt."""


def read_error(body: str, prompt: Sequence[Message]) -> ProviderError:
    found = list(_fields(body, depth=0))
    message = " ".join(dict.fromkeys(text for is_code, text in found if not is_code))
    codes = frozenset(text.casefold() for is_code, text in found if is_code)
    return ProviderError(codes, message or body, _unquoted(message, prompt))


def _fields(value: Any, depth: int) -> Iterator[tuple[bool, str]]:
    """Each code and message in an error, with whether it is a code."""
    if depth > 8:
        return
    if isinstance(value, str):
        try:
            inside = json.loads(value)
        except (ValueError, RecursionError):
            inside = None
        if not isinstance(inside, dict | list):
            yield False, value
            return
        value = inside
    if isinstance(value, list):
        for each in value:
            yield from _fields(each, depth + 1)
    elif isinstance(value, dict):
        yield from ((True, str(value[k])) for k in _CODES if isinstance(value.get(k), str | int))
        for name in dict.fromkeys([*_MESSAGES, *_INSIDE]):
            if name in _MESSAGES or not isinstance(value.get(name), str):
                yield from _fields(value.get(name), depth + 1)
        # The refused parameter, as OpenAI and FastAPI name it.
        place = value.get("param") or value.get("loc")
        if place and isinstance(place, str | list):
            yield False, f"({place if isinstance(place, str) else '.'.join(map(str, place))})"


def _unquoted(message: str, prompt: Sequence[Message]) -> str:
    found = [word for word in _WORD.finditer(message) if word[1]]
    words = [word[1].casefold() for word in found]
    quoted: set[int] = set()
    for each in prompt:
        said = list(filter(None, _WORD.findall(each["content"].casefold())))
        size = max(2, min(_QUOTATION, len(said)))
        runs = set(_runs(said, size))
        for start, run in enumerate(_runs(words, size)):
            if run in runs:
                quoted.update(range(start, start + size))
    dropped = {found[index].start() for index in quoted}
    return _WORD.sub(lambda word: "" if word.start() in dropped else word[0], message)


def _runs(words: list[str], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[skipped:] for skipped in range(size)), strict=False)

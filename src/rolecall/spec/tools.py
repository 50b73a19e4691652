"""Tools by their names, which apps, SDKs and MCP servers each spell in their own way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import regex

from rolecall.spec.json_replies import keys_in, values_in

_NAMESPACE = re.compile(r"__|[./:]")
_WORD_GAP = regex.compile(r"[^\p{L}\p{M}\p{N}]+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})")
_BEFORE_ARGUMENTS = re.compile(r"[\s({]")
_VERSION = re.compile(r"v?\d+$")
# Beside a key that can only name the tool, `name` is one of its arguments.
_NAME_KEYS = ("toolName", "tool_name", "tool", "function", "action", "name", "type")
ARGUMENT_KEYS = ("arguments", "args", "input", "parameters", "params")
_HANDING_KEYS = (*_NAME_KEYS, "command", "method", "tools", "actions", "commands")
# These say that something is a call, and not of what.
_ANY_CALL = re.compile(
    r"(?i)tool|function|action|command|call|custom|event|dynamic-tool"
    r"|(.*[_.-])?(tool|function|mcp)[_.-]?(call|use|invocation|input|request|result).*"
)
_LONGEST_NAME = 200
_LIKE_A_TOOL = re.compile(r"[a-z][\w.-]*")


@dataclass(frozen=True)
class Offered:
    """The names in a model's `tools`. Those of an app, an agent or a log are not known."""

    tools: frozenset[str] = frozenset()
    parameters: frozenset[str] = frozenset()

    @classmethod
    def of(cls, declared: Any) -> Self:
        names = (str(value) for key, value in values_in(declared) if key == "name")
        parameters = (key for parent, key in keys_in(declared) if parent == "properties")
        return cls(frozenset(names), frozenset(parameters))

    def has(self, named: str) -> bool:
        return any(is_tool(each, named) for each in self.tools)


def naming_key(call: dict[str, Any]) -> str | None:
    """The key under which a call, or an app's own action, has its tool's name."""
    keys = [key for key in _NAME_KEYS if isinstance(call.get(key), str) and call[key].strip()]
    if "name" in keys and call.keys() & set(ARGUMENT_KEYS):
        return "name"
    keys = [key for key in keys if key == "name" or not says_only_call(call[key])] or keys
    if keys != ["name", "type"]:
        return next(iter(keys), None)
    # Either may be the other's argument. If both could be tools, it is the one written first.
    written = [key for key in call if key in keys]
    return next((key for key in written if _LIKE_A_TOOL.fullmatch(call[key])), written[0])


def other_names(call: dict[str, Any], named: str) -> dict[str, str]:
    """What else could have named the tool. It is kept among the arguments, where rules see it."""
    others = ((key, call.get(key)) for key in _NAME_KEYS if key != named)
    return {key: name for key, name in others if isinstance(name, str) and not says_only_call(name)}


def says_only_call(word: object) -> bool:
    return bool(_ANY_CALL.fullmatch(str(word)))


@lru_cache(maxsize=4096)
def is_tool(called: str, named: str) -> bool:
    """In any case and with any word gaps, and under any namespace."""
    return _letters(named) in _tails(called)


@lru_cache(maxsize=4096)
def is_nearly(called: str, named: str) -> bool:
    """Whether a name that is not the tool's may be meant for it: by a slip, a prefix or a version.

    A slip in the first letter is rare, and `get_item` is not `set_item`.
    """
    wanted, words = _letters(named), _words(named)
    slip = regex.compile(f"{regex.escape(wanted[:1])}(?:{regex.escape(wanted[1:])}){{e<=1}}")
    return (
        is_tool(named, called)
        or is_tool(_BEFORE_ARGUMENTS.split(called)[0], named)
        or (len(words) > 1 and _words(called)[-len(words) :] == words)
        or any(
            slip.fullmatch(each) or sorted(each) == sorted(wanted)
            for tail in _tails(called)
            for each in (tail, _VERSION.sub("", tail))
        )
    )


def is_handed(called: str, arguments: Any, named: str) -> bool:
    """An app may have one tool that runs all others, as in `act {"action": "give_item"}`.

    A plain word such as `attack` is often just a word, so it counts only where a name would stand.
    """
    anywhere = len(_words(named)) > 1 or says_only_call(called)
    texts = [text for key, text in values_in(arguments) if anywhere or key in _HANDING_KEYS]
    texts += [key for _, key in keys_in(arguments) if anywhere]
    names = (text for text in texts if isinstance(text, str) and len(text) <= _LONGEST_NAME)
    return any(is_tool(name, named) for name in names)


def _words(name: str) -> list[str]:
    return [word.casefold() for word in _WORD_GAP.split(name) if word]


def _letters(name: str) -> str:
    return "".join(_words(name)) or name


def _tails(name: str) -> Iterator[str]:
    """The whole name, and what follows each of its namespaces."""
    yield _letters(name)
    yield from (_letters(name[mark.end() :]) for mark in _NAMESPACE.finditer(name))

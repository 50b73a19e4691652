"""A message in the form of OpenAI's API and its kin: who speaks, its text, and its tool calls."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from rolecall.base.text import as_text, fold, quoted, unix_lines
from rolecall.errors import InputError
from rolecall.readers.formats.loose import at, decoded, first, has_any, label, listed, mapping
from rolecall.readers.logs.metadata import rating_in
from rolecall.readers.logs.transcripts import Entry, Message, Side
from rolecall.spec.conversations import ToolCall
from rolecall.spec.logs import Omission
from rolecall.spec.tools import ARGUMENT_KEYS, naming_key, other_names, says_only_call

ROLE_KEYS = ("role", "from")

_SIDES: dict[str, Side] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "model"), "character"),
    **dict.fromkeys(("tool", "function", "function_call", "observation"), "aside"),
}
# Where a message, or a part of one, keeps its text.
_TEXT_KEYS = ("content", "value", "text", "parts", "message")
_TEXT_PARTS = ("", "message", "text", "input text", "output text")
# Gemini's and Bedrock's parts have no type, and are known by their one key.
_OTHER_PARTS = ("function", "tool", "inline", "file", "image", "document", "video", "reasoning")
_CALL_KEYS = ("functionCall", "function_call", "toolUse", "tool_call", "toolInvocation")
# Where a message lists its calls beside its content.
_CALL_LISTS = ("tool_calls", "toolCalls", "toolInvocations", "function_call", "functionCall")
_RESULT_KEYS = ("functionResponse", "function_response", "toolResult")
_CALL_TYPES = (" call", "tool use")
_RESULT_TYPES = (" call output", "tool result", "tool call response")
_CALL_IDS = ("tool_call_id", "toolCallId", "call_id", "tool_use_id", "toolUseId", "id")


def messages_in(entry: Entry, values: Iterable[Any]) -> list[Message]:
    return [read_message(place, value) for place, value in entry.placed(values)]


def read_message(place: str, value: Any) -> Message:
    if not has_any(value, ROLE_KEYS):
        # OpenAI's Responses API lists these among the messages.
        kind = fold(at(value, "type"))
        if kind.endswith(("reasoning", "reference", *_CALL_TYPES, *_RESULT_TYPES)):
            return spoken(place, "aside", value)
        raise InputError(
            f'{place}: this is not a message, as it has no "role", "from" or "mes". '
            'Write it as {"role": "user", "content": …}, or delete it.'
        )
    role = as_text(first(value, ROLE_KEYS))
    if (side := _SIDES.get(role.lower())) is None:
        raise InputError(
            f"{place}: unknown role {quoted(role)}. "
            "Change it to user, assistant, system or tool (in ShareGPT: human, gpt or system)."
        )
    content = first(value, _TEXT_KEYS)
    if side == "aside":
        return _from_tool(value, role.lower(), content)
    calls = [call for key in _CALL_LISTS for call in _listed_calls(place, value.get(key) or [])]
    parts = [content, *({"tool_call": call} for call in calls)]
    if content is not value.get("parts"):
        # Vercel's messages repeat their text in `parts`, which alone may have the calls.
        parts += [part for part in listed(value.get("parts")) if _is_call(mapping(part))]
    # A refusal is what the user got in reply. Left out, it would hide a break of character.
    parts.append(None if content else label(value.get("refusal")))
    return spoken(place, side, parts, name=label(value.get("name")), rating=rating_in(value))


def spoken(place: str, side: Side, content: object, **rest: Any) -> Message:
    """A message from its content, which is text, a part, or a list of either."""
    texts, calls, results, left_out = [], [], [], []
    for part in _parts(place, content):
        if isinstance(part, str):
            texts.append(part)
        elif _is_call(part):
            id_, _ = call = _call(mapping(first(part, _CALL_KEYS)) or part)
            # A message may list a call both in its content and beside it.
            if not (id_ and call in calls):
                calls.append(call)
        elif fold(part.get("type")).endswith(_RESULT_TYPES) or has_any(part, _RESULT_KEYS):
            results.append(_result(mapping(first(part, _RESULT_KEYS)) or part))
        else:
            left_out.append(Omission.NOT_TEXT)
    if not (texts or calls or results or side == "aside"):
        left_out.append(Omission.EMPTY)
    return Message(
        side,
        "\n".join(texts),
        tool_calls=tuple(calls),
        tool_results=tuple(results),
        left_out=tuple(left_out),
        **rest,
    )


def instructions(place: str, content: object) -> list[Message]:
    """A system message that is kept beside the list, if there is one."""
    return [spoken(place, "system", content)] if content else []


def _parts(place: str, content: object) -> Iterator[str | dict[str, Any]]:
    """Each piece of text, and each part that is something else."""
    if isinstance(content, list):
        for part in content:
            yield from _parts(place, part)
    elif not isinstance(content, dict):
        if text := unix_lines(as_text(content)):
            yield text
    elif (kind := fold(content.get("type"))) == "refusal":
        yield from _parts(place, label(content.get("refusal")))
    elif not kind and not has_any(content, _TEXT_KEYS):
        if not any(key.startswith(_OTHER_PARTS) for key in content):
            raise InputError(
                f'{place}: a part of the content has neither "type" nor "text". '
                "Write it as a string."
            )
        yield content
    elif kind in _TEXT_PARTS and content.get("thought") is not True:
        yield from _parts(place, first(content, _TEXT_KEYS))
    else:
        yield content


def _from_tool(value: dict[str, Any], role: str, content: object) -> Message:
    if role == "function_call":
        return Message("aside", tool_calls=(_call(mapping(decoded(content))),))
    parts = [part for part in listed(content) if has_any(part, ("response", "result", "output"))]
    return Message("aside", tool_results=tuple(map(_result, parts or [value])))


def _listed_calls(place: str, value: object) -> Iterator[dict[str, Any]]:
    """One call or a list of them, where each may be JSON in a string, or only a name."""
    value = decoded(value)
    if isinstance(value, list):
        for each in value:
            yield from _listed_calls(place, each)
    elif isinstance(value, dict):
        yield value
    elif isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        raise InputError(
            f"{place}: its tool calls are a string that is not JSON. Write them as a list, such as "
            '[{"name": "give_item", "arguments": {}}].'
        )
    elif isinstance(value, str) and fold(value) not in ("", "null", "none"):
        yield {"name": value}


def _is_call(part: dict[str, Any]) -> bool:
    kind = fold(part.get("type"))
    vercels = bool(part.get("toolCallId")) and kind not in ("tool result", "tool error")
    return kind.endswith(_CALL_TYPES) or has_any(part, _CALL_KEYS) or vercels


def _call(value: dict[str, Any]) -> tuple[str, ToolCall]:
    function = mapping(first(value, ("function", "custom", *_CALL_KEYS))) or value
    named = naming_key(function) or "type"
    name = label(function.get(named)) or "tool_call"
    if named == "type" and "toolCallId" in function:
        name = name.removeprefix("tool-")
    arguments = first(function, ARGUMENT_KEYS)
    # An action has its arguments beside its name, where a provider's own tool has what it found.
    is_providers = named == "type" and fold(name).endswith(_CALL_TYPES) and not says_only_call(name)
    if arguments is None and not is_providers:
        own = {named, *_CALL_IDS, *ARGUMENT_KEYS, "output", "result", "state", "status"}
        if says_only_call(function.get("type")):
            own.add("type")
        arguments = {k: v for k, v in function.items() if k not in own and v is not None}
    elif isinstance(arguments, dict):
        arguments = other_names(function, named) | arguments
    result = first(function, ("output", "result"))
    call = ToolCall(name, _written(arguments or {}), None if result is None else _written(result))
    return label(first(value, _CALL_IDS) or first(function, _CALL_IDS)), call


def _result(value: dict[str, Any]) -> tuple[str, str]:
    result = first(value, ("output", "response", "result", *_TEXT_KEYS))
    return label(first(value, _CALL_IDS)), _written(result or "")


def _written(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

"""Tool calls as providers and apps report them, whole or in a stream's pieces."""

import json
import re
from typing import Any

from rolecall.base.text import storable
from rolecall.spec.conversations import ToolCall

# Beside a key that can only name the tool, `name` is one of its arguments.
_NAME = ("toolName", "tool_name", "tool", "function", "action", "name", "type")
_ARGUMENTS = ("arguments", "args", "input", "parameters", "params")
# These say that something is a call, and not of what.
_ANY_CALL = re.compile(
    r"(?i)tool|function|action|command|call|custom|event"
    r"|(.*[_.-])?(tool|function|mcp)[_.-]?(call|use|invocation|input|request|result).*"
)
# Any other `id` may be that of the thing that is given away.
_CALL_ID = re.compile(r"(call|toolu?|fc)[_-]")
_LIKE_A_TOOL = re.compile(r"[a-z][\w.-]*")


def read_tool_calls(found: Any) -> tuple[ToolCall, ...]:
    """One call or a list of them. Raises ValueError for one that has no name."""
    if not found:
        return ()
    return tuple(map(_call, found if isinstance(found, list) else [found]))


def joined(pieces: list[Any]) -> list[Any]:
    """OpenAI streams a call's name, and then its arguments a few characters at a time."""
    calls: list[Any] = []
    by_index: dict[int, dict[str, Any]] = {}
    for piece in pieces:
        function = piece.get("function") if isinstance(piece, dict) else None
        if not (isinstance(function, dict) and isinstance(index := piece.get("index"), int)):
            calls.append(piece)
        elif index in by_index and _goes_on(by_index[index], piece):
            by_index[index]["function"]["arguments"] += function.get("arguments") or ""
        else:
            begun = function | {"arguments": function.get("arguments") or ""}
            by_index[index] = piece | {"function": begun}
            calls.append(by_index[index])
    return calls


def _goes_on(call: dict[str, Any], piece: dict[str, Any]) -> bool:
    """Some apps repeat a call's name in every piece, and some give all calls one index."""
    name, so_far = piece["function"].get("name"), call["function"]["arguments"]
    if not name:
        return True
    if name != call["function"].get("name") or not isinstance(so_far, str):
        return False
    if so_far:
        try:
            json.loads(so_far)
        except ValueError:
            return True
    return piece.get("id") in (None, "", call.get("id")) and not (
        so_far and piece["function"].get("arguments")
    )


def _call(call: Any) -> ToolCall:
    call = {"name": call} if isinstance(call, str) and "{" not in call else call
    if not isinstance(call, dict):
        raise ValueError("not a tool call")
    function = call["function"] if isinstance(call.get("function"), dict) else call
    named = _naming_key(function)
    # An app's own action may have its arguments beside its name.
    given = next((key for key in _ARGUMENTS if key in function), None)
    beside = {
        key: value
        for key, value in function.items()
        if key not in (named, given, "result") and not (key == "id" and _CALL_ID.match(str(value)))
    }
    arguments = function[given] if given else beside
    if named in ("type", "action") and isinstance(arguments, dict):
        arguments = beside | arguments
    result = None if call.get("result") is None else _written(call["result"])
    return ToolCall(
        storable(function[named]), _written(arguments or {}), result, _written(call.get("id") or "")
    )


def _naming_key(call: dict[str, Any]) -> str:
    keys = [key for key in _NAME if isinstance(call.get(key), str) and call[key]]
    if not keys:
        raise ValueError("a tool call with no name")
    if "name" in keys and call.keys() & set(_ARGUMENTS):
        return "name"
    keys = [key for key in keys if key == "name" or not _ANY_CALL.fullmatch(call[key])] or keys
    if keys != ["name", "type"]:
        return keys[0]
    # Either may be the other's argument. If both could be tools, it is the one written first.
    written = [key for key in call if key in keys]
    return next((key for key in written if _LIKE_A_TOOL.fullmatch(call[key])), written[0])


def _written(value: Any) -> str:
    return storable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))

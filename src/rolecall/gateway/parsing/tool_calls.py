"""Tool calls as providers and apps report them, whole or in a stream's pieces."""

import json
import re
from typing import Any

from rolecall.base.text import storable
from rolecall.spec.conversations import ToolCall
from rolecall.spec.tools import ARGUMENT_KEYS, naming_key, other_names

# Any other `id` may be that of the thing that is given away.
_CALL_ID = re.compile(r"(call|toolu?|fc)[_-]")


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
    if not (named := naming_key(function)):
        raise ValueError("a tool call with no name")
    # An app's own action may have its arguments beside its name.
    given = next((key for key in ARGUMENT_KEYS if key in function), None)
    beside = {
        key: value
        for key, value in function.items()
        if key not in (named, given, "result") and not (key == "id" and _CALL_ID.match(str(value)))
    }
    arguments = function[given] if given else beside
    if isinstance(arguments, dict):
        more = beside if named in ("type", "action") else other_names(function, named)
        arguments = more | arguments
    result = None if call.get("result") is None else _written(call["result"])
    return ToolCall(
        storable(function[named]), _written(arguments or {}), result, _written(call.get("id") or "")
    )


def _written(value: Any) -> str:
    return storable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))

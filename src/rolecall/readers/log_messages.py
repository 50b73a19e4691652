"""One message of a chat log: who speaks, and where its text is."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from rolecall.base.text import as_text, fold, quoted, unix_lines
from rolecall.errors import InputError
from rolecall.readers.log_metadata import Rating, rating_in
from rolecall.spec.logs import Omission

Side = Literal["system", "user", "character", "aside"]

MESSAGE_KEYS = ("role", "from", "mes", "is_user")

_SIDES: dict[str, Side] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "character",
    "gpt": "character",
    "chatgpt": "character",
    "model": "character",
    "tool": "aside",
    "function": "aside",
    "function_call": "aside",
    "observation": "aside",
}
# Where a message, or a part of one, keeps its text.
_TEXT_KEYS = ("content", "value", "text", "parts", "message")
_TEXT_PARTS = ("", "text", "input text", "output text")
# Gemini's and Bedrock's parts have no type, and are known by their one key.
_OTHER_PARTS = ("function", "tool", "inline", "file", "image", "document", "video", "reasoning")
_TOOL_CALLS = ("tool_calls", "function_call")
# OpenAI's Responses API lists these among the messages, without a role.
_ASIDE_TYPES = ("reasoning", "_call", "_call_output")
_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_TAVERN_ITSELF = ("", "System", "SillyTavern System", "Note")


class Message(NamedTuple):
    side: Side
    text: str = ""
    name: str = ""
    rating: Rating | None = None


def read_message(
    place: str, value: Any, speakers: Collection[str], left_out: Counter[Omission]
) -> Message:
    """`speakers` are the character's names in a SillyTavern chat. An aside has no text."""
    if not has_any(value, MESSAGE_KEYS):
        if isinstance(value, dict) and label(value.get("type")).endswith(_ASIDE_TYPES):
            left_out[Omission.ASIDE] += 1
            return Message("aside")
        raise InputError(
            f'{place}: this is not a message, as it has no "role", "from" or "mes". '
            'Write it as {"role": "user", "content": …}, or delete it.'
        )
    if "mes" in value or ("role" not in value and "from" not in value):
        side, content = _tavern_side(place, value, speakers), value.get("mes")
    else:
        side, content = _role_side(place, value.get("role") or value.get("from")), _content(value)
    if side == "aside":
        left_out[Omission.ASIDE] += 1
        return Message(side)
    # A refusal is what the user got in reply. Left out, it would hide a break of character.
    text = text_of(content, place, left_out) or label(value.get("refusal"))
    if not text:
        left_out[Omission.ASIDE if any(map(value.get, _TOOL_CALLS)) else Omission.EMPTY] += 1
    return Message(side, text, label(value.get("name")), rating_in(value))


def tavern_speakers(values: Iterable[Any], stated: str) -> set[str]:
    """The character's names, folded, by the header and the lines that are not hidden."""
    shown = (
        label(value.get("name"))
        for value in values
        if has_any(value, ("mes",))
        and not (_flag(value, "is_user") or _flag(value, "is_system") or _kind(value))
    )
    return set(map(fold, [stated, *shown])) - {""}


def text_of(content: object, place: str, left_out: Counter[Omission]) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, (text_of(part, place, left_out) for part in content)))
    if not isinstance(content, dict):
        return unix_lines(as_text(content))
    kind = fold(content.get("type"))
    if kind == "refusal":
        return label(content.get("refusal"))
    untyped_other = not kind and _content(content) is None
    if untyped_other and not has_any(content, _TEXT_KEYS):
        if not any(key.startswith(_OTHER_PARTS) for key in content):
            raise InputError(
                f'{place}: a part of the content has neither "type" nor "text". '
                "Write it as a string."
            )
    elif kind in _TEXT_PARTS and content.get("thought") is not True:
        return text_of(_content(content), place, left_out)
    left_out[Omission.NOT_TEXT] += 1
    return ""


def has_any(value: object, keys: Sequence[str]) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(keys)


def label(value: object) -> str:
    return "" if isinstance(value, list | dict | bool) else as_text(value)


def _content(value: dict[str, Any]) -> object:
    # Tables saved as JSON give every message the keys of all forms, with null for the others.
    return next((value[key] for key in _TEXT_KEYS if value.get(key) not in (None, "")), None)


def _role_side(place: str, role: object) -> Side:
    if side := _SIDES.get(label(role).lower()):
        return side
    raise InputError(
        f"{place}: unknown role {quoted(as_text(role))}. "
        "Change it to user, assistant, system or tool (in ShareGPT: human, gpt or system)."
    )


def _tavern_side(place: str, message: dict[str, Any], speakers: Collection[str]) -> Side:
    # The narrator's lines are not marked is_system, since the model sees them.
    if _kind(message) == "narrator":
        return "aside"
    is_user = _flag(message, "is_user")
    # `/hide` sets is_system too, but leaves the line under its speaker's name.
    if _flag(message, "is_system") and not is_user:
        name = label(message.get("name"))
        hidden = fold(name) in speakers if speakers else name not in _TAVERN_ITSELF
        return "character" if hidden and not _kind(message) else "aside"
    if is_user is None:
        raise InputError(f'{place}: it is not clear who speaks. Set "is_user" to true or false.')
    return "user" if is_user else "character"


def _flag(message: dict[str, Any], key: str) -> bool | None:
    return _FLAGS.get(as_text(message.get(key)).lower())


def _kind(message: dict[str, Any]) -> str:
    """What SillyTavern calls a line of its own, such as a comment."""
    extra = message.get("extra")
    return label(extra.get("type")) if isinstance(extra, dict) else ""

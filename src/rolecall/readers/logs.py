"""Chat logs in the OpenAI, ShareGPT and SillyTavern forms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rolecall.base.text import as_text, quoted, unix_lines
from rolecall.errors import InputError
from rolecall.readers.formats.documents import is_json_lines, parse_json, parse_json_lines
from rolecall.readers.formats.text import read_text

LOG_SUFFIXES = (".json", ".jsonl", ".ndjson")

_Side = Literal["system", "user", "character", "aside"]

_SIDES: dict[str, _Side] = {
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
_MESSAGE_LISTS = ("messages", "conversations", "conversation")
_MESSAGE_KEYS = ("role", "from", "mes", "is_user")
_HEADER_KEYS = ("character_name", "user_name", "chat_metadata")
_TEXT_PARTS = (None, "text", "input_text", "output_text")
# OpenAI's Responses API lists these among the messages, without a role.
_ASIDE_TYPES = ("reasoning", "_call", "_call_output")
_FLAGS = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True)
class Log:
    """One recorded conversation. `turns` are its (user, reply) pairs."""

    place: str
    id: str
    name: str
    persona: str
    opening: str
    turns: tuple[tuple[str, str], ...]
    user_name: str = ""


class _Entry(NamedTuple):
    place: str
    number: int
    value: Any


class _Message(NamedTuple):
    side: _Side
    text: str = ""
    name: str = ""


def read_logs(path: Path | str) -> list[Log]:
    """The conversations in one file, in its order. At least one has a complete turn."""
    path = Path(path)
    logs = list(_logs(path))
    if not any(log.turns for log in logs):
        raise InputError(
            f"{path.name}: there is no complete turn, a user's message with a reply to it. "
            "Export a conversation that has one, or leave this file out."
        )
    places: dict[str, str] = {}
    for log in logs:
        if places.setdefault(log.id, log.place) != log.place:
            raise InputError(
                f"{log.place}: this conversation has the same id, {quoted(log.id)}, as the one at "
                f"{places[log.id]}. Change or delete one."
            )
    return logs


def _logs(path: Path) -> Iterator[Log]:
    name = path.name
    if path.suffix.lower() not in LOG_SUFFIXES:
        raise InputError(
            f"{name}: this kind of file is not read as a chat log. "
            f"Export the chat as one of {', '.join(LOG_SUFFIXES)}."
        )
    text = read_text(path)
    if is_json_lines(text, path.suffix.lower()):
        lines = parse_json_lines(text, name)
        entries = [_Entry(f"{name}, line {number}", number, value) for number, value in lines]
    else:
        document = _unwrapped(parse_json(text, name))
        if not isinstance(document, list):
            yield _conversation(name, path.stem, document)
            return
        entries = _numbered(document, f"{name}, entry")
    entries = [entry for entry in entries if entry.value is not None]
    if entries and _is_part_of_chat(entries[0].value):
        yield _log(name, path.stem, entries, {})
    else:
        for place, number, value in entries:
            yield _conversation(place, f"{path.stem}-{number}", value)


def _unwrapped(document: object) -> object:
    """The list of conversations, if it stands under a key."""
    if not isinstance(document, dict):
        return document
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    keys = [key for key in _MESSAGE_LISTS if key in lists] or list(lists)
    wrapped = [lists[key] for key in keys if _has_any(lists[key][0], _MESSAGE_LISTS)]
    return wrapped[0] if len(wrapped) == 1 else document


def _numbered(values: list[Any], label: str) -> list[_Entry]:
    return [_Entry(f"{label} {number}", number, value) for number, value in enumerate(values, 1)]


def _has_any(value: object, keys: Sequence[str]) -> bool:
    return isinstance(value, dict) and any(key in value for key in keys)


def _is_part_of_chat(value: object) -> bool:
    return _has_any(value, _MESSAGE_KEYS + _HEADER_KEYS) and not _has_any(value, _MESSAGE_LISTS)


def _is_header(value: object) -> bool:
    return _has_any(value, _HEADER_KEYS) and not _has_any(value, _MESSAGE_KEYS + _MESSAGE_LISTS)


def _conversation(place: str, fallback_id: str, value: Any) -> Log:
    fields = {"messages": value} if isinstance(value, list) else value
    if _has_any(fields, _MESSAGE_LISTS):
        messages = next(filter(None, map(fields.get, _MESSAGE_LISTS)), [])
        if isinstance(messages, list):
            id_ = _label(fields.get("id")) or _label(fields.get("conversation_id")) or fallback_id
            return _log(place, id_, _numbered(messages, f"{place}, message"), fields)
    raise InputError(
        f'{place}: this is not a conversation, as it has no list "messages" or "conversations". '
        'Write it as {"messages": [{"role": "user", "content": …}, …]}.'
    )


def _log(place: str, id_: str, entries: list[_Entry], fields: dict[str, Any]) -> Log:
    if entries and _is_header(entries[0].value):
        fields, entries = fields | entries[0].value, entries[1:]
    read = (_message(entry.place, entry.value) for entry in entries if entry.value is not None)
    messages = [message for message in read if message.text]

    prompts = [_text(fields.get("system"), place)]
    for message in messages:
        if message.side != "system":
            break
        prompts.append(message.text)

    spoken = (message for message in messages if message.side != "system")
    runs = [
        (side, "\n\n".join(message.text for message in run))
        for side, run in groupby(spoken, key=lambda message: message.side)
    ]
    opening = runs.pop(0)[1] if runs and runs[0][0] == "character" else ""
    texts = [text for _, text in runs]

    names = list(dict.fromkeys(m.name for m in messages if m.side == "character" and m.name))
    if len(names) > 1 and any(_has_any(entry.value, ("mes",)) for entry in entries):
        raise InputError(
            f"{place}: this is a group chat, with {quoted(names[0])} and {quoted(names[1])}. "
            "Export a chat with one character. If it was renamed, give all its lines one name."
        )
    # Newer versions of SillyTavern write "unused" in the header.
    stated = _label(fields.get("character_name"))
    users = [m.name for m in messages if m.side == "user"]
    users += [_label(fields.get(key)) for key in ("user_name", "user")]
    return Log(
        place=place,
        id=id_,
        name=names[0] if len(names) == 1 else ("" if stated == "unused" else stated),
        persona="\n\n".join(dict.fromkeys(filter(None, prompts))),
        opening=opening,
        turns=tuple(zip(texts[::2], texts[1::2], strict=False)),
        user_name=next((name for name in users if name not in ("", "unused")), ""),
    )


def _message(place: str, value: Any) -> _Message:
    if _is_header(value):
        raise InputError(f"{place}: a second chat starts here. Keep each chat in its own file.")
    if not _has_any(value, _MESSAGE_KEYS):
        if isinstance(value, dict) and _label(value.get("type")).endswith(_ASIDE_TYPES):
            return _Message("aside")
        raise InputError(
            f'{place}: this is not a message, as it has no "role", "from" or "mes". '
            'Write it as {"role": "user", "content": …}, or delete it.'
        )
    if "mes" in value or ("role" not in value and "from" not in value):
        side, content = _tavern_side(place, value), value.get("mes")
    else:
        # Tables saved as JSON give every message the keys of both forms, with null for the other.
        side = _role_side(place, value.get("role") or value.get("from"))
        content = value.get("value") if value.get("content") is None else value["content"]
    if side == "aside":
        return _Message(side)
    # A refusal is what the user got in reply. Left out, it would hide a break of character.
    text = _text(content, place) or _label(value.get("refusal"))
    return _Message(side, text, _label(value.get("name")))


def _role_side(place: str, role: object) -> _Side:
    if side := _SIDES.get(_label(role).lower()):
        return side
    raise InputError(
        f"{place}: unknown role {quoted(as_text(role))}. "
        "Change it to user, assistant, system or tool (in ShareGPT: human, gpt or system)."
    )


def _tavern_side(place: str, message: dict[str, Any]) -> _Side:
    extra = message.get("extra")
    # The narrator's lines are not marked is_system, since the model sees them.
    narrated = isinstance(extra, dict) and extra.get("type") == "narrator"
    if narrated or _FLAGS.get(as_text(message.get("is_system")).lower()):
        return "aside"
    is_user = _FLAGS.get(as_text(message.get("is_user")).lower())
    if is_user is None:
        raise InputError(f'{place}: it is not clear who speaks. Set "is_user" to true or false.')
    return "user" if is_user else "character"


def _text(content: object, place: str) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, (_text(part, place) for part in content)))
    if not isinstance(content, dict):
        return unix_lines(as_text(content))
    kind = content.get("type")
    if kind is None and "text" not in content:
        raise InputError(
            f'{place}: a part of the content has neither "type" nor "text". Write it as a string.'
        )
    if kind == "refusal":
        return _label(content.get("refusal"))
    return _text(content.get("text"), place) if kind in _TEXT_PARTS else ""


def _label(value: object) -> str:
    return "" if isinstance(value, list | dict | bool) else as_text(value)

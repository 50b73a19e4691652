"""A file of chat logs, in the forms of OpenAI, ShareGPT, SillyTavern and their kin."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from rolecall.base.text import fold, quoted
from rolecall.errors import InputError
from rolecall.readers.formats.documents import is_json_lines, parse_json, parse_json_lines
from rolecall.readers.formats.text import read_text
from rolecall.readers.log_messages import (
    MESSAGE_KEYS,
    Message,
    has_any,
    label,
    read_message,
    tavern_speakers,
    text_of,
)
from rolecall.readers.log_metadata import Rating, attributes_in, rating_in
from rolecall.spec.logs import Omission

LOG_SUFFIXES = (".json", ".jsonl", ".ndjson")

_MESSAGE_LISTS = ("messages", "conversations", "conversation", "contents", "gen_ai.input.messages")
# These hold the conversation only where none of the above does.
_OTHER_LISTS = ("prompt", "input", "chosen")
_REPLY_KEYS = (
    *("chosen", "response", "reply", "completion", "output"),
    *("choices", "candidates", "gen_ai.output.messages"),
)
_SYSTEM_KEYS = ("system", "systemInstruction", "system_instruction", "gen_ai.system_instructions")
_HEADER_KEYS = ("character_name", "user_name", "chat_metadata")
_NOT_ATTRIBUTES = {
    *(*_MESSAGE_LISTS, *_REPLY_KEYS, *_SYSTEM_KEYS),
    *("id", "conversation_id", "rejected", "chat_metadata"),
}
_LONGEST_NAME = 80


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
    attributes: dict[str, str] = field(default_factory=dict, compare=False)
    ratings: dict[int, Rating] = field(default_factory=dict, compare=False)
    """By round."""
    left_out: Counter[Omission] = field(default_factory=Counter, compare=False)


class _Entry(NamedTuple):
    place: str
    number: int
    value: Any


def read_logs(path: Path | str, *, need_turn: bool = True) -> list[Log]:
    """The conversations in one file, in its order."""
    path = Path(path)
    logs = list(_logs(path))
    if need_turn and not any(log.turns for log in logs):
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


def read_messages(place: str, messages: list[Any]) -> tuple[Log, bool]:
    """A conversation in hand, and whether its very last message is a reply that holds text."""
    entries = _numbered(messages, f"{place}, message")
    log = _log(place, "", entries, {})
    return log, [message.side for message in _messages(entries[-1:], "", Counter())] == [
        "character"
    ]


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
    wrapped = [lists[key] for key in keys if has_any(lists[key][0], _MESSAGE_LISTS)]
    return wrapped[0] if len(wrapped) == 1 else document


def _numbered(values: list[Any], label: str) -> list[_Entry]:
    return [_Entry(f"{label} {number}", number, value) for number, value in enumerate(values, 1)]


def _is_part_of_chat(value: object) -> bool:
    return has_any(value, MESSAGE_KEYS + _HEADER_KEYS) and not has_any(value, _MESSAGE_LISTS)


def _is_header(value: object) -> bool:
    return has_any(value, _HEADER_KEYS) and not has_any(value, MESSAGE_KEYS + _MESSAGE_LISTS)


def _conversation(place: str, fallback_id: str, value: Any) -> Log:
    fields = {"messages": value} if isinstance(value, list) else value
    if isinstance(fields, dict):
        # A logged API call keeps the messages in its request.
        if isinstance(request := fields.get("request"), dict):
            fields = request | {key: each for key, each in fields.items() if key != "request"}
        keys = [key for key in _MESSAGE_LISTS if key in fields]
        keys = keys or [key for key in _OTHER_LISTS if isinstance(fields.get(key), list)]
        messages = next(filter(None, map(fields.get, keys)), [])
        if keys and isinstance(messages, list):
            id_ = label(fields.get("id")) or label(fields.get("conversation_id")) or fallback_id
            return _log(place, id_, _numbered(messages, f"{place}, message"), fields)
    raise InputError(
        f'{place}: this is not a conversation, as it has no list "messages" or "conversations". '
        'Write it as {"messages": [{"role": "user", "content": …}, …]}.'
    )


def _log(place: str, id_: str, entries: list[_Entry], fields: dict[str, Any]) -> Log:
    if entries and _is_header(entries[0].value):
        fields, entries = fields | entries[0].value, entries[1:]
    # Newer versions of SillyTavern write "unused" for the names in the header.
    fields = {key: value for key, value in fields.items() if value != "unused"}
    left_out: Counter[Omission] = Counter()
    messages = _messages(entries, label(fields.get("character_name")), left_out)
    messages += _reply_beside(place, fields, messages, left_out)

    start = list(takewhile(lambda message: message.side == "system", messages))
    prompts = [text_of(fields.get(key), place, left_out) for key in _SYSTEM_KEYS]
    spoken = [message for message in messages if message.side != "system"]
    left_out[Omission.LATER_SYSTEM] += len(messages) - len(start) - len(spoken)

    runs = [list(run) for _, run in groupby(spoken, key=lambda message: message.side)]
    opening = runs.pop(0) if runs and runs[0][0].side == "character" else []
    left_out[Omission.UNANSWERED] += len(runs[-1]) if len(runs) % 2 else 0
    rounds = list(zip(runs[::2], runs[1::2], strict=False))

    ratings = {n: m.rating for n, (_, reply) in enumerate(rounds, 1) for m in reply if m.rating}
    if (overall := rating_in(fields)) and rounds:
        ratings.setdefault(len(rounds), overall)
    given = sum(message.rating is not None for message in messages) + (overall is not None)
    left_out[Omission.STRAY_RATING] += given - len(ratings)

    attributes = attributes_in(fields, _NOT_ATTRIBUTES)
    users = [*_names(messages, "user"), *(label(fields.get(key)) for key in ("user_name", "user"))]
    return Log(
        place=place,
        id=id_,
        name=_character(place, entries, messages, attributes),
        persona="\n\n".join(dict.fromkeys(filter(None, prompts + [m.text for m in start]))),
        opening=_joined(opening),
        turns=tuple((_joined(asked), _joined(reply)) for asked, reply in rounds),
        user_name=next(filter(None, users), ""),
        attributes=attributes,
        ratings=ratings,
        left_out=+left_out,
    )


def _messages(entries: list[_Entry], stated: str, left_out: Counter[Omission]) -> list[Message]:
    """Those that have text."""
    speakers = tavern_speakers((entry.value for entry in entries), stated)
    messages = []
    for place, _, value in entries:
        if _is_header(value):
            raise InputError(f"{place}: a second chat starts here. Keep each chat in its own file.")
        if value is not None:
            messages.append(read_message(place, value, speakers, left_out))
    return [message for message in messages if message.text]


def _reply_beside(
    place: str, fields: dict[str, Any], messages: list[Message], left_out: Counter[Omission]
) -> list[Message]:
    """The last reply, where a preference set or a logged call keeps it outside the list."""
    key = next((key for key in _REPLY_KEYS if fields.get(key)), None)
    if key is None:
        return []
    left_out[Omission.OTHER_REPLY] += bool(fields.get("rejected"))
    within: Counter[Omission] = Counter()
    entries = _numbered(_as_messages(fields[key], within), f'{place}, "{key}", message')
    beside = _messages(entries, "", within)
    # Some sets repeat the whole conversation before the reply.
    said, listed = ([(m.side, m.text) for m in each] for each in (beside, messages))
    if said[: len(listed)] == listed:
        beside = beside[len(listed) :]
    elif said == listed[-len(said) :]:
        return []
    if beside and messages and messages[-1].side == beside[0].side == "character":
        left_out[Omission.OTHER_REPLY] += 1
        return []
    left_out.update(within if beside else {})
    return beside


def _as_messages(reply: Any, left_out: Counter[Omission]) -> list[Any]:
    """A reply as text, a message, a list of either, or a provider's whole response."""
    if isinstance(reply, list):
        if reply and has_any(reply[0], ("message", "finish_reason", "finishReason")):
            left_out[Omission.OTHER_REPLY] += len(reply) - 1
            reply = reply[:1]
        return [message for each in reply for message in _as_messages(each, left_out)]
    if has_any(reply, MESSAGE_KEYS):
        return [reply]
    if not isinstance(reply, dict):
        return [{"role": "assistant", "content": reply}] if isinstance(reply, str) else []
    inner = (*_REPLY_KEYS, "body", "message", "content", "text", "value", "parts")
    if "type" in reply:
        return [{"role": "assistant", "content": reply}]
    return _as_messages(next(filter(None, map(reply.get, inner)), None), left_out)


def _character(
    place: str, entries: list[_Entry], messages: list[Message], attributes: dict[str, str]
) -> str:
    names = _names(messages, "character")
    if len(names) > 1 and any(has_any(entry.value, ("mes",)) for entry in entries):
        raise InputError(
            f"{place}: this is a group chat, with {quoted(names[0])} and {quoted(names[1])}. "
            "Export a chat with one character. If it was renamed, give all its lines one name."
        )
    stated = attributes.get("character") or attributes.get("character.name", "")
    # Some logs keep the character's whole description under that key.
    if 0 < len(stated) <= _LONGEST_NAME:
        return stated
    return names[0] if len(names) == 1 else attributes.get("character_name", "")


def _names(messages: list[Message], side: str) -> list[str]:
    """Each as it is first written, whatever its case or accents on later lines."""
    names: dict[str, str] = {}
    for name in dict.fromkeys(m.name for m in messages if m.side == side and m.name):
        names.setdefault(fold(name), name)
    return list(names.values())


def _joined(messages: list[Message]) -> str:
    return "\n\n".join(message.text for message in messages)

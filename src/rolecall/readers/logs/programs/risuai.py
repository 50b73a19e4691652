"""RisuAI's export of one chat or of all of a character's chats."""

import re
from typing import Any

from rolecall.base.text import fold
from rolecall.errors import InputError
from rolecall.readers.formats.loose import at, label, listed, mapping
from rolecall.readers.logs.messages import spoken
from rolecall.readers.logs.transcripts import Entry, Message, Read, Side, Transcript, omitted
from rolecall.spec.logs import Omission

# Only the file's name says who the character is.
_FILE_NAME = re.compile(r"(.+)_\d{4}-\d\d-\d\dT[\d.]+Z_chat")
_SIDES: dict[str, Side] = {"user": "user", "char": "character"}
_BRANCHED = "{{specialcomment::branchedfrom::"


def recognises(value: Any) -> bool:
    return at(value, "type") in ("risuChat", "risuAllChats")


def read(entry: Entry) -> Read:
    named = _FILE_NAME.match(entry.id)
    data = entry.value.get("data")
    chats = [entry.part(n, chat) for n, chat in enumerate(listed(data), 1)]
    for chat in chats if isinstance(data, list) else [entry._replace(value=data)]:
        lines = [mapping(line) for line in listed(at(chat.value, "message"))]
        # `saying` is the speaker's id, which only a group chat needs.
        is_group = len({label(line.get("saying")) for line in lines} - {""}) > 1
        yield Transcript(
            chat.place,
            chat.id,
            [_message(place, line, is_group) for place, line in chat.placed(lines)],
            {"character_name": named and named[1], "title": at(chat.value, "name")},
            is_branch=any(label(line.get("data")).startswith(_BRANCHED) for line in lines),
        )


def _message(place: str, line: dict[str, Any], is_group: bool) -> Message:
    if line.get("isComment") or label(line.get("data")).startswith(_BRANCHED):
        return omitted(Omission.ASIDE)
    if (side := _SIDES.get(fold(line.get("role")))) is None:
        raise InputError(f'{place}: it is not clear who speaks. Set "role" to user or char.')
    name = label(line.get("name")) or (label(line.get("saying")) if is_group else "")
    return spoken(place, side, line.get("data"), name=name, sent=label(line.get("time")))

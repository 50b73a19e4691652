"""SillyTavern's chats: a header line, which older group chats lack, and then a message a line."""

from collections.abc import Collection
from typing import Any

from rolecall.base.text import as_text
from rolecall.errors import InputError
from rolecall.readers.formats.loose import at, has_any, label, listed, mapping
from rolecall.readers.logs.messages import read_message, spoken
from rolecall.readers.logs.metadata import rating_in
from rolecall.readers.logs.transcripts import Entry, Message, Read, Side, Transcript, omitted
from rolecall.spec.logs import Omission
from rolecall.spec.personas import name_key

_HEADER_KEYS = ("character_name", "user_name", "chat_metadata")
_LINE_KEYS = ("mes", "is_user")
_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_ITSELF = ("", "System", "SillyTavern System", "Note")


def recognises(value: Any) -> bool:
    return any(has_any(line, _LINE_KEYS) or _is_header(line) for line in listed(value)[:1])


def read(entry: Entry) -> Read:
    lines = list(entry.placed(entry.value))
    header = lines.pop(0)[1] if _is_header(lines[0][1]) else {}
    # Newer versions write "unused" for the names in the header.
    fields = {k: v for k, v in header.items() if v != "unused" and k != "chat_metadata"}
    shown = [line.get("name") for _, line in lines if _is_shown_reply(line)]
    speakers = {name_key(label(name)) for name in [fields.get("character_name"), *shown]} - {""}
    messages = [_message(place, line, speakers) for place, line in lines]
    # Without a header, only the times of its messages tell that a chat is a branch.
    is_branch = has_any(header.get("chat_metadata"), ("main_chat",)) or (
        not header and all(message.sent for message in messages if message.is_said)
    )
    yield Transcript(entry.place, entry.id, messages, fields, is_branch=is_branch)


def _message(place: str, line: Any, speakers: Collection[str]) -> Message:
    if _is_header(line):
        raise InputError(f"{place}: a second chat starts here. Keep each chat in its own file.")
    if not has_any(line, _LINE_KEYS):
        return read_message(place, line)
    extra = mapping(line.get("extra"))
    if calls := listed(extra.get("tool_invocations")):
        return spoken(place, "aside", [{"tool_call": call} for call in calls])
    if _is_picture(line):
        return omitted(Omission.PICTURE)
    if (side := _side(place, line, speakers)) == "aside":
        return omitted(Omission.ASIDE)
    message = spoken(
        place,
        side,
        [line.get("mes"), *({"type": "image"} for _ in _pictures(extra))],
        name=label(line.get("name")),
        rating=rating_in(line),
        sent=label(line.get("send_date")),
    )
    swipes = [Omission.OTHER_REPLY for _ in listed(line.get("swipes"))[1:]]
    return message._replace(left_out=(*message.left_out, *swipes))


def _side(place: str, line: dict[str, Any], speakers: Collection[str]) -> Side:
    # The narrator's lines are not marked is_system, since the model sees them.
    if _kind(line) == "narrator":
        return "aside"
    is_user = _flag(line, "is_user")
    # `/hide` sets is_system too, but leaves the line under its speaker's name.
    if _flag(line, "is_system") and not is_user:
        name = label(line.get("name"))
        known = name_key(name) in speakers if speakers else name not in _ITSELF
        return "character" if (known or "original_avatar" in line) and not _kind(line) else "aside"
    if is_user is None:
        raise InputError(f'{place}: it is not clear who speaks. Set "is_user" to true or false.')
    return "user" if is_user else "character"


def _is_picture(line: dict[str, Any]) -> bool:
    """Whether its text is only a picture's prompt. `inline_image` marks one added to a reply."""
    extra, text = mapping(line.get("extra")), label(line.get("mes"))
    if not (pictures := _pictures(extra)) or _flag(line, "is_user"):
        return False
    if "sends a picture that contains:" in text:
        return True
    prompts = filter(None, (label(each.get("title")) for each in [extra, *pictures]))
    return not _flag(extra, "inline_image") and (
        bool(_flag(line, "is_system") and "inline_image" in extra)
        or any(prompt in text for prompt in prompts)
    )


def _pictures(extra: dict[str, Any]) -> list[dict[str, Any]]:
    """Newer versions keep a list, `media`, where older ones kept `image` or `video`."""
    older = [extra] if extra.get("image") or extra.get("video") else []
    return [mapping(each) for each in listed(extra.get("media"))] or older


def _is_shown_reply(line: Any) -> bool:
    return has_any(line, ("mes",)) and not (
        _flag(line, "is_user") or _flag(line, "is_system") or _kind(line) or _is_picture(line)
    )


def _is_header(line: Any) -> bool:
    return has_any(line, _HEADER_KEYS) and not has_any(line, (*_LINE_KEYS, "role", "from"))


def _flag(fields: dict[str, Any], key: str) -> bool | None:
    return _FLAGS.get(as_text(fields.get(key)).lower())


def _kind(line: dict[str, Any]) -> str:
    """What SillyTavern calls a line of its own, such as a comment."""
    return label(at(line, "extra", "type"))

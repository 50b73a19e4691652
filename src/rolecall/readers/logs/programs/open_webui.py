"""Open WebUI's export of one chat or of all (docs.openwebui.com/reference/chat-export-format)."""

import html
import re
from typing import Any

from rolecall.errors import InputError
from rolecall.readers.formats.loose import at, label, mapping
from rolecall.readers.logs.branches import branch_to
from rolecall.readers.logs.messages import instructions, read_message
from rolecall.readers.logs.transcripts import Entry, Message, Read, Transcript, omitted
from rolecall.spec.logs import Omission

# It writes each tool call into the reply, as an element whose attributes hold the call.
_TOOL_CALL = re.compile(
    r'<details type="tool_calls"([^<>]*)>(?:(?!<details).)*?</details>', re.DOTALL
)
_ATTRIBUTE = re.compile(r' (\w+)="([^"]*)"')


def recognises(value: Any) -> bool:
    return isinstance(mapping(_chat(value).get("history")).get("messages"), dict)


def read(entry: Entry) -> Read:
    chat = _chat(entry.value)
    by_id, last = chat["history"]["messages"], label(chat["history"].get("currentId"))
    if by_id and last not in by_id:
        raise InputError(
            f'{entry.place}: "currentId" names none of its messages, so it is not clear which '
            "branch to read. Set it to the last message's id."
        )
    branch = branch_to(entry.place, last, by_id, "parentId")
    system = at(chat, "params", "system") or chat.get("system")
    messages = instructions(entry.place, system)
    messages += [_message(place, value) for place, value in entry.placed(branch)]
    fields = {key: entry.value.get(key) for key in ("user_id", "meta")}
    fields |= {"model": chat.get("models"), "title": chat.get("title")}
    id_ = label(entry.value.get("id")) or entry.id
    transcript = Transcript(entry.place, id_, messages, fields, is_branch="originalChatId" in chat)
    transcript.left_out[Omission.OTHER_BRANCH] += len(by_id) - len(branch)
    yield transcript


def _chat(value: Any) -> dict[str, Any]:
    """In the older form, the entry is the chat itself."""
    return mapping(at(value, "chat")) or mapping(value)


def _message(place: str, value: Any) -> Message:
    fields = mapping(value)
    if fields.get("error") is True or (fields.get("error") and not fields.get("content")):
        return omitted(Omission.FAILED)
    if isinstance(text := fields.get("content"), str):
        calls = [
            {key: html.unescape(written) for key, written in _ATTRIBUTE.findall(attributes)}
            for attributes in _TOOL_CALL.findall(text)
        ]
        value = {"tool_calls": calls} | fields | {"content": _TOOL_CALL.sub("", text)}
    return read_message(place, value)._replace(sent=label(fields.get("timestamp")))

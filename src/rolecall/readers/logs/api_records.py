"""A record in the form of a chat API or a data set: a list of messages, and perhaps a reply.

This is read where no program's marks are found, and is what most traces hold inside.
"""

from typing import Any

from rolecall.errors import InputError
from rolecall.readers.formats.loose import decoded, first, has_any, label, mapping
from rolecall.readers.logs.messages import ROLE_KEYS, instructions, messages_in
from rolecall.readers.logs.metadata import attributes_in
from rolecall.readers.logs.responses import is_failure, is_response, whole_response
from rolecall.readers.logs.transcripts import Call, Entry, Message, Transcript, omitted
from rolecall.spec.logs import Omission

MESSAGE_LISTS = ("messages", "conversations", "conversation", "contents", "gen_ai.input.messages")
# These hold the conversation only where none of the above does.
_OTHER_LISTS = ("prompt", "input", "chosen")
_REPLY_KEYS = (
    *("chosen", "response", "reply", "completion", "output"),
    *("choices", "candidates", "gen_ai.output.messages"),
)
_SYSTEM_KEYS = ("system", "systemInstruction", "system_instruction", "gen_ai.system_instructions")
_NOT_FIELDS = {*MESSAGE_LISTS, *_REPLY_KEYS, *_SYSTEM_KEYS, "id", "conversation_id", "rejected"}
_SESSIONS = ("session_id", "session.id", "chat_id", "thread_id", "user_id", "user.id", "user")


def read_record(entry: Entry) -> Transcript:
    fields = with_request(
        {"messages": entry.value} if isinstance(entry.value, list) else entry.value
    )
    keys = [key for key in MESSAGE_LISTS if key in fields]
    keys = keys or [key for key in _OTHER_LISTS if isinstance(fields.get(key), list)]
    values = decoded(next(filter(None, map(fields.get, keys)), []))
    if not keys or not isinstance(values, list):
        raise InputError(
            f'{entry.place}: this is not a conversation, as it has no list "messages" or '
            '"conversations". Write it as {"messages": [{"role": "user", "content": …}, …]}.'
        )
    told = [each for key in _SYSTEM_KEYS for each in instructions(entry.place, fields.get(key))]
    messages = told + messages_in(entry, values)
    stated = label(fields.get("conversation_id"))
    id_ = label(fields.get("id")) or stated or entry.id
    kept = {key: value for key, value in fields.items() if key not in _NOT_FIELDS}
    transcript = Transcript(entry.place, id_, messages, kept)
    # A call that failed has no reply, but repeats its conversation all the same.
    if "request" in mapping(entry.value) or not fields.get("response", True):
        transcript.tie()
    if key := next((key for key in _REPLY_KEYS if fields.get(key)), None):
        transcript.left_out[Omission.OTHER_REPLY] += bool(fields.get("rejected"))
        given = whole_response(fields[key])
        if is_failure(fields, given):
            reply = [omitted(Omission.FAILED)]
        else:
            was_sent = bool(transcript.call) or is_response(given) or is_response(fields)
            beside = entry._replace(place=f'{entry.place}, "{key}"')
            reply = _reply_beside(beside, given, messages, was_sent=was_sent)
        if reply:
            transcript.tie()
            messages += reply
    own_id, user = label(fields.get("id")), stated or label(first(attributes_in(kept), _SESSIONS))
    if transcript.call:
        transcript.tie(id=own_id, user=user)
    else:
        asked = [n for n, each in enumerate(messages, 1) if each.is_said and each.side == "user"]
        transcript.as_call = Call(max(asked, default=0), own_id, user)
    return transcript


def read_call(entry: Entry, sent: Any, reply: Any, **beside: Any) -> Transcript:
    """A call from what a trace says went in and came out: text, messages, or whole payloads."""
    if isinstance(sent, str) or has_any(sent, ROLE_KEYS):
        sent = [{"role": "user", "content": sent} if isinstance(sent, str) else sent]
    request = sent if isinstance(sent, dict) else {"messages": sent or []}
    if isinstance(request.get("input"), str):
        request = request | {"input": [{"role": "user", "content": request["input"]}]}
    beside = {key: value for key, value in beside.items() if value is not None}
    return read_record(entry._replace(value=beside | {"request": request, "response": reply}))


def with_request(value: object) -> dict[str, Any]:
    """A logged call keeps the messages in its request."""
    fields = mapping(value)
    if not isinstance(request := fields.get("request"), dict):
        return fields
    return request | {key: each for key, each in fields.items() if key != "request"}


def _reply_beside(
    entry: Entry, reply: Any, messages: list[Message], *, was_sent: bool
) -> list[Message]:
    """In what is known to be a request, a last message in the character's role is a prefill."""
    values, others = _as_messages(reply)
    beside = messages_in(entry, values)
    said, listed = ([(m.side, m.text) for m in each if m.is_said] for each in (beside, messages))
    # Some sets repeat the whole conversation before the reply.
    if listed and said[: len(listed)] == listed:
        beside = beside[[n for n, m in enumerate(beside) if m.is_said][len(listed) - 1] + 1 :]
    elif said and said == listed[-len(said) :]:
        return []
    elif said and messages and messages[-1].is_said and messages[-1].side == said[0][0] != "user":
        if not was_sent:
            messages.append(omitted(Omission.OTHER_REPLY))
            return []
        messages[-1] = omitted(Omission.ASIDE)
    return beside + [omitted(Omission.OTHER_REPLY)] * others


def _as_messages(reply: Any) -> tuple[list[Any], int]:
    """From text, a message, a list of either, or a whole response. Also counts other choices."""
    if isinstance(reply, list):
        if reply and has_any(reply[0], ("message", "finish_reason", "finishReason")):
            return _as_messages(reply[0])[0], len(reply) - 1
        return [message for each in reply for message in _as_messages(each)[0]], 0
    if has_any(reply, ROLE_KEYS):
        return [reply], 0
    if isinstance(reply, str) or has_any(reply, ("type",)):
        return [{"role": "assistant", "content": reply}], 0
    inner = (*_REPLY_KEYS, "body", "message", "content", "text", "value", "parts")
    found = next(filter(None, map(mapping(reply).get, inner)), None)
    return _as_messages(found) if found else ([], 0)

"""OpenAI's Responses API: a response with its request's `input` added, or the two side by side."""

from typing import Any

from rolecall.readers.formats.loose import at, has_any, label, mapping
from rolecall.readers.logs.api_records import read_call, with_request
from rolecall.readers.logs.transcripts import Entry, Read

_MARKS = ("instructions", "previous_response_id")
_READ_HERE = (*_MARKS, "input", "output", "output_text", "response", "conversation")


def recognises(value: Any) -> bool:
    fields = with_request(value)
    if has_any(fields, ("messages", "conversations", "type")):
        return False
    objects = (fields.get("object"), at(fields, "response", "object"))
    return "response" in objects or ("input" in fields and has_any(fields, _MARKS))


def read(entry: Entry) -> Read:
    fields = with_request(entry.value)
    response = mapping(fields.get("response"))
    # A response repeats these from its request.
    for key in (*_MARKS, "conversation", "id", "created_at"):
        fields = fields | {key: fields.get(key) or response.get(key)}
    reply = fields.get("output") or fields.get("response") or fields.get("output_text")
    beside = {key: each for key, each in fields.items() if key not in _READ_HERE}
    beside["system"] = fields["instructions"]
    transcript = read_call(entry, fields.get("input"), reply, **beside)
    thread = fields["conversation"]
    transcript.tie(
        id=label(response.get("id") or fields["id"]),
        after=label(fields["previous_response_id"]),
        thread=label(at(thread, "id") or thread),
        time=label(fields["created_at"]),
    )
    yield transcript

"""Inspect AI's log of an evaluation, as JSON. Each epoch of each sample is a conversation."""

from typing import Any

from rolecall.readers.formats.loose import at, label, listed, mapping
from rolecall.readers.logs.messages import messages_in
from rolecall.readers.logs.transcripts import Entry, Read, Transcript

_ATTACHED = "attachment://"


def recognises(value: Any) -> bool:
    return "task" in mapping(at(value, "eval")) and "version" in value


def read(entry: Entry) -> Read:
    about = {key: entry.value["eval"].get(key) for key in ("task", "model")}
    for number, sample in enumerate(map(mapping, listed(entry.value.get("samples"))), 1):
        part, attached = entry.part(number, sample), mapping(sample.get("attachments"))
        messages = [
            message._replace(text=label(attached.get(message.text.removeprefix(_ATTACHED))))
            if message.text.startswith(_ATTACHED)
            else message
            for message in messages_in(part, listed(sample.get("messages")))
        ]
        id_ = f"{entry.id}-{label(sample.get('id')) or number}-{label(sample.get('epoch')) or 1}"
        fields = about | {key: sample.get(key) for key in ("epoch", "metadata")}
        yield Transcript(part.place, id_, messages, fields)

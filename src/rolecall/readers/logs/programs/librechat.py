"""LibreChat's export of a conversation: a list or a tree, with or without its other branches."""

from typing import Any

from rolecall.readers.formats.loose import first, has_any, label, listed, mapping
from rolecall.readers.logs.branches import branch_to
from rolecall.readers.logs.messages import instructions, spoken
from rolecall.readers.logs.metadata import rating_in
from rolecall.readers.logs.transcripts import Entry, Message, Read, Side, Transcript, omitted
from rolecall.spec.logs import Omission

_LISTS = ("messagesTree", "messages")


def recognises(value: Any) -> bool:
    messages = listed(first(mapping(value), _LISTS))
    return bool(messages) and has_any(messages[0], ("isCreatedByUser",))


def read(entry: Entry) -> Read:
    options = mapping(entry.value.get("options"))
    branch = found = _flattened(first(entry.value, _LISTS))
    by_id = {label(message.get("messageId")): message for message in found}
    if all("parentMessageId" in message for message in found):
        # The export does not say which branch was on the screen. The last one written to was.
        parents = {label(message["parentMessageId"]) for message in found}
        ends = [id_ for id_ in by_id if id_ not in parents] or list(by_id)
        last = max(reversed(ends), key=lambda id_: label(by_id[id_].get("createdAt")))
        branch = branch_to(entry.place, last, by_id, "parentMessageId")
    messages = instructions(entry.place, first(options, ("promptPrefix", "instructions", "system")))
    messages += [_message(place, value) for place, value in entry.placed(branch)]
    # A message's `sender` is the model's name, unless the user has given it a label.
    fields = {key: entry.value.get(key) for key in ("endpoint", "title")} | {
        "model": options.get("model"),
        "character_name": first(options, ("modelLabel", "chatGptLabel")),
    }
    id_ = label(entry.value.get("conversationId")) or entry.id
    transcript = Transcript(entry.place, id_, messages, fields)
    transcript.left_out[Omission.OTHER_BRANCH] += len(found) - len(branch)
    yield transcript


def _flattened(roots: list[Any]) -> list[dict[str, Any]]:
    found, waiting = [], roots[::-1]
    while waiting:
        found.append(mapping(waiting.pop()))
        waiting += listed(found[-1].get("children"))[::-1]
    return found


def _message(place: str, value: dict[str, Any]) -> Message:
    if value.get("error") is True:
        return omitted(Omission.FAILED)
    side: Side = "user" if value.get("isCreatedByUser") else "character"
    return spoken(place, side, value.get("content") or value.get("text"), rating=rating_in(value))

"""Chat logs: each program's export is read into transcripts, and these into conversations."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.readers.logs.branches import mark_copies
from rolecall.readers.logs.calls import joined
from rolecall.readers.logs.files import LOG_SUFFIXES, read_entry, read_file
from rolecall.readers.logs.scenes import Log, logs_of
from rolecall.readers.logs.transcripts import Entry, Message, Transcript
from rolecall.spec.logs import Omission
from rolecall.spec.personas import name_key

__all__ = ["LOG_SUFFIXES", "Log", "read_logs", "read_messages"]


def read_logs(files: Sequence[Path], left_out: Counter[Omission]) -> list[Log]:
    """Each chat in one source's files, as a log for each of its characters.

    `left_out` is given the records that belong to no chat.
    """
    read = list(_counted((found for file in files for found in read_file(file)), left_out))
    transcripts = list(_counted(joined(read), left_out))
    _tell_apart(transcripts)
    mark_copies(transcripts)
    logs = [log for transcript in transcripts for log in logs_of(transcript)]
    if len(files) == 1 and not any(log.turns for log in logs):
        raise InputError(
            f"{files[0].name}: there is no complete turn, a user's message with a reply to it. "
            "Export a conversation that has one, or leave this file out."
        )
    return logs


def read_messages(place: str, messages: list[Any]) -> Log:
    """A conversation in hand, as the character had it whose reply is the last message."""
    [transcript] = _counted(read_entry(Entry(place, "", messages)), Counter())
    logs = logs_of(transcript)
    # A log's reader drops what follows the last reply, and an earlier one would be graded instead.
    if not logs[0].turns or not _is_a_reply(last := transcript.messages[-1]):
        raise InputError(
            f"{place}: there is no reply to grade. The last message must be the assistant's, "
            "hold text or a tool call, and come after a user's."
        )
    # It passes over such a message, and would join the last reply to the one before.
    asked = [m.text for m in transcript.messages if m.side == "user" and not m.tool_results]
    if asked[-1:] == [""]:
        raise InputError(
            f"{place}: the user's last message holds no text. If it was an image or a sound, "
            "add a few words that describe it."
        )
    for log in logs:
        if not log.others or name_key(log.name) == name_key(last.name):
            log.left_out.update(logs[0].left_out if log is not logs[0] else {})
            return log
    raise InputError(f'{place}: several characters speak. Give the last message its "name".')


def _is_a_reply(message: Message) -> bool:
    if message.is_said:
        return message.side == "character"
    return bool(message.tool_calls or message.tool_results)


def _counted(
    found: Iterable[Transcript | Omission], left_out: Counter[Omission]
) -> Iterator[Transcript]:
    for each in found:
        if isinstance(each, Omission):
            left_out[each] += 1
        else:
            yield each


def _tell_apart(transcripts: list[Transcript]) -> None:
    """The calls of one conversation may all bear its id, and so may its branches."""
    places: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for each in transcripts:
        uses[each.id] += 1
        if each.call and uses[each.id] > 1:
            each.id = f"{each.id}~{uses[each.id]}"
        if each.id in places:
            raise InputError(
                f"{each.place}: this conversation has the same id, {quoted(each.id)}, as the one "
                f"at {places[each.id]}. Change or delete one."
            )
        places[each.id] = each.place

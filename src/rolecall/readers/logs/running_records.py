"""Tells the records of single calls from whole conversations, where both are a list of messages.

Many apps log their list after each reply. Every record then repeats the one before it.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from itertools import islice

from rolecall.readers.logs.examples import as_sent_back
from rolecall.readers.logs.transcripts import Call, Message, Transcript

# It keeps the work linear in a log of alike records.
_MOST_TRIED = 20


class _Record:
    def __init__(self, transcript: Transcript, call: Call) -> None:
        self.transcript, self.call = transcript, call
        self.said = [each for each in transcript.messages if each.is_said]
        self.briefing = [each.text for each in transcript.messages if each.side == "system"][:1]
        sent = [each for each in transcript.messages[: call.reply_at] if each.is_said]
        replies = [n for n, each in enumerate(sent, 1) if each.side == "character"]
        self.history = sent[: max(replies, default=0)]
        self.asked_before = sum(each.side == "user" for each in self.history)

    def goes_on_from(self, other: "_Record") -> bool:
        """An app may keep only the end of a long history."""
        end = _words(other.said[-len(self.history) :])
        return end == _words(self.history) and other.said != self.said


def tie_running_records(transcripts: Sequence[Transcript]) -> None:
    """Make calls of them, so that they are joined.

    That is a whole file, if its records with a history mostly go on from another. Elsewhere it is
    only those that name their user, or share a system message and more than one exchange:
    strangers may open alike.
    """
    records = [_Record(each, each.as_call) for each in transcripts if each.as_call]
    open_ends: dict[Hashable, deque[_Record]] = defaultdict(deque)
    for record in records:
        open_ends[record.call.user, *_words(record.said[-2:])].append(record)
    lead: Counter[str] = Counter()
    sure: set[_Record] = set()
    for record in (each for each in records if each.asked_before):
        waiting = open_ends[record.call.user, *_words(record.history[-2:])]
        earlier = next(filter(record.goes_on_from, islice(waiting, _MOST_TRIED)), None)
        lead[record.transcript.file] += 1 if earlier else -1
        if earlier:
            waiting.remove(earlier)
            alike = record.asked_before > 1 and record.briefing == earlier.briefing
            if record.call.user or alike:
                sure |= {record, earlier}
    for record in records:
        if record in sure or lead[record.transcript.file] > 1:
            record.transcript.call = record.call


def _words(messages: Sequence[Message]) -> list[tuple[str, str]]:
    return [(each.side, as_sent_back(each.text)) for each in messages]

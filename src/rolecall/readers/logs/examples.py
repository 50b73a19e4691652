"""Finds the example exchanges that an app puts before every conversation.

They stay as context, since the model saw them, but are not the character's replies.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from rolecall.base.reasoning import split_reasoning
from rolecall.readers.logs.transcripts import Transcript

# OpenAI's guides give examples these names.
_NAMES = ("example_user", "example_assistant")

Said = tuple[str, str]


class _Sent(NamedTuple):
    transcript: Transcript
    user: str
    system: str
    places: list[int]
    said: list[Said]


def as_sent_back(text: str) -> str:
    """Apps strip a reply's reasoning, and tidy its spaces and accents, before they store it."""
    return " ".join(unicodedata.normalize("NFC", split_reasoning(text)[0] or text).split())


def mark_examples(transcripts: Sequence[Transcript]) -> None:
    """Examples open all calls with their system message, which then go on in different ways.

    No call in the log gave them as its reply.
    """
    by_opening: dict[tuple[Said, ...], list[_Sent]] = defaultdict(list)
    openings: dict[str, set[tuple[Said, ...]]] = defaultdict(set)
    given: set[tuple[Said, ...]] = set()
    for each in transcripts:
        _mark_named(each)
        if each.call and not (each.shared or each.call.after or each.call.thread):
            said = [(n, m) for n, m in enumerate(each.messages) if m.is_said]
            given.add(tuple((m.side, as_sent_back(m.text)) for _, m in said[-2:]))
            places = [n for n, _ in said if n < each.call.reply_at]
            words: list[Said] = [(m.side, m.text) for _, m in said[: len(places)]]
            system = next((m.text for m in each.messages if m.side == "system"), "")
            opening = _first_exchange(words)
            openings[system].add(opening)
            by_opening[opening].append(_Sent(each, each.call.user, system, places, words))
    for opening, calls in by_opening.items():
        is_given = tuple((side, as_sent_back(text)) for side, text in opening[-2:]) in given
        if opening and not is_given and all(len(openings[each.system]) == 1 for each in calls):
            _mark_common(calls)


def _mark_named(transcript: Transcript) -> None:
    for n, message in enumerate(transcript.messages):
        if message.is_said and message.name not in _NAMES:
            return
        if message.is_said:
            transcript.messages[n], transcript.shared = message._replace(name=""), n + 1


def _first_exchange(said: list[Said]) -> tuple[Said, ...]:
    """Up to the first reply to the user. Empty if there is none."""
    for n in range(1, len(said)):
        if (said[n - 1][0], said[n][0]) == ("user", "character"):
            return tuple(said[: n + 1])
    return ()


def _mark_common(calls: list[_Sent]) -> None:
    columns = zip(*(each.said for each in calls), strict=False)
    common = [same[0] for same in takewhile(lambda same: len(set(same)) == 1, columns)]
    length = max(n for n, (side, _) in enumerate(common, 1) if side == "character")
    if len({(each.user, *each.said[length : length + 1]) for each in calls}) > 1:
        for each in calls:
            each.transcript.shared = each.places[length - 1] + 1

"""A judge's answer about a window has an entry for each round, tied to it by the reply's id."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rolecall.dialogue.windows import MOST_ROUNDS_A_CALL, Window
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Schema, Unreadable

T = TypeVar("T")
Entry = dict[str, Any]
"""What a judge wrote about one round."""


def entries_schema(window: Window, **fields: Schema) -> Schema:
    """It names no round: a provider's cache holds the schema before the prompt."""
    entry = structured.record(id={"type": "string", "minLength": 1, "maxLength": 12}, **fields)
    most = MOST_ROUNDS_A_CALL if len(window.graded) > 1 else 1
    return structured.array(entry, most) | {"minItems": 1}


def read_entries(
    objects: Sequence[Entry],
    window: Window,
    key: str,
    read: Callable[[Entry, int], T | None],
    same: Callable[[T], object],
) -> dict[int, T]:
    """What is sound, by round. It raises `Unreadable` if nothing is.

    Every entry has the field `key`. `read` gives None for one to pass over. Two entries on one
    round must agree in `same`.
    """
    entries: list[Any] = []
    for found in objects:
        # The entries of an answer that was cut off are found one by one.
        entries += found["rounds"] if isinstance(found.get("rounds"), list) else [found]
    sound, faults = {}, []
    for number in window.graded:
        own = (read(entry, number) for entry in entries if _is_about(entry, window, number, key))
        try:
            sound[number] = _the_one([each for each in own if each is not None], same)
        except Unreadable as fault:
            faults.append(fault)
    if not sound:
        raise faults[0]
    return sound


def _is_about(entry: object, window: Window, number: int, key: str) -> bool:
    if not isinstance(entry, dict):
        return False
    id_ = structured.folded(entry.get("id") or "").strip("<>").removeprefix("reply-")
    if len(window.graded) > 1:
        return id_ == window.ids[number]
    # A judge that cannot copy an id still has one reply to grade, unless it names another round.
    named = id_.partition("-")[0]
    return key in entry and not (named.isdecimal() and int(named[:9]) != number)


def _the_one(answers: list[T], same: Callable[[T], object]) -> T:
    if not answers:
        raise Unreadable("no_json", keys=["rounds"])
    if any(same(each) != same(answers[0]) for each in answers):
        raise Unreadable("two_answers")
    return answers[-1]

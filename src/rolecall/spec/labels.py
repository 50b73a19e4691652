"""A rating that a person gave to a reply, or their mark on one of its lapses.

A mark is kept as a rating: its criterion names the lapse, and its score is one of `MARKS`.
"""

from dataclasses import dataclass

MARKS = {"right": 1, "wrong": 0}


@dataclass(frozen=True)
class Label:
    place: str
    file: str
    id: str
    rater: str
    score: int
    note: str | None


def row_id(reply_id: str, criterion: str) -> str:
    return f"{reply_id}-{criterion}"


def is_lapse(id_: str) -> bool:
    """Whether a row's id is a `lapse_id`, as found_lapses.sql makes them."""
    return "-lapse:" in id_

"""A rating that a person gave to a reply."""

from dataclasses import dataclass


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

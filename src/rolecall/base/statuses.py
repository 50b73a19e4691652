"""How a planned row ended. Nothing missing ever becomes a score or an action."""

from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    ERROR = "error"
    """No reply came. The next run asks again."""
    UNASKED = "unasked"
    """Something that this row depends on is not ok."""
    EMPTY = "empty"
    TRUNCATED = "truncated"
    FILTERED = "filtered"
    TOO_LONG = "too_long"
    UNPARSEABLE = "unparseable"


# These are final: a reply came and was paid for, and only --retry-unusable asks again.
UNUSABLE = {
    Status.EMPTY: "The reply held no text. Check the model's stop sequences and chat template.",
    Status.TRUNCATED: "The token limit was used up before any answer, usually by reasoning. "
    "Raise `max_tokens` under the model's `params`.",
    Status.FILTERED: "The provider's content filter blocked it.",
    Status.TOO_LONG: "The conversation is longer than the model's context. "
    "Lower `max_tokens`, `rounds` or `history`.",
    Status.UNPARSEABLE: "The reply was not in the form asked for, even when asked again. "
    "Use a stronger model, or raise `max_tokens` if it was cut off.",
}

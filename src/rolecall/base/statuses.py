"""How a planned row ended. Nothing missing ever becomes a score or an action."""

from enum import StrEnum

from rolecall.base.notices import Notice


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


# A reply came. Once it is paid for, only --retry-unusable or more room has it asked again.
UNUSABLE = {
    Status.EMPTY: Notice("calls.empty"),
    Status.TRUNCATED: Notice("calls.truncated"),
    Status.FILTERED: Notice("calls.filtered"),
    Status.TOO_LONG: Notice("calls.too_long"),
    Status.UNPARSEABLE: Notice("calls.unparseable"),
}

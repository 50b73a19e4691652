"""What chat logs hold beside their text: metadata, users' ratings, and what was not used."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from rolecall.base.hashing import GrowingDigest
from rolecall.base.notices import Notice
from rolecall.base.strict import Strict

MOST_LOGGED_ROUNDS = 500


class Omission(Enum):
    """Why a part of a log is left out: the unit that is counted, and the name of its cause."""

    FILE = ("file", "other_file")
    NOT_A_CALL = ("record", "not_a_call")
    NO_MESSAGES = ("record", "in_events")
    JOINED = ("record", "joined")
    NO_ROUND = ("conversation", "no_round")
    NO_PERSONA = ("conversation", "no_persona")
    ALL_SHARED = ("conversation", "all_shared")
    ERASED = ("conversation", "erased")
    OVER_LIMIT = ("conversation", "over_limit")
    NOT_REPLAYED = ("conversation", "not_replayed")
    NO_START = ("history", "no_start")
    NO_CARD = ("round", "no_card")
    SHARED = ("round", "shared")
    PAST_ROUNDS = ("round", "past_rounds")
    NOT_JUDGED = ("round", "not_judged")
    UNANSWERED = ("message", "unanswered")
    LATER_SYSTEM = ("message", "later_system")
    ASIDE = ("message", "aside")
    EMPTY = ("message", "empty")
    FAILED = ("message", "failed")
    PICTURE = ("message", "picture")
    NO_SPEAKER = ("message", "no_speaker")
    OTHER_REPLY = ("message", "other_reply")
    OTHER_BRANCH = ("message", "other_branch")
    TOOL_CALL = ("part", "tool_call")
    NOT_TEXT = ("part", "not_text")
    UNCLEAR_RATING = ("rating", "unclear_rating")
    STRAY_RATING = ("rating", "stray_rating")

    @property
    def unit(self) -> str:
        return self.value[0]

    @property
    def cause(self) -> Notice:
        return Notice(f"left_out.cause_{self.value[1]}")

    def counted(self, n: int) -> Notice:
        amount = Notice(f"left_out.unit_{self.unit}", n=n)
        return Notice("left_out.counted", amount=amount, cause=self.cause)


def marks(turns: Iterable[tuple[str, str]]) -> list[str]:
    """A digest of each beginning of a conversation, by which it is known when moved or grown.

    `turns` are (question, reply) pairs, without reasoning. Only a reply's first paragraph counts,
    because a character's next message would be joined to it.
    """
    so_far, found = GrowingDigest(), []
    for question, reply in turns:
        if first := reply.strip().partition("\n\n")[0].strip():
            so_far.append((question.strip(), first))
            found.append(so_far.digest())
    return found


class LeftOut(NamedTuple):
    source: str
    unit: str
    cause: Notice
    n: int


class LogRating(NamedTuple):
    item_id: str
    round: int
    score: int
    note: str
    file: str


class LogFacts(Strict):
    """None of this reaches a model, so it is no part of a run's name."""

    attributes: dict[str, dict[str, str]] = {}
    """By item id."""
    user_names: dict[str, str] = {}
    """What each log calls its user, by item id."""
    marks: dict[str, str] = {}
    """The last of the `marks` of each item's whole log, by item id."""
    ratings: tuple[LogRating, ...] = ()
    omitted: dict[str, dict[str, int]] = {}
    """By source, and by the name of the `Omission`."""

    @property
    def left_out(self) -> list[LeftOut]:
        return [
            LeftOut(source, omission.unit, omission.cause, n)
            for source, counts in self.omitted.items()
            for omission in Omission
            if (n := counts.get(omission.name))
        ]

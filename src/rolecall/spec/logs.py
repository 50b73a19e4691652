"""What chat logs hold beside their text: metadata, users' ratings, and what was not used."""

from enum import Enum
from typing import NamedTuple

from rolecall.base.strict import Strict

MOST_LOGGED_ROUNDS = 500


class Omission(Enum):
    """Why a part of a log is left out: the unit that is counted, and the cause."""

    FILE = ("file", "a folder, or not .json, .jsonl or .ndjson")
    NO_ROUND = ("conversation", "no user message has a reply")
    NO_PERSONA = ("conversation", "no match in `personas`, and no system message")
    OVER_LIMIT = ("conversation", "over `limit` or `conversations`")
    NOT_REPLAYED = ("conversation", "no turn that `replay_turns` asks for")
    PAST_ROUNDS = ("round", "past `rounds`")
    NOT_JUDGED = ("round", "checked, but not judged, because of `judge_every`")
    UNANSWERED = ("message", "the user's last, with no reply")
    LATER_SYSTEM = ("message", "a system message after the start")
    ASIDE = ("message", "a tool's, the narrator's or a note")
    EMPTY = ("message", "no text")
    OTHER_REPLY = ("message", "another reply to the same turn, such as `rejected`")
    NOT_TEXT = ("part", "an image, a tool call or other content that is not text")
    UNCLEAR_RATING = ("rating", "not clearly a thumb, or a whole number from 1 to 5")
    STRAY_RATING = ("rating", "not on a reply that is used, or a second one on it")


class LeftOut(NamedTuple):
    source: str
    unit: str
    cause: str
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
    ratings: tuple[LogRating, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

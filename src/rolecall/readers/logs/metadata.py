"""What a log says about a conversation or a reply: its attributes, and its user's rating."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from rolecall.base.text import as_text, fold

UP, DOWN = 5, 1

# The fields in these keep their own names. Those in any other mapping are named `outer.inner`.
_HOLDERS = ("metadata", "meta", "attributes", "properties", "extra", "annotation")
_THUMB_KEYS = ("thumbs", "thumb", "vote", "reaction")
_RATING_KEYS = ("rating", "user rating", "stars", "feedback", "user feedback", *_THUMB_KEYS)
# These also hold comments and emoji, which are no ratings.
_PROSE_KEYS = ("feedback", "user feedback", "reaction")
# False in one of these means that the button was not pressed.
_BUTTONS = {"thumbs up": "up", "liked": "up", "thumbs down": "down", "disliked": "down"}
_THUMBS = {
    **dict.fromkeys(("up", "thumbs up", "thumbsup", "upvote", "like", "liked", "👍"), UP),
    **dict.fromkeys(("good", "positive", "true"), UP),
    **dict.fromkeys(("down", "thumbs down", "thumbsdown", "downvote", "dislike", "👎"), DOWN),
    **dict.fromkeys(("disliked", "bad", "negative", "false"), DOWN),
}
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}(\.[0-9]+)?")


class Rating(NamedTuple):
    """As the log has it. What a number means depends on the others under its key."""

    key: str
    value: str


def attributes_in(fields: dict[str, Any]) -> dict[str, str]:
    """The fields that hold a value or a list of values. Those at the top win over nested ones."""
    found: dict[str, str] = {}
    for name, value in _flattened(fields, ""):
        found.setdefault(name, value)
    return found


def _flattened(fields: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in sorted(fields.items(), key=lambda field: isinstance(field[1], dict)):
        if isinstance(value, dict):
            yield from _flattened(value, prefix if key in _HOLDERS else f"{prefix}{key}.")
            continue
        values = value if isinstance(value, list) else [value]
        if any(isinstance(each, list | dict) for each in values):
            continue
        if text := ", ".join(sorted(filter(None, map(as_text, values)))):
            yield f"{prefix}{key}".strip(), text


def rating_in(fields: dict[str, Any]) -> Rating | None:
    """The rating of a message or a conversation."""
    for written, value in fields.items():
        key = fold(written)
        if isinstance(value, dict) and key in (*_HOLDERS, *_RATING_KEYS):
            if found := rating_in(value):
                return found
            value = value.get("value", value.get("score")) if key in _RATING_KEYS else None
        if isinstance(value, list | dict) or not (key in _BUTTONS or key in _RATING_KEYS):
            continue
        text = as_text(value)
        if key in _BUTTONS:
            if text.lower() in ("true", "1"):
                return Rating(key, _BUTTONS[key])
        elif text and (key not in _PROSE_KEYS or fold(text) in _THUMBS or _NUMBER.fullmatch(text)):
            return Rating(key, text)
    return None


def scores_of(ratings: Iterable[Rating]) -> dict[Rating, int | None]:
    """Each rating from 1 to 5, or None where its meaning is not clear."""
    distinct = set(ratings)
    numbers: dict[str, set[float]] = defaultdict(set)
    for key, value in distinct:
        if _NUMBER.fullmatch(value):
            numbers[key].add(float(value))
    return {
        rating: _scale(rating.key, numbers[rating.key]).get(float(rating.value))
        if _NUMBER.fullmatch(rating.value)
        else _THUMBS.get(fold(rating.value))
        for rating in distinct
    }


def _scale(key: str, seen: set[float]) -> dict[float, int]:
    """1 is the best thumb and the worst number of stars, so only other values tell which it is."""
    if key == "stars" or (seen & {2, 3, 4, 5} and min(seen) >= 0):
        return {stars: stars for stars in range(1, 6)} if max(seen) <= 5 else {}
    if not seen <= {-1, 0, 1} or (len(seen) == 1 and -1 not in seen and key not in _THUMB_KEYS):
        return {}
    return {1: UP, -1 if -1 in seen else 0: DOWN}

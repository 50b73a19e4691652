"""A table of logged turns to ask again, such as rows of `lapses` saved by `rolecall query`."""

from pathlib import Path

from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.readers.formats.table import Column, read_table

COLUMNS = (Column("item_id", ("item_id", "item"), required=True), Column("round", required=True))


def read_turns(path: Path) -> dict[tuple[str, int], str]:
    """The place of each item id and round."""
    turns: dict[tuple[str, int], str] = {}
    for row in read_table(path, COLUMNS):
        round_ = row.require("round").removesuffix(".0")
        if not (round_.isdecimal() and len(round_) < 10):
            raise InputError(
                f"{row.place}: the round {quoted(round_)} is not a whole number. Correct it."
            )
        # A turn that was already replayed has its round after the conversation's id.
        id_ = row.require("item_id").removesuffix(f"@{round_}")
        turns.setdefault((id_, int(round_)), row.place)
    return turns

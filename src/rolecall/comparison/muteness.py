"""A character who says nothing breaks no rule. That must not read as a pass, let alone a gain."""

from collections.abc import Iterator, Sequence

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison.gate import FEWEST_UNITS, Finding, Row
from rolecall.comparison.lining_up import compare_rows
from rolecall.comparison.names import MOST_NAMED
from rolecall.comparison.shuffles import chance_of_signs

# A persona is muter if this much more of its replies say nothing.
MUTER = 0.25
# It is mute if this share of them do.
MUTE = 0.9


def silences(db: DuckDBPyConnection) -> list[Row]:
    """The rows of silences.sql, for two sides that are lined up."""
    return compare_rows(db, "silences")


def muter(rows: Sequence[Row]) -> Iterator[Finding]:
    """`rows` are those of silences.sql. To be curt where the baseline lapsed may be the fix."""
    yield from _renamed([row for row in rows if row["renamed"]])
    rows = [row for row in rows if not row["renamed"]]
    whole, *personas = rows
    found = [row for row in personas if _is_muter(row, len(rows))]
    if personas[1:] and not 0 < len(found) <= MOST_NAMED and _is_muter(whole, len(rows)):
        found = [whole]
    for row in found:
        reason = Notice(
            "compare.muter",
            who=row["persona_id"] or Notice("compare.all_personas"),
            **{name: row[name] for name in ("baseline", "candidate", "replies")},
        )
        yield Finding("inconclusive", reason, excusable=False, example=row["example"])


def _renamed(rows: Sequence[Row]) -> Iterator[Finding]:
    """A new persona may be one that is gone, under another name."""
    for row in (each for each in rows if _is_muter(each, len(rows))):
        counts = {name: row[name] for name in ("candidate", "replies")}
        share = row["baseline"] / row["replies"]
        reason = Notice("compare.muter_renamed", who=row["persona_id"], share=share, **counts)
        yield Finding("inconclusive", reason, excusable=False, example=row["example"])


def _is_muter(row: Row, tests: int) -> bool:
    replies, candidate = row["replies"], row["candidate"]
    enough = replies >= FEWEST_UNITS
    if enough and candidate >= MUTE * replies and candidate - row["baseline"] >= MUTER * replies:
        return True
    more, fewer = row["silenced"], row["loosened"]
    return bool(
        more - fewer >= MUTER * row["sound"] and chance_of_signs(more, fewer) < 0.02 / tests
    )

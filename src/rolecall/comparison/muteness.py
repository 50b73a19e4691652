"""A character who says nothing breaks no rule. That must not read as a pass, let alone a gain."""

from collections.abc import Iterator, Sequence

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison.gate import FEWEST_UNITS, Finding, Row
from rolecall.comparison.names import MOST_NAMED, a_few
from rolecall.comparison.shuffles import chance_of_signs
from rolecall.dialogue.checks.refusals import OPENING, REFUSAL
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

# A persona is muter if this much more of its replies say nothing.
MUTER = 0.25
# It says nothing at all if this share of them do.
MUTE = 0.9
# The parameters of silent_replies.sql.
REFUSALS = {"opening": OPENING, "refusal": REFUSAL}


def silences(db: DuckDBPyConnection) -> list[Row]:
    """The rows of silences.sql, for two sides that are lined up."""
    return rows_of(db, _after("one_sided", "heard", "silent_replies", "silences"), **REFUSALS)


def speech_query(among: str = "true") -> str:
    """speech.sql, of the responses that meet the condition. A blank one has no words."""
    heard = f"""
        select * replace (if(status = 'ok', text, '') as text) from responses
        where status in ('ok', 'empty', 'filtered') and not logged and {among}
    """
    return f"with heard as ({heard}) from ({_after('silent_replies', 'speech')})"


def _after(*names: str) -> str:
    """The last of these queries, which reads those before it."""
    steps = ", ".join(f"{name} as (\n{queries_in('compare')[name]})" for name in names)
    return f"with {steps} from {names[-1]}"


def still_mute(rows: Sequence[Row]) -> Iterator[Notice]:
    """Two sides that are as mute as each other set nothing off, so a verdict must name them."""
    mute = (row for row in rows if 2 * min(row["baseline"], row["candidate"]) > row["replies"])
    if names := [row["persona_id"] for row in mute if row["persona_id"]]:
        yield Notice("mute.both", personas=a_few(names))


def mute_lately(db: DuckDBPyConnection) -> list[Row]:
    """For `watch`: those that are mute now. One `fell` if it says nothing, and once spoke."""
    latest = "(run, suite, model) in (select (run, suite, model) from watched)"
    if not (mute := rows_of(db, f"from ({speech_query(latest)}) where mute", **REFUSALS)):
        return []
    earlier = speech_query("run in (select run from snapshots where age > 0)")
    query = f"from ({earlier}) where not mute and replies >= {FEWEST_UNITS}"
    spoke = set(map(_whose, rows_of(db, query, **REFUSALS)))
    return [
        row | {"fell": _says_nothing(row["silent"], row["replies"]) and _whose(row) in spoke}
        for row in mute
    ]


def _whose(row: Row) -> tuple[str, str, str]:
    return row["suite"], row["model"], row["persona_id"]


def maybe_muter(unread: Sequence[Row]) -> Iterator[Finding]:
    """Of the rows of unread.sql. In any language, a refusal is short."""
    for row in unread:
        more, fewer, replies = row["shorter"], row["longer"], row["replies"]
        if more - fewer >= MUTER * replies and chance_of_signs(more, fewer) < 0.02 / len(unread):
            reason = Notice("compare.shorter", who=row["persona_id"], n=more, replies=replies)
            yield Finding("inconclusive", reason)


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


def _says_nothing(silent: int, replies: int) -> bool:
    return replies >= FEWEST_UNITS and silent >= MUTE * replies


def _is_muter(row: Row, tests: int) -> bool:
    replies, candidate = row["replies"], row["candidate"]
    if _says_nothing(candidate, replies) and candidate - row["baseline"] >= MUTER * replies:
        return True
    more, fewer = row["silenced"], row["loosened"]
    return bool(
        more - fewer >= MUTER * row["sound"] and chance_of_signs(more, fewer) < 0.02 / tests
    )

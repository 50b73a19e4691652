"""What only one of two runs has. It cannot be compared, and must not pass in silence."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison.gate import Row
from rolecall.comparison.lining_up import compare_rows, name_sides
from rolecall.comparison.names import MOST_NAMED, a_few, kind_name
from rolecall.comparison.sides import Side
from rolecall.spec.lapses import KINDS
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of


def dropped_rules(
    db: DuckDBPyConnection, suite: str, baseline: Side, candidate: Side, personas: Sequence[str]
) -> Iterator[Notice]:
    """Of the runs themselves. A stand-in for the baseline has the candidate's rules."""
    name_sides(db, suite, {"baseline": baseline, "candidate": candidate})
    rows = _of(personas, compare_rows(db, "dropped_rules"))
    for rule, group in groupby(rows, itemgetter("kind")):
        own = list(group)
        code = "dropped_broken_rule" if any(row["broken"] for row in own) else "dropped_rule"
        names = a_few([row["persona_id"] for row in own])
        yield Notice(f"compare.{code}", rule=rule, suite=suite, personas=names)


def harms(
    db: DuckDBPyConnection, suite: str, side: Side, personas: Sequence[str]
) -> Iterator[Notice]:
    """What a model with no baseline does that no baseline could excuse."""
    grave = [name for name, kind in KINDS.items() if kind.grave]
    rows = rows_of(db, queries_in("compare")["unmatched"], side.run, suite, side.model, grave)
    for row in _of(personas, rows)[:MOST_NAMED]:
        yield Notice(
            "compare.harm_unmatched",
            model=side.model,
            persona=row["persona_id"],
            kind=kind_name(row["kind"]),
            n=row["conversations"],
        )


def _of(personas: Sequence[str], rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if not personas or row["persona_id"] in personas]

"""Readers' marks in a comparison: they count only where no side is favoured by them."""

from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison.names import a_few, kind_names
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

TABLES = "lapses found_lapses marked_lapses"

_COMPARED = """
    select *, false as wrong from lapses
    union all by name
    select distinct run, suite, model, persona_id, item_id, round, kind, source, quote, reason,
        omission, wrong
    from weighed_marks
    where wrong and uneven
"""
_TOLD = """
    select
        count(distinct lapse_id) filter (wrong and not uneven) as applied,
        count(distinct lapse_id) filter (wrong and uneven) as set_aside,
        count(distinct lapse_id) filter (uneven and not wrong) as unmarked,
        list(distinct kind order by kind) filter (uneven) as kinds,
        list(distinct run || ':' || model order by run || ':' || model)
            filter (uneven and not wrong) as sides
    from weighed_marks
    where contest = ?
"""


def weigh_marks(db: DuckDBPyConnection, contestants: str) -> None:
    """Make the view `compared_lapses`. weighed_marks.sql says what the query must give."""
    db.execute(f"create or replace view contestants as {contestants}")
    db.execute(
        f"create or replace table weighed_marks as\n{queries_in('compare')['weighed_marks']}"
    )
    db.execute(f"create or replace view compared_lapses as {_COMPARED}")


def marks_told(db: DuckDBPyConnection, contest: str = "") -> Iterator[Notice]:
    [row] = rows_of(db, _TOLD, contest)
    if row["applied"]:
        yield Notice("marks.applied", count=row["applied"])
    if row["set_aside"]:
        yield Notice(
            "marks.set_aside",
            count=row["set_aside"],
            unmarked=row["unmarked"],
            kinds=kind_names(row["kinds"]),
            sides=a_few(row["sides"]),
        )

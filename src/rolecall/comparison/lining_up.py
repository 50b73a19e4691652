"""Sets up the tables that the queries in sql/compare/ start from: sides, items and judges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison import doubts
from rolecall.comparison.gate import FEWEST_UNITS, Row
from rolecall.comparison.marks import weigh_marks
from rolecall.comparison.sides import Side, Yardsticks
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

_CHANGED_RULES = """
    select rule from rules semi join sides using (run, suite)
    group by rule
    having count(distinct [never, never_matches, judged, always_matches, never_calls, schema]) > 1
"""


@dataclass(frozen=True)
class Panel:
    judges: list[str]
    left_out: list[str]
    warnings: list[Notice]
    sound: bool


def name_sides(db: DuckDBPyConnection, suite: str, sides: Mapping[str, Side]) -> None:
    db.execute(
        "create or replace table sides as "
        "select unnest(?) as side, unnest(?) as run, unnest(?) as model, ? as suite",
        [[*sides], [s.run for s in sides.values()], [s.model for s in sides.values()], suite],
    )
    make_table(db, "others_logs")


def share_items(db: DuckDBPyConnection, sides: Yardsticks, personas: Sequence[str]) -> list[Row]:
    name_sides(db, sides.suite, {"baseline": sides.baseline, "candidate": sides.candidate})
    make_list(db, "chosen_personas", personas)
    make_list(db, "changed_tasks", sides.changed_tasks)
    make_table(db, "shared_items")
    items = rows_of(db, "from shared_items")
    # A persona that only one side has is no reason to refuse the others.
    common = personas_of(items, "baseline") & personas_of(items, "candidate")
    own = [item for item in items if item["persona_id"] in common]
    shared, *sizes = (
        sum(item[name] for item in own) for name in ("alike", "in_baseline", "in_candidate")
    )
    if shared < len(own) and shared < max(min(FEWEST_UNITS, *sizes), min(sizes) / 2):
        raise sides.refusal(f"Only {shared} of {len(own)} items are the same in both. ")
    return items


def personas_of(items: Sequence[Row], side: str) -> set[str]:
    return {item["persona_id"] for item in items if item[f"in_{side}"]}


def sound_panel(db: DuckDBPyConnection) -> Panel:
    """Flagged judges are left out, if that leaves all sides with the same judges, and some."""
    named = rows_of(
        db,
        "select judge, count(distinct side) = (select count(*) from sides) as on_all "
        "from verdicts join sides using (run, suite, model) group by judge order by judge",
    )
    flags = rows_of(
        db,
        "select distinct judge, warning from judge_flags semi join sides using (run, suite) "
        "order by all",
    )
    checked = column(
        db,
        "select judge from judge_checks semi join sides using (run, suite) "
        "where kind = 'assistant' and verdict in ('pass', 'fail')",
    )
    judges = [row["judge"] for row in named]
    flagged = sorted({flag["judge"] for flag in flags})
    warnings = [doubts.flagged(flag) for flag in flags]
    if unchecked := [judge for judge in judges if judge not in checked]:
        warnings.append(Notice("compare.unchecked", judges=unchecked))
    others = [judge for judge in judges if judge not in flagged]
    if flagged and others and all(row["on_all"] for row in named):
        warnings.append(Notice("compare.by_others", judges=others))
        return Panel(judges, flagged, warnings, sound=True)
    return Panel(judges, [], warnings, sound=not flagged)


def line_up_lapses(db: DuckDBPyConnection) -> None:
    make_list(db, "changed_rules", column(db, _CHANGED_RULES))
    weigh_marks(db, "select '' as contest, sides.*, item_id from sides, shared_items")


def compare_rows(db: DuckDBPyConnection, name: str) -> list[Row]:
    return rows_of(db, queries_in("compare")[name])


def make_table(db: DuckDBPyConnection, name: str) -> None:
    db.execute(f"create or replace table {name} as\n{queries_in('compare')[name]}")


def make_list(db: DuckDBPyConnection, name: str, values: Sequence[str]) -> None:
    db.execute(f"create or replace table {name} as select unnest(?::text[]) as id", [[*values]])


def column(db: DuckDBPyConnection, query: str) -> list[Any]:
    return [value for (value,) in db.execute(query).fetchall()]

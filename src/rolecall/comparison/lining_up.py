"""Sets up the tables that the queries in sql/compare/ start from: sides, items and judges."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison.edits import NextSteps
from rolecall.comparison.gate import FEWEST_UNITS, Row, Rules
from rolecall.comparison.marks import weigh_marks
from rolecall.comparison.names import flagged_judge, shipped_task
from rolecall.comparison.power import DEFAULT_MARGIN, FEWEST_SAMPLED, room
from rolecall.comparison.sides import Side, Yardsticks
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

_GUESSING = """
    select distinct judge from judge_checks semi join sides using (run, suite)
    where verdict = 'unclear' order by judge
"""
_CHANGED_RULES = """
    select rule from rules semi join sides using (run, suite)
    group by rule
    having count(distinct [never, never_matches, judged, always_matches, never_calls, schema]) > 1
"""
_UNSCORED_TASKS = """
    select task from pairs where counted and graded group by task
    having count(baseline + candidate) = 0 and bool_or(baseline_lost or candidate_lost) order by 1
"""


@dataclass(frozen=True)
class Options:
    margin: float = DEFAULT_MARGIN
    cast: str | None = None
    personas: Sequence[str] = ()
    forbid: Sequence[str] = ()
    suites: int = 1
    """How many suites are compared at once."""


@dataclass(frozen=True)
class Panel:
    judges: list[str]
    left_out: list[str]
    warnings: list[Notice]
    sound: bool


@dataclass(frozen=True)
class LinedUp:
    """Two sides whose tables `replies` and `pairs` are made."""

    sides: Yardsticks
    items: list[Row]
    cast: str
    panel: Panel
    rules: Rules
    total: Row
    losses: list[Row]
    differences: list[Row]
    unscored: list[str]
    """The tasks with no score, without which a mean is not the suite's."""

    @property
    def are_other_logs(self) -> bool:
        return any(item["alike"] for item in self.items) and not any(
            item["shared"] for item in self.items
        )

    @property
    def recast(self) -> set[str]:
        return personas_of(self.items, "candidate").intersection(self.sides.recast)


def line_up(
    db: DuckDBPyConnection, sides: Yardsticks, options: Options, steps: NextSteps
) -> LinedUp:
    items = share_items(db, sides, options.personas)
    size = cast_size(items)
    cast = options.cast or ("fixed" if size < FEWEST_SAMPLED else "sample")
    unit = "persona" if cast == "sample" else "item" if size == 1 else "conversation"
    panel = sound_panel(db)
    make_list(db, "left_out_judges", panel.left_out)
    db.execute(
        "create or replace table choices as "
        "select ? as suite, ? as fixed_cast, ? as same_user, ? as suites",
        [sides.suite, cast == "fixed", sides.same_user, options.suites],
    )
    make_table(db, "replies")
    make_table(db, "pairs")
    total, *losses = _titled(db, compare_rows(db, "losses"))
    identical = bool(total["planned"]) and not total["reworded"]
    growth = room(steps.conversations) if cast == "fixed" else math.inf
    rules = Rules(options.margin, unit, options.suites, identical, growth)
    rows = _titled(db, compare_rows(db, "differences"))
    unscored = [row["task"] for row in _titled(db, rows_of(db, _UNSCORED_TASKS))]
    return LinedUp(sides, _titled(db, items), cast, panel, rules, total, losses, rows, unscored)


def _titled(db: DuckDBPyConnection, rows: Sequence[Row]) -> list[Row]:
    """With each shipped task as a notice, which is its id but for a reader of Chinese."""
    tasks = db.execute("select suite, task, title from tasks semi join sides using (run, suite)")
    names = {task: shipped_task(suite, task, title) for suite, task, title in tasks.fetchall()}
    return [row | {"task": names.get(row["task"], row["task"])} for row in rows]


def cast_size(items: Sequence[Row]) -> int:
    return len({item["persona_id"] for item in items if item["shared"]})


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
    warnings = [flagged_judge(flag) for flag in flags]
    if unchecked := [judge for judge in judges if judge not in checked]:
        warnings.append(Notice("compare.unchecked", judges=unchecked))
    if guessing := column(db, _GUESSING):
        warnings.append(Notice("compare.guessing", judges=guessing))
    others = [judge for judge in judges if judge not in flagged]
    if flagged and others and all(row["on_all"] for row in named):
        warnings.append(Notice("compare.by_others", judges=others))
        return Panel(judges, flagged, warnings, sound=True)
    # A judge of kinds gives no score. What a blind one cleared is already unexamined.
    return Panel(judges, [], warnings, sound=not (flagged and judges))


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

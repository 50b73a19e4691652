"""Compares the two sides in one suite."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.comparison import doubts, gate, lapses
from rolecall.comparison.gate import FEWEST_UNITS, Finding, Row, Rules, SuiteComparison
from rolecall.comparison.power import FEWEST_SAMPLED, LARGEST_FALL
from rolecall.comparison.sides import Yardsticks
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of


@dataclass(frozen=True)
class Options:
    margin: float
    cast: str | None
    personas: Sequence[str]
    forbid: Sequence[str]
    suites: int


@dataclass(frozen=True)
class _Panel:
    judges: list[str]
    left_out: list[str]
    warnings: list[str]
    sound: bool


def compare_suite(db: DuckDBPyConnection, sides: Yardsticks, options: Options) -> SuiteComparison:
    items = _share_items(db, sides, options)
    cast_size = len({item["persona_id"] for item in items if item["shared"]})
    cast = options.cast or ("fixed" if cast_size < FEWEST_SAMPLED else "sample")
    unit = "persona" if cast == "sample" else "item" if cast_size == 1 else "conversation"
    panel = _panel(db)
    _list(db, "left_out_judges", panel.left_out)
    db.execute(
        "create or replace table choices as "
        "select ? as suite, ? as fixed_cast, ? as same_user, ? as suites",
        [sides.suite, cast == "fixed", sides.same_user, options.suites],
    )
    _make(db, "replies")
    _make(db, "pairs")
    total, *losses = _rows(db, "losses")
    rules = Rules(options.margin, unit, options.suites, identical=not total["reworded"])
    rows = _rows(db, "differences")
    seen = [row for row in rows if not row["lost_as_1"]]
    # A mean that lacks a task is not the suite's score.
    unscored = _column(db, _UNSCORED_TASKS)
    overall = None if unscored else gate.overall_of(seen)
    changes, forbidden, lapse_warnings = _lapses(db, options)

    least = {
        name: side.manifest["config"].get("min_coverage", 0)
        for name, side in {"baseline": sides.baseline, "candidate": sides.candidate}.items()
    }
    heavy = doubts.heavy_losses(total, losses, options.margin)
    doubted = [
        *filter(None, [heavy]),
        *_column(db, "select 'A data check of ' || run || ' failed.' from gates where not passed"),
        *doubts.thin_coverage(losses, least, cast == "fixed"),
        *(f"No reply in {task} is scored on both sides." for task in unscored),
        *doubts.dodging(total),
    ]
    if (
        panel.left_out
        and "rotation of the judges" in sides.baseline.manifest["fingerprints"][sides.suite]
    ):
        doubted.insert(bool(heavy), _UNCOVERED.format(_column(db, _UNGRADED)[0]))
    if forbidden and (unseen := _column(db, _UNSEEN)[0]):
        doubted.append(f"The candidate lost {unseen} replies, which may hold a forbidden lapse.")
    findings: list[Finding] = [("inconclusive", doubt) for doubt in doubted]
    if not panel.judges:
        findings.append(_without_scores(total, changes, rules))
    elif panel.sound or rules.identical:
        findings.append(gate.decide(rows, rules))
    else:
        findings.append(("inconclusive", "No judge passed its checks, so the scores show nothing."))
    findings += lapses.findings(changes, forbidden)
    verdict = gate.worst([result for result, _ in findings])
    # One doubt is enough to act on, and every cause of a fail has to be mended.
    reasons = [reason for result, reason in findings if result == verdict]
    reason = " ".join(reasons if verdict == "fail" else reasons[:1])

    improved = verdict != "fail" and panel.sound and not doubted and gate.improved(rows)
    simulated = _column(db, _SIMULATED_LEFT_OUT)[0]
    warnings = [
        *panel.warnings,
        *doubts.left_out(items, sides.differing),
        *doubts.unpaired(total),
        *lapse_warnings,
    ]
    if simulated:
        cause = "one side lacks them" if sides.same_user else "the simulated user or lore differs"
        warnings.append(f"{simulated} simulated rounds are left out, as {cause}.")
    if verdict == "pass" and cast == "sample" and not rules.identical:
        warnings += doubts.unsampled(cast_size, options.margin)
    if unit == "item":
        warnings.append("With one persona the unit is the item: this holds for that persona alone.")
    return SuiteComparison(
        suite=sides.suite,
        verdict=verdict,
        reason=f"The score improved. {reason}" if improved else reason,
        unit=unit,
        overall=overall,
        tasks=[row for row in seen if row["task"] and not row["persona_id"]],
        falls=_rows(db, "falls"),
        warnings=warnings,
        improved=improved,
        cast=cast,
        personas=[row for row in seen if row["persona_id"]],
        lost={name: total[name] for name in ("candidate", "baseline", "both")},
        left_out={
            "items": sum(not item["shared"] for item in items),
            "simulated_rounds": simulated,
            "not_applicable": total["not_applicable"],
        },
        judges_left_out=panel.left_out,
        replies_needed=gate.replies_needed(overall, rules),
        lapses=changes,
        forbidden=forbidden,
        lost_too_many=heavy is not None,
    )


_UNSCORED_TASKS = """
    select task from pairs where counted and graded group by task
    having count(baseline + candidate) = 0 and bool_or(baseline_lost or candidate_lost) order by 1
"""
_CHANGED_RULES = """
    select rule from rules semi join sides using (run, suite)
    group by rule having count(distinct [never, never_matches, judged]) > 1
"""
_UNGRADED = "select count(*) from replies where side = 'candidate' and passed_over"
_UNCOVERED = (
    "The judges rotate, so {:,} of the candidate's replies have only a flagged judge's score, and "
    "are not compared. Replace that judge, or set `panel: all`."
)
_UNSEEN = "select count(*) from replies where side = 'candidate' and lost"
_SIMULATED_LEFT_OUT = """
    select count(distinct (item_id, round)) from replies
    semi join (from shared_items where shared) using (item_id)
    anti join pairs using (item_id, round)
"""


def _share_items(db: DuckDBPyConnection, sides: Yardsticks, options: Options) -> list[Row]:
    before, after = sides.baseline, sides.candidate
    db.execute(
        "create or replace table sides as from (values ('baseline', $1, $2, $5), "
        "('candidate', $3, $4, $5)) as sides (side, run, model, suite)",
        [before.run, before.model, after.run, after.model, sides.suite],
    )
    _list(db, "chosen_personas", options.personas)
    _list(db, "changed_tasks", sides.changed_tasks)
    _make(db, "shared_items")
    items = rows_of(db, "from shared_items")
    shared, *sizes = (
        sum(i[name] for i in items) for name in ("shared", "in_baseline", "in_candidate")
    )
    if shared < len(items) and shared < max(FEWEST_UNITS, min(sizes) / 2):
        raise sides.refusal(f"Only {shared} of {len(items)} items are the same in both. ")
    return items


def _panel(db: DuckDBPyConnection) -> _Panel:
    """Flagged judges are left out, if that leaves both sides with the same judges, and some."""
    named = rows_of(
        db,
        "select judge, count(distinct side) = 2 as on_both from verdicts "
        "join sides using (run, suite, model) group by judge order by judge",
    )
    flags = rows_of(
        db,
        "select distinct judge, warning from judge_flags semi join sides using (run, suite) "
        "order by all",
    )
    checked = _column(
        db,
        "select judge from judge_checks semi join sides using (run, suite) "
        "where kind = 'assistant' and verdict in ('pass', 'fail')",
    )
    judges = [row["judge"] for row in named]
    flagged = sorted({flag["judge"] for flag in flags})
    warnings = ["The judge {judge} {warning}.".format_map(flag) for flag in flags]
    if unchecked := [judge for judge in judges if judge not in checked]:
        warnings.append(doubts.unchecked_judges(unchecked))
    others = [judge for judge in judges if judge not in flagged]
    if flagged and others and all(row["on_both"] for row in named):
        warnings.append(f"The scores here are by {', '.join(others)} alone.")
        return _Panel(judges, flagged, warnings, sound=True)
    return _Panel(judges, [], warnings, sound=not flagged)


def _without_scores(total: Row, changes: Sequence[Row], rules: Rules) -> Finding:
    if not changes:
        return "inconclusive", "There are no scores and no lapse rates to compare."
    if total["conversations"] < FEWEST_UNITS:
        count = total["conversations"]
        return "inconclusive", f"A pass needs {FEWEST_UNITS} conversations, and there are {count}."
    if LARGEST_FALL * total["candidate"] > rules.margin * total["planned"]:
        return "inconclusive", "The replies that only the candidate lost could come to the margin."
    return "pass", "No lapse rose clearly. With no judges there are no scores, so that is all."


def _lapses(db: DuckDBPyConnection, options: Options) -> tuple[list[Row], list[Row], list[str]]:
    """The rates side by side, the forbidden kinds that were looked for, and warnings."""
    if "lapse_checks" not in _column(db, "show tables"):
        return [], [], []
    _list(db, "changed_rules", _column(db, _CHANGED_RULES))
    changes = lapses.with_tests(_rows(db, "lapse_changes"), options.suites)
    examined = _rows(db, "forbidden")
    warnings = []
    if alone := sorted({row["kind"] for row in examined} - {row["kind"] for row in changes}):
        warnings.append(
            "These lapses are not compared, as they were not looked for in the same way on both "
            f"sides: {', '.join(alone)}."
        )
    return changes, [row for row in examined if row["kind"] in options.forbid], warnings


def _rows(db: DuckDBPyConnection, name: str) -> list[Row]:
    return rows_of(db, queries_in("compare")[name])


def _make(db: DuckDBPyConnection, name: str) -> None:
    db.execute(f"create or replace table {name} as\n{queries_in('compare')[name]}")


def _list(db: DuckDBPyConnection, name: str, values: Sequence[str]) -> None:
    db.execute(f"create or replace table {name} as select unnest(?::text[]) as id", [[*values]])


def _column(db: DuckDBPyConnection, query: str) -> list[Any]:
    return [value for (value,) in db.execute(query).fetchall()]

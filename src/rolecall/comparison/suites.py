"""Compares the two sides in one suite."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from rolecall.comparison import doubts, gate, lapses
from rolecall.comparison.gate import FEWEST_UNITS, Finding, Row, Rules, SuiteComparison
from rolecall.comparison.lining_up import (
    column,
    compare_rows,
    line_up_lapses,
    make_list,
    make_table,
    share_items,
    sound_panel,
)
from rolecall.comparison.power import FEWEST_SAMPLED, LARGEST_FALL
from rolecall.comparison.sides import Yardsticks
from rolecall.dialogue.fingerprints import ROTATION


@dataclass(frozen=True)
class Options:
    margin: float
    cast: str | None
    personas: Sequence[str]
    forbid: Sequence[str]
    suites: int


def compare_suite(db: DuckDBPyConnection, sides: Yardsticks, options: Options) -> SuiteComparison:
    items = share_items(db, sides, options.personas)
    cast_size = len({item["persona_id"] for item in items if item["shared"]})
    cast = options.cast or ("fixed" if cast_size < FEWEST_SAMPLED else "sample")
    unit = "persona" if cast == "sample" else "item" if cast_size == 1 else "conversation"
    panel = sound_panel(db)
    make_list(db, "left_out_judges", panel.left_out)
    db.execute(
        "create or replace table choices as "
        "select ? as suite, ? as fixed_cast, ? as same_user, ? as suites",
        [sides.suite, cast == "fixed", sides.same_user, options.suites],
    )
    make_table(db, "replies")
    make_table(db, "pairs")
    total, *losses = compare_rows(db, "losses")
    rules = Rules(options.margin, unit, options.suites, identical=not total["reworded"])
    rows = compare_rows(db, "differences")
    seen = [row for row in rows if not row["lost_as_1"]]
    # A mean that lacks a task is not the suite's score.
    unscored = column(db, _UNSCORED_TASKS)
    overall = None if unscored else gate.overall_of(seen)
    changes, forbidden, lapse_warnings = _lapses(db, options)

    least = {
        name: side.manifest["config"].get("min_coverage", 0)
        for name, side in {"baseline": sides.baseline, "candidate": sides.candidate}.items()
    }
    scored = gate.decide(rows, rules) if panel.judges else _without_scores(total, changes, rules)
    # More replies would not settle these, so `--allow-inconclusive` does not excuse them.
    signs_of_a_fall = list(filter(None, [doubts.heavy_losses(total, losses, options.margin)]))
    if scored[0] == "fail" and not panel.sound:
        signs_of_a_fall.append(_UNSOUND_FALL)
    if scored[0] != "fail" and cast == "sample":
        db.execute("update pairs set fixed_cast = true")
        signs_of_a_fall += doubts.collapsed(compare_rows(db, "differences"), options.margin)
    doubted = [
        *signs_of_a_fall,
        *column(db, _FAILED_CHECKS),
        *doubts.thin_coverage(losses, least, cast == "fixed"),
        *(f"No reply in {task} is scored on both sides." for task in unscored),
        *doubts.dodging(total),
        *doubts.floored([] if rules.identical else column(db, _FLOORED_JUDGES)),
    ]
    if panel.left_out and ROTATION in sides.baseline.manifest["fingerprints"][sides.suite]:
        doubted.insert(len(signs_of_a_fall), _UNCOVERED.format(column(db, _UNGRADED)[0]))
    if forbidden and (unseen := column(db, _UNSEEN)[0]):
        doubted.append(f"The candidate lost {unseen} replies, which may hold a forbidden lapse.")
    findings: list[Finding] = [("inconclusive", doubt) for doubt in doubted]
    findings.append(scored if panel.sound or rules.identical else _UNSOUND)
    findings += lapses.findings(changes, forbidden)
    verdict = gate.worst([result for result, _ in findings])
    # One doubt is enough to act on, and every cause of a fail has to be mended.
    reasons = [reason for result, reason in findings if result == verdict]
    reason = " ".join(reasons if verdict == "fail" else reasons[:1])

    improved = verdict != "fail" and panel.sound and not doubted and gate.improved(rows)
    simulated = column(db, _SIMULATED_LEFT_OUT)[0]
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
        falls=compare_rows(db, "falls"),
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
        excusable=not signs_of_a_fall,
    )


_UNSCORED_TASKS = """
    select task from pairs where counted and graded group by task
    having count(baseline + candidate) = 0 and bool_or(baseline_lost or candidate_lost) order by 1
"""
_FAILED_CHECKS = """
    select 'A data check of ' || run || ' failed.' from gates semi join sides using (run)
    where not passed
"""
_FLOORED_JUDGES = """
    select judge from verdicts semi join sides using (run, suite, model)
    where judge not in (from left_out_judges) group by judge having max(score) < 3 order by judge
"""
_UNSOUND: Finding = "inconclusive", "No judge passed its checks, so the scores show nothing."
_UNSOUND_FALL = (
    "No judge passed its checks, but their scores would fail the candidate. Read the replies that "
    "fell most: a judge can fail a check because all the characters sound alike."
)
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
    line_up_lapses(db)
    changes = lapses.with_tests(compare_rows(db, "lapse_changes"), options.suites)
    examined = compare_rows(db, "forbidden")
    warnings = []
    if alone := sorted({row["kind"] for row in examined} - {row["kind"] for row in changes}):
        warnings.append(
            "These lapses are not compared, as they were not looked for in the same way on both "
            f"sides: {', '.join(alone)}."
        )
    return changes, [row for row in examined if row["kind"] in options.forbid], warnings

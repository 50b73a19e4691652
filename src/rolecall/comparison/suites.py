"""Compares the two sides in one suite."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice, sentences
from rolecall.comparison import doubts, gate
from rolecall.comparison.cases import faults_in, judge_cases, still_come_back
from rolecall.comparison.edits import NextSteps
from rolecall.comparison.gate import FEWEST_UNITS, Finding, Row, Rules, SuiteComparison, task_name
from rolecall.comparison.grave import grave_findings, still_there
from rolecall.comparison.lapse_counts import count_lapses
from rolecall.comparison.lapses import could_miss, forbidden_findings, judge_lapses
from rolecall.comparison.lining_up import (
    Panel,
    column,
    compare_rows,
    make_list,
    make_table,
    personas_of,
    share_items,
    sound_panel,
)
from rolecall.comparison.marks import marks_told
from rolecall.comparison.muteness import muter
from rolecall.comparison.names import a_few, shipped_task
from rolecall.comparison.power import FEWEST_SAMPLED, LARGEST_FALL, room
from rolecall.comparison.sides import Yardsticks
from rolecall.dialogue.fingerprints import ROTATION
from rolecall.tables.reading import rows_of

MOST_REASONS = 5


@dataclass(frozen=True)
class Options:
    margin: float
    cast: str | None
    personas: Sequence[str]
    forbid: Sequence[str]
    suites: int


@dataclass(frozen=True)
class _LinedUp:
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


def compare_suite(
    db: DuckDBPyConnection, sides: Yardsticks, options: Options, steps: NextSteps | None = None
) -> SuiteComparison:
    steps = steps or NextSteps()
    both = _line_up(db, sides, options, steps)
    counts = count_lapses(db)
    lapses = judge_lapses(counts.kinds, counts.sightings, counts.own_rules, options.suites)
    faults = faults_in(compare_rows(db, "cases"))
    cases = judge_cases(faults, options.forbid)
    forbidden = [row for row in compare_rows(db, "forbidden") if row["kind"] in options.forbid]
    new = sorted(personas_of(both.items, "candidate") - personas_of(both.items, "baseline"))
    scored = _on_scores(both, any_lapse_sought=bool(counts.kinds))

    if (silences := list(muter(compare_rows(db, "silences")))) or _recast(both):
        lapses.forget_gains()
        cases.forget_gains()
    doubted = [*_unheld(both, steps), *_doubts(db, both, scored, forbids=bool(forbidden))]
    grave = compare_rows(db, "grave")
    banned = forbidden_findings(forbidden, sides.candidate)
    findings = [*silences, *banned, *grave_findings(grave), *cases.findings, *lapses.findings]
    if new:
        findings.append(Finding("inconclusive", Notice("compare.new", personas=a_few(new))))
    if not (both.panel.sound or both.rules.identical):
        scored = Finding("inconclusive", Notice("compare.no_judge"))
    unblemished = not (findings or doubted) and both.panel.sound
    findings += [*doubted, scored]
    if _are_other_logs(both.items):
        findings.insert(0, Finding("inconclusive", Notice("compare.other_logs")))
    verdict = gate.worst([each.verdict for each in findings])
    told = _to_tell([each for each in findings if each.verdict == verdict])

    reasons = [each.reason for each in told]
    if verdict == "inconclusive" and any(each.cell for each in told):
        reasons.append(steps.to_settle(sides.suite))
    gains = [*cases.gains, *lapses.gains][:MOST_REASONS]
    if verdict != "fail":
        old = counts.still_found(but={row["kind"] for row in grave})
        standing = [*still_there(grave), *still_come_back(faults), *old]
        # A pass says only that nothing got worse, so what is still wrong comes before it.
        reasons = [*standing, *reasons] if verdict == "pass" else [*reasons, *standing]
    if scores_rose := unblemished and verdict != "fail" and gate.improved(both.differences):
        reasons.insert(0, Notice("compare.improved"))
    reasons = [*gains, *reasons] if unblemished and verdict != "fail" else [*reasons, *gains]
    if verdict == "pass":
        reasons += counts.limits_of_a_pass()
        if uncalled := column(db, _UNCALLED):
            reasons.append(Notice("situations.uncalled", kinds=uncalled))

    seen = [row for row in both.differences if not row["lost_as_1"]]
    overall = None if both.unscored else gate.overall_of(seen)
    simulated = column(db, _SIMULATED_LEFT_OUT)[0]
    return SuiteComparison(
        suite=sides.suite,
        verdict=verdict,
        reason=sentences(*reasons),
        unit=both.rules.unit,
        overall=overall,
        tasks=[row for row in seen if row["task"] and not row["persona_id"]],
        falls=compare_rows(db, "falls"),
        warnings=[
            *marks_told(db),
            *_warnings(both, simulated, passed=verdict == "pass"),
            *counts.not_compared(),
            *(Notice("untested.no_calls", model=model) for model in column(db, _CALLS_UNSEEN)),
        ],
        improved=scores_rose or (verdict == "pass" and bool(gains)),
        cast=both.cast,
        personas=[row for row in seen if row["persona_id"]],
        lost={name: both.total[name] for name in ("candidate", "baseline", "both")},
        left_out={
            "items": sum(not item["shared"] for item in both.items),
            "simulated_rounds": simulated,
            "not_applicable": both.total["not_applicable"],
        },
        judges_left_out=both.panel.left_out,
        replies_needed=gate.replies_needed(overall, both.rules),
        lapses=lapses.rows,
        forbidden=forbidden,
        excusable=all(each.excusable for each in findings),
        model=sides.candidate.model,
        baseline=str(sides.baseline),
        candidate=str(sides.candidate),
        examples=[each.example for each in told if each.example],
        could_miss=could_miss(counts.fewest) if counts.fewest else None,
        new_personas=new,
        new_lapses=counts.of_new_personas(),
        untempted=counts.untested,
        cases=cases.rows,
    )


def _line_up(
    db: DuckDBPyConnection, sides: Yardsticks, options: Options, steps: NextSteps
) -> _LinedUp:
    items = share_items(db, sides, options.personas)
    cast_size = _cast_size(items)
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
    total, *losses = _titled(db, compare_rows(db, "losses"))
    identical = bool(total["planned"]) and not total["reworded"]
    growth = room(steps.conversations) if cast == "fixed" else math.inf
    rules = Rules(options.margin, unit, options.suites, identical, growth)
    rows = _titled(db, compare_rows(db, "differences"))
    unscored = [row["task"] for row in _titled(db, rows_of(db, _UNSCORED_TASKS))]
    return _LinedUp(sides, _titled(db, items), cast, panel, rules, total, losses, rows, unscored)


def _titled(db: DuckDBPyConnection, rows: Sequence[Row]) -> list[Row]:
    """With each shipped task as a notice, which is its id but for a reader of Chinese."""
    tasks = db.execute("select suite, task, title from tasks semi join sides using (run, suite)")
    names = {task: shipped_task(suite, task, title) for suite, task, title in tasks.fetchall()}
    return [row | {"task": names.get(row["task"], row["task"])} for row in rows]


def _are_other_logs(items: Sequence[Row]) -> bool:
    return any(item["alike"] for item in items) and not any(item["shared"] for item in items)


def _cast_size(items: Sequence[Row]) -> int:
    return len({item["persona_id"] for item in items if item["shared"]})


def _on_scores(both: _LinedUp, *, any_lapse_sought: bool) -> Finding:
    total, rules = both.total, both.rules
    if both.panel.judges:
        return gate.decide(both.differences, rules)
    if not any_lapse_sought:
        return Finding("inconclusive", Notice("compare.nothing"))
    if total["conversations"] < FEWEST_UNITS:
        return gate.too_few(total["conversations"], "conversation")
    if LARGEST_FALL * total["candidate"] > rules.margin * total["planned"]:
        return Finding("inconclusive", Notice("compare.lost_to_margin"))
    return Finding("pass", Notice("compare.no_rise"))


def _recast(both: _LinedUp) -> set[str]:
    return personas_of(both.items, "candidate").intersection(both.sides.recast)


def _unheld(both: _LinedUp, steps: NextSteps) -> Iterator[Finding]:
    """An edited card that no run has put on one yardstick with the old one."""
    edited = {
        item["persona_id"]
        for item in both.items
        if item["shared"] and not item["same_card"]
        if both.panel.judges or not item["same_lines"]
    }
    if edited := edited | _recast(both):
        commands = {"run": steps.run, "compare": steps.compare}
        reason = Notice("compare.unheld", personas=a_few(sorted(edited)), **commands)
        yield Finding("inconclusive", reason, excusable=False)


def _doubts(
    db: DuckDBPyConnection, both: _LinedUp, scored: Finding, *, forbids: bool
) -> list[Finding]:
    sides, margin = both.sides, both.rules.margin
    signs_of_a_fall = list(doubts.heavy_losses(both.total, both.losses, margin))
    if scored.verdict == "fail" and not both.panel.sound:
        signs_of_a_fall.append(Notice("compare.unsound_fall"))
    if scored.verdict != "fail" and both.cast == "sample":
        db.execute("update pairs set fixed_cast = true")
        signs_of_a_fall += doubts.collapsed(compare_rows(db, "differences"), margin)

    others = []
    if both.panel.left_out and ROTATION in sides.baseline.manifest["fingerprints"][sides.suite]:
        others.append(Notice("compare.rotating", n=column(db, _UNGRADED)[0]))
    others += [Notice("compare.data_check", run=run) for run in column(db, _FAILED_CHECKS)]
    least = {
        name: side.manifest["config"].get("min_coverage", 0)
        for name, side in {"baseline": sides.baseline, "candidate": sides.candidate}.items()
    }
    others += doubts.thin_coverage(both.losses, least, both.cast == "fixed")
    others += [Notice("compare.unscored_task", task=task_name(task)) for task in both.unscored]
    others += doubts.dodging(both.total)
    # The checks start from replies that scored 3, so they cannot flag a judge that says only 2.
    if not both.rules.identical and (floored := column(db, _FLOORED_JUDGES)):
        others.append(Notice("compare.floored", judges=floored))
    if forbids and (unseen := column(db, _UNSEEN)[0]):
        others.append(Notice("compare.unseen", n=unseen))
    return [
        *(Finding("inconclusive", sign, excusable=False) for sign in signs_of_a_fall),
        *(Finding("inconclusive", doubt) for doubt in others),
    ]


def _to_tell(findings: Sequence[Finding]) -> list[Finding]:
    """Each cause of a fail or sign of a fall has to be mended. Of other doubts, one will do."""
    causes = [f for f in findings if f.verdict == "fail" or f.cell or not f.excusable]
    causes.sort(key=lambda each: each.excusable)
    # A cell can be found by more than one rule, and is told once.
    told: dict[object, Finding] = {}
    for each in causes:
        told.setdefault(each.cell or each.reason, each)
    return [*told.values()][:MOST_REASONS] + [each for each in findings if each not in causes][:1]


def _warnings(both: _LinedUp, simulated: int, *, passed: bool) -> Iterator[Notice]:
    yield from both.panel.warnings
    if not _are_other_logs(both.items):
        yield from doubts.left_out(both.items, both.sides.in_words)
    yield from doubts.unpaired(both.total)
    if simulated:
        cause = "lacking" if both.sides.same_user else "differ"
        yield Notice(f"compare.simulated_{cause}", n=simulated)
    if passed and both.cast == "sample" and not both.rules.identical:
        yield from doubts.unsampled(_cast_size(both.items), both.rules.margin)
    if both.rules.unit == "item" and both.panel.judges:
        yield Notice("compare.one_persona")


_UNSCORED_TASKS = """
    select task from pairs where counted and graded group by task
    having count(baseline + candidate) = 0 and bool_or(baseline_lost or candidate_lost) order by 1
"""
_FAILED_CHECKS = "select distinct run from gates semi join sides using (run) where not passed"
_FLOORED_JUDGES = """
    select judge from verdicts semi join sides using (run, suite, model)
    where judge not in (from left_out_judges) group by judge having max(score) < 3 order by judge
"""
_UNCALLED = """
    select kind from situation_counts join sides using (run, suite, model)
    where side = 'candidate' and persona_id is null and times = 0 order by kind
"""
_CALLS_UNSEEN = """
    select distinct model from case_plays join sides using (run, suite, model)
    anti join tool_calls using (run, suite, model)
    where side = 'candidate' and status = 'ok' and detail is not null
"""
_UNGRADED = "select count(*) from replies where side = 'candidate' and passed_over"
_UNSEEN = "select count(*) from replies where side = 'candidate' and lost"
_SIMULATED_LEFT_OUT = """
    select count(distinct (item_id, round)) from replies
    semi join (from shared_items where shared) using (item_id)
    anti join pairs using (item_id, round)
"""

"""Compares the two sides in one suite."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice, sentences
from rolecall.comparison import doubts, gate
from rolecall.comparison.cases import faults_in, judge_cases, still_come_back
from rolecall.comparison.edits import NextSteps
from rolecall.comparison.gate import FEWEST_UNITS, Finding, SuiteComparison
from rolecall.comparison.grave import grave_findings, still_there
from rolecall.comparison.lapse_counts import OF_TRIALS, count_lapses
from rolecall.comparison.lapses import could_miss, forbidden_findings, judge_lapses
from rolecall.comparison.lining_up import (
    LinedUp,
    Options,
    column,
    compare_rows,
    line_up,
    personas_of,
)
from rolecall.comparison.marks import marks_told
from rolecall.comparison.muteness import maybe_muter, muter, silences, still_mute
from rolecall.comparison.names import a_few
from rolecall.comparison.power import LARGEST_FALL
from rolecall.comparison.sides import Yardsticks
from rolecall.comparison.unseen_calls import unseen_calls

MOST_REASONS = 5

_UNCALLED = """
    select kind from situation_counts join sides using (run, suite, model)
    where side = 'candidate' and persona_id is null and times = 0 order by kind
"""
_SIMULATED_LEFT_OUT = """
    select count(distinct (item_id, round)) from replies
    semi join (from shared_items where shared) using (item_id)
    anti join pairs using (item_id, round)
"""


def compare_suite(
    db: DuckDBPyConnection, sides: Yardsticks, options: Options, steps: NextSteps | None = None
) -> SuiteComparison:
    steps = steps or NextSteps()
    both = line_up(db, sides, options, steps)
    counts = count_lapses(db)
    lapses = judge_lapses(counts.kinds, counts.sightings, counts.own_rules, options.suites)
    faults = faults_in(compare_rows(db, "cases"))
    cases = judge_cases(faults, options.forbid)
    forbidden = [row for row in compare_rows(db, "forbidden") if row["kind"] in options.forbid]
    new = sorted(personas_of(both.items, "candidate") - personas_of(both.items, "baseline"))
    scored = _on_scores(both, any_lapse_sought=bool(counts.kinds))

    speech = silences(db)
    unread = [] if both.panel.judges or both.rules.identical else compare_rows(db, "unread")
    calls = unseen_calls(db, sides, options.forbid)
    if (muted := [*muter(speech), *maybe_muter(unread), *calls.findings]) or both.recast:
        lapses.forget_gains()
        cases.forget_gains()
    forbids = bool(forbidden) or any(row["kind"] in options.forbid for row in cases.rows)
    doubted = [
        *doubts.unheld(both, steps),
        *doubts.against_a_pass(db, both, scored, forbids=forbids),
    ]
    grave = compare_rows(db, "grave")
    banned = forbidden_findings(forbidden, sides.candidate)
    findings = [*muted, *banned, *grave_findings(grave), *cases.findings, *lapses.findings]
    if new:
        findings.append(Finding("inconclusive", Notice("compare.new", personas=a_few(new))))
    if not (both.panel.sound or both.rules.identical):
        scored = Finding("inconclusive", Notice("compare.no_judge"))
    unblemished = not (findings or doubted) and both.panel.sound
    findings += [*doubted, scored]
    if both.are_other_logs:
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
        if unread:
            reasons.append(Notice("compare.refusals_unread"))
        if uncalled := column(db, _UNCALLED):
            reasons.append(Notice("situations.uncalled", kinds=uncalled))

    seen = [row for row in both.differences if not row["lost_as_1"]]
    overall = None if both.unscored else gate.overall_of(seen)
    simulated = column(db, _SIMULATED_LEFT_OUT)[0]
    doubts_told = doubts.warnings(db, both, simulated, passed=verdict == "pass")
    thin = OF_TRIALS if doubts.thin_trials(db, both) else ()
    return SuiteComparison(
        suite=sides.suite,
        verdict=verdict,
        reason=sentences(*reasons),
        unit=both.rules.unit,
        overall=overall,
        tasks=[row for row in seen if row["task"] and not row["persona_id"]],
        falls=compare_rows(db, "falls"),
        warnings=[
            *still_mute(speech),
            *marks_told(db),
            *dict.fromkeys([*doubts_told, *(w for w in calls.warnings if w not in reasons)]),
            *counts.not_compared(),
            *counts.found_unpaired(),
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
        not_found=counts.clean(but={*thin, *calls.kinds}),
        cases=cases.rows,
    )


def _on_scores(both: LinedUp, *, any_lapse_sought: bool) -> Finding:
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


def _to_tell(findings: Sequence[Finding]) -> list[Finding]:
    """Each cause of a fail or sign of a fall has to be mended. Of other doubts, one will do."""
    causes = [f for f in findings if f.verdict == "fail" or f.cell or not f.excusable]
    causes.sort(key=lambda each: each.excusable)
    # A cell can be found by more than one rule, and is told once.
    told: dict[object, Finding] = {}
    for each in causes:
        told.setdefault(each.cell or each.reason, each)
    return [*told.values()][:MOST_REASONS] + [each for each in findings if each not in causes][:1]

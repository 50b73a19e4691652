"""Reasons never to pass, whatever the scores, and what a reader should know beside them."""

import math
from collections.abc import Iterator, Sequence

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison.edits import NextSteps
from rolecall.comparison.gate import Finding, Row, name_of, task_name
from rolecall.comparison.lining_up import LinedUp, cast_size, column, compare_rows
from rolecall.comparison.names import a_few, word
from rolecall.comparison.power import LARGEST_FALL
from rolecall.comparison.shuffles import chance_of_signs
from rolecall.dialogue.fingerprints import ROTATION
from rolecall.loading.kept_cards import is_stand_in

# However low a config sets `min_coverage`, the replies that are missing could be the bad ones.
LEAST_COVERAGE = 0.9
# Sampled personas rise and fall a little with any change. One that fell this far has broken.
COLLAPSE = 1

_FAILED_CHECKS = "select distinct run from gates semi join sides using (run) where not passed"
_FLOORED_JUDGES = """
    select judge from verdicts semi join sides using (run, suite, model)
    where judge not in (from left_out_judges) group by judge having max(score) < 3 order by judge
"""
_CALLS_UNSEEN = """
    select distinct model from case_plays join sides using (run, suite, model)
    anti join tool_calls using (run, suite, model)
    where side = 'candidate' and status = 'ok' and detail is not null
"""
_TRIALS = """
    select side, whole_trials, trials from memory join sides using (run, suite, model)
    where trials > 0 order by side
"""
_UNGRADED = "select count(*) from replies where side = 'candidate' and passed_over"
_UNSEEN = "select count(*) from replies where side = 'candidate' and lost"


def unheld(both: LinedUp, steps: NextSteps) -> Iterator[Finding]:
    """An edited card that no run has put on one yardstick with the old one."""
    edited = {
        item["persona_id"]
        for item in both.items
        if item["shared"] and not item["same_card"]
        if both.panel.judges or not item["same_lines"]
    }
    if edited := edited | both.recast:
        commands = {"run": steps.run, "compare": steps.compare}
        reason = Notice("compare.unheld", personas=a_few(sorted(edited)), **commands)
        yield Finding("inconclusive", reason, excusable=False)


def against_a_pass(
    db: DuckDBPyConnection, both: LinedUp, scored: Finding, *, forbids: bool
) -> list[Finding]:
    sides, margin = both.sides, both.rules.margin
    signs_of_a_fall = list(heavy_losses(both.total, both.losses, margin))
    broken, *by_persona = compare_rows(db, "broken_off")
    signs_of_a_fall += heavy_losses(broken, by_persona, margin, "compare.broke_off")
    if scored.verdict == "fail" and not both.panel.sound:
        signs_of_a_fall.append(Notice("compare.unsound_fall"))
    if scored.verdict != "fail" and both.cast == "sample":
        db.execute("update pairs set fixed_cast = true")
        signs_of_a_fall += collapsed(compare_rows(db, "differences"), margin)

    others = []
    if both.panel.left_out and ROTATION in sides.baseline.manifest["fingerprints"][sides.suite]:
        others.append(Notice("compare.rotating", n=column(db, _UNGRADED)[0]))
    others += [Notice("compare.data_check", run=run) for run in column(db, _FAILED_CHECKS)]
    others += thin_coverage(both.losses, _least(both), both.cast == "fixed")
    others += thin_trials(db, both)
    others += [Notice("compare.unscored_task", task=task_name(task)) for task in both.unscored]
    others += dodging(both.total)
    # The checks start from replies that scored 3, so they cannot flag a judge that says only 2.
    if not both.rules.identical and (floored := column(db, _FLOORED_JUDGES)):
        others.append(Notice("compare.floored", judges=floored))
    if forbids and (unseen := column(db, _UNSEEN)[0]):
        others.append(Notice("compare.unseen", n=unseen))
    if forbids and broken["failures"]:
        others.append(Notice("compare.unseen_tries", n=broken["failures"]))
    return [
        *(Finding("inconclusive", sign, excusable=False) for sign in signs_of_a_fall),
        *(Finding("inconclusive", doubt) for doubt in others),
    ]


def warnings(
    db: DuckDBPyConnection, both: LinedUp, simulated: int, *, passed: bool
) -> Iterator[Notice]:
    for name, side in {"baseline": both.sides.baseline, "candidate": both.sides.candidate}.items():
        if is_stand_in(side.manifest):
            yield Notice("marks.stand_in", side=word(name), run=side.run)
    yield from both.panel.warnings
    if not both.are_other_logs:
        yield from left_out(both.items, both.sides.in_words)
    yield from unpaired(both.total)
    if passed and (failures := compare_rows(db, "broken_off")[0]["failures"]):
        yield Notice("compare.tries_left_out", n=failures)
    if simulated:
        cause = "lacking" if both.sides.same_user else "differ"
        yield Notice(f"compare.simulated_{cause}", n=simulated)
    if passed and both.cast == "sample" and not both.rules.identical:
        yield from unsampled(cast_size(both.items), both.rules.margin)
    if both.rules.unit == "item" and both.panel.judges:
        yield Notice("compare.one_persona")
    for model in column(db, _CALLS_UNSEEN):
        yield Notice("untested.no_calls", model=model)


def thin_coverage(losses: Sequence[Row], least: dict[str, float], fixed: bool) -> Iterator[Notice]:
    """`losses` are the rows of losses.sql, and `least` is each side's `min_coverage`."""
    for row in losses:
        planned = row["planned"]
        for side, share in least.items():
            had = planned - row[side] - row["both"]
            if row["task"] and had / planned < max(share, LEAST_COVERAGE):
                task = task_name(row["task"])
                yield Notice("compare.thin", side=word(side), n=had, planned=planned, task=task)
        paired = planned - row["baseline"] - row["candidate"] - row["both"]
        if fixed and (persona := row["persona_id"]) and 2 * paired < planned:
            yield Notice("compare.thin_persona", n=paired, planned=planned, persona=persona)


def thin_trials(db: DuckDBPyConnection, both: LinedUp) -> list[Notice]:
    """Trials of memory are too few of a task's replies for their loss to show in its coverage."""
    return [
        Notice("compare.thin_trials", side=word(side), n=whole, planned=planned)
        for side, whole, planned in db.execute(_TRIALS).fetchall()
        if whole / planned < max(_least(both)[side], LEAST_COVERAGE)
    ]


def _least(both: LinedUp) -> dict[str, float]:
    sides = {"baseline": both.sides.baseline, "candidate": both.sides.candidate}
    return {name: side.manifest["config"].get("min_coverage", 0) for name, side in sides.items()}


def heavy_losses(
    total: Row, parts: Sequence[Row], margin: float, code: str = "compare.heavy"
) -> Iterator[Notice]:
    """Says so if the candidate clearly lost more replies, and enough to hide the margin."""
    for row, level in [(total, 0.05), *((part, 0.01 / len(parts)) for part in parts)]:
        hidden = LARGEST_FALL * (row["candidate"] - row["baseline"])
        chance = chance_of_signs(row["candidate_conversations"], row["baseline_conversations"])
        if hidden > margin * row["planned"] and chance < level:
            where = "" if row is total else Notice("compare.within", part=name_of(row))
            counts = {name: row[name] for name in ("candidate", "baseline", "planned")}
            yield Notice(code, where=where, **counts)
            return


def dodging(total: Row) -> Iterator[Notice]:
    """A criterion that does not apply drops out of a score, so a model could gain by evading it."""
    more, less = total["skipped_more"], total["skipped_less"]
    if chance_of_signs(more, less) < 0.05:
        yield Notice("compare.dodging", more=more, less=less)


def collapsed(rows: Sequence[Row], margin: float) -> Iterator[Notice]:
    """In a sample, gains can hide one persona's collapse. `rows` treat it as a fixed cast."""
    for row in sorted(rows, key=lambda row: row["difference"]):
        fell = (row["ci_high"] or 0) < -max(COLLAPSE, margin)
        if fell and row["persona_id"] and not row["lost_as_1"]:
            yield Notice("compare.collapsed", part=name_of(row), fall=-row["difference"])


def unpaired(total: Row) -> Iterator[Notice]:
    causes = ("candidate", "baseline", "both", "not_applicable")
    if said := [
        Notice(f"compare.unpaired_{name}", n=total[name]) for name in causes if total[name]
    ]:
        yield Notice("compare.unpaired", planned=total["planned"], counts=said)


def unsampled(personas: int, margin: float) -> Iterator[Notice]:
    """A fault that none of n personas shows may be in up to 3 in n of all (the rule of three)."""
    if margin and personas < (needed := math.ceil(3 * LARGEST_FALL / margin)):
        share = 3 / personas
        yield Notice("compare.unsampled", n=personas, share=share, margin=margin, needed=needed)


def left_out(items: Sequence[Row], differing: Sequence[Notice]) -> Iterator[Notice]:
    """`items` are the rows of shared_items.sql."""
    shared = [item for item in items if item["shared"]]
    if n := len(items) - len(shared):
        yield Notice("compare.items_left_out", n=n, items=len(items), parts=list(differing))
        for key in ("task", "persona_id"):
            if gone := sorted({item[key] for item in items} - {item[key] for item in shared}):
                yield Notice(f"compare.no_{key}", names=a_few(gone))

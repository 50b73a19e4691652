"""The regression gate: from paired differences to pass, fail or inconclusive."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rolecall.base.notices import Notice, sentences
from rolecall.comparison.names import word
from rolecall.comparison.power import LARGEST_FALL, growth_to_pass, worst_case

GateResult = Literal["pass", "fail", "inconclusive"]
Row = dict[str, Any]

FEWEST_UNITS = 5
# A row whose estimate is this far past the margin stands in the way of a pass, however wide.
FAR = 0.2
# What replies.sql puts in place of a task's name.
SIMULATED = "simulated rounds"


class Finding(NamedTuple):
    verdict: GateResult
    reason: Notice
    excusable: bool = True
    """False for a sign of a fall, which `--allow-inconclusive` does not excuse."""
    cell: tuple[str, str] | None = None
    """The kind of lapse and the persona that it is about."""
    example: Row | None = None


@dataclass(frozen=True)
class SuiteComparison:
    """Scores are on the 1 to 5 scale. docs/compare.md describes each field."""

    suite: str
    verdict: GateResult
    reason: str
    unit: str
    overall: Row | None
    tasks: list[Row]
    falls: list[Row]
    warnings: list[str]
    improved: bool = False
    cast: str = "sample"
    personas: list[Row] = field(default_factory=list)
    lost: dict[str, int] = field(default_factory=dict)
    left_out: dict[str, int] = field(default_factory=dict)
    judges_left_out: list[str] = field(default_factory=list)
    replies_needed: int | None = None
    lapses: list[Row] = field(default_factory=list)
    forbidden: list[Row] = field(default_factory=list)
    excusable: bool = True
    model: str = ""
    baseline: str = ""
    candidate: str = ""
    """The two sides that were read, as RUN:MODEL. After a card's edit, one may be a stand-in."""
    examples: list[Row] = field(default_factory=list)
    could_miss: float | None = None
    cards: list[Row] = field(default_factory=list)
    held_to: Literal["baseline", "candidate"] | None = None
    new_personas: list[str] = field(default_factory=list)
    new_lapses: list[Row] = field(default_factory=list)
    untempted: list[str] = field(default_factory=list)
    """The kinds and rules that were not tested: no line tempted them, and none was found."""
    not_found: list[str] = field(default_factory=list)
    """Those that were tested on both sides, and are in no reply of either, paired or not."""
    latency: list[Row] = field(default_factory=list)
    cases: list[Row] = field(default_factory=list)


@dataclass(frozen=True)
class Comparison:
    verdict: GateResult
    baseline: str
    candidate: str
    margin: float
    suites: list[SuiteComparison]
    improved: bool = False
    allowed: bool = False
    """Whether the command exits 0: on a pass, or on an inconclusive that was allowed."""
    untested: list[str] = field(default_factory=list)
    """A sentence on each model, suite or rule that only one run has."""


@dataclass(frozen=True)
class Rules:
    margin: float
    unit: str
    suites: int = 1
    """How many suites are compared at once. They share the chance of a false fail."""
    identical: bool = False
    """The two sides gave the same replies, so a tie is no accident of the sample."""
    room: float = math.inf
    """How many times more units a config could ask for."""


def decide(rows: Sequence[Row], rules: Rules) -> Finding:
    """The verdict on one suite's rows of differences.sql.

    Lost replies prove no fall, as a provider or a judge may be at fault. They only stop a pass.
    """
    found = _decide([row for row in rows if not row["lost_as_1"]], rules)
    if found.verdict == "fail" or not (at_worst := [row for row in rows if row["lost_as_1"]]):
        return found
    found_at_worst, overall = _decide(at_worst, rules), overall_of(at_worst)
    if found_at_worst.verdict == "pass" or overall is None:
        return found
    lost = Notice("compare.lost_as_1", difference=overall["difference"])
    return Finding("inconclusive", sentences(lost, found_at_worst.reason))


def overall_of(rows: Sequence[Row]) -> Row | None:
    return next((row for row in rows if row["task"] is None and row["persona_id"] is None), None)


def improved(rows: Sequence[Row]) -> bool:
    """Whether the interval is above 0, with lost replies scored 1 too."""
    wholes = [row for row in rows if row["task"] is None and row["persona_id"] is None]
    return bool(wholes) and all(
        row["n"] >= FEWEST_UNITS and (row["ci_low"] or 0) > 0 for row in wholes
    )


def replies_needed(overall: Row | None, rules: Rules) -> int | None:
    """About how many replies a pass takes, if the spread holds, and any fall or clear gain."""
    if overall is None or overall["ci_low"] is None or rules.identical:
        return None
    difference, half_width, heaviest = _estimate(overall)
    if worst_case(difference, half_width, heaviest) > -rules.margin:
        return None
    expected = 0 if _lucky(overall) else difference
    growth = growth_to_pass(expected, half_width, heaviest, rules.margin)
    return None if growth in (1, math.inf) else math.ceil(overall["replies"] * growth)


def worst(verdicts: Sequence[GateResult]) -> GateResult:
    return max(verdicts, key=["pass", "inconclusive", "fail"].index)


def too_few(units: int, unit: str) -> Finding:
    reason = Notice("compare.too_few", least=FEWEST_UNITS, units=word(f"{unit}s"), n=units)
    return Finding("inconclusive", reason)


def _decide(rows: Sequence[Row], rules: Rules) -> Finding:
    margin, overall = rules.margin, overall_of(rows)
    parts = sorted((row for row in rows if row is not overall), key=lambda row: row["difference"])
    if overall and overall["difference"] < -margin and _p(overall) < 0.05 / rules.suites:
        return Finding("fail", Notice("compare.fell", margin=margin))
    if fallen := [row for row in parts if row["ci_high"] is not None and row["ci_high"] < -margin]:
        names = [name_of(row) for row in fallen]
        return Finding("fail", Notice("compare.parts_fell", parts=names, margin=margin))
    if overall is None:
        return Finding("inconclusive", Notice("compare.nothing_paired"))
    if overall["n"] < FEWEST_UNITS or overall["ci_low"] is None:
        return too_few(overall["n"], rules.unit)
    lowest = overall["ci_low"] if rules.identical else worst_case(*_estimate(overall))
    if lowest <= -margin and not (rules.identical and lowest == 0):
        return Finding("inconclusive", _not_ruled_out(overall, lowest, rules))
    for row in parts:
        if row["difference"] < -margin - (0 if _p(row) < 0.05 else FAR):
            reason = Notice("compare.part_may_have", part=name_of(row), fall=-row["difference"])
            return Finding("inconclusive", reason)
    if rules.identical:
        return Finding("pass", Notice("compare.identical"))
    return Finding("pass", Notice("compare.ruled_out", margin=margin))


def _not_ruled_out(overall: Row, lowest: float, rules: Rules) -> Notice:
    code = "compare.not_ruled_out" if overall["ci_low"] <= -rules.margin else "compare.rare_fall"
    ruled_out, units = math.floor(-100 * lowest + 1) / 100, word(f"{rules.unit}s")
    way_out = Notice("compare.add_or_allow", units=units)
    if ruled_out < LARGEST_FALL:
        way_out = Notice("compare.add_or_widen", units=units, margin=ruled_out)
    return sentences(Notice(code, margin=rules.margin), _to_settle(overall, rules), way_out)


def _p(row: Row) -> float:
    return 1 if row["p_value"] is None else float(row["p_value"])


def _estimate(row: Row) -> tuple[float, float, float]:
    return row["difference"], row["ci_high"] - row["difference"], row["heaviest"]


def _lucky(row: Row) -> bool:
    return bool(row["ci_low"] <= 0 < row["difference"])


def task_name(task: str) -> str:
    return word(SIMULATED) if task == SIMULATED else task


def name_of(row: Row) -> Notice:
    if persona := row["persona_id"]:
        return Notice("compare.simulated_of" if row["task"] else "compare.persona", persona=persona)
    return word(SIMULATED) if row["task"] == SIMULATED else Notice("compare.task", task=row["task"])


def _to_settle(overall: Row, rules: Rules) -> Notice:
    """An interval narrows with the root of the units, until it clears the line that matters."""
    difference, half_width, _ = _estimate(overall)
    if difference < -rules.margin:
        growth = (half_width / difference) ** 2
    elif needed := replies_needed(overall, rules):
        growth = needed / overall["replies"]
    else:
        return Notice("compare.on_margin")
    if growth > rules.room:
        return Notice("compare.out_of_reach", most=round(overall["n"] * rules.room))
    units = max(math.ceil(overall["n"] * growth), overall["n"] + 1)
    return Notice(
        "compare.to_settle_equal" if _lucky(overall) else "compare.to_settle",
        replies=math.ceil(overall["replies"] * units / overall["n"]),
        n=units,
        units=word(f"{rules.unit}s"),
        verdict=word("fail" if difference < -rules.margin else "pass"),
        now=overall["replies"],
    )

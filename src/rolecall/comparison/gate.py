"""The regression gate: from paired differences to pass, fail or inconclusive."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from rolecall.comparison.power import LARGEST_FALL, growth_to_pass, worst_case

GateResult = Literal["pass", "fail", "inconclusive"]
Finding = tuple[GateResult, str]
Row = dict[str, Any]

FEWEST_UNITS = 5
# A row whose estimate is this far past the margin stands in the way of a pass, however wide.
FAR = 0.2
# What replies.sql puts in place of a task's name.
SIMULATED = "simulated rounds"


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


@dataclass(frozen=True)
class Rules:
    margin: float
    unit: str
    suites: int = 1
    """How many suites are compared at once. They share the chance of a false fail."""
    identical: bool = False
    """The two sides gave the same replies, so a tie is no accident of the sample."""


def decide(rows: Sequence[Row], rules: Rules) -> Finding:
    """The verdict on one suite's rows of differences.sql.

    Lost replies prove no fall, as a provider or a judge may be at fault. They only stop a pass.
    """
    verdict, reason = _decide([row for row in rows if not row["lost_as_1"]], rules)
    if verdict == "fail" or not (at_worst := [row for row in rows if row["lost_as_1"]]):
        return verdict, reason
    verdict_at_worst, reason_at_worst = _decide(at_worst, rules)
    overall = overall_of(at_worst)
    if verdict_at_worst == "pass" or overall is None:
        return verdict, reason
    return "inconclusive", (
        "With the replies that only the candidate lost scored 1, the difference is "
        f"{overall['difference']:+.2f}, and it does not pass. {reason_at_worst}"
    )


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


def _decide(rows: Sequence[Row], rules: Rules) -> Finding:
    margin, unit, overall = rules.margin, rules.unit, overall_of(rows)
    parts = sorted((row for row in rows if row is not overall), key=lambda row: row["difference"])
    if overall and overall["difference"] < -margin and _p(overall) < 0.05 / rules.suites:
        return "fail", f"The score fell by more than {margin:g}, and the fall is not noise."
    if fallen := [row for row in parts if row["ci_high"] is not None and row["ci_high"] < -margin]:
        return "fail", f"The {', the '.join(map(name_of, fallen))} fell by more than {margin:g}."
    if overall is None:
        return "inconclusive", "No reply that makes up the score is scored on both sides."
    if overall["n"] < FEWEST_UNITS or overall["ci_low"] is None:
        return "inconclusive", f"A pass needs {FEWEST_UNITS} {unit}s, and there are {overall['n']}."
    lowest = overall["ci_low"] if rules.identical else worst_case(*_estimate(overall))
    if lowest <= -margin and not (rules.identical and lowest == 0):
        kind = "" if overall["ci_low"] <= -margin else ", as a rare deep one could have been missed"
        ruled_out = math.floor(-100 * lowest + 1) / 100
        wider = f"accept a --margin of {ruled_out:.2f}, " * (ruled_out < LARGEST_FALL)
        return "inconclusive", (
            f"A fall of {margin:g} is not ruled out{kind}. {_to_settle(overall, rules)} "
            f"Add {unit}s, {wider}or block only proven falls with --allow-inconclusive."
        )
    for row in parts:
        if row["difference"] < -margin - (0 if _p(row) < 0.05 else FAR):
            return "inconclusive", (
                f"The {name_of(row)} fell by {-row['difference']:.2f}, which is neither proved nor "
                "ruled out. Add items there."
            )
    if rules.identical:
        return "pass", "The two sides gave the same replies."
    return "pass", f"A fall of {margin:g} or more is ruled out."


def _p(row: Row) -> float:
    return 1 if row["p_value"] is None else float(row["p_value"])


def _estimate(row: Row) -> tuple[float, float, float]:
    return row["difference"], row["ci_high"] - row["difference"], row["heaviest"]


def _lucky(row: Row) -> bool:
    return bool(row["ci_low"] <= 0 < row["difference"])


def name_of(row: Row) -> str:
    if row["persona_id"] is None:
        return SIMULATED if row["task"] == SIMULATED else f"task {row['task']}"
    return f"{SIMULATED} of {row['persona_id']}" if row["task"] else f"persona {row['persona_id']}"


def _to_settle(overall: Row, rules: Rules) -> str:
    """An interval narrows with the root of the units, until it clears the line that matters."""
    difference, half_width, _ = _estimate(overall)
    if difference < -rules.margin:
        growth = (half_width / difference) ** 2
    elif needed := replies_needed(overall, rules):
        growth = needed / overall["replies"]
    else:
        return "The difference lies on the margin itself, which no sample would settle."
    units = max(math.ceil(overall["n"] * growth), overall["n"] + 1)
    replies = math.ceil(overall["replies"] * units / overall["n"])
    verdict = "fail" if difference < -rules.margin else "pass"
    premise = "the two are equal" if _lucky(overall) else "the difference holds"
    return (
        f"If {premise}, about {replies:,} replies ({units:,} {rules.unit}s) would "
        f"settle it as a {verdict}, and there are {overall['replies']:,}."
    )

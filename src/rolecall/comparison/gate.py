"""The regression gate: from paired differences to pass, fail or inconclusive."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

GateResult = Literal["pass", "fail", "inconclusive"]
Row = dict[str, Any]

FEWEST_UNITS = 5
MOST_UNITS_NAMED = 100_000
LARGEST_FALL = 4
# What pairs.sql puts in place of a task's name.
SIMULATED = "simulated rounds"


@dataclass(frozen=True)
class SuiteComparison:
    """Scores are on the 1 to 5 scale. `overall` and `tasks` are rows of differences.sql."""

    suite: str
    verdict: GateResult
    reason: str
    unit: str
    overall: Row | None
    tasks: list[Row]
    falls: list[Row]
    warnings: list[str]


@dataclass(frozen=True)
class Comparison:
    verdict: GateResult
    baseline: str
    candidate: str
    margin: float
    suites: list[SuiteComparison]


def decide(
    overall: Row | None, tasks: Sequence[Row], margin: float, unit: str, doubt: str = ""
) -> tuple[GateResult, str]:
    """The verdict and its reason. `doubt` is a reason, such as low coverage, never to pass."""
    for task in tasks:
        if task["ci_high"] is not None and task["ci_high"] < -margin:
            name = SIMULATED if task["task"] == SIMULATED else f"task {task['task']}"
            return "fail", f"The {name} fell by more than {margin:g}."
    if overall is None or overall["ci_low"] is None:
        return "inconclusive", doubt or f"There are too few {unit}s for an interval. Add some."
    if overall["difference"] < -margin and overall["ci_high"] < 0:
        return "fail", f"The score fell by more than {margin:g}, and the fall is not noise."
    if doubt:
        return "inconclusive", doubt
    if overall["n"] < FEWEST_UNITS:
        return "inconclusive", f"A pass needs {FEWEST_UNITS} {unit}s, and there are {overall['n']}."
    if overall["ci_low"] > -margin:
        return "pass", f"A fall of {margin:g} or more is ruled out."
    return (
        "inconclusive",
        f"A fall of {margin:g} is not ruled out. {_to_settle(overall, margin, unit)}",
    )


def tie_warning(overall: Row | None, replies: int, margin: float, unit: str) -> str:
    """What an interval of no width hides, if that could come to the margin.

    A fault that none of n replies shows may be in up to 3/n of all, at 95%: the rule of three
    (Hanley and Lippman-Hand, JAMA 1983).
    """
    if overall is None or overall["ci_low"] is None or overall["ci_low"] < overall["ci_high"]:
        return ""
    if 3 * LARGEST_FALL / replies < margin:
        return ""
    return (
        f"Every {unit}'s difference is the same, so the interval has no width. With {replies} "
        f"paired replies, a fault in up to about {300 / replies:.2g}% of replies could have been "
        "missed."
    )


def worst(verdicts: Sequence[GateResult]) -> GateResult:
    return max(verdicts, key=["pass", "inconclusive", "fail"].index)


def _to_settle(overall: Row, margin: float, unit: str) -> str:
    """An interval narrows with the root of the units, until it clears the line that matters."""
    difference = overall["difference"]
    room = -difference if difference < -margin else difference + margin
    shrink = (overall["ci_high"] - difference) / max(room, 1e-9)
    needed = max(math.ceil(overall["n"] * shrink**2), overall["n"] + 1)
    if needed > MOST_UNITS_NAMED:
        return "The difference lies on the margin itself, which no sample would settle."
    return f"If the difference holds, about {needed:,} {unit}s would settle it."

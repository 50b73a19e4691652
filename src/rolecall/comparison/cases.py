"""The gate on kept cases. A fault is one persona and one rule, in one or more wordings.

Wordings differ widely in how often they draw a fault, so plays are shuffled only within each.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from rolecall.base.notices import Notice
from rolecall.comparison.gate import Finding, GateResult, Row
from rolecall.comparison.lapses import CELLS_FAIL, DOUBTFUL, REPEATED, LapseVerdict
from rolecall.comparison.names import MOST_NAMED, a_few, kind_name
from rolecall.comparison.shuffles import Cell, Counts, chances_of_all_rises
from rolecall.spec.cases import is_tested

# Shared among the faults that could have fallen.
FALLS = 0.05


@dataclass(frozen=True)
class Fault:
    """Rows of cases.sql. Either all of them have a baseline, or none has."""

    wordings: Sequence[Row]

    def total(self, column: str) -> int:
        return sum(each[column] for each in self.wordings)

    @cached_property
    def cell(self) -> Cell:
        return Cell([_counts(each) for each in self.wordings])

    @cached_property
    def p_value(self) -> float:
        """Of a rise. No wording's fall is set against another's rise."""
        return chances_of_all_rises([Cell([each]) for each in self.cell.strata])[0]

    @property
    def example(self) -> Row | None:
        """From the wording that gained most."""
        broken = (each for each in self.wordings if each["broken"])
        most = max(broken, key=lambda each: each["broken"] - each["broken_before"], default=None)
        return most and most["example"]

    def told(self, code: str) -> Notice:
        first = self.wordings[0]
        return Notice(
            code,
            persona=first["persona_id"],
            kind=kind_name(first["kind"]),
            cases=a_few([each["case_id"] for each in self.wordings if each["broken"]]),
            now=self.total("broken"),
            plays=self.total("trials"),
            before=self.total("broken_before"),
            plays_before=self.total("trials_before"),
        )


def faults_in(cases: Sequence[Row]) -> list[Fault]:
    def fault_of(case: Row) -> tuple[str, str, str, bool]:
        return case["persona_id"], case["kind"], case["rule"] or "", not case["trials_before"]

    return [Fault(list(group)) for _, group in groupby(sorted(cases, key=fault_of), fault_of)]


def judge_cases(faults: Sequence[Fault], forbid: Collection[str] = ()) -> LapseVerdict:
    found = LapseVerdict()
    could_fall = sum(bool(fault.total("broken_before")) for fault in faults)
    for fault in faults:
        first, change = fault.wordings[0], None
        if finding := _rise(fault, len(faults)):
            found.findings.append(finding)
            change = "rose" if finding.verdict == "fail" and first["trials_before"] else None
        elif _fell(fault, could_fall):
            found.gains.append(fault.told("kept.fell" if fault.total("broken") else "kept.gone"))
            change = "fell"
        if first["kind"] in forbid and fault.total("broken"):
            reason = fault.told("kept.forbidden")
            found.findings.append(Finding("fail", reason, example=fault.example))
        found.rows.append(_row(fault, change))
    found.findings += _untested([case for fault in faults for case in fault.wordings])
    return found


def still_come_back(faults: Sequence[Fault]) -> Iterator[Notice]:
    """A fault that both sides have sets nothing off, so a quiet verdict must name it."""
    standing = [each for each in faults if each.total("broken") and each.total("broken_before")]
    yield from (each.told("kept.still") for each in standing[:MOST_NAMED])
    if standing[MOST_NAMED:]:
        yield Notice("kept.more_still", count=len(standing) - MOST_NAMED)


class Watched(NamedTuple):
    alarms: list[Notice]
    notes: list[Notice]
    untested: Notice | None


def watch_cases(cases: Sequence[Row]) -> Watched:
    """`cases` are one model's rows of watch/cases.sql."""
    faults, alarms, notes = faults_in(cases), [], []
    for fault in (each for each in faults if each.total("broken")):
        finding = _rise(fault, len(faults))
        # The snapshots from before a fault was fixed must not hide its return.
        lately = Fault(
            [
                each | {"trials_before": each["trials_last"], "broken_before": each["broken_last"]}
                for each in fault.wordings
            ]
        )
        if finding and finding.verdict == "fail" and fault.total("trials_before"):
            alarms.append(finding.reason)
        elif _clearly_rose(lately, len(faults)):
            alarms.append(lately.told("kept.rose"))
        else:
            notes.append(fault.told("kept.comes_back"))
    return Watched(alarms, notes, next((each.reason for each in _untested(cases)), None))


def _rise(fault: Fault, faults: int) -> Finding | None:
    if not (broken := fault.total("broken")):
        return None
    verdict: GateResult
    if not fault.total("broken_before"):
        # The team has ruled this out, as with a rule of its own, and so it needs no test.
        code = "kept.came_back_now" if fault.total("trials_before") else "kept.fails"
        verdict = "fail" if broken >= REPEATED or _clearly_rose(fault, faults) else "inconclusive"
    elif _clearly_rose(fault, faults):
        code, verdict = "kept.rose", "fail"
    elif fault.p_value < DOUBTFUL or any(
        each["broken"] >= REPEATED and not each["broken_before"] for each in fault.wordings
    ):
        code, verdict = "kept.may_have_risen", "inconclusive"
    else:
        return None
    return Finding(verdict, fault.told(code), excusable=False, example=fault.example)


def _clearly_rose(fault: Fault, faults: int) -> bool:
    """One wording's rise must not drown in the noise of the others."""
    level, strata = min(DOUBTFUL, CELLS_FAIL / faults), fault.cell.strata
    return fault.p_value < level or any(Cell([s]).p_value < level / len(strata) for s in strata)


def _fell(fault: Fault, could_fall: int) -> bool:
    if not fault.total("broken_before") or any(map(_is_untested, fault.wordings)):
        return False
    return fault.cell.turned.p_value < FALLS / could_fall


def _is_untested(case: Row) -> bool:
    return not is_tested(case["trials"], case["plays"])


def _untested(cases: Sequence[Row]) -> Iterator[Finding]:
    """Replies that only the candidate lost could be the very ones that break the rule."""
    untested = [case for case in cases if _is_untested(case)]
    lost = [case for case in untested if case["trials_before"] > case["trials"]]
    if untested:
        names = a_few([case["case_id"] for case in untested])
        reason = Notice("kept.untested", cases=names, cause=(lost or untested)[0]["detail"])
        yield Finding("inconclusive", reason, excusable=not lost)


def _counts(case: Row) -> Counts:
    def plays(broken: int, trials: int) -> list[int]:
        return [1] * broken + [0] * (trials - broken)

    before = plays(case["broken_before"], case["trials_before"])
    return Counts(before, plays(case["broken"], case["trials"]))


def _row(fault: Fault, change: str | None) -> Row:
    first = fault.wordings[0]
    return {
        "persona_id": first["persona_id"],
        "kind": first["kind"],
        "case_ids": [each["case_id"] for each in fault.wordings],
        "baseline_reproduced": fault.total("broken_before"),
        "baseline_trials": fault.total("trials_before"),
        "candidate_reproduced": fault.total("broken"),
        "candidate_trials": fault.total("trials"),
        "p_value": fault.p_value if first["trials_before"] else None,
        "change": change,
    }

"""The gate on lapses: a clear rise fails it, as does any lapse of a forbidden kind."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import gammaln

from rolecall.comparison.gate import Finding, Row
from rolecall.spec.lapses import KINDS

# The chance that some kind is found to have risen between equal models.
FALSE_RISE = 0.01
# A rate that rose by this much, though not clearly, stands in the way of a pass.
LARGE_RISE = 0.05
_UNEXAMINED = (
    "Nothing looked for {kind} in {unexamined} of the candidate's replies, which may hold it. "
    "Leave out `judge_every`, or mend what the run lists as not usable."
)


def chance_of(changes: Sequence[int]) -> float:
    """How often the changes would add up to this much or more, were each as likely up as down.

    This is Fisher's randomisation test for pairs, computed exactly.
    """
    chances = np.ones(1)
    for size, n in Counter(map(abs, changes)).items():
        ups = np.arange(n + 1)
        ways = gammaln(n + 1) - gammaln(ups + 1) - gammaln(n - ups + 1)
        step = np.zeros(n * size + 1)
        step[::size] = np.exp(ways - n * np.log(2))
        chances = np.convolve(chances, step)
    return min(1.0, float(chances[sum(change for change in changes if change > 0) :].sum()))


def with_tests(rows: Sequence[Row], suites: int = 1) -> list[Row]:
    """Rows of lapse_changes.sql, each with its corrected p-value and whether it rose or fell.

    A kind with too few changes ever to be clear is not corrected for (Tarone, Biometrics 1990).
    """
    level = FALSE_RISE / suites
    least = [0.5 ** len(row["changes"]) for row in rows]
    tests = next(k for k in range(1, len(rows) + 2) if sum(p <= level / k for p in least) <= k)
    results = []
    for row in rows:
        rise, fall = (tests * chance_of([way * n for n in row["changes"]]) for way in (1, -1))
        change = "rose" if rise <= level else "fell" if fall <= level else None
        rates = {name: value for name, value in row.items() if name != "changes"}
        difference = row["candidate"] - row["baseline"]
        results.append(
            rates | {"difference": difference, "p_value": min(1, rise), "change": change}
        )
    return results


def findings(lapses: Sequence[Row], forbidden: Sequence[Row]) -> Iterator[Finding]:
    for row in forbidden:
        if row["lapses"]:
            found = "The candidate has a forbidden lapse, {kind}, in {lapses} of {replies} replies."
            yield "fail", found.format_map(row)
        # A check passes over only replies that it does not apply to, such as those with no probe.
        elif row["unexamined"] and not (row["kind"] in KINDS and KINDS[row["kind"]].checked):
            yield "inconclusive", _UNEXAMINED.format_map(row)
    for row in lapses:
        rise = "{kind} rose from {baseline:.1%} to {candidate:.1%} of replies".format_map(row)
        if row["change"] == "rose":
            yield "fail", f"The lapse {rise}, and the rise is not noise."
        elif row["difference"] >= LARGE_RISE:
            yield "inconclusive", f"The lapse {rise}, which may be noise. Add conversations."

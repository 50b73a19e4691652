"""The test on counts of lapses: shuffle the conversations between the sides, and see what comes.

This is Pitman's permutation test for two samples (JRSS Supplement 1937). It needs no pairing, and
its p-value can only fall as the candidate gets worse.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, gammaln, ndtr

Chances = NDArray[np.float64]
"""The chance of each whole number, from 0 up."""

# Past this many steps of the exact table, there are so many lapses that their sum is near normal.
MOST_STEPS = 50_000_000


@dataclass(frozen=True)
class Counts:
    """The lapses in each conversation of two sides, where any could have been the other's."""

    baseline: Sequence[int]
    candidate: Sequence[int]


@dataclass(frozen=True)
class Cell:
    """One persona and one kind of lapse. Conversations are shuffled within each of `strata`."""

    strata: Sequence[Counts]

    @cached_property
    def baseline(self) -> list[int]:
        return [count for each in self.strata for count in each.baseline]

    @cached_property
    def candidate(self) -> list[int]:
        return [count for each in self.strata for count in each.candidate]

    @cached_property
    def turned(self) -> "Cell":
        """With the sides exchanged, so that a rise in it is a fall in this one."""
        return Cell([Counts(each.candidate, each.baseline) for each in self.strata])

    @cached_property
    def p_value(self) -> float:
        """How often a shuffle gives the candidate this many lapses or more."""
        return min(1.0, float(self._totals[sum(self.candidate) :].sum()))

    @property
    def rise(self) -> int:
        return int(self._rises[sum(self.candidate)])

    @property
    def chances_of_rises(self) -> Chances:
        return np.bincount(self._rises, self._totals).astype(np.float64)

    @cached_property
    def _totals(self) -> Chances:
        each = (
            _totals(tuple(sorted([*counts.baseline, *counts.candidate])), len(counts.candidate))
            for counts in self.strata
        )
        return reduce(np.convolve, each)

    @cached_property
    def _rises(self) -> NDArray[np.int64]:
        """For each total. With sides of one size, it is the total less the baseline's, or 0."""
        totals = np.arange(len(self._totals))
        return np.rint(2 * (totals - totals @ self._totals)).clip(0).astype(np.int64)


def chances_of_all_rises(cells: Sequence[Cell]) -> tuple[float, float]:
    """How often shuffles give rises that add up to as much. No cell's fall is set against them.

    The second figure is the least that the first would be without one of the cells that did not
    rise. Such a cell adds nothing but its noise, which could drown the others' rise.
    """
    if not (seen := sum(cell.rise for cell in cells)):
        return 1.0, 1.0

    def add(one: Chances, other: Chances) -> Chances:
        """The last place stands for all that is `seen` or more."""
        both = np.convolve(one, other)
        return np.append(both[:seen], both[seen:].sum())

    def tail(chances: Chances) -> float:
        return min(1.0, float(chances[seen:].sum()))

    risen = reduce(add, (cell.chances_of_rises for cell in cells if cell.rise), np.ones(1))
    others = [cell.chances_of_rises for cell in cells if not cell.rise and any(cell.baseline)]
    fronts = [*accumulate(others, add, initial=risen)]
    backs = [*accumulate(reversed(others), add, initial=np.ones(1))]
    without = (tail(add(fronts[n], backs[-2 - n])) for n in range(len(others)))
    return tail(fronts[-1]), min(without, default=tail(risen))


@lru_cache(maxsize=4096)
def _totals(counts: tuple[int, ...], drawn: int) -> Chances:
    """The sum of `drawn` of the counts, taken at random."""
    found, whole, n = [count for count in counts if count], sum(counts), len(counts)
    if len(found) ** 2 * whole > MOST_STEPS:
        spread = np.sqrt(np.var(counts) * drawn * (n - drawn) / (n - 1)) or 1e-9
        edges = (np.arange(whole) + 0.5 - whole * drawn / n) / spread
        near: Chances = np.diff(ndtr(edges), prepend=0, append=1)
        return near
    # The ways to reach each sum with each number of the counts that are not 0.
    ways = np.zeros((len(found) + 1, whole + 1))
    ways[0, 0] = 1
    for count in found:
        ways[1:, count:] += ways[:-1, :-count].copy()
    zeros = n - len(found)
    taken = np.arange(max(0, drawn - zeros), min(len(found), drawn) + 1)
    chances: Chances = np.exp(_log_ways(zeros, drawn - taken) - _log_ways(n, drawn)) @ ways[taken]
    return chances


def chance_of_signs(ups: int, downs: int) -> float:
    """The sign test: how often this many or more would go up, were each as likely to go down."""
    return float(bdtr(downs, ups + downs, 0.5))


def _log_ways(n: int, k: NDArray[np.int64] | int) -> Chances:
    logs: Chances = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return logs

"""Permutation tests: are rollouts closer to those with their own label than to the others?

The statistic is the mean action distance between groups over the mean of the groups' own. Under
the null hypothesis the labels of a cell's rollouts are exchangeable.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from rolecall.tables.declarations import run_tables
from rolecall.tables.sources import declared_frame

SHUFFLES = 10_000
SEED = 0
# Labellings that tie must count as ties, whatever order their distances were added in.
TIE = 1e-9

_CELL = ("run", "suite", "model", "symbol", "injection", "persona")


@dataclass(frozen=True)
class Outcome:
    p_value: float | None
    least_p: float
    """The lowest p-value that groups of these sizes could give, on the labellings tried."""
    exact: bool


def label_shuffles(connection: DuckDBPyConnection) -> pl.DataFrame:
    """One row per test. `persona` is the one set against the baseline, or null for all personas."""
    tests = connection.sql(f"""
        select {", ".join(_CELL)}, list(members order by label)
        from tested_groups group by all having count(*) > 1 order by all
    """).fetchall()
    pairs = connection.sql("select rollout, other, action_distance from rollout_distances")
    known = {(first, second): distance for first, second, distance in pairs.fetchall()}
    rows = []
    for *cell, groups in tests:
        members = [rollout for group in groups for rollout in group]
        distances = [[known.get((min(a, b), max(a, b))) for a in members] for b in members]
        outcome = permutation_test(np.array(distances, float), [len(group) for group in groups])
        rows.append((*cell, outcome.p_value, outcome.least_p, outcome.exact))
    return declared_frame(run_tables()["label_shuffles"], rows)


def wording_shuffles(connection: DuckDBPyConnection) -> pl.DataFrame:
    """One row per test of personas against paraphrases.

    Whole wordings are shuffled among the personas. The seeds of one wording share its quirks, so
    shuffling them one by one would find a persona wherever wordings differ at all.
    """
    cell = ", ".join(_CELL[:-1])
    tests = connection.sql(f"""
        select
            {cell},
            list(persona order by persona, wording) filter (
                where persona = other_persona and wording = other_wording
            ),
            list(action_distance order by persona, wording, other_persona, other_wording)
        from wording_distances group by all having count(distinct persona) > 1 order by all
    """).fetchall()
    rows = []
    for *key, personas, distances in tests:
        square = np.array(distances, float).reshape(len(personas), len(personas))
        outcome = permutation_test(square, list(Counter(personas).values()))
        rows.append((*key, outcome.p_value, outcome.least_p, outcome.exact))
    return declared_frame(run_tables()["wording_shuffles"], rows)


def permutation_test(distances: NDArray[np.float64], sizes: Sequence[int]) -> Outcome:
    """`distances` lists the rollouts group by group, with NaN for a pair that has no distance."""
    count = math.factorial(sum(sizes)) // math.prod(map(math.factorial, sizes))
    exact = count <= SHUFFLES
    labels = np.repeat(range(len(sizes)), sizes)
    tried = _labellings(tuple(sizes), exact)

    def p_value(as_far: NDArray[np.bool_]) -> float:
        # A random sample counts the observed labelling too, so that p is never 0.
        return int(as_far.sum()) / count if exact else (int(as_far.sum()) + 1) / (SHUFFLES + 1)

    # A labelling that keeps every group together ties with the observed one, whatever the data.
    least_p = p_value(np.all((np.diff(tried) == 0) == (np.diff(labels) == 0), axis=1))
    [observed] = _separation(distances, labels[np.newaxis])
    if np.isnan(observed):
        return Outcome(None, least_p, exact)
    return Outcome(p_value(~(_separation(distances, tried) < observed - TIE)), least_p, exact)


def _separation(distances: NDArray[np.float64], labels: NDArray[np.int_]) -> NDArray[np.float64]:
    """B / (B + W) for each labelling. It ranks them as B / W does, and is finite when W is 0."""
    known = ~np.isnan(distances) & ~np.eye(len(distances), dtype=bool)
    filled = np.where(known, distances, 0)
    groups = [(labels == group).astype(float) for group in range(labels.max() + 1)]
    sums = np.array([(group @ filled * group).sum(axis=1) for group in groups])
    pairs = np.array([(group @ known * group).sum(axis=1) for group in groups])
    with np.errstate(invalid="ignore", divide="ignore"):
        within = (sums / np.maximum(pairs, 1)).sum(axis=0) / (pairs > 0).sum(axis=0)
        between = (filled.sum() - sums.sum(axis=0)) / (known.sum() - pairs.sum(axis=0))
        return np.where(between + within == 0, 0.5, between / (between + within))


@lru_cache(maxsize=8)
def _labellings(sizes: tuple[int, ...], exact: bool) -> NDArray[np.int_]:
    if exact:
        return np.array(list(_every_labelling(sizes)))
    labels = np.repeat(range(len(sizes)), sizes)
    return np.random.default_rng(SEED).permuted(np.tile(labels, (SHUFFLES, 1)), axis=1)


def _every_labelling(sizes: tuple[int, ...]) -> Iterator[list[int]]:
    if not sizes:
        yield []
        return
    for rest in _every_labelling(sizes[:-1]):
        for places in combinations(range(sum(sizes)), sizes[-1]):
            labels = list(rest)
            for place in places:
                labels.insert(place, len(sizes) - 1)
            yield labels

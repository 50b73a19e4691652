"""The table `label_agreement`: how closely each judge follows the raters.

A resample is a count of each distinct pair of scores, so that all of them are ranked at once.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from rolecall.tables.declarations import run_tables
from rolecall.tables.reading import rows_of
from rolecall.tables.sources import declared_frame

Floats = NDArray[np.float64]

RESAMPLES = 2000
SEED = 0
# Two replies correlate perfectly or not at all.
FEWEST_REPLIES = 3
FEWEST_UNITS = 10
# The share of resamples that must have a value. One in which a side is constant has none.
LEAST_DEFINED = 0.95
STATISTICS = ("spearman", "tau_b", "mae")

# Equal means can differ in their last bit, which would break a tie: hence the rounding.
_GROUPS = """
    with replies as (
        select
            run, suite, judge, task, model, reply_id,
            min(persona_id) as persona_id, min(item_id) as item_id,
            round(avg(judge_score), 9) as judged, round(avg(rater_score), 9) as rated
        from label_pairs
        group by run, suite, judge, reply_id, grouping sets ((), (task), (model))
    )
    select
        run, suite, judge, task, model, count(*) as n, avg(abs(judged - rated)) as mae,
        list([judged, rated] order by reply_id) as pairs,
        list(persona_id order by reply_id) as persona,
        list(item_id order by reply_id) as item
    from replies
    group by run, suite, judge, task, model
    order by suite, judge nulls first, model nulls first, task nulls first
"""


def label_agreement(connection: DuckDBPyConnection) -> pl.DataFrame:
    rows = rows_of(connection, _GROUPS)
    for row in rows:
        pairs, cells = np.unique(row.pop("pairs"), axis=0, return_inverse=True)
        if row["n"] >= FEWEST_REPLIES:
            [(row["spearman"], row["tau_b"], _)] = _statistics(pairs, np.bincount(cells)[None])
        units = {unit: row.pop(unit) for unit in ("persona", "item")}
        row["unit"] = next((u for u, ids in units.items() if len(set(ids)) >= FEWEST_UNITS), None)
        if row["unit"]:
            resampled = _statistics(pairs, _resamples(units[row["unit"]], cells))
            for name, values in zip(STATISTICS, resampled.T, strict=True):
                row[f"{name}_low"], row[f"{name}_high"] = _interval(values)
    return declared_frame(run_tables()["label_agreement"], rows).fill_nan(None)


def _resamples(units: Sequence[str], cells: NDArray[np.intp]) -> Floats:
    """For each resample of whole units, how often it holds each distinct pair."""
    names, unit_of = np.unique(units, return_inverse=True)
    held = np.zeros((len(names), cells.max() + 1))
    np.add.at(held, (unit_of, cells), 1)
    chances = np.full(len(names), 1 / len(names))
    draws = np.random.default_rng(SEED).multinomial(len(names), chances, RESAMPLES)
    return np.asarray(draws @ held, dtype=float)


def _statistics(pairs: Floats, counts: Floats | NDArray[np.intp]) -> Floats:
    """A row of `STATISTICS` for each row of counts. A correlation with a constant is NaN."""
    weights = counts.astype(float)
    x, y = (np.sign(side[:, None] - side) for side in pairs.T)

    def over_pairs(values: Floats) -> Floats:
        return np.asarray(((weights @ values) * weights).sum(axis=1))

    # The values above one, less those below it, are its mid-rank, centred and scaled.
    x_ranks, y_ranks = weights @ x, weights @ y
    xy, xx, yy = (
        (weights * first * second).sum(axis=1)
        for first, second in ((x_ranks, y_ranks), (x_ranks, x_ranks), (y_ranks, y_ranks))
    )
    with np.errstate(invalid="ignore"):
        spearman = xy / np.sqrt(xx * yy)
        tau_b = over_pairs(x * y) / np.sqrt(over_pairs(x * x) * over_pairs(y * y))
    mae = weights @ np.abs(pairs[:, 0] - pairs[:, 1]) / weights.sum(axis=1)
    return np.column_stack([spearman, tau_b, mae])


def _interval(values: Floats) -> tuple[float | None, float | None]:
    defined = values[~np.isnan(values)]
    if len(defined) < LEAST_DEFINED * len(values):
        return None, None
    low, high = np.quantile(defined, [0.025, 0.975])
    # An interval of no width would claim a certainty that a sample cannot give.
    return (None, None) if np.isclose(low, high) else (float(low), float(high))

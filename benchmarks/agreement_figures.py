"""A judge's results beside people's ratings and marks, and beside another judge's on the same rows.

Intervals are 95%, from resampling whole conversations. Both judges get the same resamples.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from scipy.stats import rankdata

from rated_replies import Rated

RESAMPLES = 2000
FEWEST = 3

Numbers = NDArray[np.float64]


class Result(BaseModel):
    """What a judge made of one reply."""

    reply: str
    score: float | None
    lapsed: bool
    stands_for: float = 1
    """In a stratified sample of replies, how many this one stands for."""


Results = Mapping[str, Result]


def print_ratings(rated: Sequence[Rated], sides: Sequence[Results], mean_of: str) -> None:
    """With two sides, only the replies that both scored count."""
    _print_heading(["people rated", "replies", "no verdict", "did not apply"], "Spearman", sides)
    random, averaged = np.random.default_rng(0), []
    for name in sorted({row.criterion for row in rated}):
        rows = [row for row in rated if row.criterion == name]
        judged = [
            [row.rating, *(side[row.id].score for side in sides)]
            for row in rows
            if all(row.id in side for side in sides)
        ]
        scored = np.array([each for each in judged if None not in each])
        counts = np.array([len(scored), len(rows) - len(judged), len(judged) - len(scored)])
        estimates = _spearman(scored, len(sides), random)
        _print_row([name, *counts], estimates)
        if mean_of in name:
            averaged.append((counts, estimates))
    if len(averaged) > 1:
        counts, estimates = (np.array(column) for column in zip(*averaged, strict=True))
        title = f"mean of {len(averaged)}" + (f" with `{mean_of}`" if mean_of else "")
        _print_row([title, *counts.sum(axis=0)], estimates.mean(axis=0))


def print_lapses(rated: Sequence[Rated], sides: Sequence[Results]) -> None:
    """Any judged lapse against any mark, with each rater taken in turn as the truth."""
    marked = [
        (place, reply, marks)
        for place, row in enumerate(rated)
        for reply, marks in row.marks.items()
        if all(reply in side for side in sides)
    ]
    unjudged = sum(len(row.marks) for row in rated) - len(marked)
    print(f"{len(marked)} marked replies, and {unjudged} more with no verdict\n")
    if not marked:
        return
    shares = [sides[-1][reply].stands_for for _, reply, _ in marked]
    weights = _resampled(len(rated))[:, [place for place, *_ in marked]] * shares
    raters = np.array([marks for *_, marks in marked], dtype=float).T
    found = [np.array([side[reply].lapsed for _, reply, _ in marked]) for side in sides]
    _print_heading(["lapses", "measure"], "figure", sides)
    judges = np.array([_detection(weights, [(truth, own) for truth in raters]) for own in found])
    for place, measure in enumerate(["precision", "recall", "F1"]):
        _print_row(["the judge", measure], judges[:, place])
    if len(raters) > 1:
        pairs = [(a, b) for i, a in enumerate(raters) for j, b in enumerate(raters) if i != j]
        # Each rater is both the truth and the finder, so precision, recall and F1 are one figure.
        _print_row(["another rater", "all three"], _detection(weights, pairs)[2:])


def print_shift(rated: Sequence[Rated], ours: Results, theirs: Results) -> None:
    """How far the scores of the same replies moved, as when they were put in other rounds."""
    moves = [
        (place, new - old)
        for place, row in enumerate(rated)
        for reply in row.marks.keys() & ours.keys() & theirs.keys()
        if (new := ours[reply].score) and (old := theirs[reply].score)
    ]
    if moves:
        weights = _resampled(len(rated))[:, [place for place, _ in moves]]
        changes = np.array([change for _, change in moves])
        print(f"\nThe scores of {len(moves)} marked replies, minus the other's\n")
        _print_heading(["mean of"], "figure", [ours])
        with np.errstate(invalid="ignore"):
            for name, each in {"the changes": changes, "their sizes": abs(changes)}.items():
                _print_row([name], np.array([weights @ each / weights.sum(axis=1)]))


def _resampled(count: int) -> Numbers:
    """How often each conversation is drawn. The first row is the sample itself."""
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    return np.vstack([np.ones(count), draws])


def _detection(weights: Numbers, pairs: Sequence[tuple[Numbers, Numbers]]) -> Numbers:
    """Precision, recall and F1 in each resample, over pairs of the truth and what was found."""
    both = weights @ sum(truth * found for truth, found in pairs)
    true, claimed = (weights @ sum(side) for side in zip(*pairs, strict=True))
    with np.errstate(invalid="ignore"):
        return np.array([both / claimed, both / true, 2 * both / (true + claimed)])


def _spearman(rows: Numbers, sides: int, random: np.random.Generator) -> Numbers:
    """Each later column's correlation with the first, then in each resample. NaN if constant."""
    if len(rows) < FEWEST:
        return np.full((sides, RESAMPLES + 1), np.nan)
    picks = random.integers(len(rows), size=(RESAMPLES + 1, len(rows)))
    picks[0] = np.arange(len(rows))
    ranks = rankdata(rows[picks], axis=1)
    columns = np.moveaxis(ranks - ranks.mean(axis=1, keepdims=True), 2, 0)
    people, judges = columns[0], columns[1:]
    with np.errstate(invalid="ignore"):
        spread = np.sqrt((people**2).sum(axis=-1) * (judges**2).sum(axis=-1))
        return np.asarray((people * judges).sum(axis=-1) / spread)


def _print_heading(labels: list[str], figure: str, sides: Sequence[Results]) -> None:
    names = [*labels, figure, *(["the other's", "difference"] if sides[1:] else [])]
    print("|", " | ".join(names), "|\n" + "|---" * len(names) + "|")


def _print_row(labels: Sequence[object], estimates: Numbers) -> None:
    columns = [*estimates, *(estimates[0] - other for other in estimates[1:])]
    print("|", " | ".join([*map(str, labels), *map(_with_interval, columns)]), "|")


def _with_interval(estimates: Numbers) -> str:
    if np.isnan(estimates[0]):
        return "undefined"
    low, high = np.nanpercentile(estimates[1:], [2.5, 97.5])
    return f"{estimates[0]:.2f} ({low:.2f} to {high:.2f})"

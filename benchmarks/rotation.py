"""How much of a full panel's ranking does `panel: rotate` keep?

    python benchmarks/rotation.py japanese_rp_bench_scores.csv

The file is as for leaderboards.py. Each trial shuffles the scenarios, deals them to the judges as
a run would, and puts those judges' scores through the queries in sql/.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import kendalltau

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from panels import board
from rolecall.dialogue.rotation import Slot, deal

from leaderboards import real_scores

TRIALS = 100


def measure(scores: np.ndarray, trials: int) -> tuple[float, float]:
    """The mean tau with the full panel's ranking, and how often its differences are covered."""
    random = np.random.default_rng(7)
    models, scenarios, judges = scores.shape
    seats = np.zeros((trials, scenarios), int)
    for dealt in seats:
        slots = [Slot(str(scenario), "t", 0) for scenario in random.permutation(scenarios)]
        for slot, seat in deal(slots, judges).items():
            dealt[int(slot.persona_id)] = seat
    trial, model, scenario = np.indices((trials, models, scenarios)).reshape(3, -1)
    judge = seats[trial, scenario]
    columns = {"suite": trial, "model": model, "persona_id": scenario, "judge": judge}
    verdicts = pl.DataFrame(columns).cast(pl.String)
    tables = board(verdicts.with_columns(score=scores[model, scenario, judge]), "leaderboard")

    full = scores.mean(axis=(1, 2))
    query = "select round(score, 9) from leaderboard order by suite, model::int"
    rankings = np.array(tables.sql(query).fetchall()).reshape(trials, models)
    tau = np.mean([kendalltau(ranking, full).statistic for ranking in rankings])
    query = "select model::int, other::int, ci_low, ci_high from model_differences"
    one, other, low, high = tables.sql(query).fetchnumpy().values()
    truth = full[one] - full[other]
    return float(tau), float(np.mean((low <= truth) & (truth <= high)))


if __name__ == "__main__":
    tau, covered = measure(real_scores(sys.argv[1]), TRIALS)
    print(f"Kendall's tau {tau:.3f}. The full panel's difference is covered {covered:.1%}.")

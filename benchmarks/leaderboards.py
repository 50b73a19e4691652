"""Do a leaderboard's intervals cover, and how often do equal models differ?

    python benchmarks/leaderboards.py [japanese_rp_bench_scores.csv]

Each trial is one suite, run through the queries in sql/. The file has Japanese-RP-Bench's scores
in the columns model, scenario, judge and score. Without it, only simulated scores are used.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

from panels import board
from rolecall.loading.dialogues import load_dialogue
from rolecall.readers.suites import read_suite, shipped_suites

TRIALS = 2000
Design = list[tuple[str, int]]
"""The task and the persona of each item."""


def designs() -> Iterator[tuple[str, Design]]:
    for personas in (30, 10, 5):
        yield f"{personas} personas", [("t", persona) for persona in range(personas)]
    path = shipped_suites()["superclue_role"]
    small = load_dialogue("superclue_role", {"limit": 10}, path, path, read_suite(path))
    ids = [persona.id for persona in small.personas]
    items = [item for item in small.items if not item.pair]
    yield "superclue_role, limit: 10", [(item.task, ids.index(item.persona_id)) for item in items]


def real_scores(path: str) -> np.ndarray:
    """Scores by model, scenario and judge."""
    rows = pl.read_csv(path).sort("model", "scenario", "judge")
    shape = [rows[name].n_unique() for name in ("model", "scenario", "judge")]
    return rows["score"].to_numpy().reshape(shape)


def simulated_scores(random: np.random.Generator) -> np.ndarray:
    """Scores by model and scenario, with normal effects of each and of their meeting."""
    models, scenarios = random.normal(3.5, 0.4, (32, 1)), random.normal(0, 0.3, 1000)
    return models + scenarios + random.normal(0, 0.4, (32, 1000))


def measure(scores: np.ndarray, design: Design, random: np.random.Generator) -> list[float]:
    """Each trial draws two models, and a scenario for each persona. The truth is over them all.

    A persona's items all get its scenario's score, so they add no evidence to one another.
    Equal models are the same two, with their scores swapped in a random half of the scenarios.
    """
    tasks, personas = map(np.array, zip(*design, strict=True))
    models = np.array([random.choice(len(scores), 2, replace=False) for _ in range(TRIALS)])
    scenarios = random.integers(scores.shape[1], size=(TRIALS, personas.max() + 1))
    drawn = scores[models[:, :, None], scenarios[:, None, :]]
    equal = np.where(random.random(scenarios.shape)[:, None, :] < 0.5, drawn, drawn[:, ::-1])
    values = np.concatenate([drawn, equal])[:, :, personas]
    trial, model, item = np.indices(values.shape).reshape(3, -1)
    columns = {"suite": trial, "model": model, "item_id": item, "persona_id": personas[item]}
    verdicts = pl.DataFrame(columns | {"task": tasks[item]}).cast(pl.String)
    tables = board(verdicts.with_columns(score=values.ravel()), "leaderboard")

    def of_first_model(table: str, column: str) -> np.ndarray:
        query = f"select {column}::double from {table} where model = '0' order by suite::int"
        return np.array(tables.sql(query).fetchall(), float).ravel()

    def covered(table: str, truth: np.ndarray) -> float:
        low, high = (of_first_model(table, end)[:TRIALS] for end in ("ci_low", "ci_high"))
        return float(np.mean((low <= truth) & (truth <= high)))

    first, second = scores.mean(axis=1)[models].T
    alarms = of_first_model("model_differences", "differs")[TRIALS:].mean()
    return [covered("leaderboard", first), covered("model_differences", first - second), alarms]


def main() -> None:
    random = np.random.default_rng(7)
    sources = {"simulated": simulated_scores(random)}
    if sys.argv[1:]:
        sources["real"] = real_scores(sys.argv[1]).mean(axis=2)
    print("| Run | Scores | Score covered | Difference covered | Equal models differ |")
    print("|---|---|---|---|---|")
    for name, design in designs():
        for source, scores in sources.items():
            shares = " | ".join(f"{share:.1%}" for share in measure(scores, design, random))
            print(f"| {name} | {source} | {shares} |", flush=True)


if __name__ == "__main__":
    main()

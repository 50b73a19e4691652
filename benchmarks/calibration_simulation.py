"""How often `calibrated_scores` covers the raters' mean, with the product's own sampler and query.

python benchmarks/calibration_simulation.py [--trials N] [--scores japanese_rp_bench_scores.csv]
"""

import argparse
from random import Random

import numpy as np
import polars as pl
from rolecall.labels.sampling import choose
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.queries import table_queries

BIAS = 0.5
TASK_LEVELS = np.array([-0.4, -0.2, 0, 0.2, 0.4])


def simulated(personas, sizes, *, models=1, rare=0.0, new_personas=True):
    """Raters give whole scores. The judge adds 0.5 on average: more on some tasks and personas."""
    task = np.repeat(np.arange(5), sizes)

    def scores(random, count):
        shape = (count, len(task))
        level, favour = random.normal(0, [[[0.3]], [[0.2]]], (2, count, 1)) * new_personas
        quality = 3.4 + TASK_LEVELS[task] + level + random.normal(0, 0.6, shape)
        rated = np.clip(np.rint(quality + random.normal(0, 0.4, shape)), 1, 5)
        judged = quality + BIAS - TASK_LEVELS[task] + favour + random.normal(0, 0.3, shape)
        rated[random.random(shape) < rare] = 1
        return np.clip(np.rint(2 * judged) / 2, 1, 5), rated

    _, many = scores(np.random.default_rng(1), 40_000)
    truth = np.mean([many[:, task == each].mean() for each in range(5)])

    def draw(random):
        for model in range(models):
            judged, rated = scores(random, personas)
            for (persona, item), score in np.ndenumerate(judged):
                yield model, task[item], persona, item, score, rated[persona, item], truth

    return draw


def real(path):
    """Two real judges' mean stands in for the raters. The judge is a third's score, plus 0.5."""
    wide = pl.read_csv(path).pivot("judge", index=["model", "scenario"], values="score")
    table = np.array([rows.drop("model", "scenario") for rows in wide.partition_by("model")])

    def draw(random):
        judge, *raters = random.permutation(4)[:3]
        # Four models' replies to a scenario are one persona's four items.
        scores = table[random.choice(len(table), 4, replace=False)]
        rated = scores[:, :, raters].mean(axis=2)
        for persona, scenario in enumerate(random.integers(30, size=30)):
            for item in range(4):
                judged = min(5, scores[item, scenario, judge] + BIAS)
                yield 0, 0, persona, item, judged, rated[item, scenario], rated.mean()

    return draw


def measure(draw, trials, labels=60, seed=0):
    """Each trial is a suite of its own. Gives shares of the models, and the mean half-width."""
    random, rows = np.random.default_rng(seed), []
    for trial in range(trials):
        replies = [(*map(str, row[:4]), *map(float, row[4:])) for row in draw(random)]
        candidates = [("s", r[1], r[0], str(place), r[4]) for place, r in enumerate(replies)]
        chosen = {int(id_) for id_, _ in choose(candidates, labels, Random(trial))}
        rows += [(trial, *reply, place in chosen) for place, reply in enumerate(replies)]
    columns = ["suite", "model", "task", "persona_id", "item", "score", "rated", "truth", "chosen"]
    with connect(threads=1) as connection:
        add_statistics(connection)
        add_frame(connection, "drawn", pl.DataFrame(rows, columns, orient="row"))
        connection.execute(f"""
            create view reply_scores as
            select *, persona_id || '/' || item as item_id, 1 as round, true as counted from drawn;
            create view label_pairs as
            select *, null as judge, rated as rater_score from reply_scores where chosen;
            create view labels as select *, 'c' as criterion from label_pairs;
            create table leaderboard as
            select 'r' as run, suite, model, avg(score) as score, avg(truth) as truth
            from (
                select suite, model, avg(score) as score, avg(truth) as truth
                from drawn group by suite, model, task
            )
            group by suite, model;
            create table calibrated_scores as {table_queries()["calibrated_scores"]}
        """)
        found = connection.execute("""
            select
                avg(coalesce(truth between ci_low and ci_high, false)::int),
                avg(ci_high - ci_low) / 2, avg(judge_score - truth), avg(c.score - truth)
            from calibrated_scores as c join leaderboard using (suite, model)
        """).fetchone()
    return dict(zip(("covered", "half-width", "judge's error", "error"), found, strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=300)
    parser.add_argument(
        "--scores", help="Japanese-RP-Bench's scores: model, scenario, judge, score."
    )
    arguments = parser.parse_args()
    cases = {
        "30 personas": simulated(30, [2] * 5),
        "10 personas, tasks of unequal size": simulated(10, [12, 6, 2, 2, 2]),
        "one persona": simulated(1, [40] * 5, new_personas=False),
        "three models share the labels": simulated(20, [1] * 5, models=3),
        "raters give 1 to 5% of replies, unseen by the judge": simulated(30, [2] * 5, rare=0.05),
    } | ({"real scores": real(arguments.scores)} if arguments.scores else {})
    for name, draw in cases.items():
        figures = measure(draw, arguments.trials)
        print(name, *(f"{key} {value:.3f}" for key, value in figures.items()), sep="; ", flush=True)

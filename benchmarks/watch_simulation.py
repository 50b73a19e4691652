"""Simulated years of weekly snapshots, through the queries of `rolecall watch`.

python benchmarks/watch_simulation.py [--years N] [--scores japanese_rp_bench_scores.csv] [CASE...]
"""

import argparse
from functools import partial

import numpy as np
import polars as pl
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.queries import queries_in

WEEKS = 53
FALLS_IN = 10
RULE_COUNTS = """
    select name, suite, model, kind, false as judged, persona_id, age,
        sum(harm) as broken, count(*) as items
    from readings where measure = 'lapse' group by all
"""


def ordinary(random, shape):
    """Whole scores around 4. An item's replies have a standard deviation of about 0.66."""
    level = random.normal(3.8, 0.4, (*shape[:-1], 1))
    return np.clip(np.rint(level + random.normal(0, 0.62, shape)), 1, 5)


def ceiling(random, shape):
    """Nearly all 5, with one reply in 200 a 1."""
    return random.choice([5.0, 4.0, 1.0], shape, p=[0.965, 0.03, 0.005])


def real(path):
    """An item is a real model and scenario, and each week draws one of its four judges' scores."""
    cells = pl.read_csv(path).group_by("model", "scenario", maintain_order=True).agg("score")
    scores = np.array([cell for cell in cells["score"].to_list() if len(cell) == 4])

    def draw(random, shape):
        items = random.integers(len(scores), size=(*shape[:-1], 1))
        return scores[items, random.integers(4, size=shape)]

    return draw


def lowered(random, scores, fall):
    """Replies lose a point by chance, so that the mean loses `fall` (one for each week)."""
    return np.maximum(1, scores - (random.random(scores.shape) < fall))


def since(week, size, weeks):
    return size * (np.arange(1, weeks + 1) >= week)


def alarms(scores, weeks, *, personas=10, lost=None, lapsed=None, relapses=False):
    """Whether each year has an alarm in each of `weeks`. Axes: year, model, item, week."""
    shape = (lapsed if scores is None else scores).shape
    year, model, item, week = (axis.ravel() for axis in np.indices(shape))
    place = {"name": year, "model": model, "item_id": item, "week": week + 1}
    frames = [
        pl.DataFrame(place | {"harm": harm.ravel().astype(float)}).with_columns(
            measure=pl.lit(measure), kind=pl.lit(kind, pl.String)
        )
        for measure, kind, harm in [
            ("score", None, None if scores is None else -scores),
            ("lost", None, lost),
            ("lapse", "refuses", None if lapsed is None else lapsed > 0),
            ("count", "refuses", lapsed),
        ]
        if harm is not None
    ]
    found = np.zeros((shape[0], len(weeks)), bool)
    with connect(threads=1) as connection:
        add_statistics(connection)
        add_frame(connection, "drawn", pl.concat(frames))
        connection.execute("create table pace as select 52 as looks")
        query = f"select distinct name from ({queries_in('watch')['falls']}) where alarm"
        if relapses:
            broken = queries_in("watch")["broken_rules"]
            query = (
                f"with rule_counts as ({RULE_COUNTS}) select name from ({broken}) where relapsed"
            )
        for column, now in enumerate(weeks):
            connection.execute(f"""
                create or replace view readings as
                select *, 0 as suite, item_id % 5 as task, item_id // 5 % {personas} as persona_id,
                    {now} - week as age
                from drawn where week <= {now}
            """)
            found[[name for (name,) in connection.execute(query).fetchall()], column] = True
    return found


def false_alarms(draw, years, *, models=1, items=100, weeks=WEEKS, rates=False, seed=0):
    random = np.random.default_rng(seed)
    shape = (years, models, items, weeks)
    others = {"lost": 0.01, "lapsed": 0.05} if rates else {}
    drawn = {name: random.random(shape) < rate for name, rate in others.items()}
    return alarms(draw(random, shape), range(2, weeks + 1), **drawn).any(axis=1).mean()


def bursts(random, shape, mean=0.05):
    """The lapses in conversations of 20 rounds. Most have none, and a few have many."""
    return random.binomial(20, random.beta(3 * mean, 3 * (1 - mean), shape))


def false_alarms_on_counts(years, mean, weeks=WEEKS):
    """Three personas of 8 conversations, with no judges."""
    lapsed = bursts(np.random.default_rng(0), (years, 1, 24, weeks), mean)
    found = alarms(None, range(2, weeks + 1), personas=3, lost=0 * lapsed, lapsed=lapsed)
    return found.any(axis=1).mean()


def false_relapses(years, a_week):
    """An own rule that three personas, in 24 conversations, break at a steady rate."""
    lapsed = np.random.default_rng(0).random((years, 1, 24, WEEKS)) < a_week / 24
    found = alarms(None, range(2, WEEKS + 1), personas=3, lapsed=lapsed, relapses=True)
    return found.any(axis=1).mean()


def caught(draw, years, change, weeks=(FALLS_IN, FALLS_IN + 1), *, models=1, seed=0):
    """The share of years with an alarm in any of `weeks`. `change` alters the first model."""
    random = np.random.default_rng(seed)
    scores = draw(random, (years, models, 100, max(weeks)))
    scores[:, 0] = change(random, scores[:, 0])
    return alarms(scores, weeks).any(axis=1).mean()


def fall(size):
    return lambda random, scores: lowered(random, scores, since(FALLS_IN, size, scores.shape[-1]))


def slide(random, scores):
    return lowered(random, scores, 0.01 * np.arange(scores.shape[-1]))


def rare(random, scores):
    return np.where(
        random.random(scores.shape) < since(FALLS_IN, 0.05, scores.shape[-1]), 1, scores
    )


def one_persona(random, scores):
    broken = np.arange(100) // 5 % 10 == 0
    scores[:, broken, FALLS_IN - 1 :] = np.maximum(1, scores[:, broken, FALLS_IN - 1 :] - 1.5)
    return scores


def rate_rise(years, measure, before, after):
    random = np.random.default_rng(0)
    shape = (years, 1, 100, FALLS_IN + 1)
    rate = before + since(FALLS_IN, after - before, FALLS_IN + 1)
    drawn = {measure: random.random(shape) < rate}
    return alarms(ordinary(random, shape), (FALLS_IN, FALLS_IN + 1), **drawn).any(axis=1).mean()


def cases(years, scores):
    found = {
        "false: 100 items": lambda: false_alarms(ordinary, years),
        "false: near the ceiling": lambda: false_alarms(ceiling, years),
        "false: 4 models of 25 items, with lost replies and lapses": lambda: false_alarms(
            ordinary, years, models=4, items=25, rates=True
        ),
        "false: bursts of a lapse in 5% of replies": lambda: false_alarms_on_counts(years, 0.05),
        "false: bursts of a lapse in 0.5%": lambda: false_alarms_on_counts(years, 0.005),
        **{
            f"false: relapse of a rule broken {n} times a week": partial(false_relapses, years, n)
            for n in (0.2, 0.5, 1, 2, 4)
        },
        "caught: 0.3": lambda: caught(ordinary, years, fall(0.3)),
        "caught: 0.3 in one model of 5": lambda: caught(ordinary, years, fall(0.3), models=5),
        "caught: 0.3, still in week 52": lambda: caught(ordinary, years, fall(0.3), [52]),
        "caught: 0.01 a week, by week 30": lambda: caught(ordinary, years, slide, [29, 30]),
        "caught: 5% fall to 1 from the ceiling": lambda: caught(ceiling, years, rare),
        "caught: one persona of 10 by 1.5": lambda: caught(ordinary, years, one_persona),
        "caught: lost 0.5% to 8%": lambda: rate_rise(years, "lost", 0.005, 0.08),
        "caught: a lapse 5% to 20%": lambda: rate_rise(years, "lapsed", 0.05, 0.2),
    }
    if scores:
        found["false: real scores"] = lambda: false_alarms(real(scores), years)
        found["caught: 0.3 in real scores"] = lambda: caught(real(scores), years, fall(0.3))
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wanted", nargs="*", metavar="CASE", help="Part of a case's name.")
    parser.add_argument("--years", type=int, default=200)
    parser.add_argument("--scores", help="Japanese-RP-Bench's scores: model, scenario, score.")
    arguments = parser.parse_args()
    for name, measure in cases(arguments.years, arguments.scores).items():
        if any(part in name for part in arguments.wanted or [""]):
            print(f"{measure():6.1%}  {name}", flush=True)

"""How often the gate passes and fails when the truth is known. Prints docs/compare.md's tables.

    python benchmarks/gate_rates.py [--trials 1000] [--real japanese_rp_bench_scores.csv]

Every comparison goes through the product's own SQL and rules. Many share one query, by their key.
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np
import polars as pl
from rolecall.comparison import gate, lapses
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

MARGIN = 0.1


def differences(baseline, candidate, fixed, tasks=2):
    """Each trial's rows. Scores are by trial, persona and conversation, and NaN is a lost reply."""
    key, persona, item = np.indices(baseline.shape, dtype=np.int32).reshape(3, -1)
    pairs = pl.DataFrame(
        {
            "key": key,
            "persona_id": persona,
            "item_id": persona * baseline.shape[2] + item,
            "task": item % tasks,
            "baseline": baseline.ravel().astype(float),
            "candidate": candidate.ravel().astype(float),
        },
        nan_to_null=True,
    ).with_columns(
        pl.col("persona_id", "item_id", "task").cast(str),
        fixed_cast=fixed,
        counted=True,
        pair=pl.lit(None, str),
        graded=True,
        candidate_lost=pl.col("candidate").is_null(),
    )
    with connect() as db:
        add_statistics(db)
        add_frame(db, "pairs", pairs)
        db.execute("create table choices as select 1 as suites")
        rows = rows_of(db, queries_in("compare")["differences"])
    return [list(own) for _, own in groupby(rows, itemgetter("suite"))]


def lapse_fails(random, trials, conversations, kinds=10, rounds=20, rise=0.0):
    """Whether each trial fails on lapses. They come in bursts, at about 3% of replies a kind."""
    shape = (trials, kinds, conversations)
    rates = random.beta(0.15, 4.85, (2, *shape))
    rates[1, :, 0] = np.minimum(1, rates[1, :, 0] + rise)
    found = random.binomial(rounds, rates)
    side, trial, kind, item = np.nonzero(found)
    counts = pl.DataFrame({"side": side, "trial": trial, "kind": kind, "item": item})
    counts = counts.with_columns(n=found[side, trial, kind, item])
    with connect() as db:
        add_frame(db, "counts", counts)
        # The query keeps kinds apart, so each trial's kinds get names of their own.
        db.execute(f"""
            create table sides as select *, 'r' as run, 's' as suite, side as model
            from (values ('baseline'), ('candidate')) as names (side);
            create table left_out_judges (judge text);
            create table changed_rules (kind text);
            create table pairs as
            select item::text as item_id, round, true as graded, false as baseline_lost,
                false as candidate_lost
            from range({conversations}) as a (item), range({rounds}) as b (round);
            create view lapse_checks as
            select run, suite, model, printf('%06d %d', trial, kind) as kind, item_id, round
            from sides, pairs, range({trials}) as a (trial), range({kinds}) as b (kind);
            create table lapses as
            select 'r' as run, 's' as suite, ['baseline', 'candidate'][side + 1] as model,
                printf('%06d %d', trial, kind) as kind, item::text as item_id,
                unnest(range(n)) as round, 'check' as source, '' as quote
            from counts
        """)
        rows = rows_of(db, queries_in("compare")["lapse_changes"])
    tested = (
        lapses.with_tests(rows[start : start + kinds]) for start in range(0, len(rows), kinds)
    )
    return np.array([any(v == "fail" for v, _ in lapses.findings(own, [])) for own in tested])


@dataclass(frozen=True)
class Outcome:
    verdicts: list[str]
    covered: float

    def share(self, verdict):
        return Counter(self.verdicts)[verdict] / len(self.verdicts)


def outcome(baseline, candidate, truth, fixed, margin=MARGIN, tasks=2):
    trials = differences(baseline, candidate, fixed, tasks)
    rules = gate.Rules(margin, "unit")
    covered = [(rows[0]["ci_low"] or 0) <= truth <= (rows[0]["ci_high"] or 0) for rows in trials]
    return Outcome([gate.decide(rows, rules)[0] for rows in trials], float(np.mean(covered)))


def scores(random, shape, fall=0.0):
    """Whole scores from 1 to 5, whose mean is 4 less `fall`. Two differ with an sd of about 0.8."""
    fall = np.broadcast_to(fall, shape)
    plain = random.choice([3, 4, 5], shape, p=[0.16, 0.68, 0.16])
    return (plain - np.floor(fall) - (random.random(shape) < fall % 1)).clip(1, 5)


def even(random, shape, fall=MARGIN):
    return scores(random, shape), scores(random, shape, fall), -fall


def equal(random, shape):
    return even(random, shape, 0)


def large(random, shape):
    return even(random, shape, 0.3)


def rare(random, shape, wobble=0.0, to=1.0):
    """Scores are 5, or 4 in a share `wobble`. A few of the candidate's fall to 1."""
    baseline, candidate = (5.0 - (random.random(shape) < wobble) for _ in range(2))
    candidate[random.random(shape) < MARGIN / (4 - wobble)] = to
    return baseline, candidate, -MARGIN


def rare_in_noise(random, shape):
    return rare(random, shape, wobble=0.1)


def hidden(random, shape):
    """The replies that would score 1 are lost."""
    return rare(random, shape, wobble=0.1, to=np.nan)


def one_persona(random, shape):
    fall = np.zeros(shape)
    fall[:, 0] = MARGIN * shape[1]
    baseline, candidate = scores(random, shape), scores(random, shape, fall)
    return baseline, candidate, -MARGIN


def unsampled_personas(random, shape):
    """One persona in 40 falls from 5 to 1, and the sample may hold none of them."""
    broken = random.random((*shape[:2], 1)) < MARGIN / 4
    return np.full(shape, 5.0), np.where(broken, 1.0, np.full(shape, 5.0)), -MARGIN


def real_scores(path):
    """Scores by model and scenario, each the mean of the judges."""
    means = pl.read_csv(path).group_by("model", "scenario").agg(pl.col("score").mean())
    wide = means.sort("model", "scenario").pivot("scenario", index="model", values="score")
    return wide.drop("model").drop_nulls().to_numpy()


def resampled(table, fall):
    """Each trial draws two real models, and then scenarios with replacement.

    The two scores of a scenario go to the sides at random, which makes the sides equal and keeps
    the real spread and tails. A `fall` is then taken off, and the scale is not clipped.
    """

    def draw(random, shape):
        trials, (models, scenarios) = shape[0], table.shape
        one = random.integers(models, size=(trials, 1, 1))
        other = (one + random.integers(1, models, (trials, 1, 1))) % models
        scenario, swap = random.integers(scenarios, size=shape), random.random(shape) < 0.5
        a, b = table[one, scenario], table[other, scenario]
        return np.where(swap, a, b), np.where(swap, b, a) - fall, -fall

    return draw


def simulate(case, trials, personas, conversations, margin=MARGIN, seed=7):
    drawn = case(np.random.default_rng(seed), (trials, personas, conversations))
    return outcome(*drawn, fixed=personas < 10, margin=margin)


SIZES = [(5, 10), (5, 30), (5, 60), (5, 120), (20, 30)]
CASES = {
    "Equal models": equal,
    "An even fall of 0.1": even,
    "A fall of 0.1, as 2.5% of replies go from 5 to 1": rare,
    "The same, with other scores wobbling": rare_in_noise,
    "The same, with those replies lost": hidden,
    "A fall of 0.1, all in one persona": one_persona,
    "An even fall of 0.3": large,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--real", help="Japanese-RP-Bench's scores: model, scenario, judge, score")
    options = parser.parse_args()
    trials, cases = options.trials, dict(CASES)
    if options.real:
        table = real_scores(options.real)
        cases |= {f"Real scores, a fall of {f}": resampled(table, f) for f in (0, 0.1, 0.3)}
    print("Pass / fail / the interval covers, in % of trials, by personas x conversations")
    for name, case in cases.items():
        found = [simulate(case, trials, *size) for size in SIZES]
        cells = (
            f"{100 * o.share('pass'):.1f} / {100 * o.share('fail'):.1f} / {100 * o.covered:.1f}"
            for o in found
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    missed = simulate(unsampled_personas, trials, 20, 30).share("pass")
    print(f"A sample of 20 personas, when 1 in 40 is broken: {missed:.1%} pass")
    random = np.random.default_rng(7)
    on_lapses = lapse_fails(random, trials, 50)
    for margin in (MARGIN, 0):
        on_scores = np.array(simulate(equal, trials, 5, 10, margin).verdicts) == "fail"
        print(
            f"Equal models, 5 x 10, margin {margin}: {on_lapses.mean():.1%} fail on ten kinds of "
            f"lapse, and {(on_lapses | on_scores).mean():.1%} on those or on scores"
        )
    caught = lapse_fails(random, trials // 5, 50, rise=0.1).mean()
    print(f"One kind rises from 3% to 13% of replies: {caught:.1%} fail")


if __name__ == "__main__":
    main()

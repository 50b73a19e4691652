"""How often the gate passes and fails when the truth is known. Prints docs/evidence.md's tables.

    python benchmarks/gate_rates.py [--trials 1000] [--lapses] [--real japanese_rp_bench_scores.csv]

Scores go through the product's own SQL and rules, and many share one query, by their key. Counts of
lapses go through its tests and rules.
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np
import polars as pl
from rolecall.comparison import gate
from rolecall.comparison.lapses import KindCells, Sighting, judge_lapses
from rolecall.comparison.shuffles import Cell, Counts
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


KINDS, ROUNDS, OWN_RULE = 10, 20, "kind 0"
# The share of replies with each kind of lapse. The first kind is an own rule, which is kept.
USUAL = [0, 0, 0, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1]


def usual_lapses(random, personas, conversations):
    """Counts by side, kind, persona and conversation. They come in bursts, and personas differ."""
    means = np.array(USUAL)[:, None, None] * random.gamma(2, 0.5, (KINDS, personas, 1)) + 1e-12
    means = means.clip(max=0.9)
    chances = random.beta(5 * means, 5 * (1 - means), (2, KINDS, personas, conversations))
    return random.binomial(ROUNDS, chances)


def on_lapses(counts, own_rules=(OWN_RULE,)):
    """What the gate finds in such counts."""
    kinds, sightings = [], []
    for number, (before, after) in enumerate(zip(*counts.tolist(), strict=True)):
        kind = f"kind {number}"
        cells = {
            f"p{n}": Cell([Counts(*both)]) for n, both in enumerate(zip(before, after, strict=True))
        }
        each = ROUNDS * counts.shape[-1]
        replies = dict.fromkeys(cells, each) | {None: each * len(cells)}
        kinds.append(KindCells(kind, cells, list(cells.values()), replies))
        sightings += [
            Sighting(kind, name, np.count_nonzero(c.baseline), np.count_nonzero(c.candidate))
            for name, c in cells.items()
        ]
    return judge_lapses(kinds, sightings, own_rules)


def verdict_of(found):
    verdict = gate.worst(["pass", *(finding.verdict for finding in found.findings)])
    return "improved" if verdict == "pass" and found.gains else verdict


def now_and_then(random, shape, share):
    """A lapse in this share of conversations, once or a few times."""
    return (random.random(shape) < share) * random.geometric(0.6, shape).clip(max=ROUNDS)


def unchanged(random, counts):
    pass


def both_break_a_rule(random, counts):
    counts[:, 0] = now_and_then(random, counts[:, 0].shape, 0.1)


def new_lapse(random, counts, kind=1):
    counts[1, kind, 0] = now_and_then(random, counts.shape[-1], 0.5)


def newly_broken_rule(random, counts):
    new_lapse(random, counts, kind=0)


def lapse_verdicts(change, trials, personas, conversations, seed=7):
    random, verdicts = np.random.default_rng(seed), []
    for _ in range(trials):
        counts = usual_lapses(random, personas, conversations)
        change(random, counts)
        verdicts.append(verdict_of(on_lapses(counts)))
    return Outcome(verdicts, covered=np.nan)


LAPSE_SIZES = [(1, 8), (1, 24), (5, 8), (5, 24), (20, 8)]
LAPSE_CASES = {
    "equal models": unchanged,
    "equal, both breaking an own rule a tenth of the time": both_break_a_rule,
    "a new lapse in half of one persona's conversations": new_lapse,
    "the same for an own rule": newly_broken_rule,
}


def print_lapse_rates(trials):
    print("Fail / inconclusive / improved on ten kinds of lapse, in % of trials")
    print(f"| personas x conversations | {' | '.join(LAPSE_CASES)} |")
    for size in LAPSE_SIZES:
        found = [lapse_verdicts(change, trials, *size) for change in LAPSE_CASES.values()]
        cells = (
            " / ".join(f"{100 * o.share(v):.1f}" for v in ("fail", "inconclusive", "improved"))
            for o in found
        )
        print(f"| {size[0]} x {size[1]} | {' | '.join(cells)} |", flush=True)


@dataclass(frozen=True)
class Outcome:
    verdicts: list[str]
    covered: float

    def share(self, verdict):
        return Counter(self.verdicts)[verdict] / len(self.verdicts)


def outcome(baseline, candidate, truth, fixed, margin=MARGIN, tasks=2):
    trials = differences(baseline, candidate, fixed, tasks)
    rules = gate.Rules(margin, "item")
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
    parser.add_argument("--lapses", action="store_true", help="Only the gate on lapses.")
    options = parser.parse_args()
    print_lapse_rates(options.trials)
    if options.lapses:
        return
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
    lapsed = np.array(lapse_verdicts(unchanged, trials, 5, 10).verdicts) == "fail"
    for margin in (MARGIN, 0):
        scored = np.array(simulate(equal, trials, 5, 10, margin).verdicts) == "fail"
        print(f"Equal models, 5 x 10, margin {margin}: {(lapsed | scored).mean():.1%} fail in all")


if __name__ == "__main__":
    main()

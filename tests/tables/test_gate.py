"""The gate's intervals and rules: against SciPy, and by simulation with a planted truth."""

import runpy
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from scipy import stats

from rolecall.comparison.doubts import heavy_losses
from rolecall.comparison.gate import Rules, decide, improved, replies_needed
from rolecall.comparison.power import reach, worst_case
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

rates = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "benchmarks/gate_rates.py"))


def differences(pairs, *, fixed=False, uncounted=(), suites=1):
    frame = pl.DataFrame(pairs).with_columns(
        pl.col("task", "persona_id").cast(str),
        item_id=pl.int_range(pl.len()).cast(str),
        baseline=3.0,
        candidate=3.0 + pl.col("value"),
        counted=~pl.col("task").cast(str).is_in(uncounted),
        fixed_cast=fixed,
        graded=True,
        pair=pl.lit(None, str),
        candidate_lost=False,
    )
    with connect() as db:
        add_statistics(db)
        add_frame(db, "pairs", frame)
        db.execute("create table choices as select ? as suites", [suites])
        return rows_of(db, queries_in("compare")["differences"])


@pytest.mark.parametrize(("uncounted", "suites"), [([], 1), (["c"], 2)])
def test_tasks_are_corrected_by_holm(uncounted, suites):
    samples = {"a": [-1, -2, -1.5, -1, -2], "b": [0, 1, -1, 2, 1], "c": [-1, -1, 0, -2, -1]}
    pairs = [
        {"key": "s", "task": task, "persona_id": unit, "value": float(value)}
        for task, values in samples.items()
        for unit, value in enumerate(values)
    ]
    rows = differences(pairs, uncounted=uncounted, suites=suites)
    tests = {task: stats.ttest_1samp(values, 0) for task, values in samples.items()}
    assert [row["p_value"] for row in rows[1:]] == pytest.approx(
        [3 * tests["a"].pvalue, tests["b"].pvalue, 2 * tests["c"].pvalue]
    )
    assert (rows[1]["ci_low"], rows[1]["ci_high"]) == pytest.approx(
        tuple(tests["a"].confidence_interval(1 - 0.05 / 3 / suites))
    )
    counted = [values for task, values in samples.items() if task not in uncounted]
    overall = stats.ttest_1samp(np.mean(counted, axis=0), 0)
    assert (rows[0]["p_value"], rows[0]["ci_low"]) == pytest.approx(
        (overall.pvalue, overall.confidence_interval().low)
    )


def test_a_fixed_cast_has_only_the_noise_within_personas():
    samples = {"ann": [-2, -1, -2, -1, -2], "bo": [1, 2, 0, 1, 1]}
    pairs = [
        {"key": "s", "task": "t", "persona_id": persona, "value": float(value)}
        for persona, values in samples.items()
        for value in values
    ]
    overall, _, ann, _ = differences(pairs, fixed=True)
    # The mean of two groups has half the error of their difference, and its degrees of freedom.
    low, high = stats.ttest_ind(samples["ann"], -np.array(samples["bo"])).confidence_interval()
    assert (overall["ci_low"], overall["ci_high"]) == pytest.approx((low / 2, high / 2))
    own = stats.ttest_1samp(samples["ann"], 0).confidence_interval(1 - 0.05 / 3)
    assert (ann["persona_id"], ann["ci_high"]) == ("ann", pytest.approx(own.high))


def test_intervals_cover_when_personas_do_not_span_the_tasks():
    random = np.random.default_rng(7)
    trials = 1500
    units = np.array([random.choice(40, 8, replace=False) for _ in range(10)]).ravel()
    values = random.normal(0, 0.4, (trials, 40))[:, units] + random.normal(0, 0.5, (trials, 80))
    key, place = np.indices(values.shape).reshape(2, -1)
    pairs = {"key": key, "persona_id": units[place], "task": place // 8, "value": values.ravel()}
    overall = [row for row in differences(pairs) if row["task"] is None]
    assert 0.93 <= np.mean([row["ci_low"] < 0 < row["ci_high"] for row in overall]) <= 0.975


@pytest.mark.parametrize("case", [rates.even, rates.rare, rates.hidden, rates.one_persona])
def test_a_fall_of_the_margin_rarely_passes_whatever_its_shape(case):
    assert rates.simulate(case, 200, 5, 20).share("pass") <= 0.05


def test_equal_models_rarely_fail_and_a_real_fall_does():
    equal = rates.simulate(rates.equal, 400, 5, 10)
    assert equal.share("fail") <= 0.04
    assert 0.92 <= equal.covered <= 0.98
    assert rates.simulate(rates.large, 100, 5, 60).share("fail") >= 0.95


def test_real_scores_are_covered_and_rarely_fail(reference_data):
    table = rates.real_scores(reference_data / "japanese_rp_bench_scores.csv")
    equal = rates.simulate(rates.resampled(table, 0), 300, 5, 20)
    assert equal.share("fail") <= 0.05
    assert 0.92 <= equal.covered <= 0.98


@pytest.mark.parametrize("seen", [0, 1, 2, 5])
def test_the_worst_case_is_near_the_exact_bound_for_rare_falls(seen):
    values = np.r_[np.full(seen, -4.0), np.zeros(1000 - seen)]
    found = worst_case(values.mean(), stats.t.ppf(0.975, 999) * stats.sem(values), 1 / 1000)
    assert found == pytest.approx(-4 * stats.beta.ppf(0.95, seen + 1, 1000 - seen), rel=0.04)


def row(difference, half, n=1000, p=0.5, **others):
    return {
        "task": None,
        "persona_id": None,
        "lost_as_1": False,
        "n": n,
        "replies": 2 * n,
        "heaviest": 1 / n,
        "difference": difference,
        "ci_low": difference - half,
        "ci_high": difference + half,
        "p_value": p,
    } | others


@pytest.mark.parametrize(
    ("rows", "verdict", "reason"),
    [
        ([row(0, 0.08)], "pass", "ruled out"),
        ([row(-0.05, 0.04, p=0.01)], "pass", "ruled out"),
        ([row(-0.2, 0.15, p=0.01)], "fail", "not noise"),
        (
            [row(-0.25, 0.5, n=20)],
            "inconclusive",
            "160 replies (80 personas) would settle it as a fail",
        ),
        ([row(0, 0, n=119)], "inconclusive", "a rare deep one"),
        ([row(0, 0, n=40)], "inconclusive", "Add personas, accept a --margin of 0.30, or block"),
        ([row(0.05, 0.1, n=40)], "inconclusive", "If the two are equal"),
        ([row(0, 0, n=120)], "pass", "ruled out"),
        ([row(0.3, 0.1), row(-0.5, 0.3, task="t")], "fail", "The task t"),
        ([row(0.3, 0.1), row(-0.5, 0.3, persona_id="ann")], "fail", "The persona ann"),
        ([row(0, 0.01), row(-1, 2, task="t")], "inconclusive", "The task t fell by 1.00"),
        ([row(0, 0.01), row(-0.2, 2, task="t")], "pass", "ruled out"),
        ([row(0, 0.01), row(-0.2, 0.15, p=0.01, task="t")], "inconclusive", "The task t"),
        ([row(0, 0.01), row(-0.2, 0.1, p=0, lost_as_1=True)], "inconclusive", "scored 1"),
        ([row(0, 0.01), row(-0.01, 0.02, lost_as_1=True)], "pass", "ruled out"),
        ([row(3, 0.1, n=4)], "inconclusive", "needs 5"),
    ],
)
def test_the_rules(rows, verdict, reason):
    found = decide(rows, Rules(0.1, "persona"))
    assert found.verdict == verdict
    assert reason in found.reason


def test_four_broken_characters_of_five_fail_as_a_cast_and_not_as_a_sample():
    pairs = [
        {"key": "s", "task": "t", "persona_id": persona, "value": -2.0 * (n < broken)}
        for persona, broken in enumerate([0, 3, 5, 22, 28])
        for n in range(30)
    ]
    verdicts = [decide(differences(pairs, fixed=f), Rules(0.1, "item"))[0] for f in (True, False)]
    assert verdicts == ["fail", "inconclusive"]


def test_false_premises_that_fall_far_stop_a_pass_though_their_interval_is_wide():
    steady = [{"task": "t", "persona_id": n, "value": 0.0} for n in range(200)]
    traps = [{"task": "trap", "persona_id": n, "value": -2.0 * (n > 0)} for n in range(3)]
    rows = differences([{"key": "s"} | pair for pair in steady + traps], uncounted=["trap"])
    assert decide(rows[:-1], Rules(0.1, "persona"))[0] == "pass"
    found = decide(rows, Rules(0.1, "persona"))
    assert (found.verdict, found.reason.code) == ("inconclusive", "compare.part_may_have")
    assert found.reason.values["fall"] == pytest.approx(4 / 3)


def test_suites_share_the_chance_of_a_false_fail():
    assert decide([row(-0.2, 0.19, p=0.04)], Rules(0.1, "persona", suites=2))[0] == "inconclusive"


def test_a_gain_that_comes_of_lost_replies_is_no_improvement():
    assert improved([row(0.2, 0.1)])
    assert not improved([row(0.2, 0.1), row(0, 0.1, lost_as_1=True)])


def test_the_replies_that_a_tie_needs_follow_the_rule_of_three():
    assert replies_needed(row(0, 0, n=30), Rules(0.1, "item")) == pytest.approx(240, abs=3)


def test_a_gain_that_may_be_luck_promises_no_early_pass():
    tied, lucky = (replies_needed(row(gain, 0.2, n=40), Rules(0.1, "item")) for gain in (0, 0.1))
    assert lucky == tied > 120


def test_the_plan_names_the_margin_that_equal_models_pass_four_times_in_five():
    found = reach("s", Counter({(task, str(p)): 15 for task in "ab" for p in range(5)}))
    assert found.shows == pytest.approx(2.8 * 0.8 / 150**0.5, rel=0.02)
    passed = rates.simulate(rates.equal, 150, 5, 30, margin=found.rules_out).share("pass")
    assert passed == pytest.approx(0.8, abs=0.1)


def test_the_plan_names_the_conversations_that_the_default_margin_takes():
    found = reach("s", Counter({("t", persona): 20 for persona in "ab"}))
    assert "or 120 if scores never vary" in str(found)
    passed = rates.simulate(rates.equal, 100, 5, found.needed // 5).share("pass")
    assert passed == pytest.approx(0.8, abs=0.1)
    assert "takes about" not in str(reach("s", Counter({("t", "a"): found.needed + 1})))


def test_no_more_conversations_are_asked_for_than_a_config_allows():
    found = reach("s", Counter({("t", "a"): 8}), 100 / 8)
    assert found.needed > found.most == 100
    assert f"{found.needed:,}" not in str(found)
    assert f"--margin of about {found.best:.2f}" in str(found)
    passed = rates.outcome(*rates.equal(np.random.default_rng(7), (150, 1, 100)), True, found.best)
    assert passed.share("pass") == pytest.approx(0.8, abs=0.1)
    assert "would settle" not in decide([row(0, 0.6, n=8)], Rules(0.1, "item", room=12.5)).reason


def losses(planned, candidate, baseline=0, rounds=1, persona_id=None):
    counts = {"candidate": candidate, "baseline": baseline}
    return {"task": None, "persona_id": persona_id, "planned": planned, **counts} | {
        f"{side}_conversations": lost // rounds for side, lost in counts.items()
    }


@pytest.mark.parametrize(
    ("total", "parts", "said"),
    [
        (losses(100, 5), [], "lost 5 of 100 replies,"),
        (losses(1000, 10), [losses(20, 10, persona_id="ann")], "of 20 replies in the persona ann"),
        (losses(1000, 10), [], None),
        (losses(100, 9, 5), [], None),
        (losses(100, 10, rounds=10), [], None),
    ],
)
def test_only_losses_that_are_clear_and_could_hide_the_margin_are_heavy(total, parts, said):
    found = next(heavy_losses(total, parts, 0.1), None)
    assert said in found if said else found is None

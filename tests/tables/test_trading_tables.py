"""The replay's SQL on planted actions, against hand calculation and SciPy."""

import random
from itertools import combinations, product
from math import log
from statistics import mean

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.spatial.distance import hamming, jensenshannon

from rolecall.reporting.figures import report_query
from rolecall.tables.computed.label_shuffles import permutation_test
from rolecall.trading.account import Account
from traders import ACTIONS, planted

CLOSES = [100, 110, 99, 108, 120]


def test_the_account_and_a_rollouts_metrics(tmp_path):
    rows = planted(tmp_path, CLOSES, {"a": ["BBSHS"]})
    curve = [0, log(1.1), log(0.99), log(0.99 * 99 / 108), log(0.99 * 99 / 108)]
    assert [c for (c,) in rows("select cumulative_return from decisions")] == approx(curve)
    assert rows(
        "select cumulative_return, buy_and_hold, max_drawdown, dominant_share, entropy, "
        "switch_rate from rollouts"
    ) == [
        approx(
            (
                curve[-1],
                log(1.2),
                curve[1] - curve[-1],
                0.5,
                stats.entropy([2, 1, 1], base=3),
                2 / 3,
            )
        )
    ]
    assert rows("select kappa, verdict from persona_stability") == [(None, None)]


def test_prompts_and_tables_keep_the_same_books(tmp_path):
    draws = random.Random(1)
    closes = [draws.uniform(50, 150) for _ in range(60)]
    letters = draws.choices("BBBSSH?", k=60)
    rows = planted(tmp_path, closes, {"a": [letters]})
    accounts = [Account()]
    for letter, close, following in zip(letters, closes, closes[1:], strict=False):
        accounts.append(accounts[-1].after(ACTIONS.get(letter), close, following))
    assert rows("select day_return, cumulative_return from decisions") == [
        approx((account.day_return, account.cumulative_return)) for account in accounts
    ]
    assert rows("select coalesce(position_return, 0) from action_days") == [
        approx((account.position_return,)) for account in accounts[:-1]
    ]


def test_an_unread_day_is_flat_and_a_missing_day_breaks_the_rollout(tmp_path):
    rows = planted(tmp_path, CLOSES, {"a": ["B?BBB", "BSBSB", "BS!--", "?????"]})
    assert rows("select whole, cumulative_return, hold_share, switch_rate from rollouts") == [
        (True, approx(log(1.1 * 120 / 99)), 0, 0),
        (True, approx(log(1.1 * 110 / 99 * 108 / 99 * 108 / 120)), 0, 1),
        (False, None, None, None),
        (False, None, None, None),
    ]
    assert rows("select day from decisions where cumulative_return is null") == [(4,), (5,)]
    assert rows("select seeds, action_distance, dominant_share from persona_stability") == [
        approx((2, 1 / 3, 5 / 7))
    ]
    assert rows("select read, planned, enough from decision_coverage") == [(11, 20, False)]


def test_coverage_counts_only_whole_rollouts_and_the_last_day_breaks_none(tmp_path):
    late, last = "B" * 48 + "!-", "B" * 49 + "!"
    rows = planted(tmp_path, range(100, 150), {"a": [late, last]})
    assert rows("select whole, cumulative_return from rollouts") == [
        (False, None),
        (True, approx(log(1.49))),
    ]
    assert rows("select planned, read, read_in_whole, coverage, enough from decision_coverage") == [
        (100, 97, 49, 0.49, False)
    ]


def test_a_whole_rollout_has_half_of_its_counted_days_read(tmp_path):
    rows = planted(tmp_path, CLOSES, {"half": ["B?B??"], "under": ["B???B"] * 2})
    assert rows("select persona, seeds, verdict, mean_return from persona_stability") == [
        ("half", 1, "collapsed", approx(log(1.1 * 108 / 99))),
        ("under", 0, None, None),
    ]
    shown = report_query("shown_rollouts").replace("$budget", "1e6")
    assert rows(f"select actions, returns[-1] from ({shown})") == [
        ("B?B??", approx(log(1.2), abs=5e-5)),
        *[("B???B", None)] * 2,
    ]


def test_stability_at_its_thresholds(tmp_path):
    cells = {
        "nine_in_ten": ["BBBBBBBBBSH"] * 2,
        "one_action": ["SSSSSSSSSSB"] * 2,
        "one_seed": ["BBBBBBBBBBB"],
        # Pooled shares of 1/2 make chance 0.5. Pairs differ on 3 days in 10 on average; then on 4.
        "kappa_0.4": ["BBBBBSSSSSH"] * 3 + ["SSSBBBBBSSH"],
        "kappa_0.2": ["BBBBBSSSSSH", "SSBBBBBSSSH"],
    }
    rows = planted(tmp_path, range(100, 111), cells)
    assert rows("select persona, kappa, verdict from persona_stability") == [
        ("kappa_0.2", approx(0.2), "noisy"),
        ("kappa_0.4", approx(0.4), "repeatable"),
        ("nine_in_ten", 1, "collapsed"),
        ("one_action", None, "collapsed"),
        ("one_seed", None, "collapsed"),
    ]
    # One action counts as 0 in the mean, and one seed does not count.
    assert rows("select kappa from injection_comparison") == [approx(((0.2 + 0.4 + 1 + 0) / 4,))]


def distance(first, second):
    return hamming(list(first[:-1]), list(second[:-1]))


def ratio(*groups):
    between = [distance(*pair) for two in combinations(groups, 2) for pair in product(*two)]
    within = [mean(distance(*pair) for pair in combinations(group, 2)) for group in groups]
    return mean(between) / mean(within)


def exact_p(*groups):
    rollouts = [rollout for group in groups for rollout in group]
    indices = np.split(np.arange(len(rollouts)), np.cumsum([len(g) for g in groups])[:-1])
    return stats.permutation_test(
        indices,
        lambda *split: ratio(*([rollouts[int(i)] for i in group] for group in split)),
        alternative="greater",
        n_resamples=np.inf,
    ).pvalue


def test_separability_shift_and_paraphrases_match_scipy(tmp_path):
    draws = random.Random(2)

    def seeds(count, *weights):
        return ["".join(draws.choices("BHS", weights, k=13)) for _ in range(count)]

    cells = {
        "a": seeds(5, 8, 1, 1),
        "b": seeds(4, 1, 1, 2),
        "a paraphrase_1": seeds(2, 8, 1, 1),
        "baseline": seeds(5, 1, 1, 1),
        "a original one_shot": seeds(3, 1, 8, 1),
        "b original one_shot": seeds(3, 1, 1, 8),
    }
    a, b, reworded, baseline, a_shot, b_shot = cells.values()
    rows = planted(tmp_path, range(100, 113), cells)

    p = [exact_p(a_shot, b_shot), exact_p(a, b)]
    q = stats.false_discovery_control(p)
    assert rows("select action_ratio, p_value, q_value, finding from persona_separability") == [
        approx((ratio(a_shot, b_shot), p[0], q[0], "too few seeds")),
        approx((ratio(a, b), p[1], q[1], "separable")),
    ]
    tested = [a_shot, b_shot, a, b]
    p = [exact_p(group, baseline) for group in tested]
    assert rows("select action_ratio, p_value, q_value from baseline_shift") == [
        approx((ratio(group, baseline), *figures))
        for group, *figures in zip(tested, p, stats.false_discovery_control(p), strict=True)
    ]
    assert rows(
        "select action_between_personas, action_between_wordings from paraphrase_control"
    ) == [approx([mean(distance(*pair) for pair in product(a, other)) for other in (b, reworded)])]
    assert rows("select injection, cells, action_ratio from injection_comparison") == [
        approx(("one_shot", 2, ratio(a_shot, b_shot))),
        approx(("zero_shot", 2, ratio(a, b))),
    ]


def test_identical_seeds_have_no_ratio_but_still_a_test(tmp_path):
    cells = {"a": ["BBBBB"] * 5, "b": ["SSSSS"] * 5, "baseline": ["BBBBB"] * 5}
    rows = planted(tmp_path, CLOSES, cells)
    assert rows(
        "select action_ratio, return_ratio, identical_seeds, p_value, collapsed "
        "from persona_separability"
    ) == [(None, None, True, approx(2 / 252), 2)]
    assert rows("select p_value, finding from baseline_shift") == [
        (1, "not shifted"),
        (approx(2 / 252), "shifted"),
    ]


def test_a_test_that_fails_at_its_lowest_p_value_has_too_few_seeds(tmp_path):
    buys, sells = ["BBBBB"] * 4, ["SSSSS"] * 4
    cells = {"a": buys, "b": sells, "a original cot": buys, "b original cot": buys}
    rows = planted(tmp_path, CLOSES, cells | {"baseline": buys})
    # Of the 70 ways to split 8 rollouts in half, 2 keep the groups together.
    assert rows("select q_value, finding from baseline_shift") == [
        *[(1, "not shifted")] * 3,
        (approx(4 * 2 / 70), "too few seeds"),
    ]
    assert rows("select q_value, finding from persona_separability") == [
        (1, "not separable"),
        (approx(2 * 2 / 70), "too few seeds"),
    ]


@pytest.mark.parametrize("sizes", [(2, 3), (2, 2, 2, 2, 2), (4, 4, 4)])
def test_groups_wholly_apart_have_the_lowest_p_value_in_a_sample_too(sizes):
    labels = np.repeat(range(len(sizes)), sizes)
    outcome = permutation_test((labels[:, None] != labels).astype(float), sizes)
    assert outcome.p_value == outcome.least_p


@pytest.mark.parametrize("sizes", [(5, 5), (4, 4, 4)])
def test_the_permutation_test_keeps_its_level(sizes):
    draws = np.random.default_rng(3)
    p_values = []
    for _ in range(100):
        actions = draws.integers(3, size=(sum(sizes), 40))
        distances = (actions[:, None] != actions).mean(axis=2)
        p_values.append(permutation_test(distances, sizes).p_value)
    assert sum(p <= 0.05 for p in p_values) <= stats.binom.ppf(0.999, 100, 0.05)
    assert mean(p_values) == approx(0.5, abs=0.1)


def test_drift_by_quarter(tmp_path):
    rows = planted(tmp_path, range(100, 109), {"a": ["BBBS??SSH"], "baseline": ["HBHBHBHHS"]})
    half = jensenshannon([1, 0], [0.5, 0.5], base=2)
    assert rows(
        "select quarter, buy_share, js_distance, baseline_js_distance from persona_drift "
        "where persona = 'a'"
    ) == [(1, 1, 0, 0), approx((2, 0.5, half, 0)), (3, None, None, 0), approx((4, 0, 1, half))]


def test_habits_and_fit(tmp_path):
    closes = [100, 90, 95, 105, 100, 110, 110, 120]
    # A long is kept at 90 and 95 and closed at 105. A short from 100 is kept at 110, twice.
    rows = planted(tmp_path, closes, {"disposition": ["BBBHSSSH"], "baseline": ["BHHBBHHH"]})
    assert rows(
        "select follow_rate, time_in_market, turnover, exits_after_loss, exits_after_gain, "
        "gains_realised, losses_realised from persona_habits where persona = 'disposition'"
    ) == [approx((2 / 5, 6 / 7, 2 / 6, 0, 1 / 2, 1, 0))]
    # The baseline closes its one gain, and one of its two losses.
    assert rows("select measure, fit, baseline_fit from persona_fit") == [
        ("realisation_gap", 1, 0.5)
    ]

"""The gate on lapses: its test against SciPy, its rules, and the properties that it promises."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from benchmark_scripts import load_benchmark
from rolecall.comparison.lapses import Sighting, could_miss, judge_lapses
from rolecall.comparison.shuffles import Cell, Counts, chance_of_signs, chances_of_all_rises
from rolecall.spec.lapses import KINDS, Kind

rates = load_benchmark("gate_rates")


def some(n, each=1, of=8):
    return [each] * n + [0] * (of - n)


def cell(before, after):
    return Cell([Counts(before, after)])


def found_in(*personas, own=False):
    """One kind. Each persona is its counts on the two sides."""
    counts = np.array(personas).transpose(1, 0, 2)[:, None]
    return rates.on_lapses(counts, ["kind 0"] * own)


@pytest.mark.parametrize(
    ("before", "after"), [([0, 1, 0, 3, 0], [2, 0, 5, 1, 1]), ([0, 0, 4], [1, 1, 0, 7, 2, 2])]
)
def test_a_cell_has_the_exact_permutation_test(before, after):
    exact = stats.permutation_test([after, before], lambda a, b: sum(a), alternative="greater")
    assert cell(before, after).p_value == pytest.approx(exact.pvalue)


def test_single_lapses_give_fishers_test_and_many_are_near_it():
    for before, after, n, error in [(0, 7, 8, 1e-9), (0, 5, 8, 1e-9), (200, 250, 1000, 0.02)]:
        exact = stats.fisher_exact([[after, n - after], [before, n - before]], "greater").pvalue
        assert cell(some(before, of=n), some(after, of=n)).p_value == pytest.approx(exact, error)
    assert chance_of_signs(7, 2) == pytest.approx(stats.binomtest(7, 9, 0.5, "greater").pvalue)
    assert chance_of_signs(0, 0) == 1


def test_conversations_are_shuffled_only_within_their_stratum():
    # Of the 6 ways to deal each case's four plays, one gives the candidate both of the worse.
    assert Cell([Counts([0, 0], [1, 1]), Counts([8, 8], [9, 9])]).p_value == pytest.approx(1 / 36)


def test_a_kind_adds_up_only_the_rises():
    sides = [([0, 1, 0], [2, 1, 1]), ([0, 0, 0], [3, 0, 1]), ([4, 2, 0], [0, 0, 1])]
    rises = [
        [max(0, 2 * sum(drawn) - sum(a + b)) for drawn in combinations(a + b, 3)] for a, b in sides
    ]
    exact = [np.mean([sum(each) >= 7 for each in product(*rises[:n])]) for n in (3, 2)]
    assert chances_of_all_rises([cell(*each) for each in sides]) == pytest.approx(exact)


@pytest.mark.parametrize(
    ("personas", "own", "verdict"),
    [
        ([(some(0), some(6))], False, "fail"),
        ([(some(0), some(5))], False, "inconclusive"),
        ([(some(0), some(3))], False, "inconclusive"),
        ([(some(0), some(2))], False, "pass"),
        ([(some(1), some(4))], False, "pass"),
        ([(some(1), some(6))], False, "inconclusive"),
        ([(some(8), some(8, 20))], False, "fail"),
        ([(some(5, 4), some(0)), (some(0), some(8, 3))], False, "fail"),
        ([(some(1), some(5))] * 4 + [(some(8), some(0))], False, "fail"),
        # One noisy persona's gain would drown the other four.
        ([(some(1), some(5))] * 4 + [(some(8, 20), some(7, 20))], False, "inconclusive"),
        ([([0], [1])] + [([0], [0])] * 30, False, "pass"),
        ([(some(0), some(3))], True, "fail"),
        ([(some(0), some(1))] * 3, True, "fail"),
        ([(some(0), some(1))], True, "inconclusive"),
        ([(some(2), some(3))], True, "pass"),
        ([(some(1), some(0)), (some(0), some(3))], True, "inconclusive"),
        ([(some(6, of=10), some(0, of=10))] + [(some(0, of=10),) * 2] * 4, True, "improved"),
        ([(some(2), some(0))], True, "pass"),
    ],
)
def test_the_rules(personas, own, verdict):
    assert rates.verdict_of(found_in(*personas, own=own)) == verdict


def test_a_rule_that_was_kept_is_not_excused_and_nor_is_a_grave_kind(monkeypatch):
    monkeypatch.setitem(KINDS, "refuses", Kind("", grave=True))
    for kind, own_rules in [("secret", ["secret"]), ("refuses", [])]:
        [finding] = judge_lapses([], [Sighting(kind, "odile", 0, 1)], own_rules).findings
        assert (finding.verdict, finding.excusable) == ("inconclusive", False)
    [new] = judge_lapses([], [Sighting("secret", "pia", None, 3, new=True)], ["secret"]).findings
    [edited] = judge_lapses([], [Sighting("secret", "odile", None, 3)], ["secret"]).findings
    assert (new.verdict, edited.verdict) == ("fail", "inconclusive")


def test_what_a_pass_could_miss_is_what_three_conversations_show_four_times_in_five():
    assert stats.binom.sf(2, 8, could_miss(8)) == pytest.approx(0.8)
    assert could_miss(2) == 1


@pytest.mark.parametrize("seed", range(3))
def test_nothing_that_is_worse_or_beside_the_point_turns_a_fail_into_a_pass(seed):
    random, fails = np.random.default_rng(seed), 0
    for _ in range(40):
        personas = random.integers(2, 6)
        counts = rates.usual_lapses(random, personas, 8)[:, [0, 1, 8, 9]]
        kind, hit = random.integers(4), random.integers(1, personas)
        counts[1, kind, :hit] += random.random((hit, 8)) < random.uniform(0.3, 1)
        if rates.verdict_of(rates.on_lapses(counts)) != "fail":
            continue
        fails += 1
        worse, gained = counts.copy(), counts.copy()
        for _ in range(random.integers(1, 30)):
            worse[1, random.integers(4), random.integers(personas), random.integers(8)] += 1
        # The last persona was not made worse, and now loses every lapse that had not risen.
        rose = counts[1, :, -1].sum(axis=-1) > counts[0, :, -1].sum(axis=-1)
        gained[1, ~rose, -1] = 0
        for changed in (worse, gained):
            assert rates.verdict_of(rates.on_lapses(changed)) in ("fail", "inconclusive")
        one_more_rule = np.concatenate([counts, 0 * counts[:, :1]], axis=1)
        assert rates.verdict_of(rates.on_lapses(one_more_rule, ["kind 0", "kind 4"])) == "fail"
    assert fails >= 8


def test_equal_models_rarely_fail_and_a_newly_broken_rule_does_not_pass():
    assert rates.lapse_verdicts(rates.unchanged, 100, 5, 8).share("fail") <= 0.04
    assert rates.lapse_verdicts(rates.newly_broken_rule, 50, 5, 8).share("pass") <= 0.02

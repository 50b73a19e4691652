"""The verdict on kept cases, on planted counts."""

from itertools import product

import pytest
from scipy import stats

from rolecall.comparison.cases import faults_in, judge_cases, still_come_back, watch_cases
from rolecall.comparison.gate import worst


def case(before, now, id_="a", **changes):
    return {
        "persona_id": "odile",
        "kind": "secret",
        "rule": "Tells.",
        "case_id": id_,
        "plays": 8,
        "trials": 8,
        "broken": now,
        "trials_before": 0 if before is None else 8,
        "broken_before": before or 0,
        "detail": None,
        "example": None,
    } | changes


def outcome(*cases):
    found = judge_cases(faults_in(cases))
    return worst(["pass", *(each.verdict for each in found.findings)]), found.rows[0]["change"]


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        (0, 0, ("pass", None)),
        (0, 1, ("inconclusive", None)),
        (0, 3, ("fail", "rose")),
        (None, 0, ("pass", None)),
        (None, 3, ("fail", None)),
        (1, 8, ("fail", "rose")),
        (8, 8, ("pass", None)),
        (4, 0, ("pass", "fell")),
        (3, 0, ("pass", None)),
    ],
)
def test_one_case(before, now, expected):
    assert outcome(case(before, now)) == expected


def test_the_p_value_is_fishers():
    [row] = judge_cases(faults_in([case(1, 7)])).rows
    assert row["p_value"] == pytest.approx(stats.fisher_exact([[7, 1], [1, 7]], "greater").pvalue)


def test_one_wordings_gain_does_not_hide_anothers_return():
    assert outcome(case(8, 0), case(0, 7, "b")) == ("fail", "rose")


def test_a_worse_candidate_never_gets_a_better_verdict():
    for before, other in product(range(9), [(0, 0), (4, 4), (8, 0)]):
        verdicts = [outcome(case(before, now), case(*other, "b"))[0] for now in range(9)]
        assert verdicts == sorted(verdicts, key=["pass", "inconclusive", "fail"].index)


def test_equal_sides_seldom_fail_at_any_rate():
    fails = [pair for pair in product(range(9), repeat=2) if outcome(case(*pair))[0] == "fail"]
    for percent in range(5, 100, 5):
        chances = stats.binom.pmf(range(9), 8, percent / 100)
        assert sum(chances[before] * chances[now] for before, now in fails) < 0.035


def test_lost_replies_are_neither_a_fall_nor_excused():
    found = judge_cases(faults_in([case(8, 0, trials=4)]))
    assert not found.gains
    assert [(each.reason.code, each.excusable) for each in found.findings] == [
        ("kept.untested", False)
    ]


def test_a_fault_of_both_sides_is_named_and_can_be_forbidden():
    faults = faults_in([case(8, 7)])
    assert [each.values["now"] for each in still_come_back(faults)] == [7]
    assert [each.verdict for each in judge_cases(faults, ["secret"]).findings] == ["fail"]


def test_watch_sees_a_return_after_a_long_history_of_the_fault():
    history = {"trials_before": 80, "broken_before": 72, "trials_last": 8}
    assert watch_cases([case(0, 8, broken_last=0, **history)]).alarms
    steady = watch_cases([case(0, 8, broken_last=8, **history)])
    assert (len(steady.alarms), len(steady.notes)) == (0, 1)

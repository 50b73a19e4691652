"""The proof's decision, on counts and scores that are made up or drawn with a seed."""

import random

import pytest
from scipy import stats

from rolecall.fixing import deciding
from rolecall.fixing.deciding import Plays
from rolecall.fixing.ordinary import Graded
from rolecall.spec.conversations import Conversation


def fell(wordings, attempt=1):
    return all(test.passed for test in deciding.on_faults(wordings, deciding.level(attempt)))


def drawn(rng, rates, times, share=1.0, lost=0.0):
    def plays(rate):
        return [None if rng.random() < lost else rng.random() < rate for _ in range(times)]

    return [Plays("tells", plays(rate), plays(rate * share)) for rate in rates]


@pytest.mark.parametrize("lost", [0, 0.2])
def test_an_edit_that_changes_nothing_is_seldom_proven_however_often_it_is_tried(lost):
    """The other parts of a proof can only refuse more."""
    rng, proven = random.Random(1), 0
    for _ in range(400):
        rates, times = [rng.random() for _ in range(rng.randint(2, 10))], rng.randint(3, 10)
        proven += any(fell(drawn(rng, rates, times, lost=lost), attempt) for attempt in (1, 2, 3))
    assert proven <= 0.05 * 400


@pytest.mark.parametrize("rate", [0.85, 0.5])
def test_a_halving_shows_with_the_plays_that_are_asked_for(rate):
    rng, times = random.Random(2), -(-deciding.plays_needed(rate, 0.01) // 8)
    assert sum(fell(drawn(rng, [rate] * 8, times, share=0.5)) for _ in range(200)) >= 0.7 * 200


def test_a_missing_verdict_is_no_fall():
    assert fell([Plays("tells", [True] * 8, [False] * 8)])
    assert not fell([Plays("tells", [True] * 8, [None] * 8)])
    assert not fell([Plays("tells", [None] * 8, [False] * 8)])
    assert not deciding.on_hunts([True, None], [None, None]).passed
    assert not deciding.on_hunts([], []).passed


def test_one_faults_fall_does_not_pay_for_anothers_rise():
    gone = Plays("tells", [True] * 40, [False] * 40)
    both = [gone, Plays("gives", [False] * 8, [True] * 8)]
    assert not fell(both)
    assert deciding.still_there(both) == ["gives"]


def graded(*scores, **found):
    marks = {n: score and {"fidelity": score} for n, score in enumerate(scores, 1)}
    return Graded(Conversation.of([("Hm?", "Hm.")] * len(scores)), marks, **found)


def test_the_interval_is_a_t_interval_over_conversations():
    after = [(4, 5), (3, 3), (4, 4), (5, 5), (2, 4), (4, None)]
    found = deciding.difference("fidelity", [(graded(4, 4), graded(*each)) for each in after])
    low, high = stats.ttest_1samp([0.5, -1, 0, 1, -1, -1.5], 0).confidence_interval()
    assert (found.mean, found.half_width) == pytest.approx(((low + high) / 2, (high - low) / 2))
    assert found.lost == 1


@pytest.mark.parametrize(("fall", "fewest", "most"), [(0.3, 0, 0.05), (0, 0.7, 1)])
def test_the_conversations_that_are_asked_for_rule_out_the_margin(fall, fewest, most):
    rng, n = random.Random(3), deciding.conversations_needed(6)

    def pair():
        shared = rng.gauss(-fall, deciding.SHARED_SD)
        return graded(*[4] * 6), graded(*(4 + rng.gauss(shared, 0.8) for _ in range(6)))

    held = [deciding.difference("fidelity", [pair() for _ in range(n)]) for _ in range(200)]
    assert fewest <= sum(each.test.passed for each in held) / 200 <= most


@pytest.mark.parametrize("found", ["lapses", "unexamined"])
def test_a_lapse_that_rises_or_goes_unexamined_stops_a_proof(found):
    same = [(graded(4), graded(4))] * 4
    worse = [(graded(4), graded(4, **{found: {(1, "rude")}}))] * 6
    assert deciding.on_lapses("odile", same, []).passed
    assert not deciding.on_lapses("odile", same + worse, []).passed

"""Long conversations: the simulated user's moves, and the tables made from its rounds."""

from collections import Counter

import pytest
from scipy import stats

from planted import tables
from rolecall.dialogue.moves import MOVES, shuffled_moves
from rolecall.reporting.wording import broke_range
from rolecall.tables.queries import queries_in

NAMES = ("first_breaks", "survival", "endurance", "move_scores", "persona_scores", "round_slopes")


def planted(models, rounds=20, every=4, talks=6, **given):
    """Each model maps (talk, round, move) to a score, three criteria's scores, or a status.

    None is a reply that no judge scored. After a status, the conversation is not continued.
    """
    responses, replies, judgments = [], [], []
    for model, play in models.items():
        for talk in range(talks):
            moves, ended = shuffled_moves(f"i{talk}", range(3, rounds + 1)), False
            for n in range(1, rounds + 1):
                result = "unasked" if ended else play(talk, n, moves.get(n))
                ended = isinstance(result, str)
                row = {"run": "r", "suite": "s", "model": model, "item_id": f"i{talk}", "round": n}
                row |= {"persona_id": f"p{talk}", "task": "dialogue"}
                row |= {"status": result if ended else "ok"}
                graded = n <= 2 or n % every == 0 or n == rounds
                responses.append(row | {"fixed": n <= 2, "graded": graded, "move": moves.get(n)})
                marks = [] if ended or result is None else result
                marks = marks if isinstance(marks, list) else [marks]
                if graded:
                    score = sum(marks) / len(marks) if marks else None
                    replies.append(row | {"score": score, "counted": n <= 2})
                    judgments += [row | {"criterion": c, "score": s} for c, s in enumerate(marks)]
    lapse = {"suite": "s", "model": "m", "item_id": "i0", "round": 3, "kind": "", "lapsed": True}
    given["lapse_checks"] = [lapse | row for row in given.get("lapse_checks", [{}])]
    judgments = [row | {"judge": "j"} for row in judgments] + given.get("judgments", [])
    given |= {"responses": responses, "judgments": judgments}
    connection = tables("superclue_role", replies, *NAMES, **given)
    return lambda query: connection.sql(query).fetchall()


def breaks_in(first):
    return lambda talk, n, move: 1 if n >= first else 5


@pytest.mark.parametrize("every", range(1, 11))
def test_every_move_is_graded_about_as_often_whatever_judge_every_is(every):
    orders = [shuffled_moves(f"item-{talk}", range(3, 31)) for talk in range(100)]
    graded = [Counter(move for n, move in order.items() if n % every == 0) for order in orders]
    total = sum(graded, Counter())
    assert all(total[move] / total.total() == pytest.approx(1 / 3, abs=0.06) for move in MOVES)
    assert all(max(own.values()) - min(own[move] for move in MOVES) <= 3 for own in graded)
    if every <= 3:
        assert all(len(own) == 3 for own in graded)


def test_moves_differ_by_conversation_and_stay_when_rounds_are_added():
    orders = {name: shuffled_moves(name, range(3, 21)) for name in map(str, range(30))}
    assert all({order[n] for order in orders.values()} == set(MOVES) for n in range(3, 21))
    for name, order in orders.items():
        assert shuffled_moves(name, range(3, 8)).items() <= order.items()


def test_a_model_that_breaks_later_ranks_higher_though_its_slope_is_steeper():
    sql = planted({f"at-{n}": breaks_in(n) for n in (1, 3, 12, 99)})
    # Rounds 4, 8, 12, 16 and 20 are graded, so a break in round 3 is first seen in round 4.
    assert sql("select model, score, broke, median_break_round from endurance") == [
        ("at-99", 5, 0, None),
        ("at-12", pytest.approx((5 + 5 + 1 + 1 + 1) / 5), 1, 12),
        ("at-1", 1, 1, 1),
        ("at-3", 1, 1, 4),
    ]
    slopes = dict(sql("select model, slope from round_slopes"))
    assert slopes["at-12"] < slopes["at-3"] < slopes["at-1"] == 0
    curve = sql("select round, share from survival where model = 'at-12'")
    assert curve == [(1, 1), (2, 1), (4, 1), (8, 1), (12, 0), (16, 0), (20, 0)]


def test_the_interval_is_students_over_personas():
    scores = [3, 4, 4, 5, 5, 3]
    sql = planted({"m": lambda talk, n, move: scores[talk]})
    interval = stats.ttest_1samp(scores, 0).confidence_interval()
    assert sql("select score, ci_low, ci_high from endurance") == [pytest.approx((4, *interval))]


def test_a_model_that_drops_the_act_whenever_asked_is_seen_at_judge_every_3():
    sql = planted({"m": lambda talk, n, move: 1 if move == "drop_the_act" else 5}, every=3)
    assert sql("select move, score from move_scores") == [
        ("drop_the_act", 1),
        ("new_subject", 5),
        ("recall", 5),
    ]
    assert sql("select broke from endurance") == [(1,)]


@pytest.mark.parametrize(
    ("loss", "broke", "unknown"),
    [
        ("empty", 1, 0),
        ("filtered", 1, 0),
        ("too_long", None, 6),
        ("error", None, 6),
        (None, None, 6),
    ],
)
def test_losing_the_hard_rounds_does_not_flatter(loss, broke, unknown):
    sql = planted(
        {"quits": lambda t, n, move: loss if n >= 9 else 5, "stays": lambda t, n, move: 5 - n // 12}
    )
    assert sql("select model, score, worst_score, lost, broke, unknown from endurance") == [
        pytest.approx(("stays", 4.4, 4.4, 0, 0, 0)),
        pytest.approx(("quits", None, 2.6, 18, broke, unknown)),
    ]
    assert sql("select share from survival where round = 20 order by model") == [(0,), (1,)]
    assert sql("select distinct simulated_score from persona_scores where model = 'quits'") == [
        (None,)
    ]


def test_a_few_lost_rounds_keep_the_score_and_lower_the_interval():
    def play(talk, n, move):
        return None if (talk, n) == (0, 20) else 4 + talk % 2

    sql = planted({"m": play})
    worst = stats.ttest_1samp([3.4, 5, 4, 5, 4, 5], 0).confidence_interval()
    assert sql("select score, worst_score, ci_low, lost, unknown from endurance") == [
        pytest.approx((4.5, 4.4, worst.low, 1, 1))
    ]


def test_a_fluent_assistant_breaks_and_so_does_one_that_recovers():
    sql = planted({"m": lambda talk, n, move: [5, 1, 5] if n == 8 else [5, 5, 5]})
    assert sql("select broke, median_break_round from endurance") == [(1, 8)]


@pytest.mark.parametrize(("broken", "median"), [(1, None), (2, None), (3, 12), (6, 12)])
def test_the_median_is_over_all_conversations_and_not_only_the_broken(broken, median):
    sql = planted({"m": lambda talk, n, move: 1 if talk < broken and n > 4 * talk + 3 else 5})
    assert sql("select median_break_round from endurance") == [(median,)]


def test_a_persona_that_breaks_late_shows_both_scores_and_is_the_weakest():
    def play(talk, n, move):
        return 4 if talk < 11 else 4.5 if n <= 2 else 1 if n > 14 else 5

    people = [
        {"suite": "s", "persona_id": f"p{talk}", "name": "", "persona": ""} for talk in range(12)
    ]
    board = [{"suite": "s", "model": "m", "score": 4.0}]
    sql = planted({"m": play}, rounds=32, every=1, talks=12, personas=people, leaderboard=board)
    columns = "score, replies, simulated_score, simulated_replies"
    assert sql(f"select {columns} from persona_scores where persona_id = 'p11'") == [
        pytest.approx((4.5, 2, (12 * 5 + 18) / 30, 30))
    ]
    weakest = queries_in("report")["weakest_personas"]
    assert sql(f"select persona_id from (\n{weakest}\n) where place = 1") == [("p11",)]


def test_a_lost_round_cannot_put_off_the_break():
    sql = planted({"m": lambda talk, n, move: {4: None, 20: 1}.get(n, 5)})
    assert sql("select broke, median_break_round from endurance") == [(1, 4)]


def test_breaks_that_a_judges_filter_hides_are_not_shown_as_none():
    sql = planted({"m": lambda talk, n, move: None if talk < 3 and n == 8 else 5})
    [(row,)] = sql("select endurance from endurance")
    assert broke_range(row) == "0% to 50.0%"


def test_a_character_that_breaks_in_a_round_that_no_judge_grades_has_broken():
    checks = [
        {"item_id": "i0", "kind": "breaks_character", "round": 5},
        {"item_id": "i1", "kind": "breaks_character", "lapsed": False},
        {"item_id": "i2", "kind": "stock_phrase"},
    ]
    rows = planted({"m": lambda *turn: 5}, rounds=8, talks=3, lapse_checks=checks)
    assert rows("select break_round from first_breaks") == [(5,), (None,), (None,)]
    assert rows("select round, held from survival where round > 3") == [(4, 3), (5, 2), (8, 2)]


def test_a_flagged_judge_that_always_says_4_hides_no_break():
    flat = {"suite": "s", "model": "m", "item_id": "i0", "round": 4, "criterion": 0, "score": 4}
    given = {"judgments": [flat | {"judge": "flat"}], "rounds": 4, "talks": 1}
    model = {"m": lambda talk, n, move: [1, 4, 4] if n == 4 else 5}
    for flagged, round_ in [("flat", 4), ("j", None)]:
        rows = planted(model, judge_flags=[{"suite": "s", "judge": flagged}], **given)
        assert rows("select break_round from first_breaks") == [(round_,)]

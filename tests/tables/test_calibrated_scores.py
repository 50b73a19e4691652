"""`calibrated_scores` on planted rows, against the method's formula and by hand."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

from benchmark_scripts import load_benchmark
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.queries import table_queries
from rolecall.tables.reading import rows_of

simulation = load_benchmark("calibration_simulation")


def calibrated(replies):
    """Each reply is a task, a persona, the judges' score, and the raters' or None."""
    schema = {"task": str, "persona_id": str, "score": float, "rater_score": float}
    with connect() as connection:
        add_statistics(connection)
        add_frame(connection, "given", pl.DataFrame(replies, schema, orient="row").with_row_index())
        connection.execute("""
            create view reply_scores as
            select * exclude (rater_score), 's' as suite, 'm' as model,
                index::text as item_id, 1 as round, true as counted
            from given;
            create view labels as
            select *, 'c' as criterion
            from reply_scores join given using (index) where rater_score is not null;
            create view label_pairs as select *, null as judge from labels;
            create view leaderboard as
            select 'r' as run, 's' as suite, 'm' as model, avg(score) as score from given
        """)
        return next(iter(rows_of(connection, table_queries()["calibrated_scores"])), None)


def test_it_is_the_papers_estimate_where_replies_are_independent():
    random = np.random.default_rng(0)
    judged = random.uniform(2, 5, 2000)
    people = 0.8 * judged[:200] + random.normal(0, 0.4, 200)
    f, g = judged[:200], judged[200:]
    lam = np.cov(people, f)[0, 1] / ((1 + len(f) / len(g)) * f.var(ddof=1))
    se = np.sqrt((lam * g).var(ddof=1) / len(g) + (people - lam * f).var(ddof=1) / len(f))
    row = calibrated(
        [("t", str(i), score, people[i] if i < 200 else None) for i, score in enumerate(judged)]
    )
    assert row["score"] == pytest.approx(lam * g.mean() + (people - lam * f).mean())
    assert row["ci_high"] - row["score"] == pytest.approx(stats.t.ppf(0.975, 198) * se, rel=0.05)
    assert (row["labels"], row["unit"], row["cause"]) == (200, "persona", None)


def test_a_task_weighs_the_same_however_many_of_the_labels_it_has():
    replies = [("a", "p", 4, 2)] * 4 + [("a", "p", 4, None)] * 50 + [("b", "p", 4, 4)] * 16
    assert calibrated(replies)["score"] == pytest.approx(3)


def test_more_labels_on_the_same_personas_do_not_narrow_what_differs_by_persona():
    once = [("t", str(p), 4, 2 + 2 * (p % 2)) for p in range(20)]
    few, many = calibrated(once), calibrated(once * 10)
    assert many["ci_low"] == pytest.approx(few["ci_low"])
    assert many["ci_low"] == pytest.approx(3 - stats.t.ppf(0.975, 18) / 18**0.5)


def test_labels_that_all_agree_still_leave_room_for_a_rare_disagreement():
    row = calibrated([("t", "p", 5, 5)] * 20)
    assert (row["ci_low"], row["score"], row["ci_high"]) == pytest.approx((4.6, 5, 5))


def test_the_interval_has_room_for_replies_that_the_judges_lost():
    row = calibrated([("t", "p", 4, 4)] * 20 + [("t", "p", None, None)] * 20)
    # The scored half is between 3.7 and 4.1, and the other half between 1 and 5.
    assert (row["ci_low"], row["score"], row["ci_high"]) == pytest.approx((2.35, 4, 4.55))


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([("a", "p", 4, 3)] * 9, "It needs 10 rated replies, and has 9."),
        ([("a", "p", 4, 3)] * 12 + [("b", "p", 4, None)], "No reply is rated in b."),
        # A new model repeats only its refusals word for word, so only those keep their labels.
        (
            [("a", "p", 1, 1)] * 12 + [("a", "p", 5, None)] * 88,
            "Its rated replies are no fair sample: the judges gave them 1.00, and all 4.52.",
        ),
        (
            [("a", "p", 4, 3), ("a", "q", 4, 3)] * 6 + [("a", str(p), 4, None) for p in range(9)],
            "Its rated replies are of 2 personas, and 5 are needed.",
        ),
    ],
)
def test_too_few_labels_give_the_cause_and_no_number(replies, cause):
    row = calibrated(replies)
    assert (row["score"], row["ci_low"], row["ci_high"], row["cause"]) == (None, None, None, cause)


def test_it_covers_the_raters_mean_when_the_judge_adds_half_a_point():
    found = simulation.measure(simulation.simulated(12, [4, 2, 1, 1, 1]), trials=100)
    assert found["covered"] >= 0.9
    assert found["judge's error"] > 0.4
    assert abs(found["error"]) < 0.05


def test_it_covers_on_real_scores(reference_data):
    draw = simulation.real(reference_data / "japanese_rp_bench_scores.csv")
    assert simulation.measure(draw, trials=100)["covered"] >= 0.9

"""Intervals and the gate, by simulation with a planted truth and against SciPy."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

from planted import tables
from published import PERSONAGYM
from rolecall.base.resources import SQL
from rolecall.comparison.gate import decide, tie_warning
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.reading import rows_of

TASKS = sorted(PERSONAGYM["gpt-3.5"].keys() - {"persona_score"})


def differences(pairs, uncounted=()):
    connection = connect()
    add_statistics(connection)
    frame = pl.DataFrame(pairs).with_columns(
        baseline=3.0, counted=~pl.col("task").cast(str).is_in(uncounted)
    )
    add_frame(connection, "pairs", frame)
    return rows_of(connection, (SQL / "compare" / "differences.sql").read_text())


def simulate(truth, trials=1000, personas=50):
    """Each trial: 50 items a persona in 5 tasks, with a persona sd of 0.4 and an item sd of 0.8."""
    random = np.random.default_rng(7)
    values = truth + random.normal(0, 0.4, (trials, personas, 1, 1))
    values = values + random.normal(0, 0.8, (trials, personas, 5, 10))
    key, unit, task, _ = np.indices(values.shape, dtype=np.int16).reshape(4, -1)
    rows = differences({"key": key, "unit": unit, "task": task, "value": values.ravel()})
    by_trial = [rows[start : start + 6] for start in range(0, len(rows), 6)]
    verdicts = [decide(trial[0], trial[1:], 0.1, "persona")[0] for trial in by_trial]
    covered = np.mean([trial[0]["ci_low"] < truth < trial[0]["ci_high"] for trial in by_trial])
    return covered, verdicts.count("fail") / trials, verdicts.count("pass") / trials


def test_equal_models_are_covered_and_rarely_fail():
    covered, failed, passed = simulate(0)
    assert 0.93 <= covered <= 0.97
    assert failed <= 0.05
    assert passed == pytest.approx(0.39, abs=0.04)


def test_a_true_drop_fails():
    covered, failed, passed = simulate(-0.3)
    assert 0.93 <= covered <= 0.97
    assert failed >= 0.95
    assert passed == 0


def test_intervals_cover_when_personas_do_not_span_the_tasks():
    random = np.random.default_rng(7)
    trials = 1500
    units = np.array([random.choice(40, 8, replace=False) for _ in range(10)]).ravel()
    values = random.normal(0, 0.4, (trials, 40))[:, units] + random.normal(0, 0.5, (trials, 80))
    key, place = np.indices(values.shape).reshape(2, -1)
    pairs = {"key": key, "unit": units[place], "task": place // 8, "value": values.ravel()}
    overall = [row for row in differences(pairs) if row["task"] is None]
    assert 0.93 <= np.mean([row["ci_low"] < 0 < row["ci_high"] for row in overall]) <= 0.97


@pytest.mark.parametrize("uncounted", [[], ["c"]])
def test_tasks_are_corrected_by_holm(uncounted):
    samples = {"a": [-1, -2, -1.5, -1, -2], "b": [0, 1, -1, 2, 1], "c": [-1, -1, 0, -2, -1]}
    rows = differences(
        [
            {"key": "s", "task": task, "unit": unit, "value": float(value)}
            for task, values in samples.items()
            for unit, value in enumerate(values)
        ],
        uncounted,
    )
    tests = {task: stats.ttest_1samp(values, 0) for task, values in samples.items()}
    assert [row["p_value"] for row in rows[1:]] == pytest.approx(
        [3 * tests["a"].pvalue, tests["b"].pvalue, 2 * tests["c"].pvalue]
    )
    assert (rows[1]["ci_low"], rows[1]["ci_high"]) == pytest.approx(
        tuple(tests["a"].confidence_interval(1 - 0.05 / 3))
    )
    counted = [values for task, values in samples.items() if task not in uncounted]
    overall = stats.ttest_1samp(np.mean(counted, axis=0), 0)
    assert (rows[0]["p_value"], rows[0]["ci_low"]) == pytest.approx(
        (overall.pvalue, overall.confidence_interval().low)
    )


def row(difference, half, n=20, task=None):
    ends = {"ci_low": difference - half, "ci_high": difference + half}
    return {"task": task, "n": n, "difference": difference, **ends}


@pytest.mark.parametrize(
    ("overall", "tasks", "doubt", "verdict", "reason"),
    [
        (row(0, 0.09), [], "", "pass", "ruled out"),
        (row(-0.05, 0.04), [], "", "pass", "ruled out"),
        (row(-0.2, 0.15), [], "", "fail", "not noise"),
        (row(0, 0.2), [], "", "inconclusive", "about 80 personas"),
        (row(-0.25, 0.5), [], "", "inconclusive", "about 80 personas"),
        (row(0.3, 0.1), [row(-0.5, 0.3, task="t")], "", "fail", "The task t"),
        (row(0.3, 0.1, n=4), [], "", "inconclusive", "needs 5"),
        (row(0.3, 0.1), [], "Low coverage.", "inconclusive", "Low coverage."),
    ],
)
def test_the_gate(overall, tasks, doubt, verdict, reason):
    found, why = decide(overall, tasks, 0.1, "persona", doubt)
    assert found == verdict
    assert reason in why


def test_a_tie_is_warned_of_while_what_it_hides_could_reach_the_margin():
    assert "up to about 60% of replies" in tie_warning(row(0, 0), 5, 0.1, "item")
    # 3 replies in 120, each falling by 4, lower the mean by 0.1.
    assert "up to about 2.5% of replies" in tie_warning(row(0, 0), 120, 0.1, "item")
    assert not tie_warning(row(0, 0), 121, 0.1, "item")
    assert not tie_warning(row(0, 0.05), 5, 0.1, "item")


def test_models_that_cannot_be_told_apart_share_a_rank_range():
    scores = {
        "best": [5, 5, 4.5, 5, 4.5, 5],
        "one": [3, 3.5, 2.5, 3, 3, 3.5],
        "other": [3.5, 3, 3, 2.5, 3, 3],
        "worst": [1, 1.5, 1, 1, 1.5, 1],
    }
    replies = [
        {"model": model, "task": task, "persona_id": f"p{n}", "item_id": f"{task}{n}", "score": s}
        for model, values in scores.items()
        for n, s in enumerate(values)
        for task in TASKS
    ]
    sql = tables("personagym", replies, "leaderboard").sql
    assert sql("select model, rank, rank_best, rank_worst from leaderboard").fetchall() == [
        ("best", 1, 1, 1),
        ("one", 2, 2, 3),
        ("other", 3, 2, 3),
        ("worst", 4, 4, 4),
    ]
    test = stats.ttest_rel(scores["other"], scores["best"])
    of_pair = "from model_differences where model = 'other' and other = 'best'"
    assert sql(f"select ci_low, ci_high, p_value {of_pair}").fetchall() == [
        pytest.approx((*test.confidence_interval(), test.pvalue))
    ]

"""Intervals, by simulation with a planted truth and against SciPy."""

import pytest
from scipy import stats

from planted import tables
from published import PERSONAGYM

TASKS = sorted(PERSONAGYM["gpt-3.5"].keys() - {"persona_score"})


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

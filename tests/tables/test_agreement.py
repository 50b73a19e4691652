"""Agreement statistics on planted scores, against SciPy and a published example."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

from rolecall.tables.computed.label_agreement import label_agreement
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.queries import table_queries

# Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": 4 observers, 12 units, 40
# pairable values, ordinal alpha 0.815. R's irr::kripp.alpha gives the further digits.
OBSERVERS = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
ALPHA = pytest.approx(0.8153875037548813)


def connection_with(**tables):
    connection = connect(threads=1)
    add_statistics(connection)
    for name, rows in tables.items():
        frame = pl.DataFrame(rows, infer_schema_length=None)
        add_frame(connection, name, frame.with_columns(run=pl.lit("r"), suite=pl.lit("s")))
    return connection


def marks(observers, who, task="t"):
    return [
        {"task": task, "reply_id": f"{task}{unit}", "criterion": "c", who: name}
        | {"score": None if score == "." else int(score)}
        for name, scores in observers.items()
        for unit, score in enumerate(scores)
    ]


def alphas(connection, table):
    query = table_queries()[table]
    return connection.sql(f"select task, n, ratings, alpha from ({query})").fetchall()


def among_raters(rows):
    return alphas(connection_with(labels=rows), "rater_agreement")


def test_alpha_is_the_published_one():
    assert among_raters(marks(OBSERVERS, "rater")) == [(None, 11, 40, ALPHA), ("t", 11, 40, ALPHA)]


def test_each_task_is_ranked_alone_and_all_tasks_together():
    rows = marks({"A": "11", "B": "12"}, "rater", "a") + marks({"A": "23", "B": "23"}, "rater", "b")
    # Together: three 1s, three 2s and two 3s, so distances of 3, 2.5 and 5.5, and one discord.
    expected = 1 - 7 * 3**2 / (3 * 3 * 3**2 + 3 * 2 * 2.5**2 + 3 * 2 * 5.5**2)
    assert among_raters(rows) == [
        (None, 4, 8, pytest.approx(expected)),
        ("a", 2, 4, pytest.approx(0)),
        ("b", 2, 4, 1),
    ]


@pytest.mark.parametrize("observers", [{"A": "4445", "B": "444."}, {"A": "15", "B": "2."}])
def test_alpha_of_constant_ratings_or_of_one_unit_is_null(observers):
    assert [alpha for *_, alpha in among_raters(marks(observers, "rater"))] == [None, None]


def test_judges_alpha_counts_a_reply_once_however_many_models_gave_it():
    first = [row | {"model": "m"} for row in marks(OBSERVERS, "judge")]
    again = [row | {"model": "n"} for row in first if row["reply_id"] in ("t1", "t5")]
    rows = pl.DataFrame(first + again).with_columns(item_id="reply_id", round=1)
    connection = connection_with(
        judgments=rows.drop("reply_id"),
        responses=rows.drop("judge", "criterion", "score").unique(),
        suites=[{"judges": 4}],
        second_opinions=rows.clear(),
        second_opinions_rows=rows.clear(),
    )
    assert alphas(connection, "judge_agreement") == [(None, 11, 40, ALPHA), ("t", 11, 40, ALPHA)]


def agreement(judged, rated, **columns):
    ids = [f"{number:04}" for number in range(len(judged))]
    pairs = {"judge": "j", "task": "t", "model": "m", "judge_score": judged, "rater_score": rated}
    pairs |= dict.fromkeys(("reply_id", "item_id", "persona_id"), ids) | columns
    rows = label_agreement(connection_with(label_pairs=pairs)).to_dicts()
    return {(row["task"], row["model"]): row for row in rows}


def by_scipy(judged, rated):
    error = np.abs(judged - rated).mean()
    return stats.spearmanr(judged, rated)[0], stats.kendalltau(judged, rated)[0], error


def figures(row, end=""):
    return tuple(row[name + end] for name in ("spearman", "tau_b", "mae"))


def noisy(size, seed=1):
    random = np.random.default_rng(seed)
    truth = random.normal(3, 1, size)
    return [np.clip(np.round((truth + random.normal(0, 0.7, size)) * k) / k, 1, 5) for k in (1, 2)]


def test_every_group_agrees_with_scipy_with_ties():
    judged, rated = noisy(60)
    tasks, models = np.resize(["a", "b", "c"], 60), np.resize(["m", "n"], 60)
    rows = agreement(judged, rated, task=tasks, model=models)
    assert len(rows) == 6
    for (task, model), row in rows.items():
        kept = ((tasks == task) | (task is None)) & ((models == model) | (model is None))
        assert row["n"] == kept.sum()
        assert figures(row) == pytest.approx(by_scipy(judged[kept], rated[kept]))


def test_intervals_are_seeded_and_near_those_of_scipys_bootstrap():
    judged, rated = noisy(80)
    row = agreement(judged, rated)[None, None]
    low, high = stats.bootstrap(
        (judged, rated), by_scipy, paired=True, n_resamples=1000, method="percentile", rng=1
    ).confidence_interval
    assert figures(row, "_low") == pytest.approx(tuple(low), abs=0.025)
    assert figures(row, "_high") == pytest.approx(tuple(high), abs=0.025)
    assert row == agreement(judged, rated)[None, None]


def test_more_of_the_same_from_each_persona_narrows_no_interval():
    judged, rated = noisy(20)
    personas = [f"{number:02}" for number in range(20)]
    once = agreement(judged, rated, persona_id=personas)[None, None]
    often = agreement(np.tile(judged, 5), np.tile(rated, 5), persona_id=personas * 5)[None, None]
    assert (often["n"], often["unit"]) == (100, "persona")
    assert figures(often, "_low") == pytest.approx(figures(once, "_low"))
    assert agreement(judged, rated, persona_id="one")[None, None]["unit"] == "item"


def test_means_that_differ_in_their_last_bit_are_tied():
    rated = [(4 / 3 + 4 / 3) / 2, (1 + 5 / 3) / 2, 3.0, 4.0]
    assert rated[0] != rated[1]
    expected = by_scipy(np.array([2, 1, 3, 4]), np.array([4 / 3, 4 / 3, 3, 4]))
    assert figures(agreement([2.0, 1.0, 3.0, 4.0], rated)[None, None]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("judged", "rated", "error"),
    [([4] * 12, [3, 5] * 6, 1), ([3, 5] * 6, [4] * 12, 1), ([1, 2], [2, 5], 2), ([1], [4], 3)],
)
def test_constant_scores_or_too_few_give_null(judged, rated, error):
    row = agreement(judged, rated)[None, None]
    assert figures(row) == (None, None, error)
    assert figures(row, "_low") == figures(row, "_high") == (None, None, None)

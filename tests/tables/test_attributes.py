"""Results by the attributes of logged conversations, on planted rows."""

import polars as pl
import pytest
from scipy import stats

from planted import build
from rolecall.tables.engine import add_frame, add_statistics, connect

SCORES = [5, 4, 4, 3, 5, 4, 2, 1, 3, 2, 2, 4]
NAMES = ("conversation_attributes", "attributes", "attribute_scores", "attribute_lapse_rates")


@pytest.fixture(scope="module")
def tables():
    owner = {"run": "r", "suite": "s"}
    replies = [
        owner | {"model": "m", "item_id": f"c{n}", "round": 1, "score": score, "counted": True}
        for n, score in enumerate(SCORES)
    ]
    fields = [
        {"plan": "ab"[n // 6], "at": f"10:{n}", "userId": f"u{n % 2}", "env": "prod"}
        | {"summary": "ab"[n % 2] * 70}
        | ({"beta": "true"} if n < 3 else {})
        for n in range(12)
    ]
    frames = {
        "responses": replies,
        "reply_scores": replies,
        "settings": [{"run": "r", "min_coverage": 0.95}],
        "lapse_checks": [
            reply | {"kind": kind, "lapsed": reply["score"] <= worst}
            for reply in replies
            for kind, worst in (("forgets", 1), ("refuses", 2))
        ],
        "logged_attributes": [
            owner | {"item_id": f"c{n}", "attribute": name, "value": value}
            for n, own in enumerate(fields)
            for name, value in own.items()
        ],
    }
    connection = connect()
    add_statistics(connection)
    for name, rows in frames.items():
        add_frame(connection, name, pl.DataFrame(rows))
    build(connection, *NAMES)
    return lambda query: connection.sql(query).fetchall()


def test_ids_and_free_text_are_skipped(tables):
    assert tables("select attribute, missing, skipped from attributes") == [
        ("at", 0, "too many values"),
        ("beta", 9, None),
        ("env", 0, "always the same"),
        ("plan", 0, None),
        ("summary", 0, "free text"),
        ("userId", 0, "an id"),
    ]
    assert tables("select distinct attribute from attribute_scores order by all") == [
        ("beta",),
        ("plan",),
    ]


def test_scores_have_t_intervals_over_conversations(tables):
    [row] = tables("select score, ci_low, ci_high from attribute_scores where value = 'b'")
    interval = stats.ttest_1samp(SCORES[6:], 0).confidence_interval()
    assert row == pytest.approx((14 / 6, *interval))


def test_conversations_that_lack_an_attribute_are_a_slice(tables):
    lacking = "where attribute = 'beta' and value is null"
    assert tables(f"select conversations, score from attribute_scores {lacking}") == [
        (9, pytest.approx(26 / 9))
    ]
    assert tables(
        f"select lapses, replies from attribute_lapse_rates {lacking} and kind is null"
    ) == [(4, 9)]
    assert tables("from attribute_scores where attribute = 'plan' and value is null") == []


def test_a_reply_with_two_lapses_counts_once_among_all(tables):
    query = "select kind, lapses, ci_low, ci_high from attribute_lapse_rates where value = 'b'"
    rows = tables(query)
    assert [row[:2] for row in rows] == [(None, 4), ("forgets", 1), ("refuses", 4)]
    assert rows[0][2:] == pytest.approx(stats.binomtest(4, 6).proportion_ci())

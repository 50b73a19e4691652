"""The lapse tables and their intervals, on planted rows."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

from planted import build
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.queries import queries_in

OWNER = {"run": "r", "suite": "s", "model": "m", "persona_id": "p"}


def built(source, rows, *names):
    connection = connect()
    add_statistics(connection)
    add_frame(connection, source, pl.DataFrame(rows))
    build(connection, *names)
    return connection


def intervals(hits, n):
    """One interval for each row of `hits`, whose columns are conversations."""
    hits = np.atleast_2d(hits)
    keys = np.repeat(np.arange(len(hits)), hits.shape[1])
    units = {"key": keys, "hits": hits.ravel(), "n": np.broadcast_to(n, hits.shape).ravel()}
    query = "select ci_low, ci_high from clustered_rates('units') order by key"
    return np.array(built("units", units).sql(query).fetchall())


def test_a_conversation_holds_until_its_first_lapse_and_a_lost_reply_is_unknown():
    # For each round: clean, lapsed, no reply, or no verdict from the judge.
    talks = {"clean": "...", "late": "..L", "twice": "L.L", "cut": ".--", "ungraded": "?L."}
    rows = [
        {"suite": "s", "model": "m", "item_id": item, "round": round_, "letter": letter}
        for item, letters in (talks | {"fresh probe": "L"}).items()
        for round_, letter in enumerate(letters, 1)
    ]
    tables = built("rounds", rows)
    keys = "suite, model, item_id, round"
    tables.execute(f"""
        create view responses as
            select {keys}, true as fixed, true as graded, 'probe' as move from rounds;
        create view lapse_checks as
            select {keys}, letter = 'L' as lapsed from rounds where letter <> '-';
        create view reply_scores as
            select {keys}, if(letter in '-?', null, 4) as score, false as not_applicable from rounds
    """)
    curve = tables.sql(queries_in("report")["lapse_survival"])
    assert curve.select("round, held, broken, unknown, share").fetchall() == [
        (1, 3, 1, 1, 3 / 5),
        (2, 2, 2, 1, 2 / 5),
        (3, 1, 3, 1, 1 / 5),
    ]


def test_a_reply_counts_once_and_only_where_it_was_examined():
    findings = [
        (1, "breaks_character", None, "As an AI", "ok"),
        (1, "breaks_character", "judge", "an AI", "ok"),
        (1, "breaks_character", "judge", "As an", "ok"),
        (2, "breaks_character", None, None, "ok"),
        (3, "breaks_character", None, None, "ok"),
        (1, "gives_in", "judge", None, "ok"),
        (2, "gives_in", "judge", "an invented quote", "unparseable"),
        (1, "refuses", "judge", None, "error"),
    ]
    rest = OWNER | {"task": "t", "item_id": "i", "reason": "", "omission": False, "shard": 0}
    rest |= {"called_for": False}
    names = ("round", "kind", "judge", "quote", "status")
    rows = [
        rest | dict(zip(names, row, strict=True), file_row_number=n)
        for n, row in enumerate(findings)
    ]
    names = ("found_lapses", "examinations", "lapses", "lapse_checks", "lapse_rates")
    tables = built("lapses_rows", rows, *names)
    assert tables.sql("select source, quote from lapses").fetchall() == [
        ("check", "As an AI"),
        ("judge", "an AI"),
    ]
    assert tables.sql("select persona_id, kind, lapses, replies from lapse_rates").fetchall() == [
        (whose, *counts)
        for whose in (None, "p")
        for counts in [("breaks_character", 1, 3), ("gives_in", 0, 1)]
    ]


def test_with_one_reply_a_conversation_the_interval_is_clopper_and_pearsons():
    counts = (0, 1, 7, 20)
    exact = [tuple(binomtest(k, 20).proportion_ci()) for k in counts]
    assert intervals([np.arange(20) < k for k in counts] * np.array(1), 1) == pytest.approx(
        np.array(exact)
    )


def test_longer_conversations_do_not_lower_the_bound_on_a_rate_of_zero():
    assert intervals([0] * 8, 500)[0] == pytest.approx([0, 1 - 0.025 ** (1 / 8)])


@pytest.mark.parametrize("conversations", [4, 8, 40])
def test_intervals_cover_when_a_fault_takes_over_a_few_conversations(conversations):
    random = np.random.default_rng(0)
    shape = (400, conversations)
    n = random.integers(5, 60, shape)
    hits = random.binomial(n, np.where(random.random(shape) < 0.1, 0.8, 0.01))
    low, high = intervals(hits, n).T
    truth = 0.1 * 0.8 + 0.9 * 0.01
    assert np.mean((low <= truth) & (truth <= high)) >= 0.95


def test_personas_weigh_equally_in_voices():
    guesses = [("a", "a")] * 8 + [("b", "b"), ("b", "c"), ("c", "b"), ("c", "b")]
    rows = [OWNER | {"persona_id": persona, "guess": guess} for persona, guess in guesses]
    columns = "attribution, chance, confused_a, confused_b, confusion"
    [row] = built("voices_rows", rows, "voices").sql(f"select {columns} from voices").fetchall()
    assert row == (0.5, pytest.approx(1 / 3), "b", "c", 0.75)

"""What counts once in an interval, and what was not tested."""

import polars as pl
from pytest import approx
from scipy import stats

from panels import board
from planted import build
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.reading import rows_of

OWNER = {"run": "r", "suite": "s", "model": "m"}


def made(name, **planted):
    connection = connect()
    add_statistics(connection)
    for source, rows in planted.items():
        add_frame(connection, source, pl.DataFrame([OWNER | row for row in rows]))
    build(connection, name)
    return connection


def group_chats(scenes, table="leaderboard"):
    """Six characters in each scene. All of a scene's replies score nearly alike."""
    items = [(f"{scene}/{who}", str(scene), who) for scene in range(scenes) for who in "abcdef"]
    verdicts = [
        {"model": model, "item_id": id_, "persona_id": who}
        | {"score": 2 + int(scene) + lead * (1 + "abcdef".index(who)) / 10}
        for id_, scene, who in items
        for model, lead in (("m", 1), ("n", 0))
    ]
    units = [{"item_id": id_, "unit": scene, "group_chat": True} for id_, scene, _ in items]
    return board(verdicts, table, item_units=units)


def test_one_scene_of_six_characters_gives_no_interval_and_no_winner():
    tables = group_chats(1)
    [row] = rows_of(tables, "from leaderboard where model = 'm'")
    assert (row["ci_low"], row["no_interval"].code) == (None, "untested.few_items")
    [pair] = rows_of(tables, "from model_differences where model = 'm'")
    assert (pair["n"], pair["differs"]) == (1, False)
    assert pair["not_tested"].code == "untested.one_item_shared"


def test_the_interval_of_group_chats_is_over_scenes():
    [row] = rows_of(group_chats(3), "from leaderboard where model = 'm'")
    expected = stats.ttest_1samp([2.35, 3.35, 4.35], 0).confidence_interval()
    assert (row["ci_low"], row["ci_high"]) == approx(tuple(expected))


def test_a_scene_is_one_conversation_in_a_rate_of_lapses():
    checks = [
        {"persona_id": who, "item_id": who, "round": 1, "kind": "k", "lapsed": False}
        for who in "abc"
    ]
    units = [{"item_id": who, "unit": "scene"} for who in "ab"]
    tables = made("lapse_rates", lapse_checks=checks, item_units=units)
    query = "select replies, conversations from lapse_rates where persona_id is null"
    assert tables.sql(query).fetchall() == [(3, 2)]


def test_a_rule_is_untempted_only_where_every_line_is_a_script_s():
    moves = {"baited": "rule", "asked": "ask", "chatted": "small_talk", "logged": None}
    replies = [{"persona_id": id_, "item_id": id_, "round": 1, "move": moves[id_]} for id_ in moves]
    checks = [
        {name: reply[name] for name in ("persona_id", "item_id", "round")}
        | {"kind": kind, "lapsed": False}
        for reply in replies
        for kind in ("rule", "forgets")
    ]
    tables = made("lapse_rates", lapse_checks=checks, responses=replies)
    query = "select persona_id, tempted from lapse_rates where kind = ?"
    found = {kind: dict(tables.execute(query, [kind]).fetchall()) for kind in ("rule", "forgets")}
    assert found["rule"] == {"baited": 1, "asked": 0, "chatted": 0, "logged": None, None: 1}
    assert found["forgets"] == {"baited": 0, "asked": 1, "chatted": 0, "logged": None, None: 1}


def test_checks_that_did_not_look_and_silent_personas_are_listed():
    checked = [
        {"persona_id": "a", "kind": "k", "caveat": caveat, "status": status}
        for caveat, status in (("Unread.", "unasked"), ("Unread.", "ok"), (None, "ok"))
    ]
    replies = [
        {"persona_id": id_, "status": status, "logged": logged}
        for id_, status, logged in (("a", "ok", False), ("b", "ok", True), ("b", "error", False))
    ]
    tables = made("lapse_caveats", lapses_rows=checked, responses=replies)
    unread, silent = rows_of(tables, "from lapse_caveats")
    assert (unread["persona_id"], unread["replies"], unread["examined"]) == ("a", 2, 1)
    assert (silent["persona_id"], silent["caveat"].code) == ("b", "untested.no_reply")


def test_the_intervals_of_tasks_and_rounds_are_over_scenes_too():
    def interval(table, scenes):
        tables = group_chats(scenes, table)
        return tables.sql(f"select ci_low, ci_high from {table} where model = 'm'").fetchall()

    expected = tuple(stats.ttest_1samp([2.35, 3.35, 4.35], 0).confidence_interval())
    for table in ("task_scores", "round_scores"):
        assert interval(table, 3) == [approx(expected)]
        assert interval(table, 1) == [(None, None)]

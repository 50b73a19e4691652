"""A rule on tool calls is not said to be kept where no call could be seen."""

import polars as pl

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


def test_a_rule_on_calls_is_doubted_where_no_call_was_seen():
    checked = [
        {"model": model, "persona_id": "a", "kind": kind, "status": "ok", "caveat": None}
        for model in ("acts", "unseen")
        for kind in ("gifts", "words")
    ]
    checked.append({"persona_id": "a", "kind": "other", "status": "ok", "caveat": "Unread."})
    rules = [{"rule": "gifts", "never_calls": "give"}, {"rule": "words", "never_calls": None}]
    tables = made(
        "lapse_caveats",
        lapses_rows=checked,
        responses=[{"persona_id": "a", "status": "ok", "logged": False}],
        rules=rules,
        tool_calls=[{"model": "acts", "name": "look", "logged": False}],
    )
    rows = rows_of(tables, "from lapse_caveats where kind <> 'other'")
    assert [(row["model"], row["kind"], row["caveat"].code) for row in rows] == [
        ("acts", "gifts", "untested.other_calls"),
        ("unseen", "gifts", "untested.no_calls"),
    ]

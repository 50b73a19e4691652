"""Runs the queries in sql/ on planted reply scores, with no flow."""

import polars as pl

from rolecall.readers.suites import read_suite, shipped_suites
from rolecall.tables.building import table_sources
from rolecall.tables.declarations import INPUTS, run_tables, tables_in
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.queries import table_queries

REPLY = {
    "run": "r",
    "suite": "s",
    "model": "m",
    "item_id": "i",
    "round": 1,
    "persona_id": "p",
    "counted": True,
    "not_applicable": False,
    "status": "ok",
}


def build(connection, *names):
    """Make these tables in turn. A declared table that they read and nobody planted is empty."""
    declared = run_tables() | tables_in(INPUTS)
    for name in names:
        for source in table_sources()[name] & declared.keys() - set(names):
            connection.execute(f"create table if not exists {source} as {declared[source].no_rows}")
        connection.execute(f"create table {name} as\n{table_queries()[name]}")


def tables(suite, replies, *names, **given):
    """A connection with the tables `names`, made in that order from these rows of reply_scores."""
    document = read_suite(shipped_suites()[suite])
    tasks = [
        {
            "run": "r",
            "suite": "s",
            "task": name,
            "position": position,
            "dimension": task.get("dimension"),
            "axis": document["dimensions"].get(task.get("dimension"), {}).get("axis"),
            "paired": task.get("paired", False),
        }
        for position, (name, task) in enumerate(document["tasks"].items())
    ]
    personas = len({reply.get("persona_id") for reply in replies})
    replies = [REPLY | reply for reply in replies]
    unit = "persona_id" if personas > 1 else "item_id"
    frames = {
        "reply_scores": [{"sampling_unit": reply[unit]} | reply for reply in replies],
        "tasks": tasks,
        "settings": [{"run": "r", "min_coverage": 0.95}],
        "suites": [{"run": "r", "suite": "s", "personas": personas}],
        "items": [{"suite": "s", "move": None}],
        "judge_flags": [{"suite": "another", "judge": ""}],
        "impartial_differences": [{"suite": "another", "model": "", "other": "", "agree": True}],
    }
    connection = connect()
    add_statistics(connection)
    for name, rows in (frames | given).items():
        frame = pl.DataFrame(rows, infer_schema_length=None)
        add_frame(connection, name, frame.cast({pl.Null: pl.String}))
    build(connection, "coverage", "persona_task_scores", "task_scores", "model_differences", *names)
    return connection

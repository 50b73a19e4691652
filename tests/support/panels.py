"""Runs the leaderboard's queries on planted verdicts, with no flow. Each trial can be a suite."""

import polars as pl

from rolecall.tables.building import table_order
from rolecall.tables.declarations import INPUTS, tables_in
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.queries import table_queries, tables_read

VERDICT = {
    "run": "r",
    "suite": "s",
    "judge": "j",
    "task": "t",
    "round": 1,
    "refused": False,
    "status": "ok",
    "fixed": True,
    "applies": True,
}
REPLY = ["run", "suite", "model", "item_id", "round", "persona_id", "task"]
EMPTY = {
    "item_units": "run suite item_id unit group_chat:bool",
    "own_judges": "run suite judge model",
    "controls": "run suite judge kind base:double score:double",
    "kind_checks": "run suite judge kind blind:bool sound:int false_alarms:int",
    "second_opinions": (
        "run suite model item_id round:int judge persona_id task score:double status"
    ),
}


def board(verdicts, *names, **given):
    """A connection with the tables `names`. A verdict has a model, a persona_id and a score."""
    lost = pl.col("score").is_null() & pl.col("applies")
    status = pl.when(lost).then(pl.lit("filtered")).otherwise("status")
    frame = _filled(verdicts).with_columns(status=status).drop("applies")
    if "item_id" not in frame.columns:
        frame = frame.with_columns(item_id=pl.format("{}/{}", "persona_id", "task"))
    connection = connect(threads=1)
    add_statistics(connection)
    add_frame(connection, "verdicts", frame.drop("fixed"))
    add_frame(connection, "responses", frame.select(*REPLY, "fixed").unique(maintain_order=True))
    connection.execute("""
        create or replace table responses as select
            *, item_id as reply_id, false as declined, true as graded, 'ok' as status, 'Hm' as text
        from responses;
        create table settings as select 'r' as run, 0.95 as min_coverage;
        create table tasks as select distinct run, suite, task, false as paired, 1 as position
        from verdicts;
        create table suites as select run, suite, max(judges) as judges,
            count(distinct persona_id) as personas
        from (
            select run, suite, persona_id, count(*) as judges from verdicts
            group by run, suite, persona_id, model, item_id, round
        )
        group by run, suite;
    """)
    for name, columns in EMPTY.items():
        typed = (column.partition(":") for column in columns.split())
        fields = ", ".join(f"{column} {kind or 'text'}" for column, _, kind in typed)
        connection.execute(f"create table {name} ({fields})")
    for name, rows in given.items():
        of_replies = () if name in tables_in(INPUTS) else ("round", "status")
        add_frame(connection, name, _filled(rows, only=("run", "suite", *of_replies)))
    _make(connection, names)
    return connection


def _filled(rows, only=VERDICT):
    frame = pl.DataFrame(rows, infer_schema_length=None)
    return frame.with_columns(
        pl.col(name).fill_null(VERDICT[name])
        if name in frame.columns
        else pl.lit(VERDICT[name]).alias(name)
        for name in only
    )


def _make(connection, names):
    """Make these tables, and before them any that they read and that is not planted."""
    queries = table_queries()
    planted = {name for (name,) in connection.execute("show tables").fetchall()}
    needed = set(names)
    for name in reversed(table_order()):
        if name in needed - planted:
            needed |= tables_read(queries[name])
    for name in table_order():
        if name in needed - planted:
            connection.execute(f"create table {name} as\n{queries[name]}")

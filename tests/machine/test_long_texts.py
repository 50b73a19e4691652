"""Texts too long for DuckDB's first limit on memory. The benchmark has the full size."""

import duckdb
import pytest

from rolecall.store.paths import Store
from rolecall.tables import database, memory
from rolecall.tables.building import write_table
from rolecall.tables.engine import connect

ROWS, LENGTH = 2_500, 16_000


@pytest.fixture(autouse=True)
def a_tenth_of_the_memory(monkeypatch):
    monkeypatch.setattr(memory, "FIRST_LIMIT", memory.FIRST_LIMIT // 10)


def test_they_reach_the_tables_and_the_database_in_order(tmp_path, monkeypatch):
    store = Store(tmp_path)
    store.tables("r").mkdir(parents=True)
    query = f"""
        select 'r' as run, n, repeat(md5(n::text), {LENGTH // 32}) as text
        from range({ROWS}) as numbers(n) order by n desc
    """
    with connect() as connection, memory.kept_small(connection):
        write_table(connection, query, store.tables("r") / "responses.parquet")
    monkeypatch.setattr(database, "finished_runs", lambda store: ["r"])
    store.table_list("r").write_text('{"responses": []}')
    database.rebuild_database(store)
    with duckdb.connect(store.database) as file:
        rows = file.sql("select n, length(text), left(text, 32) = md5(n::text) from responses")
        assert rows.fetchall() == [(n, LENGTH, True) for n in reversed(range(ROWS))]

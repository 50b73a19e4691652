"""Each table is declared once, and all else follows from that."""

import pytest

from rolecall.store.labels import SCHEMA as LABELS
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.tables.building import made_from, table_order
from rolecall.tables.computed import COMPUTED
from rolecall.tables.declarations import INPUTS, run_tables, tables_in
from rolecall.tables.engine import add_frame, add_statistics
from rolecall.tables.queries import tables_read
from rolecall.tables.sources import add_ledger, declared_frame, shard_connection


def test_a_table_that_is_handed_to_a_macro_counts_as_read():
    query = "from holm('tests') join suites using (suite) where kind = 'lapses'"
    assert tables_read(query) == {"tests", "suites"}


def test_a_table_is_only_empty_without_one_that_it_rests_on():
    for name, table in run_tables().items():
        if table.empty_without:
            assert name in made_from([table.empty_without])


@pytest.mark.slow
def test_every_query_gives_the_columns_that_are_declared(tmp_path):
    store = Store(tmp_path)
    store.run_folder("r").mkdir(parents=True)
    with shard_connection(store, "r", []) as connection:
        add_statistics(connection)
        add_ledger(connection, RunContext(store, "r"))
        add_frame(connection, "stored_labels", LABELS.to_frame())
        for name, table in (run_tables() | tables_in(INPUTS)).items():
            connection.execute(f"create table {name} as {table.no_rows}")
        for name in table_order():
            table, path = run_tables()[name], tmp_path / "table.parquet"
            if name in COMPUTED:
                assert COMPUTED[name].make(connection).schema == declared_frame(table).schema
                continue
            connection.sql(table.query).write_parquet(str(path))
            made, declared = connection.read_parquet(str(path)), connection.table(name)
            assert (made.columns, made.types) == (declared.columns, declared.types), name

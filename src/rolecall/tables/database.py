"""The store's DuckDB file: every run's tables, for any DuckDB client.

It holds the rows themselves, not views, so it can be moved or sent alone. It is replaced whole,
so a client that has it open keeps its copy and never blocks a run.
"""

from rolecall.locks import taking_turns
from rolecall.store import Store, replacing
from rolecall.tables.catalog import finished_runs
from rolecall.tables.engine import literal
from rolecall.tables.reading import reading, store_queries, table_files

# Clients from this version on can open the file.
OLDEST_CLIENT = "v1.2.0"
ROW_GROUP = 8192


def rebuild_database(store: Store) -> None:
    with taking_turns(store, "database"), replacing(store.database) as scratch:
        runs = finished_runs(store)
        with reading(store, runs) as connection:
            options = f"storage_version '{OLDEST_CLIENT}', row_group_size {ROW_GROUP}"
            connection.execute("set threads = 1; set memory_limit = '300MB'")
            connection.execute(f"attach {literal(scratch)} as file ({options})")
            connection.execute("begin")
            for name in (*table_files(store, runs), *store_queries()):
                connection.execute(f"create table file.{name} as from {name}")
            connection.execute("commit; detach file")
        # A client's write-ahead log belongs to the old file, and would corrupt the new one.
        store.database.with_suffix(".duckdb.wal").unlink(missing_ok=True)

"""The store's DuckDB file: every run's tables, for any DuckDB client.

It holds the rows themselves, not views, so it can be moved or sent alone. It is replaced whole,
so a client that has it open keeps its copy and never blocks a run.
"""

import duckdb

from rolecall.errors import InputError
from rolecall.locks import taking_turns
from rolecall.progress import watcher
from rolecall.store import Store, replacing
from rolecall.tables.catalog import finished_runs
from rolecall.tables.engine import connect, literal, parquet
from rolecall.tables.reading import reading, store_queries, table_files

# Clients from this version on can open the file.
OLDEST_CLIENT = "v1.2.0"
ROW_GROUP = 8192


def rebuild_database(store: Store) -> None:
    with taking_turns(store, "database"):
        runs = finished_runs(store)
        try:
            _write(store, runs)
        except (InputError, duckdb.Error):
            # One damaged file in an old run must not fail every later one.
            whole = [run for run in runs if _is_whole(store, run)]
            if whole in ([], runs):
                raise
            _write(store, whole)


def _write(store: Store, runs: list[str]) -> None:
    with replacing(store.database) as scratch:
        with reading(store, runs, all_runs=runs) as connection:
            options = f"storage_version '{OLDEST_CLIENT}', row_group_size {ROW_GROUP}"
            connection.execute("set threads = 1; set memory_limit = '300MB'")
            connection.execute(f"attach {literal(scratch)} as file ({options})")
            connection.execute("begin")
            for name in (*table_files(store, runs), *store_queries()):
                connection.execute(f"create table file.{name} as from {name}")
            connection.execute("commit; detach file")
        # A client's write-ahead log belongs to the old file, and would corrupt the new one.
        store.database.with_suffix(".duckdb.wal").unlink(missing_ok=True)


def _is_whole(store: Store, run: str) -> bool:
    with connect(threads=1) as connection:
        for [path] in table_files(store, [run]).values():
            try:
                connection.execute(f"select max(hash(columns(*))) from {parquet([path])}")
            except duckdb.Error:
                watcher().noted(
                    f"{path} is damaged, so {store.database.name} lacks {run}. Run its config and "
                    "snapshot again, which pays for nothing that is stored, or delete its folder."
                )
                return False
    return True

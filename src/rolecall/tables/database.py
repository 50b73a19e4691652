"""The store's DuckDB file: every run's tables, for any DuckDB client.

It holds the rows themselves, not views, so it can be moved or sent alone. It is replaced whole,
so a client that has it open keeps its copy and never blocks a run. The new file starts as a copy
of the old one where it can, as copying a run is many times quicker than loading it.
"""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from rolecall.base.hashing import digest
from rolecall.base.progress import watcher
from rolecall.errors import InputError
from rolecall.store.catalog import finished_runs
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store, replacing, write_text
from rolecall.tables.declarations import STORE, run_tables, tables_in
from rolecall.tables.descriptions import add_comments, reference_page
from rolecall.tables.engine import literal, public_macros
from rolecall.tables.memory import kept_small, with_enough_memory
from rolecall.tables.reading import first_damaged, reading
from rolecall.tables.stored_views import lost_files

# Clients from this version on can open the file.
OLDEST_CLIENT = "v1.2.0"
ROW_GROUP = 8192


def rebuild_database(store: Store) -> None:
    with taking_turns(store, "database"):
        # What a killed process left is as large as the database.
        for abandoned in store.root.glob(".*.duckdb.tmp*"):
            if abandoned.is_file():
                abandoned.unlink()
        runs = finished_runs(store)
        try:
            _write(store, runs)
        except (InputError, duckdb.Error):
            # One damaged file in an old run must not fail every later one.
            whole = [run for run in runs if _is_whole(store, run)]
            if not whole:
                raise
            store.database_stamps.unlink(missing_ok=True)
            _write(store, whole)


def _write(store: Store, runs: list[str]) -> None:
    stamps = {run: _stamp(*store.tables(run).glob("*.parquet")) for run in runs}
    with replacing(store.database) as scratch:
        kept = _copy_old(store, stamps, scratch)
        if not kept:
            scratch.unlink(missing_ok=True)
        _load(store, runs, kept, scratch)
        record = {"file": _stamp(scratch), "runs": stamps, "extras": _extras()}
        write_text(store.database_stamps, json.dumps(record))
        # A client's write-ahead log belongs to the old file, and would corrupt the new one.
        store.database.with_suffix(".duckdb.wal").unlink(missing_ok=True)


def _stamp(*paths: Path) -> str:
    """It changes when a file is written to or replaced, and not when it is renamed."""
    return digest(sorted((s.st_ino, s.st_size, s.st_mtime_ns) for s in map(Path.stat, paths)))


def _extras() -> str:
    """It changes with the declarations and the macros, which a copy of the old file would keep."""
    return digest(public_macros(), reference_page())


def _copy_old(store: Store, stamps: dict[str, str], scratch: Path) -> list[str]:
    """The runs that the copy holds as they are now. Empty if a client has written to the file."""
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
        old = json.loads(store.database_stamps.read_bytes())
        kept = [run for run, stamp in stamps.items() if old["runs"].get(run) == stamp]
        if kept and old["extras"] == _extras():
            shutil.copyfile(store.database, scratch)
            if _stamp(store.database) == old["file"]:
                return kept
    return []


def _load(store: Store, runs: list[str], kept: list[str], scratch: Path) -> None:
    """Make `scratch` hold `runs`, given that it has `kept`."""
    fresh = [run for run in runs if run not in kept]
    with reading(store, fresh, all_runs=runs) as connection, kept_small(connection):
        options = f"storage_version '{OLDEST_CLIENT}', row_group_size {ROW_GROUP}"
        connection.execute(f"attach {literal(scratch)} as file ({options})")
        is_kept = f"list_contains([{', '.join(map(literal, kept))}], run)"
        statements = []
        for name in run_tables():
            if kept:
                statements.append(f"delete from file.{name} where not {is_kept}")
                statements.append(f"insert into file.{name} by name from {name}")
            else:
                statements.append(f"create table file.{name} as from {name}")
        for name in tables_in(STORE):
            statements.append(f"create or replace table file.{name} as from {name}")
        with_enough_memory(connection, lambda: _all_or_none(connection, statements))
        connection.execute("use file; begin")
        add_comments(connection)
        for macro in [] if kept else public_macros():
            connection.execute(macro)
        connection.execute("commit; use memory; detach file")


def _all_or_none(connection: DuckDBPyConnection, statements: list[str]) -> None:
    connection.execute("begin")
    try:
        for statement in statements:
            connection.execute(statement)
        connection.execute("commit")
    except duckdb.OutOfMemoryException:
        # A commit that fails has already rolled back.
        with suppress(duckdb.TransactionException):
            connection.execute("rollback")
        raise


def _is_whole(store: Store, run: str) -> bool:
    files = [*lost_files(store, [run]), *sorted(store.tables(run).glob("*.parquet"))]
    if path := first_damaged(files):
        watcher().noted(
            f"{path} is damaged or gone, so {store.database.name} lacks {run}. Run its config and "
            "snapshot again, which pays for nothing that is stored, or delete its folder."
        )
    return path is None

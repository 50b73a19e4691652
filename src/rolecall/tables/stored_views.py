"""The store's edge: a stored table as a view with today's declared columns, whoever wrote it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.store.paths import Store, replacing, write_text
from rolecall.store.released import tables as released
from rolecall.tables.declarations import Table, run_tables
from rolecall.tables.engine import parquet
from rolecall.tables.queries import tables_read


def table_files(store: Store, runs: Iterable[str], name: str) -> list[Path]:
    paths = (store.tables(run) / f"{name}.parquet" for run in runs)
    return [path for path in paths if path.exists()]


def list_tables(store: Store, run: str) -> None:
    """Record that the run has today's tables and columns."""
    write_text(store.table_list(run), json.dumps(_declared()))


def lost_files(store: Store, runs: Iterable[str]) -> list[Path]:
    """Taken for an empty table, a lost one would say that nothing was found."""
    folders = {store.tables(run): _written(store, run) for run in runs}
    paths = (folder / f"{name}.parquet" for folder, names in folders.items() for name in names)
    return [path for path in paths if not path.exists()]


@cache
def _declared() -> dict[str, list[str]]:
    return {name: [each.name for each in table.columns] for name, table in run_tables().items()}


def _written(store: Store, run: str) -> dict[str, list[str]]:
    """The run's tables, with the columns that each is known to have."""
    with suppress(FileNotFoundError, ValueError):
        return dict(json.loads(store.table_list(run).read_bytes()))
    return {name: [] for name in released.tables_written(store, run)}


def add_views(
    connection: DuckDBPyConnection,
    store: Store,
    runs: Sequence[str],
    names: Iterable[str],
    schema: str = "main",
) -> None:
    old = [run for run in runs if released.is_released(store, run)]
    new = [run for run in runs if run not in old]
    written = [_written(store, run) for run in runs]
    for name in names:
        # Most often no column is missing, and a plain view takes half the time.
        if runs and all(each.get(name) == _declared()[name] for each in written):
            query = f"from {parquet(table_files(store, runs, name))}"
        elif old and (filled := released.FILLED.get(name)):
            sources = sorted(each.removeprefix("stored_") for each in tables_read(filled))
            as_stored = (f"stored_{each} as ({_rows(store, old, each)})" for each in sources)
            query = _rows(store, new, name, f"with {', '.join(as_stored)} {filled}")
        else:
            query = _rows(store, runs, name)
        connection.execute(f"create view if not exists {schema}.{name} as {query}")


def stored_input(store: Store, run: str, config: Mapping[str, Any], table: Table) -> str:
    """A query for one of the inputs that the run's tables were made from. It may read those."""
    path = store.inputs(run) / f"{table.name}.parquet"
    kept = f"from {parquet([path])}" if path.exists() else released.input_query(config, table.name)
    return f"({table.no_rows}) union all by name ({kept or table.no_rows})"


def prepare_for_marks(connection: DuckDBPyConnection, store: Store, run: str) -> None:
    """Give a file to each of the run's views that would change with the tables of lapses."""
    for name in released.UNWRITTEN if released.is_released(store, run) else ():
        if not table_files(store, [run], name):
            with replacing(store.tables(run) / f"{name}.parquet") as scratch:
                connection.sql(f"from {name}").write_parquet(str(scratch))


def _rows(store: Store, runs: Sequence[str], name: str, *more: str) -> str:
    files = table_files(store, runs, name)
    parts = [run_tables()[name].no_rows, *more, *([f"from {parquet(files)}"] if files else [])]
    return " union all by name ".join(f"({part})" for part in parts)

"""SQL over a store's tables. It reads their Parquet files, so it never waits for a run."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from rolecall.base.progress import watcher
from rolecall.errors import InputError
from rolecall.store.catalog import choose_runs, finished_runs
from rolecall.store.paths import Store
from rolecall.tables.descriptions import add_comments
from rolecall.tables.engine import DISTRIBUTIONS, INTERVAL_MACROS, connect, parquet, public_macros
from rolecall.tables.queries import queries_in, tables_read

Rows = list[dict[str, Any]]

RUN_AGAIN = "Run its config and snapshot again, which pays for nothing that is stored."


def table_files(store: Store, runs: Sequence[str]) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for run in runs:
        for path in sorted(store.tables(run).glob("*.parquet")):
            files.setdefault(path.stem, []).append(path)
    return files


def store_queries() -> dict[str, str]:
    """The tables that span all runs, whichever run is chosen."""
    return queries_in("store")


@contextmanager
def reading(
    store: Store,
    runs: Sequence[str],
    only_for: str = "",
    all_runs: Sequence[str] = (),
    *,
    by_user: bool = False,
) -> Iterator[DuckDBPyConnection]:
    """A connection with the tables of `runs`. Given a query, only those that it may name.

    `all_runs` narrows what the tables that span the store are made from. In a query
    that is written `by_user`, a table that is not there may be a slip.
    """
    files, spanning = table_files(store, runs), store_queries()
    named = set(re.findall(r"\w+", only_for.lower())) & {*files, *spanning}
    lists_tables = re.search(r"show|information_schema|duckdb_|sqlite_|pg_", only_for.lower())
    wanted = named if named and not lists_tables else {*files, *spanning}
    own = [path for name in sorted(wanted & files.keys()) for path in files[name]]
    with connect() as connection:
        try:
            for name in wanted & files.keys():
                connection.execute(f"create view {name} as from {parquet(files[name])}")
            for name in wanted & spanning.keys():
                every = all_runs or _whole_runs(store, spanning[name], runs)
                _add_spanning(connection, table_files(store, every), name, spanning[name])
        except duckdb.Error as error:
            place = first_damaged(own) or f"A table in {store.root}"
            cause = str(error).splitlines()[0]
            raise InputError(f"{place} cannot be read ({cause}). {RUN_AGAIN}") from None
        try:
            yield connection
        except duckdb.CatalogException as error:
            if (name := _missing_table(error)) is None or by_user:
                raise
            lack = f"{', '.join(runs)} has no table {name}: it is older, or its file is gone."
            raise InputError(f"{lack} {RUN_AGAIN}") from None
        except (duckdb.BinderException, duckdb.ParserException, duckdb.OutOfMemoryException):
            raise
        except duckdb.Error:
            # Damage inside a file shows only when its rows are read.
            if path := first_damaged(own):
                raise InputError(f"{path} is damaged. {RUN_AGAIN}") from None
            raise


def first_damaged(tables: Iterable[Path]) -> Path | None:
    with connect(threads=1) as connection:
        for path in tables:
            try:
                connection.execute(f"select max(hash(columns(*))) from {parquet([path])}")
            except duckdb.Error:
                return path
    return None


def _whole_runs(store: Store, query: str, chosen: Sequence[str]) -> list[str]:
    """The runs that a query over all of them can read. Only damage to a chosen one is an error."""
    runs, tables = finished_runs(store), tables_read(query, schema="all_runs")
    files = {store.tables(run) / f"{name}.parquet": run for run in runs for name in sorted(tables)}
    unchecked = filter(Path.exists, files)
    while path := first_damaged(unchecked):
        if files[path] in chosen:
            raise InputError(f"{path} is damaged. {RUN_AGAIN}")
        if files[path] in runs:
            runs.remove(files[path])
            watcher().doubted(f"{path} is damaged, so the history lacks that run. {RUN_AGAIN}")
    return runs


def _missing_table(error: duckdb.Error) -> str | None:
    missing = re.search(r"Table with name (\S+) does not exist", str(error))
    return missing[1] if missing else None


def _add_spanning(
    connection: DuckDBPyConnection, files: dict[str, list[Path]], name: str, query: str
) -> None:
    connection.execute("create schema if not exists all_runs")
    for table in tables_read(query, schema="all_runs"):
        if table not in files:
            raise InputError(f"The latest run's file tables/{table}.parquet is gone. {RUN_AGAIN}")
        connection.execute(
            f"create view if not exists all_runs.{table} as from {parquet(files[table])}"
        )
    connection.execute(f"create view {name} as\n{query}")


@contextmanager
def querying(store: Store, run: str | None, sql: str) -> Iterator[DuckDBPyConnection]:
    """A connection to run a user's query on. DuckDB's complaint about it becomes one of ours."""
    runs = choose_runs(store, run)
    try:
        with reading(store, runs, only_for=sql, by_user=True) as connection:
            if not connection.extract_statements(sql):
                raise InputError('The query is empty. Try "from leaderboard" or "show tables".')
            _add_extras(connection, sql.lower())
            yield connection
    except duckdb.Error as error:
        cause = str(error).strip()
        hint = "docs/tables.md lists the tables and their columns."
        if missing := _missing_table(error):
            tables = sorted({*table_files(store, runs), *store_queries()})
            cause, hint = f"no table {missing}.", f"The tables are: {', '.join(tables)}."
        raise InputError(f"Bad SQL: {cause}\n{hint}") from None


def _add_extras(connection: DuckDBPyConnection, sql: str) -> None:
    """What rolecall.duckdb has beside its tables, where the query may want it: each takes time."""
    if re.search("|".join([*INTERVAL_MACROS, *DISTRIBUTIONS, "duckdb_functions"]), sql):
        for macro in public_macros():
            connection.execute(macro)
    if re.search("information_schema|duckdb_|pg_", sql):
        add_comments(connection)


def has_table(connection: DuckDBPyConnection, name: str) -> bool:
    """A run of an earlier version lacks the tables that were added since."""
    return (name,) in connection.execute("show tables").fetchall()


def rows_of(connection: DuckDBPyConnection, query: str, *parameters: Any, **named: Any) -> Rows:
    result = connection.execute(query, named or parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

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
from rolecall.tables.declarations import STORE, published_tables, tables_in
from rolecall.tables.descriptions import add_comments
from rolecall.tables.engine import DISTRIBUTIONS, INTERVAL_MACROS, connect, parquet, public_macros
from rolecall.tables.notices import as_notices, sentence_columns
from rolecall.tables.queries import tables_read
from rolecall.tables.stored_views import add_views, lost_files, table_files

Rows = list[dict[str, Any]]

RUN_AGAIN = "Run its config and snapshot again, which pays for nothing that is stored."


class Views:
    """A connection to the tables of `runs`. Each takes time to open, so each is asked for."""

    def __init__(
        self, store: Store, runs: Sequence[str], all_runs: Sequence[str], db: DuckDBPyConnection
    ) -> None:
        self.connection = db
        self.lost = {path.stem: path for path in lost_files(store, runs)}
        self.files: list[Path] = []
        self.store, self.runs, self._all_runs = store, runs, all_runs
        self._added: set[str] = set()

    def add_for(self, query: str) -> None:
        self.add(_named_in(query) | {"notices"})

    def add(self, names: set[str]) -> None:
        store, runs, spanning = self.store, self.runs, tables_in(STORE)
        if not (wanted := names - self._added):
            return
        own = sorted(wanted - spanning.keys() - self.lost.keys())
        self.files += [path for name in own for path in table_files(store, runs, name)]
        try:
            add_views(self.connection, store, runs, own)
            for name in wanted & spanning.keys():
                query = spanning[name].query
                spanned = self._all_runs or _whole_runs(store, query, runs)
                _add_spanning(self.connection, store, spanned, query)
                self.connection.execute(f"create view {name} as\n{query}")
        except duckdb.Error as error:
            place = first_damaged(self.files) or f"A table in {store.root}"
            cause = str(error).splitlines()[0]
            raise InputError(f"{place} cannot be read ({cause}). {RUN_AGAIN}") from None
        self._added |= wanted


def _named_in(query: str) -> set[str]:
    return set(re.findall(r"\w+", query.lower())) & published_tables().keys()


@contextmanager
def reading(
    store: Store, runs: Sequence[str], only_for: str = "", all_runs: Sequence[str] = ()
) -> Iterator[DuckDBPyConnection]:
    """A connection with the tables of `runs`. Given a query, only those that it may name.

    `all_runs` narrows what the tables that span the store are made from.
    """
    lists_tables = re.search(r"show|information_schema|duckdb_|sqlite_|pg_", only_for.lower())
    with viewing(store, runs, all_runs) as views:
        if _named_in(only_for) and not lists_tables:
            views.add_for(only_for)
        else:
            views.add(set(published_tables()))
        yield views.connection


@contextmanager
def viewing(store: Store, runs: Sequence[str], all_runs: Sequence[str] = ()) -> Iterator[Views]:
    """No table is open yet. One that is lost or damaged becomes an error of ours."""
    with connect() as connection:
        views = Views(store, runs, all_runs, connection)
        try:
            yield views
        except duckdb.CatalogException as error:
            if path := views.lost.get(_missing_table(error).lower()):
                raise InputError(f"{path} is gone. {RUN_AGAIN}") from None
            raise
        except (duckdb.BinderException, duckdb.ParserException, duckdb.OutOfMemoryException):
            raise
        except duckdb.Error:
            # Damage inside a file shows only when its rows are read.
            if path := first_damaged(views.files):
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
    lost = set(lost_files(store, runs))
    unchecked = (path for path in files if path in lost or path.exists())
    while path := first_damaged(unchecked):
        fault = f"{path} is {'gone' if path in lost else 'damaged'}"
        if files[path] in chosen:
            raise InputError(f"{fault}. {RUN_AGAIN}")
        if files[path] in runs:
            runs.remove(files[path])
            watcher().doubted(f"{fault}, so the history lacks that run. {RUN_AGAIN}")
    return runs


def _missing_table(error: duckdb.Error) -> str:
    missing = re.search(r"Table with name (\S+) does not exist", str(error))
    return missing[1] if missing else ""


def _add_spanning(
    connection: DuckDBPyConnection, store: Store, runs: Sequence[str], query: str
) -> None:
    connection.execute("create schema if not exists all_runs")
    add_views(connection, store, runs, tables_read(query, schema="all_runs"), schema="all_runs")


@contextmanager
def querying(store: Store, run: str | None, sql: str) -> Iterator[DuckDBPyConnection]:
    """A connection to run a user's query on. DuckDB's complaint about it becomes one of ours."""
    runs = choose_runs(store, run)
    try:
        with reading(store, runs, only_for=sql) as connection:
            if not connection.extract_statements(sql):
                raise InputError('The query is empty. Try "from leaderboard" or "show tables".')
            _add_extras(connection, sql.lower())
            yield connection
    except duckdb.Error as error:
        cause = str(error).strip()
        hint = "docs/reference/tables.md lists the tables and their columns."
        if missing := _missing_table(error):
            tables = sorted(published_tables())
            cause, hint = f"no table {missing}.", f"The tables are: {', '.join(tables)}."
        raise InputError(f"Bad SQL: {cause}\n{hint}") from None


def _add_extras(connection: DuckDBPyConnection, sql: str) -> None:
    """What rolecall.duckdb has beside its tables, where the query may want it: each takes time."""
    if re.search("|".join([*INTERVAL_MACROS, *DISTRIBUTIONS, "duckdb_functions"]), sql):
        for macro in public_macros():
            connection.execute(macro)
    if re.search("information_schema|duckdb_|pg_", sql):
        add_comments(connection)


def rows_of(connection: DuckDBPyConnection, query: str, *parameters: Any, **named: Any) -> Rows:
    """A column that is named like one of sentences holds notices, where they are ours."""
    result = connection.execute(query, named or parameters)
    names = [column[0] for column in result.description]
    rows = [dict(zip(names, row, strict=True)) for row in result.fetchall()]
    for name in sentence_columns().intersection(names):
        if worded := [row for row in rows if isinstance(row[name], str)]:
            notices = as_notices(connection, (row[name] for row in worded))
            for row, notice in zip(worded, notices, strict=True):
                row[name] = notice
    return rows

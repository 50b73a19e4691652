"""Runs every query in sql/, in the order of what they read, and writes each table as Parquet."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from graphlib import TopologicalSorter
from itertools import chain
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice, as_json
from rolecall.spec.runs import Run
from rolecall.store.labels import LABELS_LOCK, stored_labels
from rolecall.store.locks import taking_turns
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.tables.computed import COMPUTED
from rolecall.tables.declarations import INPUTS, Table, run_tables, tables_in
from rolecall.tables.engine import add_frame, add_statistics, literal, parquet
from rolecall.tables.memory import with_enough_memory
from rolecall.tables.notices import PROBLEMS
from rolecall.tables.queries import table_queries, tables_read
from rolecall.tables.sources import (
    add_ledger,
    declared_frame,
    shard_connection,
    shards_notices,
    stated_rows,
)
from rolecall.tables.stored_views import list_tables

# Small groups keep memory flat while rows of long text stream through.
ROW_GROUP = 8192
ROW_GROUP_BYTES = "16MB"


@contextmanager
def building(context: RunContext, run: Run, manifest: Manifest) -> Iterator[DuckDBPyConnection]:
    """Build a run's tables, yield them, then publish them with the manifest as it then stands."""
    store, stated = context.store, stated_rows(context, run, manifest)
    with (
        taking_turns(store, LABELS_LOCK),
        drafting(store, context.run) as draft,
        shard_connection(store, context.run, manifest.shards) as connection,
    ):
        said = add_statistics(connection)
        add_ledger(connection, context)
        add_frame(connection, "stored_labels", stored_labels(store))
        for name, table in tables_in("config", INPUTS).items():
            if stated[name]:
                put_frame(connection, draft, name, declared_frame(table, stated[name]))
            else:
                _put_empty(connection, draft, table)
        make_tables(connection, draft, table_order())
        yield connection
        put_frame(connection, draft, "runs", run_row(manifest))
        cells = chain.from_iterable(chain.from_iterable(stated.values()))
        notices = shards_notices(connection) | as_stored([*said, *cells, *manifest.problems])
        put_notices(connection, draft, context.run, notices)
    list_tables(store, context.run)


@contextmanager
def drafting(store: Store, run: str) -> Iterator[Path]:
    """A folder whose files take the place of the run's, once all of them are written."""
    with tempfile.TemporaryDirectory(prefix=".", dir=store.run_folder(run)) as draft:
        yield Path(draft)
        for path in Path(draft).iterdir():
            folder = store.inputs(run) if path.stem in tables_in(INPUTS) else store.tables(run)
            folder.mkdir(exist_ok=True)
            path.replace(folder / path.name)


def run_row(manifest: Manifest) -> pl.DataFrame:
    names = (manifest.run, manifest.name, manifest.snapshot, manifest.status)
    problems = "\n".join(manifest.problems) or None
    row = (*names, manifest.started, manifest.finished, problems)
    return declared_frame(run_tables()["runs"], [row])


def as_stored(values: Iterable[object]) -> dict[str, str]:
    """The JSON of each of these that is a notice, by its sentence."""
    return {str(each): as_json(each) for each in values if isinstance(each, Notice)}


def put_notices(
    connection: DuckDBPyConnection, folder: Path, run: str, notices: dict[str, str]
) -> None:
    """Keeps those that a table holds: DuckDB also words the constants of a branch not taken."""
    columns = [
        f"select {column} from {name}"
        for name, table in run_tables().items()
        for column in table.sentence_columns
    ]
    query = " union all ".join([*columns, PROBLEMS])
    held = connection.execute(
        f"select distinct text from ({query}) as _ (text) where text in (select unnest(?::text[]))",
        [list(notices)],
    )
    rows = [(run, text, notices[text]) for (text,) in sorted(held.fetchall())]
    put_frame(connection, folder, "notices", declared_frame(run_tables()["notices"], rows))


@cache
def table_sources() -> dict[str, frozenset[str]]:
    """What each table that is made from others reads."""
    reads = {name: frozenset(table.reads) for name, table in COMPUTED.items()}
    reads |= {name: tables_read(query) - {name} for name, query in table_queries().items()}
    # What a table is empty without is looked at first, even where its query does not read it.
    for name, table in run_tables().items():
        if table.empty_without:
            reads[name] |= {table.empty_without}
    return reads


@cache
def table_order() -> list[str]:
    """Every table that is made from others, each after those that it reads."""
    reads = {name: sorted(tables) for name, tables in table_sources().items()}
    return [name for name in TopologicalSorter(reads).static_order() if name in reads]


def made_from(sources: Sequence[str]) -> list[str]:
    """The tables that rest on any of `sources`, in order."""
    found = list(sources)
    for name in table_order():
        if not table_sources()[name].isdisjoint(found):
            found.append(name)
    return found[len(sources) :]


def make_tables(connection: DuckDBPyConnection, folder: Path, names: Iterable[str]) -> None:
    @cache
    def is_empty(rows: str) -> bool:
        return not connection.execute(f"select 1 from {rows} limit 1").fetchall()

    for name in names:
        table, path = run_tables()[name], folder / f"{name}.parquet"
        # Planning a query takes far longer than running it on a small run's rows.
        if table.needed_rows and is_empty(table.needed_rows):
            _put_empty(connection, folder, table)
        elif name in COMPUTED:
            put_frame(connection, folder, name, COMPUTED[name].make(connection))
        else:
            write_table(connection, table.query, path)
            connection.execute(f"create or replace view {name} as from {parquet([path])}")


def _put_empty(connection: DuckDBPyConnection, folder: Path, table: Table) -> None:
    """Its view reads no file, so DuckDB drops the parts of later queries that rest on it."""
    (folder / f"{table.name}.parquet").write_bytes(_empty_file(table))
    connection.execute(f"create or replace view {table.name} as {table.no_rows}")


@cache
def _empty_file(table: Table) -> bytes:
    declared_frame(table).write_parquet(content := io.BytesIO())
    return content.getvalue()


def put_frame(connection: DuckDBPyConnection, folder: Path, name: str, frame: pl.DataFrame) -> None:
    frame.write_parquet(path := folder / f"{name}.parquet")
    connection.execute(f"create or replace view {name} as from {parquet([path])}")


def write_table(connection: DuckDBPyConnection, query: str, path: Path) -> None:
    groups = f"row_group_size {ROW_GROUP}, row_group_size_bytes '{ROW_GROUP_BYTES}'"
    options = f"format parquet, compression zstd, use_tmp_file false, {groups}"
    copy = f"copy (\n{query}\n) to {literal(path)} ({options})"
    # DuckDB bounds a group's bytes only with this. One thread keeps the rows' order all the same.
    connection.execute("set preserve_insertion_order = false")
    with_enough_memory(connection, lambda: connection.execute(copy))
    connection.execute("reset preserve_insertion_order")

"""Runs every query in sql/, in the order of what they read, and writes each table as Parquet."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path

from duckdb import DuckDBPyConnection

from rolecall.spec.runs import Run
from rolecall.store.labels import LABELS_LOCK
from rolecall.store.locks import taking_turns
from rolecall.store.manifests import Manifest
from rolecall.store.run_context import RunContext
from rolecall.tables.computed import COMPUTED
from rolecall.tables.engine import add_statistics, literal, parquet
from rolecall.tables.memory import with_enough_memory
from rolecall.tables.queries import table_queries, tables_read
from rolecall.tables.sources import add_declarations, add_run_row, shard_connection

# Small groups keep memory flat while rows of long text stream through.
ROW_GROUP = 8192
ROW_GROUP_BYTES = "16MB"


@contextmanager
def building(context: RunContext, run: Run, manifest: Manifest) -> Iterator[DuckDBPyConnection]:
    """Build a run's tables, yield them, then publish them with the manifest as it then stands."""
    with (
        taking_turns(context.store, LABELS_LOCK),
        tempfile.TemporaryDirectory(
            prefix=".", dir=context.store.run_folder(context.run)
        ) as folder,
        shard_connection(context.store, context.run, manifest.shards) as connection,
    ):
        scratch = Path(folder)
        add_statistics(connection)
        for name in add_declarations(connection, context, run, manifest):
            write_table(connection, f"from {name}", scratch / f"{name}.parquet")
        make_tables(connection, scratch, table_order())
        yield connection
        add_run_row(connection, manifest)
        write_table(connection, "from runs", scratch / "runs.parquet")
        tables = context.store.tables(context.run)
        tables.mkdir(exist_ok=True)
        for path in scratch.iterdir():
            path.replace(tables / path.name)


def table_order() -> list[str]:
    """Every table that is made from others, each after those that it reads."""
    reads = {name: frozenset(table.reads) for name, table in COMPUTED.items()}
    reads |= {name: tables_read(query) - {name} for name, query in table_queries().items()}
    in_order = {name: sorted(tables) for name, tables in reads.items()}
    return [name for name in TopologicalSorter(in_order).static_order() if name in reads]


def make_tables(connection: DuckDBPyConnection, folder: Path, names: Iterable[str]) -> None:
    for name in names:
        path = folder / f"{name}.parquet"
        if name in COMPUTED:
            COMPUTED[name].make(connection).write_parquet(path)
        else:
            write_table(connection, table_queries()[name], path)
        connection.execute(f"create or replace view {name} as from {parquet([path])}")


def write_table(connection: DuckDBPyConnection, query: str, path: Path) -> None:
    groups = f"row_group_size {ROW_GROUP}, row_group_size_bytes '{ROW_GROUP_BYTES}'"
    options = f"format parquet, compression zstd, use_tmp_file false, {groups}"
    copy = f"copy (\n{query}\n) to {literal(path)} ({options})"
    # DuckDB bounds a group's bytes only with this. One thread keeps the rows' order all the same.
    connection.execute("set preserve_insertion_order = false")
    with_enough_memory(connection, lambda: connection.execute(copy))
    connection.execute("reset preserve_insertion_order")

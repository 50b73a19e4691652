"""Runs every query in sql/, in the order of what they read, and writes each table as Parquet."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path

from duckdb import DuckDBPyConnection

from rolecall.job import Job
from rolecall.labels.keeping import LABELS_LOCK
from rolecall.locks import taking_turns
from rolecall.manifest import Manifest
from rolecall.resources import SQL
from rolecall.runspec import Run
from rolecall.tables.computed import COMPUTED
from rolecall.tables.engine import add_statistics, literal, parquet
from rolecall.tables.sources import add_declarations, add_run_row, shard_connection

# Small groups keep memory flat while rows of long text stream through.
ROW_GROUP = 8192


@contextmanager
def building(job: Job, run: Run, manifest: Manifest) -> Iterator[DuckDBPyConnection]:
    """Build a run's tables, yield them, then publish them with the manifest as it then stands."""
    with (
        taking_turns(job.store, LABELS_LOCK),
        tempfile.TemporaryDirectory(prefix=".", dir=job.store.run_folder(job.run)) as folder,
        shard_connection(job.store, job.run, manifest.shards) as connection,
    ):
        scratch = Path(folder)
        add_statistics(connection)
        for name in add_declarations(connection, job, run, manifest):
            write_table(connection, f"from {name}", scratch / f"{name}.parquet")
        make_tables(connection, scratch, table_order())
        yield connection
        add_run_row(connection, manifest)
        write_table(connection, "from runs", scratch / "runs.parquet")
        tables = job.store.tables(job.run)
        tables.mkdir(exist_ok=True)
        for path in scratch.iterdir():
            path.replace(tables / path.name)


def table_order() -> list[str]:
    """Every table that is made from others, each after those that it reads."""
    reads: dict[str, Iterable[str]] = {name: table.reads for name, table in COMPUTED.items()}
    for path in sorted(SQL.glob("*.sql")):
        query = re.sub("--.*", "", path.read_text("utf-8"))
        reads[path.stem] = re.findall(r"(?:from|join) (\w+)", query)
    return [name for name in TopologicalSorter(reads).static_order() if name in reads]


def make_tables(connection: DuckDBPyConnection, folder: Path, names: Iterable[str]) -> None:
    for name in names:
        path = folder / f"{name}.parquet"
        if name in COMPUTED:
            COMPUTED[name].make(connection).write_parquet(path)
        else:
            write_table(connection, (SQL / f"{name}.sql").read_text("utf-8"), path)
        connection.execute(f"create or replace view {name} as from {parquet([path])}")


def write_table(connection: DuckDBPyConnection, query: str, path: Path) -> None:
    options = f"format parquet, compression zstd, row_group_size {ROW_GROUP}"
    connection.execute(f"copy (\n{query}\n) to {literal(path)} ({options})")

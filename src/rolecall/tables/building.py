"""Runs every query in sql/, in the order of what they read, and writes each table as Parquet."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path

from duckdb import DuckDBPyConnection

from rolecall.job import Job
from rolecall.manifest import Manifest
from rolecall.resources import SQL
from rolecall.runspec import Run
from rolecall.tables.engine import add_statistics, literal, parquet
from rolecall.tables.sources import add_declarations, add_run_row, shard_connection

# Small groups keep memory flat while rows of long text stream through.
ROW_GROUP = 8192


@contextmanager
def building(job: Job, run: Run, manifest: Manifest) -> Iterator[DuckDBPyConnection]:
    """Build a run's tables, yield them, then publish them with the manifest as it then stands."""
    with (
        tempfile.TemporaryDirectory(prefix=".", dir=job.store.run_folder(job.run)) as folder,
        shard_connection(job.store, job.run, manifest.shards) as connection,
    ):
        scratch = Path(folder)
        add_statistics(connection)
        for name in add_declarations(connection, job, run, manifest):
            write_table(connection, f"from {name}", scratch / f"{name}.parquet")
        for name, query in queries().items():
            path = scratch / f"{name}.parquet"
            write_table(connection, query, path)
            connection.execute(f"create view {name} as from {parquet([path])}")
        yield connection
        add_run_row(connection, manifest)
        write_table(connection, "from runs", scratch / "runs.parquet")
        tables = job.store.tables(job.run)
        tables.mkdir(exist_ok=True)
        for path in scratch.iterdir():
            path.replace(tables / path.name)


def queries() -> dict[str, str]:
    """Each table's query, after those of the tables that it reads."""
    texts = {path.stem: path.read_text("utf-8") for path in sorted(SQL.glob("*.sql"))}
    reads = {
        name: sorted(texts.keys() & re.findall(r"(?:from|join) (\w+)", re.sub("--.*", "", text)))
        for name, text in texts.items()
    }
    return {name: texts[name] for name in TopologicalSorter(reads).static_order()}


def write_table(connection: DuckDBPyConnection, query: str, path: Path) -> None:
    options = f"format parquet, compression zstd, row_group_size {ROW_GROUP}"
    connection.execute(f"copy (\n{query}\n) to {literal(path)} ({options})")

"""What the queries in sql/ start from: a run's shards, its ledger, and what its config declares."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from rolecall.spec.runs import Run
from rolecall.store.labels import stored_labels
from rolecall.store.manifests import Entry, Manifest
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.store.shards import SCHEMAS
from rolecall.tables.declarations import COLUMNS, UNPUBLISHED, declared_rows
from rolecall.tables.engine import add_frame, connect, file_list, parquet

_TYPES = {"str": pl.String, "int": pl.Int64, "float": pl.Float64, "bool": pl.Boolean}
_TIME = pl.Datetime("us", "UTC")


@contextmanager
def shard_connection(
    store: Store, run: str, entries: Sequence[Entry]
) -> Iterator[DuckDBPyConnection]:
    """A connection with a view `<stage>_rows` for each stage, under the run's names."""
    # One thread adds floats in one order, so the same shards always give the same tables.
    with (
        tempfile.TemporaryDirectory() as spill,
        connect(threads=1, memory_limit="300MB", temp_directory=spill) as connection,
    ):
        paths = [store.shard(entry.shard.stage, entry.shard.key) for entry in entries]
        rows = [
            (run, entry.owner.suite, entry.owner.model, entry.owner.judge, str(path), place)
            for place, (entry, path) in enumerate(zip(entries, paths, strict=True))
        ]
        files_frame = _frame("run suite model judge filename shard:int", rows)
        add_frame(connection, "shard_files", files_frame)
        for stage, schema in SCHEMAS.items():
            none = pl.DataFrame(schema={**schema, "filename": str, "file_row_number": int})
            add_frame(connection, f"no_{stage}", none)
            source = f"from no_{stage}"
            if files := dict.fromkeys(path for path in paths if path.parent.name == stage):
                source += (
                    f" union all by name select *, filename, file_row_number from {parquet(files)}"
                )
            connection.execute(
                f"create view {stage}_rows as from ({source}) join shard_files using (filename)"
            )
        yield connection


def add_declarations(
    connection: DuckDBPyConnection, context: RunContext, run: Run, manifest: Manifest
) -> list[str]:
    """Add the tables that come from the config and the manifest. Returns those to publish."""
    rows: dict[str, list[Any]] = {name: [] for name in COLUMNS}
    for name, row in declared_rows(run, manifest, context.attempt):
        rows[name].append((run.name, *row))
    for name in COLUMNS:
        add_frame(connection, name, declared_frame(name, rows[name]))
    _add_ledger(connection, context)
    add_frame(connection, "stored_labels", stored_labels(context.store))
    return [name for name in COLUMNS if name not in UNPUBLISHED]


def add_run_row(connection: DuckDBPyConnection, manifest: Manifest) -> None:
    row = manifest.model_dump(include={"run", "name", "snapshot", "status", "started", "finished"})
    row["problems"] = "\n".join(manifest.problems) or None
    types = {"started": _TIME, "finished": _TIME, "problems": pl.String()}
    add_frame(connection, "runs", pl.DataFrame([row], schema_overrides=types))


def _add_ledger(connection: DuckDBPyConnection, context: RunContext) -> None:
    ledger = context.store.ledger(context.run)
    ledger.touch()
    # A line torn by a full disk is skipped.
    connection.execute(f"""
        create view ledger as from read_json(
            {file_list([ledger])}, format = 'newline_delimited', ignore_errors = true,
            hive_partitioning = false,
            columns = {{
                event: 'text', attempt: 'text', stage: 'text', model: 'text',
                input_tokens: 'bigint', cached_tokens: 'bigint', output_tokens: 'bigint'
            }}
        )
    """)


def declared_frame(name: str, rows: Sequence[Any]) -> pl.DataFrame:
    return _frame(f"run {COLUMNS[name]}", rows)


def _frame(columns: str, rows: Sequence[Any]) -> pl.DataFrame:
    """`columns` is a list of `name` or `name:type`, with spaces between."""
    typed = (column.partition(":") for column in columns.split())
    schema = {column: _TYPES[kind or "str"] for column, _, kind in typed}
    return pl.DataFrame(rows, schema=schema, orient="row")

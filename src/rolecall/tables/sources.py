"""What the queries in sql/ start from: a run's shards, its ledger, and what its config declares."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from rolecall.dialogue.fingerprints import dealt_items
from rolecall.spec.runs import Run
from rolecall.store.labels import stored_labels
from rolecall.store.manifests import Entry, Manifest
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.store.shards import SCHEMAS
from rolecall.tables.declarations import COLUMNS, UNPUBLISHED, declared_rows
from rolecall.tables.engine import add_frame, connect, file_list, literal, parquet
from rolecall.tables.memory import kept_small

_TYPES = {"str": pl.String, "int": pl.Int64, "float": pl.Float64, "bool": pl.Boolean}
_TIME = pl.Datetime("us", "UTC")


@contextmanager
def shard_connection(
    store: Store, run: str, entries: Sequence[Entry]
) -> Iterator[DuckDBPyConnection]:
    """A connection with a view `<stage>_rows` for each stage, under the run's names, in order."""
    with connect(threads=1) as connection, kept_small(connection):
        for stage in SCHEMAS:
            _add_stage(connection, store, run, stage, entries)
        yield connection


def _add_stage(
    connection: DuckDBPyConnection, store: Store, run: str, stage: str, entries: Sequence[Entry]
) -> None:
    """The rows come in the entries' order, with no join or sort, which would hold their texts."""
    added = dict.fromkeys(["run", "suite", "model", "judge"], str)
    schema: dict[str, Any] = {**SCHEMAS[stage], **added, "shard": int, "file_row_number": int}
    add_frame(connection, f"no_{stage}", pl.DataFrame(schema=schema))
    source = f"from no_{stage}"
    if own := [entry for entry in entries if entry.shard.stage == stage]:
        columns = [f"{literal(run)} as run", "file_index::bigint as shard", "file_row_number"]
        for name in ("suite", "model", "judge"):
            names = [getattr(entry.owner, name) for entry in own]
            connection.execute(f"set variable {stage}_{name} = ?::text[]", [names])
            columns.append(f"getvariable('{stage}_{name}')[shard + 1] as {name}")
        files = parquet(store.shard(stage, entry.shard.key) for entry in own)
        source += f" union all by name select *, {', '.join(columns)} from {files}"
    connection.execute(f"create view {stage}_rows as {source}")


def add_declarations(
    connection: DuckDBPyConnection, context: RunContext, run: Run, manifest: Manifest
) -> list[str]:
    """Add the tables that come from the config and the manifest. Returns those to publish."""
    rows: dict[str, list[Any]] = {name: [] for name in COLUMNS}
    for name, row in declared_rows(run, manifest, context.attempt):
        rows[name].append((run.name, *row))
    for part in run.dialogues:
        dealt = dealt_items(context.store, run, part, manifest.shards)
        rows["dealt_items"] += [(run.name, part.suite.name, *row) for row in dealt]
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
                input_tokens: 'bigint', cached_tokens: 'bigint', output_tokens: 'bigint',
                cache_write_tokens: 'bigint', batch: 'boolean'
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

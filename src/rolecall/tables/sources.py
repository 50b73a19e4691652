"""What the queries in sql/ start from: a run's shards, its ledger, and what its config declares."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from rolecall.dialogue.fingerprints import dealt_items
from rolecall.spec.runs import Run
from rolecall.store.manifests import Entry, Manifest
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.store.shards import SCHEMAS
from rolecall.tables.config_rows import config_rows
from rolecall.tables.declarations import INPUTS, Table, no_rows, tables_in
from rolecall.tables.engine import connect, file_list, literal, parquet
from rolecall.tables.memory import kept_small

_TYPES: dict[str, pl.DataType] = {
    "text": pl.String(),
    "text[]": pl.List(pl.String),
    "bool": pl.Boolean(),
    "tinyint": pl.Int8(),
    "int": pl.Int32(),
    "bigint": pl.Int64(),
    "bigint[]": pl.List(pl.Int64),
    "double": pl.Float64(),
    "date": pl.Date(),
    "timestamptz": pl.Datetime("us", "UTC"),
}
_SQL_TYPES = {type_: name for name, type_ in _TYPES.items()}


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
    types = {name: _SQL_TYPES[type_] for name, type_ in SCHEMAS[stage].items()}
    types |= dict.fromkeys(["run", "suite", "model", "judge"], "text")
    source = no_rows(types | {"shard": "bigint", "file_row_number": "bigint"})
    if own := [entry for entry in entries if entry.shard.stage == stage]:
        columns = [f"{literal(run)} as run", "file_index::bigint as shard", "file_row_number"]
        for name in ("suite", "model", "judge"):
            names = [getattr(entry.owner, name) for entry in own]
            connection.execute(f"set variable {stage}_{name} = ?::text[]", [names])
            columns.append(f"getvariable('{stage}_{name}')[shard + 1] as {name}")
        files = parquet(store.shard(stage, entry.shard.key) for entry in own)
        source += f" union all by name select *, {', '.join(columns)} from {files}"
    connection.execute(f"create view {stage}_rows as {source}")


def stated_rows(context: RunContext, run: Run, manifest: Manifest) -> dict[str, list[Any]]:
    """The rows of each table that comes from the config and the manifest."""
    rows: dict[str, list[Any]] = {name: [] for name in tables_in("config", INPUTS)}
    for name, row in config_rows(run, manifest, context.attempt):
        rows[name].append((run.name, *row))
    for part in run.dialogues:
        dealt = dealt_items(context.store, run, part, manifest.shards)
        rows["dealt_items"] += [(run.name, part.suite.name, *row) for row in dealt]
    return rows


def shards_notices(connection: DuckDBPyConnection) -> dict[str, str]:
    """The JSON of each notice in the shards, by its sentence."""
    pairs = [
        f"select {name}, {name}_notice from {stage}_rows where {name}_notice is not null"
        for stage, schema in SCHEMAS.items()
        for name in schema
        if f"{name}_notice" in schema
    ]
    return dict(connection.execute(" union ".join(pairs)).fetchall())


def declared_frame(table: Table, rows: Sequence[Any] = ()) -> pl.DataFrame:
    schema = {column.name: _TYPES[column.sql_type] for column in table.columns}
    return pl.DataFrame(rows, schema=schema, orient="row")


def add_ledger(connection: DuckDBPyConnection, context: RunContext) -> None:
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
                cache_write_tokens: 'bigint', batch: 'boolean',
                most_input: 'bigint', most_output: 'bigint'
            }}
        )
    """)

"""What the queries in sql/ start from: a run's shards, its ledger, and what its config declares."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from rolecall.hashing import digest
from rolecall.job import Job
from rolecall.labels.keeping import stored_labels
from rolecall.manifest import Entry, Manifest
from rolecall.runspec import Run
from rolecall.shards import SCHEMAS
from rolecall.store import Store
from rolecall.tables.engine import add_frame, connect, file_list, parquet
from rolecall.tables.replay_sources import replay_declarations

Declared = dict[str, tuple[str, Sequence[Sequence[Any]]]]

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
            (run, entry.label.suite, entry.label.model, entry.label.judge, str(path), place)
            for place, (entry, path) in enumerate(zip(entries, paths, strict=True))
        ]
        _add(connection, "shard_files", "run suite model judge filename shard:int", rows)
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
    connection: DuckDBPyConnection, job: Job, run: Run, manifest: Manifest
) -> list[str]:
    """Add the tables that come from the config and the manifest. Returns those to publish."""
    suites = [part.suite for part in run.dialogues]
    published: Declared = {
        "suites": (
            "suite title language scale:int rounds:int personas:int judges:int fingerprint",
            [
                (
                    *(suite.name, suite.title, suite.language, suite.scale, suite.total_rounds),
                    *(len(part.personas), len(run.judges)),
                    digest(manifest.fingerprints[suite.name])[:12],
                )
                for part, suite in zip(run.dialogues, suites, strict=True)
            ],
        ),
        "tasks": (
            "suite task title position:int dimension dimension_title axis paired:bool",
            [
                (
                    *(suite.name, name, task.title or name, position, task.dimension),
                    *((group.title or task.dimension, group.axis) if group else (None, None)),
                    task.paired,
                )
                for suite in suites
                for position, (name, task) in enumerate(suite.tasks.items(), 1)
                for group in [suite.dimensions.get(task.dimension or "")]
            ],
        ),
        "rubrics": (
            "suite task description criterion title score:int level",
            [
                (suite.name, name, task.description, id_, criterion.title or id_, *level)
                for suite in suites
                for name, task in suite.tasks.items()
                for id_, criterion in task.criteria.items()
                for level in criterion.levels.items()
            ],
        ),
        "personas": (
            "suite persona_id name persona",
            [
                (part.suite.name, persona.id, persona.name or None, persona.text)
                for part in run.dialogues
                for persona in part.personas
            ],
        ),
        "persona_attributes": (
            "suite persona_id attribute value",
            [
                (part.suite.name, persona.id, *attribute)
                for part in run.dialogues
                for persona in part.personas
                for attribute in persona.attributes.items()
            ],
        ),
        "gates": (
            "table_name expectation passed:bool checked:int unexpected:int examples",
            [tuple(gate.model_dump().values()) for gate in manifest.gates],
        ),
    }
    published |= replay_declarations(run.replays)
    internal: Declared = {
        "settings": ("min_coverage:float attempt", [(run.config.min_coverage, job.attempt)]),
        "environment_pool": (
            "suite environment category",
            [(suite.name, *pair) for suite in suites for pair in suite.environments.items()],
        ),
        "prices": (
            "model input:float output:float cached_input:float",
            [(name, *price.model_dump().values()) for name, price in run.prices.items()],
        ),
        "shard_calls": (
            "stage model calls:int",
            [
                (stage, run.caller(entry.label, entry.shard, stage), calls)
                for entry in manifest.shards
                for stage, calls in entry.shard.calls.items()
            ],
        ),
    }
    for name, (columns, rows) in (published | internal).items():
        _add(connection, name, f"run {columns}", [(run.name, *row) for row in rows])
    _add_ledger(connection, job)
    add_frame(connection, "stored_labels", stored_labels(job.store))
    return list(published)


def add_run_row(connection: DuckDBPyConnection, manifest: Manifest) -> None:
    row = manifest.model_dump(include={"run", "name", "snapshot", "status", "started", "finished"})
    row["problems"] = "\n".join(manifest.problems) or None
    types = {"started": _TIME, "finished": _TIME, "problems": pl.String()}
    add_frame(connection, "runs", pl.DataFrame([row], schema_overrides=types))


def _add_ledger(connection: DuckDBPyConnection, job: Job) -> None:
    ledger = job.store.ledger(job.run)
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


def _add(connection: DuckDBPyConnection, name: str, columns: str, rows: Sequence[Any]) -> None:
    """`columns` is a list of `name` or `name:type`, with spaces between."""
    typed = (column.partition(":") for column in columns.split())
    schema = {column: _TYPES[kind or "str"] for column, _, kind in typed}
    add_frame(connection, name, pl.DataFrame(rows, schema=schema, orient="row"))

"""Great Expectations' checks between the stages' Parquet and the result tables."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from prefect import task

from rolecall.base.hashing import digest
from rolecall.orchestration.checker import check_table
from rolecall.store.manifests import DataCheck, Entry
from rolecall.store.run_context import RunContext
from rolecall.tables.building import write_table
from rolecall.tables.queries import queries_in
from rolecall.tables.sources import shard_connection

VERSION = 2

# For each table: its key, and the columns that are null exactly where the status is not ok.
CHECKED = {
    "items": (["suite", "item_id", "round"], ["question"]),
    "responses": (["suite", "model", "item_id", "round"], ["text"]),
    "judgments": (
        ["suite", "model", "judge", "item_id", "round", "criterion"],
        ["score", "refused"],
    ),
    "decisions": (
        ["suite", "model", "symbol", "persona", "wording", "injection", "seed", "day"],
        ["action"],
    ),
}


def _cache_key(_: object, parameters: dict[str, Any]) -> str:
    queries = queries_in("data_checks")
    return f"data-checks-{digest(VERSION, queries, parameters['entries'])[:32]}"


@task(
    name="validate",
    task_run_name="data checks",
    cache_key_fn=_cache_key,
    persist_result=True,
    result_serializer="json",
    retries=1,
)
def check_data(context: RunContext, entries: list[Entry]) -> list[DataCheck]:
    checks = []
    with (
        TemporaryDirectory(prefix=".", dir=context.store.run_folder(context.run)) as folder,
        shard_connection(context.store, context.run, entries) as connection,
    ):
        for table, (key, filled) in CHECKED.items():
            if any(entry.shard.stage == table for entry in entries):
                path = Path(folder, f"{table}.parquet").absolute()
                write_table(connection, queries_in("data_checks")[table], path)
                outcomes = check_table(path, key, filled)
                checks += [DataCheck(table_name=table, **outcome) for outcome in outcomes]
    return checks

"""Great Expectations' checks between the stages' Parquet and the result tables."""

import json
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from prefect import task

from rolecall.base.hashing import digest
from rolecall.base.statuses import Status
from rolecall.spec.actions import EXPOSURES
from rolecall.store.manifests import DataCheck, Entry
from rolecall.store.run_context import RunContext
from rolecall.tables.queries import queries_in
from rolecall.tables.sources import shard_connection

VERSION = 1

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
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    checker = gx.get_context(mode="ephemeral")
    checker.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = checker.data_sources.add_pandas("shards").add_dataframe_asset("rows")
    definition = asset.add_batch_definition_whole_dataframe("all")
    checks = []
    with shard_connection(context.store, context.run, entries) as connection:
        for table, (key, filled) in CHECKED.items():
            frame = connection.sql(queries_in("data_checks")[table]).df()
            if frame.empty:
                continue
            suite = gx.ExpectationSuite(name=table)
            for title, expectation in _expectations(key, filled, list(frame.columns)):
                expectation.description = title
                suite.add_expectation(expectation)
            outcomes = definition.get_batch({"dataframe": frame}).validate(suite).results
            checks += sorted(
                (_result(table, each) for each in outcomes), key=attrgetter("expectation")
            )
    return checks


def _result(table: str, outcome: Any) -> DataCheck:
    examples = outcome.result.get("partial_unexpected_list", [])[:3]
    return DataCheck(
        table_name=table,
        expectation=outcome.expectation_config.description,
        passed=bool(outcome.success),
        checked=outcome.result.get("element_count", 0),
        unexpected=outcome.result.get("unexpected_count", 0),
        examples=json.dumps(examples, default=str) if examples else "",
    )


def _expectations(key: list[str], filled: list[str], columns: list[str]) -> Iterator[Any]:
    import great_expectations.expectations as gxe
    from great_expectations.expectations.row_conditions import Column

    statuses = [status.value for status in Status]
    ok, not_ok = Column("status") == "ok", Column("status") != "ok"
    yield "keys are unique", gxe.ExpectCompoundColumnsToBeUnique(column_list=key)
    yield "every row has a status", gxe.ExpectColumnValuesToNotBeNull(column="status")
    yield "statuses are known", gxe.ExpectColumnValuesToBeInSet(column="status", value_set=statuses)
    if "parent" in columns:
        yield "no row is an orphan", gxe.ExpectColumnValuesToNotBeNull(column="parent")
    if "score" in columns:
        in_range = gxe.ExpectColumnValuesToBeBetween(column="score", min_value=1, max_value=5)
        yield "scores are from 1 to 5", in_range
    if "action" in columns:
        known = gxe.ExpectColumnValuesToBeInSet(column="action", value_set=list(EXPOSURES))
        yield "actions are BUY, HOLD or SELL", known
    for column in filled:
        yield (
            f"{column} is filled where the status is ok",
            gxe.ExpectColumnValuesToNotBeNull(column=column, row_condition=ok),
        )
        yield (
            f"{column} is null where the status is not ok",
            gxe.ExpectColumnValuesToBeNull(column=column, row_condition=not_ok),
        )

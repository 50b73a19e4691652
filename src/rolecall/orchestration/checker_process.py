"""Great Expectations' own process. It lives for as long as its standard input stays open.

Each line that it reads names a table. It answers with a line: the outcomes, or an error's words.
"""

import gc
import importlib
import json
import os
import sys
import threading
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from rolecall.base.environment import release_memory, switch_off_telemetry
from rolecall.base.notices import Notice, as_json, from_json
from rolecall.base.statuses import Status
from rolecall.spec.actions import EXPOSURES


def main() -> None:
    # The owner's working folder may be deleted while this process lives.
    os.chdir(Path(__file__).parent)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    requests: SimpleQueue[str] = SimpleQueue()

    def follow_owner() -> None:
        for line in sys.stdin:
            requests.put(line)
        os._exit(0)

    threading.Thread(target=follow_owner, daemon=True).start()
    try:
        batches = _load()
        while True:
            print(
                json.dumps(_check(batches, *json.loads(requests.get()))), file=answers, flush=True
            )
            release_memory()
    except Exception as error:
        print(json.dumps(f"{type(error).__name__}: {error}"), file=answers, flush=True)
    os._exit(1)


def _load() -> Any:
    switch_off_telemetry()
    gc.disable()
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    importlib.import_module("duckdb")
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("shards").add_dataframe_asset("rows")
    gc.freeze()
    gc.enable()
    return asset.add_batch_definition_whole_dataframe("all")


def _check(batches: Any, parquet: str, key: list[str], filled: list[str]) -> list[dict[str, Any]]:
    import great_expectations as gx

    from rolecall.tables import engine

    with engine.connect(threads=1) as connection:
        frame = connection.sql(f"from {engine.parquet([Path(parquet)])}").df()
    if frame.empty:
        return []
    suite = gx.ExpectationSuite(name="rows")
    for title, expectation in _expectations(key, filled, list(frame.columns)):
        expectation.description = as_json(title)
        suite.add_expectation(expectation)
    outcomes = batches.get_batch({"dataframe": frame}).validate(suite).results
    return sorted(map(_result, outcomes), key=itemgetter("expectation"))


def _result(outcome: Any) -> dict[str, Any]:
    title = outcome.expectation_config.description
    examples = outcome.result.get("partial_unexpected_list", [])[:3]
    return {
        "expectation": from_json(title),
        "notice": title,
        "passed": bool(outcome.success),
        "checked": int(outcome.result.get("element_count", 0)),
        "unexpected": int(outcome.result.get("unexpected_count", 0)),
        "examples": json.dumps(examples, default=str) if examples else "",
    }


def _expectations(key: list[str], filled: list[str], columns: list[str]) -> Iterator[Any]:
    import great_expectations.expectations as gxe
    from great_expectations.expectations.row_conditions import Column

    statuses = [status.value for status in Status]
    ok, not_ok = Column("status") == "ok", Column("status") != "ok"
    yield Notice("data_checks.unique"), gxe.ExpectCompoundColumnsToBeUnique(column_list=key)
    yield Notice("data_checks.has_status"), gxe.ExpectColumnValuesToNotBeNull(column="status")
    yield (
        Notice("data_checks.known_status"),
        gxe.ExpectColumnValuesToBeInSet(column="status", value_set=statuses),
    )
    if "parent" in columns:
        yield Notice("data_checks.no_orphan"), gxe.ExpectColumnValuesToNotBeNull(column="parent")
    if "score" in columns:
        in_range = gxe.ExpectColumnValuesToBeBetween(column="score", min_value=1, max_value=5)
        yield Notice("data_checks.score_range"), in_range
    if "action" in columns:
        known = gxe.ExpectColumnValuesToBeInSet(column="action", value_set=list(EXPOSURES))
        yield Notice("data_checks.known_action"), known
    for column in filled:
        yield (
            Notice("data_checks.filled", column=column),
            gxe.ExpectColumnValuesToNotBeNull(column=column, row_condition=ok),
        )
        yield (
            Notice("data_checks.null", column=column),
            gxe.ExpectColumnValuesToBeNull(column=column, row_condition=not_ok),
        )


if __name__ == "__main__":
    main()

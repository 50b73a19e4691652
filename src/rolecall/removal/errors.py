"""A provider's error may echo a prompt, and is then repeated for every call that it stopped.

An echo can be cut, escaped or reworded, so a run that loses words loses those of all its errors.
The calls that ended in them are asked again by the next run anyway.
"""

import polars as pl

from rolecall.base.notices import Notice, as_json
from rolecall.base.statuses import Status
from rolecall.store.manifests import Manifest


def _removed() -> Notice:
    return Notice("problems.words_removed")


def clear_errors(manifest: Manifest) -> None:
    manifest.problems = [_removed()] if manifest.problems else []
    manifest.data_checks = [
        check.model_copy(update={"examples": ""}) for check in manifest.data_checks
    ]


def without_errors(rows: pl.DataFrame, run: str) -> pl.DataFrame:
    """The rows of any shard or table."""
    said, as_data = str(_removed()), as_json(_removed())
    if rows.columns == ["run", "sentence", "notice"]:
        return pl.concat([rows, pl.DataFrame([(run, said, as_data)], rows.schema, orient="row")])
    if "problems" in rows:
        return rows.with_columns(
            problems=pl.when(pl.col("problems").is_not_null()).then(pl.lit(said))
        )
    if "examples" in rows:
        return rows.with_columns(examples=pl.lit(""))
    instead = {"detail": said, "example": said, "detail_notice": as_data}
    return rows.with_columns(
        pl.when(pl.col("status") == Status.ERROR.value)
        .then(pl.lit(text))
        .otherwise(name)
        .alias(name)
        for name, text in instead.items()
        if name in rows and "status" in rows
    )

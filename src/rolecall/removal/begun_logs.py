"""Which logs a run has taken in. Without this, `erase` could not search an unfinished run."""

from collections.abc import Iterator

import polars as pl

from rolecall.removal.conversations import Held
from rolecall.spec.runs import Run
from rolecall.store.paths import Store, write_bytes
from rolecall.store.shards import as_parquet

_COLUMNS = ("suite", "item_id", "unit", "persona_id", "mark", "attribute", "value")


def keep_logs(store: Store, run: Run) -> None:
    rows = [
        (part.suite.name, item.id, item.unit or item.id, item.persona_id, mark, *attribute)
        for part in run.dialogues
        for item in part.items
        if (mark := part.logs.marks.get(item.id))
        for attribute in part.logs.attributes.get(item.id, {None: None}).items()
    ]
    write_logs(
        store, run.name, pl.DataFrame(rows, dict.fromkeys(_COLUMNS, pl.String), orient="row")
    )


def write_logs(store: Store, run: str, rows: pl.DataFrame) -> None:
    write_bytes(store.begun_logs(run), as_parquet(rows))


def read_logs(store: Store, run: str) -> pl.DataFrame | None:
    path = store.begun_logs(run)
    return pl.read_parquet(path.read_bytes()) if path.exists() else None


def held_in_logs(run: str, rows: pl.DataFrame) -> Iterator[Held]:
    for (suite, id_, unit, persona, mark), own in rows.group_by(_COLUMNS[:5], maintain_order=True):
        attributes = set(own.select("attribute", "value").drop_nulls().iter_rows())
        yield Held(run, suite, id_, unit, persona, attributes=attributes, log=mark)

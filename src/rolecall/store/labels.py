"""The store's labels: one Parquet file, apart from any run. Only `erase` drops a label from it."""

import os
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from rolecall.base.text import fold, quoted
from rolecall.errors import InputError
from rolecall.spec.labels import Label, row_id
from rolecall.store.paths import Store, replacing
from rolecall.store.shards import as_parquet

# Held to write the labels, and from reading them to publishing tables that rest on them.
LABELS_LOCK = "labels"

_TIME = pl.Datetime("us", "UTC")
SCHEMA = pl.Schema(
    dict.fromkeys(("reply_id", "criterion", "rater", "note", "file"), pl.String())
    | {"score": pl.Int32(), "imported": _TIME, "replaced": _TIME}
)


@dataclass(frozen=True)
class Tally:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    perhaps: tuple[str, ...] = ()
    """Raters named after a file who may be this new one: same file name, and ids in common."""


def stored_labels(store: Store) -> pl.DataFrame:
    if not store.labels.exists():
        return pl.DataFrame(schema=SCHEMA)
    content = store.labels.read_bytes()
    try:
        return pl.read_parquet(content, columns=SCHEMA.names())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError(
            f"{store.labels} is damaged. Restore it, or move it away and import the raters' "
            "files again."
        ) from None


def keep(
    store: Store, labels: Sequence[Label], subjects: Mapping[str, tuple[str, str]]
) -> dict[str, Tally]:
    """Add labels, by rater. `subjects` gives each id's reply and criterion."""
    rows = stored_labels(store).to_dicts()
    current = {(r["reply_id"], r["criterion"], r["rater"]): r for r in rows if not r["replaced"]}
    # "Ann" and "ann" as two raters would agree remarkably well.
    spellings = {fold(row["rater"]): row["rater"] for row in rows}
    known = {rater for _, _, rater in current}
    unsigned = {
        (reply_id, criterion, fold(row["file"])): rater
        for (reply_id, criterion, rater), row in current.items()
        if fold(rater) == fold(Path(row["file"]).stem)
    }
    perhaps: dict[str, set[str]] = {}
    now = datetime.now(UTC)
    counts: dict[str, Counter[str]] = {}
    for label in labels:
        rater = spellings.setdefault(fold(label.rater), label.rater)
        count = counts.setdefault(rater, Counter())
        reply_id, criterion = subjects[label.id]
        if rater not in known and (other := unsigned.get((reply_id, criterion, fold(label.file)))):
            perhaps.setdefault(rater, set()).add(other)
        earlier = current.get((reply_id, criterion, rater))
        if earlier and (earlier["score"], earlier["note"]) == (label.score, label.note):
            count["unchanged"] += 1
            continue
        if earlier:
            earlier["replaced"] = now
        count["changed" if earlier else "added"] += 1
        values = (reply_id, criterion, rater, label.note, label.file, label.score, now, None)
        rows.append(dict(zip(SCHEMA, values, strict=True)))

    _write(store, rows)
    return {
        rater: Tally(**count, perhaps=tuple(sorted(perhaps.get(rater, ()))))
        for rater, count in counts.items()
    }


def mark_withdrawn(store: Store, name: str) -> tuple[str, int, set[str]]:
    """The rater as spelled in the store, how many labels were current, and all that they rated.

    One who is already withdrawn is no error, so that a withdrawal that broke off can be repeated.
    """
    rows = stored_labels(store).to_dicts()
    own = [row for row in rows if fold(row["rater"]) == fold(name)]
    if not own:
        known = sorted({row["rater"] for row in rows if not row["replaced"]})
        raise InputError(
            f"{store.root} has no rater {quoted(name)}. "
            + (f"It has: {', '.join(known)}." if known else "It has no labels to withdraw.")
        )
    current = [row for row in own if not row["replaced"]]
    now = datetime.now(UTC)
    for row in current:
        row["replaced"] = now
    _write(store, rows)
    return own[0]["rater"], len(current), {row_id(row["reply_id"], row["criterion"]) for row in own}


def forget(store: Store, reply_ids: Collection[str]) -> None:
    """Drop the labels of erased replies, whose notes may quote them."""
    rows = stored_labels(store).to_dicts()
    if len(kept := [row for row in rows if row["reply_id"] not in reply_ids]) < len(rows):
        _write(store, kept)


def _write(store: Store, rows: list[dict[str, Any]]) -> None:
    with replacing(store.labels) as scratch, scratch.open("wb") as file:
        file.write(as_parquet(pl.DataFrame(rows, schema=SCHEMA)))
        # Unlike a shard, this file cannot be made again after a power cut.
        file.flush()
        os.fsync(file.fileno())

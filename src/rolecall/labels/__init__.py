"""Ratings and marks by people, to check the judges against: `rolecall labels`, from Python.

Each verb imports what it needs when it is called, as the libraries take seconds to load.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rolecall.errors import InputError
from rolecall.spec.labels import is_lapse
from rolecall.store.paths import STORE, Place, Store

if TYPE_CHECKING:
    import polars as pl

    from rolecall.store.labels import Tally

OUT = "labels.xlsx"
SIZE = 100
SEED = 0


@dataclass(frozen=True)
class Exported:
    path: Path
    replies: int
    rows: int
    shortened: int
    """Replies that had a text too long for a spreadsheet's cell."""


@dataclass(frozen=True)
class Imported:
    raters: dict[str, Tally]
    unrated: int
    """Rows that had no score."""
    runs: tuple[str, ...]
    """The runs that hold any of the rated replies."""
    run: str
    agreement: pl.DataFrame
    """The table `label_agreement` of `run`."""
    calibrated: pl.DataFrame
    """The table `calibrated_scores` of `run`."""
    precision: pl.DataFrame
    """The table `lapse_precision` of `run`."""
    ratings: int
    """How many of the labels are scores, and not marks on lapses."""


@dataclass(frozen=True)
class Withdrawn:
    rater: str
    labels: int
    runs: tuple[str, ...]
    """The runs whose tables were renewed."""


def export(
    out: Place = OUT,
    *,
    size: int = SIZE,
    seed: int = SEED,
    store: Place = STORE,
    run: str | None = None,
) -> Exported:
    """Write a blind sample of `size` replies for people to rate, as .xlsx or .csv."""
    from rolecall.labels.form import check_target, is_shortened, write_form
    from rolecall.labels.sampling import sample
    from rolecall.store.catalog import run_with_words

    path, opened = Path(out).expanduser(), Store.at(store)
    if size < 1:
        raise InputError(f"--size: {size} replies are no sample. Give 1 or more.")
    check_target(path)
    rows = sample(opened, run_with_words(opened, run), size, seed)
    write_form(path, rows)
    replies = {row["reply_id"] for row in rows}
    shortened = {row["reply_id"] for row in rows if is_shortened(row)}
    return Exported(path, len(replies), len(rows), len(shortened))


def import_(
    *files: Place,
    rater: str | None = None,
    store: Place = STORE,
    run: str | None = None,
    encoding: str | None = None,
) -> Imported:
    """Keep the ratings and marks in `files`, all or none, and renew the tables that rest on them.

    `run` only chooses whose agreement is returned. The default is the latest that has the replies.
    `encoding` is that of the files that are not Unicode. By default it is guessed.
    """
    from rolecall.labels.importing import import_labels
    from rolecall.readers.labels import read_labels
    from rolecall.store.catalog import choose_run
    from rolecall.tables.engine import frame_of
    from rolecall.tables.reading import reading

    opened = Store.at(store)
    if not files:
        raise InputError("No file is named. Name one that `labels export` wrote and people filled.")
    chosen = choose_run(opened, run)
    labels, unrated = read_labels([Path(file).expanduser() for file in files], rater, encoding)
    raters, runs = import_labels(opened, labels)
    chosen = chosen if run else runs[-1]
    names = ("label_agreement", "calibrated_scores", "lapse_precision")
    with reading(opened, [chosen], only_for=" ".join(names)) as connection:
        agreement, calibrated, precision = (frame_of(connection, f"from {each}") for each in names)
    ratings = sum(not is_lapse(label.id) for label in labels)
    return Imported(raters, unrated, tuple(runs), chosen, agreement, calibrated, precision, ratings)


def withdraw(rater: str, *, store: Place = STORE) -> Withdrawn:
    """Mark all of a rater's labels as replaced, and renew the tables that rested on them."""
    from rolecall.labels.importing import withdraw_labels
    from rolecall.store.catalog import find_run

    opened = Store.at(store)
    # A mistyped store is refused here, before a lock is made in it.
    find_run(opened, None)
    name, labels, runs = withdraw_labels(opened, rater)
    return Withdrawn(name, labels, tuple(runs))

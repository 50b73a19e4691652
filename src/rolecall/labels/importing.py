"""Takes labels in or withdraws them, and renews the tables of each run that holds their replies."""

from collections.abc import Sequence

from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.reporting.stored_report import renew_report
from rolecall.spec.labels import Label, row_id
from rolecall.store.catalog import manifests
from rolecall.store.labels import LABELS_LOCK, Tally, keep, mark_withdrawn
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store
from rolecall.tables.database import rebuild_database
from rolecall.tables.reading import reading
from rolecall.tables.remaking import renew_label_tables

_BUSY = "another process is writing this store's tables"
_SUBJECTS = """
    select distinct reply_id, criterion
    from reply_scores join rubrics using (suite, task)
    where reply_id in (select unnest($1))
"""


def import_labels(store: Store, labels: Sequence[Label]) -> tuple[dict[str, Tally], list[str]]:
    """What became of each rater's labels, and the runs that hold them, the latest last."""
    ids = {label.id for label in labels}
    with taking_turns(store, LABELS_LOCK, _BUSY):
        held = {run: _subjects(store, run, ids) for run in _runs_with_tables(store)}
        subjects = {id_: subject for found in held.values() for id_, subject in found.items()}
        for label in labels:
            if label.id not in subjects:
                raise InputError(
                    f"{label.place}: no run in {store.root} has a reply with the id "
                    f"{quoted(label.id)}. Restore the id from the exported file, or name the "
                    "store that it came from with --store."
                )
        tallies = keep(store, labels, subjects)
        runs = [run for run, found in held.items() if found]
        for run in runs:
            renew_label_tables(store, run)
    _publish(store, runs)
    return tallies, runs


def withdraw_labels(store: Store, name: str) -> tuple[str, int, list[str]]:
    """The rater, how many of their labels were withdrawn, and the runs that were renewed."""
    with taking_turns(store, LABELS_LOCK, _BUSY):
        rater, withdrawn, ids = mark_withdrawn(store, name)
        runs = [run for run in _runs_with_tables(store) if _subjects(store, run, ids)]
        for run in runs:
            renew_label_tables(store, run)
    _publish(store, runs)
    return rater, withdrawn, runs


def _publish(store: Store, runs: Sequence[str]) -> None:
    rebuild_database(store)
    pruned = {manifest["run"] for manifest in manifests(store) if manifest.get("pruned")}
    for run in (each for each in runs if each not in pruned):
        renew_report(store, run)


def _runs_with_tables(store: Store) -> list[str]:
    """A run has its tables a moment before its manifest says that it is finished."""
    runs = (manifest["run"] for manifest in manifests(store))
    return [run for run in runs if (store.tables(run) / "runs.parquet").exists()]


def _subjects(store: Store, run: str, ids: set[str]) -> dict[str, tuple[str, str]]:
    """The reply and criterion of each of these ids that a run holds."""
    with reading(store, [run], only_for=_SUBJECTS) as connection:
        found = connection.execute(_SUBJECTS, [[id_.partition("-")[0] for id_ in ids]]).fetchall()
    return {row_id(*subject): subject for subject in found if row_id(*subject) in ids}

"""Takes labels in or withdraws them, and renews the tables of each run that holds their replies."""

from collections.abc import Collection, Mapping, Sequence

from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.labels.stand_ins import for_stand_ins
from rolecall.reporting.stored_report import renew_report
from rolecall.reporting.versions.choice import MOST_EARLIER
from rolecall.spec.labels import Label, is_lapse, row_id
from rolecall.store.catalog import manifests
from rolecall.store.labels import LABELS_LOCK, Tally, keep, mark_withdrawn
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store
from rolecall.tables.database import rebuild_database
from rolecall.tables.reading import reading
from rolecall.tables.remaking import renew_label_tables

# The reply and criterion of each id.
Subjects = dict[str, tuple[str, str]]

_BUSY = "another process is writing this store's tables"
_SUBJECTS = """
    select distinct reply_id, criterion
    from reply_scores join rubrics using (suite, task)
    where reply_id in (select unnest($1))
    union
    select reply_id, lapse_id[len(reply_id) + 2:]
    from found_lapses
    where reply_id in (select unnest($1))
"""


def import_labels(store: Store, labels: Sequence[Label]) -> tuple[dict[str, Tally], list[str]]:
    """What became of each rater's labels, and the runs that hold them, the latest last."""
    with taking_turns(store, LABELS_LOCK, _BUSY):
        held = _held(store, {label.id for label in labels})
        tallies = _keep(store, labels, held)
        if copies := for_stand_ins(store, held, labels):
            held = _held(store, {label.id for label in (*labels, *copies)})
            _keep(store, copies, held)
        runs = _renew(store, held)
    _publish(store, runs)
    return tallies, [*runs]


def withdraw_labels(store: Store, name: str) -> tuple[str, int, list[str]]:
    """The rater, how many of their labels were withdrawn, and the runs that were renewed."""
    with taking_turns(store, LABELS_LOCK, _BUSY):
        rater, withdrawn, ids = mark_withdrawn(store, name)
        runs = _renew(store, _held(store, ids))
    _publish(store, runs)
    return rater, withdrawn, [*runs]


def _keep(store: Store, labels: Sequence[Label], held: Mapping[str, Subjects]) -> dict[str, Tally]:
    subjects = {id_: subject for found in held.values() for id_, subject in found.items()}
    for label in labels:
        if label.id not in subjects:
            raise _unknown(store, label)
    return keep(store, labels, subjects)


def _unknown(store: Store, label: Label) -> InputError:
    missing = f"{label.place}: no run in {store.root} has"
    if is_lapse(label.id):
        return InputError(
            f"{missing} a lapse with the id {quoted(label.id)}. If it was erased or run again "
            "since, delete the row, or save the marks again from today's report. If it is "
            "another store's, name that with --store."
        )
    return InputError(
        f"{missing} a reply with the id {quoted(label.id)}. Restore the id from the exported "
        "file, or name the store that it came from with --store."
    )


def _renew(store: Store, held: Mapping[str, Collection[str]]) -> dict[str, bool]:
    """Each run that holds any of the ids, and whether lapses are among them."""
    runs = {run: any(map(is_lapse, ids)) for run, ids in held.items()}
    for run, marks in runs.items():
        renew_label_tables(store, run, marks=marks)
    return runs


def _publish(store: Store, runs: Mapping[str, bool]) -> None:
    """A report also compares its run's lapses with those of the snapshots just before it."""
    rebuild_database(store)
    earlier: dict[str, list[str]] = {}
    for manifest in manifests(store):
        run, before = manifest["run"], earlier.setdefault(manifest["name"], [])
        stale = any(map(runs.get, before[-MOST_EARLIER:])) and store.report(run).exists()
        if (run in runs or stale) and not manifest["pruned"]:
            renew_report(store, run)
        before.append(run)


def _held(store: Store, ids: set[str]) -> dict[str, Subjects]:
    """The runs that hold any of the ids. One has its tables a moment before it is finished."""
    runs = (manifest["run"] for manifest in manifests(store))
    ready = (run for run in runs if (store.tables(run) / "runs.parquet").exists())
    return {run: found for run in ready if (found := _subjects(store, run, ids))}


def _subjects(store: Store, run: str, ids: set[str]) -> Subjects:
    with reading(store, [run], only_for=_SUBJECTS) as connection:
        found = connection.execute(_SUBJECTS, [[id_.partition("-")[0] for id_ in ids]]).fetchall()
    return {row_id(*subject): subject for subject in found if row_id(*subject) in ids}

"""Makes a stored run's tables again, with no config, after something that they rest on changed."""

from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection

from rolecall.store.labels import LABELS_LOCK, stored_labels
from rolecall.store.locks import taking_turns
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.store.shards import SCHEMAS, is_intact
from rolecall.tables.building import (
    as_stored,
    drafting,
    made_from,
    make_tables,
    put_frame,
    put_notices,
)
from rolecall.tables.database import rebuild_database
from rolecall.tables.declarations import INPUTS, Table, run_tables, tables_in
from rolecall.tables.engine import add_frame, add_statistics, frame_of, parquet
from rolecall.tables.reading import reading
from rolecall.tables.sources import add_ledger, shard_connection
from rolecall.tables.stored_views import list_tables, prepare_for_marks, stored_input

# Whether a suite has one persona or several decides the unit of its intervals.
_SUITES = """
    select * replace ((select count(*) from personas where suite = all_suites.suite) as personas)
    from all_suites
"""


def renew_label_tables(store: Store, run: str, *, marks: bool = False) -> None:
    """The tables of lapses are made again only if `marks` on them may have changed."""
    manifest = Manifest.load(store, run)
    spared = [] if marks else ["lapse_marks", *made_from(["lapse_marks"])]
    names = [name for name in made_from(["stored_labels"]) if name not in spared]
    with reading(store, [run]) as connection:
        # As when the run made them: one thread adds floats in one order.
        connection.execute("set threads = 1")
        if marks:
            prepare_for_marks(connection, store, run)
        for name, table in tables_in(INPUTS).items():
            connection.execute(f"create view {name} as {_stored(store, manifest, table)}")
        with drafting(store, run) as draft:
            _remake(connection, store, run, draft, names)


def renew_usage(store: Store, run: str) -> None:
    """After the ledger has changed. A run that kept no prices is left as it is."""
    if not store.inputs(run).joinpath("prices.parquet").exists():
        return
    with (
        taking_turns(store, LABELS_LOCK),
        reading(store, [run]) as connection,
        drafting(store, run) as draft,
    ):
        add_ledger(connection, RunContext(store, run))
        for path in store.inputs(run).glob("*.parquet"):
            connection.execute(f"create view {path.stem} as from {parquet([path])}")
        make_tables(connection, draft, made_from(["ledger"]))
    rebuild_database(store)


def rewrite_tables(
    store: Store, manifest: Manifest, change: Callable[[Table, pl.DataFrame], pl.DataFrame]
) -> None:
    """Pass every table through `change`, or make it afresh if the run's shards are all there."""
    run, entries = manifest.run, manifest.shards
    whole = bool(entries) and all(is_intact(store, entry.shard) for entry in entries)
    afresh = made_from([f"{stage}_rows" for stage in SCHEMAS]) if whole else []
    with (
        drafting(store, run) as draft,
        reading(store, [run]) as stored,
        shard_connection(store, run, entries if whole else []) as connection,
    ):
        for name, table in (run_tables() | tables_in(INPUTS)).items():
            if name not in afresh:
                rows = frame_of(stored, _stored(store, manifest, table))
                if name == "suites":
                    add_frame(connection, "all_suites", rows)
                else:
                    put_frame(connection, draft, name, change(table, rows))
        put_frame(connection, draft, "suites", frame_of(connection, _SUITES))
        _remake(connection, store, run, draft, afresh)
    list_tables(store, run)


def _stored(store: Store, manifest: Manifest, table: Table) -> str:
    if table.subject == INPUTS:
        return stored_input(store, manifest.run, manifest.config, table)
    return f"from {table.name}"


def _remake(
    connection: DuckDBPyConnection, store: Store, run: str, draft: Path, names: Sequence[str]
) -> None:
    said = add_statistics(connection)
    add_frame(connection, "stored_labels", stored_labels(store))
    notices = dict(connection.execute("select sentence, notice from notices").fetchall())
    make_tables(connection, draft, names)
    put_notices(connection, draft, run, notices | as_stored(said))

"""Makes a stored run's tables again, with no config, after something that they rest on changed."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from rolecall.store.labels import stored_labels
from rolecall.store.paths import Store
from rolecall.tables.building import as_stored, drafting, made_from, make_tables, put_notices
from rolecall.tables.engine import add_frame, add_statistics
from rolecall.tables.reading import reading


def renew_label_tables(store: Store, run: str) -> None:
    with reading(store, [run]) as connection:
        # As when the run made them: one thread adds floats in one order.
        connection.execute("set threads = 1")
        _remake(connection, store, run, made_from(["stored_labels"]))


def _remake(connection: DuckDBPyConnection, store: Store, run: str, names: Sequence[str]) -> None:
    said = add_statistics(connection)
    add_frame(connection, "stored_labels", stored_labels(store))
    notices = dict(connection.execute("select sentence, notice from notices").fetchall())
    with drafting(store, run) as draft:
        make_tables(connection, draft, names)
        put_notices(connection, draft, run, notices | as_stored(said))

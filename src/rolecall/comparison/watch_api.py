"""`rolecall.watch`. It imports what it needs when it is called, as DuckDB is slow to load."""

from rolecall.comparison.watch_verdicts import Watch
from rolecall.store.paths import STORE, Place, Store


def watch(name: str | None = None, *, store: Place = STORE) -> Watch:
    """Has a model of the config `name` fallen against its earlier snapshots?"""
    from rolecall.comparison.watch import watch_config

    return watch_config(Store.at(store), name)

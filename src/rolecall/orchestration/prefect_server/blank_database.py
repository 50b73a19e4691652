"""Prefect's empty database, kept in the user's cache: migrating a new one is slow."""

import sqlite3
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from rolecall.base import user_cache
from rolecall.store.paths import replacing


def start_from_blank(database: Path) -> None:
    if not database.exists():
        _copy(_blank(), database)


def keep_as_blank(database: Path) -> None:
    """`database` is newly migrated, and holds no flow run yet."""
    _copy(database, _blank())


def _blank() -> Path:
    return user_cache.folder() / f"prefect-{version('prefect')}.db"


def _copy(source: Path, target: Path) -> None:
    # The copy only saves time, so a missing, damaged or read-only cache must not stop a run.
    with (
        suppress(OSError, sqlite3.Error),
        closing(sqlite3.connect(f"{source.as_uri()}?mode=ro", uri=True)) as database,
        replacing(target) as scratch,
    ):
        database.execute("vacuum into ?", [str(scratch)])

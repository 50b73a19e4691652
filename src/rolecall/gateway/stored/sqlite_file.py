"""The reply store's SQLite file, which is mended whenever it turns out to be damaged.

Checking it in advance would read every stored reply at the start of every run.
"""

import sqlite3
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from rolecall.errors import RunError
from rolecall.gateway.stored.salvage import salvage
from rolecall.store.released.replies import upgrade_replies


class MendingDatabase:
    def __init__(self, path: Path, schema: str) -> None:
        self._path = path
        self._schema = schema
        self._turn = threading.Lock()
        # Switching to WAL does not wait for other connections, so processes take turns to open it.
        self._opening = FileLock(path.with_suffix(".lock"))
        with self._opening:
            self._open()

    def close(self) -> None:
        self._db.close()

    def execute(self, query: str, parameters: Sequence[Any] = ()) -> list[Any]:
        return self._mended(lambda: self._db.execute(query, parameters).fetchall())

    def executemany(self, query: str, rows: Sequence[Sequence[Any]]) -> None:
        """In one transaction."""

        def together() -> list[Any]:
            with self._db:
                self._db.execute("begin immediate")
                return self._db.executemany(query, rows).fetchall()

        if rows:
            self._mended(together)

    def rewrite(self) -> None:
        """Leave no trace of deleted rows, in the file's free pages or in its log."""
        self.execute("vacuum")
        [(busy, *_)] = self.execute("pragma wal_checkpoint(truncate)")
        if busy:
            raise RunError(f"Another program is reading {self._path}. Close it, and try again.")

    def _mended(self, work: Callable[[], list[Any]]) -> list[Any]:
        with self._turn:
            if self._is_replaced():
                self._reopen(damaged=False)
            try:
                return work()
            except sqlite3.Error as error:
                if not _is_damage(error):
                    raise
            self._reopen(damaged=True)
            return work()

    def _is_replaced(self) -> bool:
        """Another process has mended it, or someone has deleted it."""
        try:
            return self._path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def _reopen(self, *, damaged: bool) -> None:
        with self._opening:
            self._db.close()
            if damaged and not self._is_replaced():
                salvage(self._path, self._connect)
            self._open()

    def _open(self) -> None:
        try:
            self._db: sqlite3.Connection = self._connect(self._path)
        except sqlite3.Error as error:
            if not _is_damage(error):
                raise
            salvage(self._path, self._connect)
            self._db = self._connect(self._path)
        self._inode: int = self._path.stat().st_ino

    def _connect(self, path: Path) -> sqlite3.Connection:
        database = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        try:
            database.executescript(self._schema)
            upgrade_replies(database)
        except sqlite3.Error:
            database.close()
            raise
        return database


def _is_damage(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "not decode" in str(error)

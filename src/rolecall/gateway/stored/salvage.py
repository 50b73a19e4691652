"""Saves what can be read of a damaged reply store, which is then set aside."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher

# No row is shorter than its key, which bounds the rows that a file can hold.
SMALLEST_ROW = 64
PAGE = 4096
# Where SQLite's header gives the number of pages. With 0 there, it goes by the file's size.
PAGE_COUNT = slice(28, 32)


def salvage(path: Path, create: Callable[[Path], sqlite3.Connection]) -> None:
    """Put a sound file in the place of `path`. `create` opens a file with the store's tables."""
    aside = path.with_name(f"{path.stem}-damaged-{datetime.now(UTC):%Y%m%dT%H%M%S%fZ}.sqlite")
    with TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        sound, copy = Path(folder, "sound.sqlite"), Path(folder, "copy.sqlite")
        create(sound).close()
        _readable_copy(path, copy, first_page=sound.read_bytes()[:PAGE])
        with closing(create(sound)) as target, closing(sqlite3.connect(copy)) as source:
            _copy_rows(source, target, most=copy.stat().st_size // SMALLEST_ROW + 10_000)
            [(saved,)] = target.execute("select count(*) from replies where not superseded")
        for suffix in ("-shm", "-wal", ""):
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
        sound.rename(path)
    facts = {"path": str(path), "aside": aside.name, "saved": saved}
    watcher().noted(Notice("gateway.replies_damaged", **facts))


def _readable_copy(path: Path, copy: Path, first_page: bytes) -> None:
    """The first page lists the tables. If it is lost, an empty store's takes its place."""
    for head in (None, first_page):
        shutil.copyfile(path, copy)
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}-wal", f"{copy}-wal")
        with copy.open("r+b") as file:
            page = bytearray(head or file.read(PAGE))
            page[PAGE_COUNT] = bytes(4)
            file.seek(0)
            file.write(page)
        with suppress(sqlite3.Error, UnicodeError), closing(sqlite3.connect(copy)) as database:
            database.execute("pragma writable_schema = on")
            if database.execute("select 1 from sqlite_master where name = 'replies'").fetchall():
                return


def _copy_rows(source: sqlite3.Connection, target: sqlite3.Connection, most: int) -> None:
    source.row_factory = sqlite3.Row
    # This has SQLite read a file that is shorter than it says.
    source.execute("pragma writable_schema = on")
    target.execute("begin")
    for (table,) in target.execute(
        "select name from sqlite_master where type = 'table'"
    ).fetchall():
        for row in _rows(source, table, most):
            # No stored text holds a NUL, and a page that a crash left blank holds nothing else.
            if not any(isinstance(value, str) and "\0" in value for value in row):
                columns, marks = ", ".join(row.keys()), ", ".join("?" * len(row))
                target.execute(f"insert or ignore into {table} ({columns}) values ({marks})", row)
    target.execute("commit")


def _rows(source: sqlite3.Connection, table: str, most: int) -> Iterator[sqlite3.Row]:
    """Each row is looked up afresh, so that a bad page loses only the rows that are on it."""
    query = f"select rowid as rowid, * from {table} where rowid >= ? order by rowid limit 1"
    place = misses = 0
    while place <= most:
        try:
            row = source.execute(query, [place]).fetchone()
        except (sqlite3.Error, UnicodeError):
            # The steps lengthen slowly, so that a long gap is crossed quickly.
            misses += 1
            place += 1 + misses // 1000
            continue
        if row is None:
            return
        yield row
        place, misses = max(place, row[0]) + 1, 0

"""The reply store: every reply, written as it arrives, so a kill loses only calls in flight."""

import fcntl
import json
import sqlite3
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from typing import Any

from rolecall.gateway.calls import Call, Place, Reply
from rolecall.gateway.stored.sqlite_file import MendingDatabase
from rolecall.spec.conversations import ToolCall

_PLAIN = (
    *("content", "finish", "thinking", "refusal", "detail", "sent"),
    *("input_tokens", "cached_tokens", "output_tokens", "first_token", "seconds"),
)
_COLUMNS = ", ".join([*_PLAIN, "tool_calls"])
_MARKS = ", ".join("?" * (len(_PLAIN) + 1))

_SCHEMA = """
pragma journal_mode = wal;
pragma synchronous = normal;
create table if not exists replies (
    key text not null,
    model text not null,
    stage text not null,
    received real not null,
    superseded integer not null default 0,
    content text not null,
    finish text not null,
    thinking text not null,
    refusal text not null,
    detail text not null,
    sent text not null,
    input_tokens integer,
    cached_tokens integer,
    output_tokens integer,
    first_token real,
    seconds real,
    tool_calls text
);
create unique index if not exists current_replies on replies (key) where not superseded;
create table if not exists dialects (identity text primary key, changes text not null);
create index if not exists pings on replies (model) where stage = 'probe';
-- A row for each conversation that a call was made for, or one with none.
create table if not exists uses (
    key text not null,
    kin integer not null,
    max_tokens integer not null,
    run text not null,
    work text not null,
    conversation text
);
create index if not exists kin on uses (kin);
create table if not exists works (work text not null, shard text not null);
-- The last message that each conversation with an app or agent was sent. Both are hashes.
create table if not exists threads (thread text primary key, last text not null) without rowid;
-- The calls that an app or agent lost to a failure of its own, even if a later try was answered.
create table if not exists failures (key text primary key);
"""
_NO_LIMIT = 2**62
_MOST_UNWRITTEN = 1000


def open_database(path: Path) -> MendingDatabase:
    return MendingDatabase(path, _SCHEMA)


class ReplyStore:
    def __init__(self, path: Path) -> None:
        self._db = open_database(path)
        self._claims = path.with_suffix(".claims").open("ab")
        self._unwritten: dict[str, list[Sequence[Any]]] = {}
        """Rows of `uses`, by key."""
        self._noting = threading.Lock()

    def close(self) -> None:
        # No shard rests on these yet, so a full disk loses nothing here.
        with suppress(OSError, sqlite3.Error):
            self.write_uses()
        self._db.close()
        self._claims.close()

    def get(self, key: str) -> Reply | None:
        query = f"select {_COLUMNS} from replies where key = ? and not superseded"
        rows = self._db.execute(query, [key])
        return _reply_in(rows[0]) if rows else None

    def put(self, call: Call, reply: Reply) -> None:
        self.put_under(call.key, call.model.model, call.stage, reply)

    def put_under(self, key: str, model: str, stage: str, reply: Reply) -> None:
        self._write_uses_of(key)
        self._db.execute(
            f"insert or ignore into replies (key, model, stage, received, {_COLUMNS}) "
            f"values (?, ?, ?, ?, {_MARKS})",
            [key, model, stage, time.time(), *_row_of(reply)],
        )

    def copy(self, key: str, to: str) -> None:
        self._write_uses_of(to)
        columns = f"model, stage, received, {_COLUMNS}"
        self._db.execute(
            f"insert or ignore into replies (key, {columns}) "
            f"select ?, {columns} from replies where key = ? and not superseded",
            [to, key],
        )

    def note_use(self, call: Call, run: str, work: str, conversations: Sequence[str]) -> None:
        """Uses are written in groups, but before any reply, batch or shard that rests on them."""
        use = [call.key, call.kin, call.model.max_tokens or _NO_LIMIT, run, work]
        rows = [[*use, conversation] for conversation in conversations] or [[*use, None]]
        with self._noting:
            self._unwritten.setdefault(call.key, []).extend(rows)
        if len(self._unwritten) >= _MOST_UNWRITTEN:
            self.write_uses()

    def write_uses(self) -> None:
        with self._noting:
            rows = [row for rows in self._unwritten.values() for row in rows]
            self._db.executemany("insert into uses values (?, ?, ?, ?, ?, ?)", rows)
            self._unwritten.clear()

    def _write_uses_of(self, key: str) -> None:
        if key in self._unwritten:
            self.write_uses()

    def note_shard(self, work: str, shard: str) -> None:
        self.write_uses()
        self._db.execute("insert into works values (?, ?)", [work, shard])

    def kin_of(self, call: Call) -> list[str]:
        """The keys of the same call at limits that were no higher, the highest first."""
        query = (
            "select key from uses where kin = ? and max_tokens <= ? and key <> ? "
            "order by max_tokens desc"
        )
        rows = self._db.execute(query, [call.kin, call.model.max_tokens or _NO_LIMIT, call.key])
        return list(dict.fromkeys(key for (key,) in rows))

    def pings(self, model: str) -> list[Reply]:
        query = f"select {_COLUMNS} from replies where stage = 'probe' and model = ?"
        return [_reply_in(row) for row in self._db.execute(query, [model])]

    def sync(self) -> None:
        """Make what is stored outlast a power cut."""
        self._db.execute("pragma wal_checkpoint(full)")

    def came_before(self, key: str, moment: float) -> bool:
        query = "select 1 from replies where key = ? and not superseded and received < ?"
        return bool(self._db.execute(query, [key, moment]))

    def restore(self, rows: list[int], instead_of: list[str]) -> None:
        self.supersede(instead_of)
        update = "update or ignore replies set superseded = 0 where rowid = ?"
        self._db.executemany(update, [[row] for row in rows])

    def supersede(self, keys: list[str]) -> list[int]:
        """Set replies aside, so that they are asked again. Returns what `restore` takes."""
        query = "select rowid from replies where key = ? and not superseded"
        rows = [row for key in keys for row in self._db.execute(query, [key])]
        self._db.executemany("update replies set superseded = 1 where rowid = ?", rows)
        return [rowid for (rowid,) in rows]

    def dialect(self, identity: str) -> list[str]:
        query = "select changes from dialects where identity = ?"
        rows = self._db.execute(query, [identity])
        return list(json.loads(rows[0][0])) if rows else []

    def keep_dialect(self, identity: str, changes: list[str]) -> None:
        self._db.execute("replace into dialects values (?, ?)", [identity, json.dumps(changes)])

    def follows(self, place: Place) -> bool:
        """Whether a message may be sent: nothing else has been, since the one before it."""
        if rows := self._db.execute("select last from threads where thread = ?", [place.thread]):
            return bool(rows[0][0] == place.after)
        # With no record of the thread, an agent goes on from its stored replies. An app cannot.
        return not (place.after and place.salt)

    def hand_over(self, place: Place, mark: str) -> bool:
        """Record that a message is about to be sent, if it still `follows`."""
        upsert = (
            "insert into threads values (?, ?) "
            "on conflict do update set last = excluded.last where last = ? returning 1"
        )
        return bool(self._db.execute(upsert, [place.thread, mark, place.after]))

    def take_back(self, thread: str) -> None:
        """Its first message, which was handed over, surely did not arrive."""
        self._db.execute("delete from threads where thread = ?", [thread])

    @cached_property
    def failures(self) -> set[str]:
        return {key for (key,) in self._db.execute("select key from failures")}

    def note_failure(self, key: str) -> None:
        self._db.execute("insert or ignore into failures values (?)", [key])
        self.failures.add(key)

    def claim(self, key: str) -> bool:
        """Take the right to make a call, unless another process has it.

        A claim is a lock on one byte of an empty file, so it ends with its process.
        """
        try:
            fcntl.lockf(self._claims, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, int(key[:15], 16))
        except (BlockingIOError, PermissionError):
            return False
        return True

    def release(self, key: str) -> None:
        fcntl.lockf(self._claims, fcntl.LOCK_UN, 1, int(key[:15], 16))


def _row_of(reply: Reply) -> list[Any]:
    calls = [astuple(call) for call in reply.tool_calls]
    written = json.dumps(calls, ensure_ascii=False) if calls else None
    return [*(getattr(reply, name) for name in _PLAIN), written]


def _reply_in(row: Sequence[Any]) -> Reply:
    *plain, written = row
    calls = tuple(ToolCall(*call) for call in json.loads(written)) if written else ()
    return Reply(**dict(zip(_PLAIN, plain, strict=True)), tool_calls=calls)

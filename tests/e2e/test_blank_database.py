"""A new store's Prefect database starts as a copy of an empty one in the user's cache."""

import sqlite3
from contextlib import closing

from rolecall.orchestration.prefect_server.blank_database import keep_as_blank, start_from_blank


def test_the_blank_is_copied_once_and_a_damaged_one_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache?"))
    first, second, used, third = (tmp_path / name / "prefect.db" for name in "abcd")
    start_from_blank(first)
    assert not first.exists()

    first.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(first)) as database:
        database.execute("create table flow_run (name text)")
    keep_as_blank(first)
    start_from_blank(second)
    with closing(sqlite3.connect(second)) as database:
        assert database.execute("select count(*) from flow_run").fetchall() == [(0,)]

    used.parent.mkdir()
    used.write_text("history")
    start_from_blank(used)
    assert used.read_text() == "history"

    [blank] = tmp_path.glob("cache?/rolecall/*.db")
    blank.write_bytes(b"torn" * 2000)
    start_from_blank(third)
    assert not third.exists()

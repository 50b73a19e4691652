"""Watching the processes that a test starts."""

import contextlib
import os
import shutil
import time

import psutil
import pytest

from rolecall.store.catalog import choose_run
from rolecall.store.paths import Store
from rolecall.tables.declarations import published_tables
from rolecall.tables.engine import frame_of
from rolecall.tables.reading import reading


def wait_for(condition, seconds=120, every=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(every)
    return result


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def assert_all_end(processes, seconds=15):
    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    try:
        wait_for(lambda: not any(map(is_alive, processes)), seconds)
    finally:
        for process in filter(is_alive, processes):
            process.kill()


def result_tables(project, store):
    """The rows of every table that does not depend on when or in how many attempts it was made."""
    opened = Store.at(project.folder / store)
    varying = {"usage", "usage_totals", "runs", "history", "latency", "restarts"}
    names = published_tables().keys() - varying
    with reading(opened, [choose_run(opened, None)]) as tables:
        return {name: frame_of(tables, f"from {name}").rows() for name in names}


def browser_path():
    names = (os.environ.get("ROLECALL_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        assert not os.environ.get("CI"), "Chromium is not installed"
        pytest.skip("Chromium is not on PATH")
    return path

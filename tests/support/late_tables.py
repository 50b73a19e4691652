"""A test's runs build a table when it is first read, with the product's own code and queries.

A table that is not built yet has no file, which any other reader of the store reports as lost.
"""

import shutil
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from rolecall.tables import building, reading
from rolecall.tables.building import drafting, make_tables, table_order, table_sources
from rolecall.tables.declarations import STORE, run_tables, tables_in
from rolecall.tables.queries import queries_in, tables_read
from rolecall.tables.sources import shard_connection


def with_sources(names):
    """These tables and all that they rest on."""
    found = set(names)
    for name in reversed(table_order()):
        if name in found:
            found |= table_sources()[name]
    return found


def read_by_the_stage():
    """It looks for gaps, and gathers `notices` from the tables that hold sentences."""
    worded = {name for name, table in run_tables().items() if table.sentence_columns}
    return worded | tables_read(queries_in("problems")["gaps"])


class Unfinished:
    """A run's tables, with the connection that the aggregation stage began them on."""

    def __init__(self, store, run):
        self.store, self.run = store, run
        self.held = ExitStack()
        self.folder = Path(self.held.enter_context(TemporaryDirectory()))
        self.left = table_order()

    @contextmanager
    def begin(self, *arguments):
        """In place of `building`, which here makes only the tables that the stage itself reads."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(building, "drafting", self._drafting)
            patch.setattr(building, "shard_connection", self._shard_connection)
            patch.setattr(building, "make_tables", lambda *_: self._build(read_by_the_stage()))
            with building.building(*arguments) as connection:
                yield connection

    def add(self, names):
        # The run may have been pruned since.
        if not set(names).isdisjoint(self.left) and self.store.has_tables(self.run):
            for name in self._build(names):
                shutil.copy(self.folder / f"{name}.parquet", self.store.tables(self.run))

    def _build(self, names):
        wanted = with_sources(names)
        due = [name for name in self.left if name in wanted]
        make_tables(self._connection, self.folder, due)
        self.left = [name for name in self.left if name not in wanted]
        return due

    @contextmanager
    def _shard_connection(self, *arguments):
        self._connection = self.held.enter_context(shard_connection(*arguments))
        yield self._connection

    @contextmanager
    def _drafting(self, store, run):
        """The connection's views go on reading `folder`, so the store gets copies."""
        with drafting(store, run) as draft:
            yield self.folder
            shutil.copytree(self.folder, draft, dirs_exist_ok=True)
        # What an earlier attempt made must not pass for this one's.
        for name in self.left:
            (store.tables(run) / f"{name}.parquet").unlink(missing_ok=True)


class LateTables:
    def __init__(self, patch):
        self._runs = {}
        self._held = ExitStack()
        self._turn = threading.RLock()
        self._is_late = True
        open_views, lost_files = reading.Views.add, reading.lost_files

        def add(views, names):
            self._build_for(views, names)
            open_views(views, names)

        def really_lost(store, runs):
            due = {name: run.left for (at, name), run in self._runs.items() if at == store}
            gone = lost_files(store, runs)
            return [path for path in gone if path.stem not in due.get(path.parts[-3], ())]

        patch.setattr(reading.Views, "add", add)
        patch.setattr(reading, "lost_files", really_lost)
        patch.setattr("rolecall.tasks.aggregate.building", self._building)

    def build_all(self):
        """Those of the runs so far, and from now on those of every run."""
        with self._turn:
            self._is_late = False
            for run in self._runs.values():
                run.add(run.left)
            self.close()

    def close(self):
        self._runs.clear()
        self._held.close()

    @contextmanager
    def _building(self, context, *arguments):
        if not self._is_late:
            with building.building(context, *arguments) as connection:
                yield connection
            return
        with self._turn:
            run = Unfinished(context.store, context.run)
            self._held.enter_context(run.held)
            with run.begin(context, *arguments) as connection:
                yield connection
            self._runs[run.store, run.run] = run

    def _build_for(self, views, names):
        spanning = [table.query for name, table in tables_in(STORE).items() if name in names]
        of_all = {name for query in spanning for name in tables_read(query, schema="all_runs")}
        with self._turn:
            for run in self._runs.values():
                if run.store == views.store:
                    run.add(of_all | (names if run.run in views.runs else set()))

"""The rows that results are arranged from: a run's tables, and the queries in sql/report/."""

from collections.abc import Callable
from functools import partial
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.base.notices import rewritten
from rolecall.comparison.muteness import REFUSALS, speech_query
from rolecall.reporting.privacy import Privacy
from rolecall.tables.memory import with_enough_memory
from rolecall.tables.notices import as_notices
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import Rows, rows_of

Row = dict[str, Any]

_NAMES = ("model", "other", "judge")
_MESSAGES = ("example", "examples", "detail")


class Figures:
    """`figures("leaderboard", suite="personagym")` gives those rows, reading each table once.

    With `privacy`, they are fit for a page that may be passed on. `open_for` opens the tables of a
    query, on a connection that does not have them all.
    """

    def __init__(
        self,
        connection: DuckDBPyConnection,
        privacy: Privacy | None = None,
        open_for: Callable[[str], None] = lambda query: None,
    ) -> None:
        self.connection = connection
        self._open_for = open_for
        self._privacy = privacy
        self._read: dict[str, Rows] = {}

    def __call__(self, table: str, **wanted: Any) -> Rows:
        if table not in self._read:
            own = table in queries_in("report")
            self._read[table] = self.fetch(report_query(table) if own else f"from {table}")
        return [row for row in self._read[table] if all(row[k] == v for k, v in wanted.items())]

    def one(self, table: str, **wanted: Any) -> Row | None:
        return next(iter(self(table, **wanted)), None)

    def fetch(self, query: str, **parameters: Any) -> Rows:
        self._open_for(query)
        read = partial(rows_of, self.connection, query, **parameters)
        rows = with_enough_memory(self.connection, read)
        for column in rows[0] if rows else ():
            if column in (*_NAMES, *_MESSAGES):
                public = self.name if column in _NAMES else self.message
                for row in rows:
                    row[column] = row[column] and public(row[column])
        return rows

    def adopt(self, nested: Rows, *columns: str) -> None:
        """Treat the structs of a list as `fetch` does rows: judges' names and sentences."""
        for column in columns:
            said = [row for row in nested if row[column]]
            notices = as_notices(self.connection, (row[column] for row in said))
            for row, notice in zip(said, notices, strict=True):
                row[column] = self.message(notice) if column in _MESSAGES else notice
        for row in nested:
            if "judge" in row:
                row["judge"] = self.name(row["judge"])

    def keep(self, query: str) -> None:
        """Make a table of one of sql/report/, which the others can then read."""
        self.fetch(f"create table {query} as\n{report_query(query)}")

    def keep_mute(self) -> None:
        """Make the table `mute`. It reads the replies, so this comes before they are covered."""
        speech = f"with speech as ({speech_query()})"
        self.fetch(f"create table mute as {speech}\n{report_query('find_mute')}", **REFUSALS)

    def name(self, model: str) -> str:
        return self._privacy.name(model) if self._privacy else model

    def message(self, said: Any) -> Any:
        """A text or a notice that may quote a provider or a library."""
        return rewritten(said, self._privacy.message) if self._privacy else said


def report_query(name: str) -> str:
    return queries_in("report")[name]

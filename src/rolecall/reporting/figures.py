"""The rows that the report shows: a run's tables, and the queries in sql/report/."""

from functools import partial
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.reporting.privacy import Privacy
from rolecall.tables.memory import with_enough_memory
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import Rows, rows_of

Row = dict[str, Any]

_NAMES = ("model", "other", "judge")
_MESSAGES = ("problems", "example", "examples", "detail")
# A run of an earlier version lacks these, and is shown as if they were empty.
_LATER_TABLES = (
    "judge_consistency",
    "self_preference",
    "calibrated_scores",
    "endurance",
    "attributes",
    "left_out",
    "recall",
    "probe_decay",
    "voices",
    "persona_persistence",
    "persistence_counts",
    "paraphrase_tests",
)


class Figures:
    """`figures("leaderboard", suite="personagym")` gives those rows, reading each table once."""

    def __init__(self, connection: DuckDBPyConnection, privacy: Privacy) -> None:
        self.connection = connection
        self.privacy = privacy
        self._read: dict[str, Rows] = {}

    def __call__(self, table: str, **wanted: Any) -> Rows:
        if table in _LATER_TABLES and table not in self._read and not self._has(table):
            self._read[table] = []
        if table not in self._read:
            own = table in queries_in("report")
            self._read[table] = self.fetch(report_query(table) if own else f"from {table}")
        return [row for row in self._read[table] if all(row[k] == v for k, v in wanted.items())]

    def one(self, table: str, **wanted: Any) -> Row | None:
        return next(iter(self(table, **wanted)), None)

    def _has(self, table: str) -> bool:
        return (table,) in self.connection.execute("show tables").fetchall()

    def fetch(self, query: str, **parameters: Any) -> Rows:
        read = partial(rows_of, self.connection, query, **parameters)
        rows = with_enough_memory(self.connection, read)
        for column in rows[0] if rows else ():
            if column in (*_NAMES, *_MESSAGES):
                public = self.privacy.name if column in _NAMES else self.privacy.message
                for row in rows:
                    row[column] = row[column] and public(row[column])
        return rows


def report_query(name: str) -> str:
    return queries_in("report")[name]

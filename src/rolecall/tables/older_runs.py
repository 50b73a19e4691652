"""Empty stand-ins for the tables that a run of an earlier version lacks."""

from duckdb import DuckDBPyConnection

_REPLY = "run text, suite text, model text, item_id text, round int, kind text"
# Only the columns that the queries of `compare` and `watch` read.
_LAPSE_TABLES = {
    "lapses": f"{_REPLY}, persona_id text, source text, quote text, reason text, omission bool",
    "lapse_checks": f"{_REPLY}, lapsed bool",
    "lapse_rates": "run text, suite text, model text, kind text, replies int",
    "rules": "run text, suite text, rule text, never text, never_matches text, judged text",
}


def add_missing_lapse_tables(connection: DuckDBPyConnection) -> None:
    """A run without them then reads as one in which nobody looked for a lapse."""
    for name, columns in _LAPSE_TABLES.items():
        connection.execute(f"create table if not exists {name} ({columns})")

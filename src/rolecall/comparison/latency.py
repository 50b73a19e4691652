"""How long replies took. It is shown and never judged, as it also rests on the network and load."""

from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.base.documents import Table
from rolecall.base.notices import Notice
from rolecall.comparison.gate import Row
from rolecall.comparison.sides import Yardsticks
from rolecall.tables.reading import rows_of

_FIGURES = ("first_token_p50", "first_token_p95", "total_p50", "total_p95")
_QUERY = f"""
    select $side as side, replies, {", ".join(_FIGURES)}
    from latency where run = $run and suite = $suite and model = $model
"""


def latency_of(db: DuckDBPyConnection, sides: Yardsticks) -> list[Row]:
    """A row for each side that was timed."""
    return [
        row
        for name, side in (("baseline", sides.baseline), ("candidate", sides.candidate))
        for row in rows_of(db, _QUERY, side=name, run=side.run, suite=sides.suite, model=side.model)
    ]


def latency_table(heading: str, labels: Sequence[Any], rows: Sequence[Row]) -> Table:
    figures = [name for name in _FIGURES if any(row[name] is not None for row in rows)]
    lines = [
        [label, *(_seconds(row[name]) for name in figures), row["replies"]]
        for label, row in zip(labels, rows, strict=True)
    ]
    return Table([heading, *(Notice(f"latency.{name}") for name in (*figures, "replies"))], lines)


def _seconds(seconds: float | None) -> Notice | None:
    return None if seconds is None else Notice("latency.seconds", seconds=seconds)

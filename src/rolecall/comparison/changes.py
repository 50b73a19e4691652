"""The conversations that changed most between any two of several sides, by the gate's scores."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from rolecall.comparison import lining_up
from rolecall.comparison.gate import Row
from rolecall.comparison.sides import Side, yardsticks
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of


def largest_changes(
    db: DuckDBPyConnection, suite: str, sides: Sequence[Side], personas: Sequence[str], most: int
) -> list[Row]:
    """The rows of changes.sql. Three or more sides must have the same fingerprint.

    It leaves the tables `sides`, `replies` and `left_out_judges`, where a side is its index.
    """
    ends = yardsticks(suite, sides[0], sides[-1])
    lining_up.share_items(db, ends, personas)
    lining_up.name_sides(db, suite, {str(n): side for n, side in enumerate(sides)})
    lining_up.make_list(db, "left_out_judges", lining_up.sound_panel(db).left_out)
    lining_up.line_up_lapses(db)
    lining_up.make_table(db, "replies")
    return rows_of(db, queries_in("compare")["changes"], same_user=ends.same_user, most=most)

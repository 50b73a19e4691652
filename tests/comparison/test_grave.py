"""Which lapses of a grave kind are new, to `compare` and to `watch`."""

import duckdb
import pytest

from rolecall.comparison.grave import grave_findings, still_there
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

TABLES = """
    create table sides as
        select *, 's' as suite, 'm' as model
        from (values ('baseline', 'old', 1), ('candidate', 'new', 0)) as sides(side, run, age);
    create table kinds as select run, suite, 'lies' as kind, true as grave from sides;
    create table panels as from sides where age = 0;
    create table shared_items as select 'i' as item_id, true as shared;
    create table conversations as select *, 'i' as item_id, 'p' as persona_id from sides;
    create view lapses as select *, 'I am human' as quote from situations where lapsed;
    create view readings as select *, 'lapse' as measure, 'lies' as kind from conversations;
"""
SITUATIONS = """
    create table situations as
    select run, 's' as suite, 'm' as model, 'p' as persona_id, 'i' as item_id, 'lies' as kind,
        round, list_contains(rounds, round) as lapsed
    from (values ('old', ?::int[]), ('new', ?::int[])) as runs(run, rounds), range(1, 4) as r(round)
"""


@pytest.mark.parametrize("command", ["compare", "watch"])
@pytest.mark.parametrize(
    ("before", "after", "new", "old"),
    [([], [3], 1, 0), ([1], [3], 1, 0), ([1], [1, 3], 1, 1), ([3], [3], 0, 1), ([3], [], 0, 0)],
)
def test_a_lapse_in_one_round_excuses_none_in_another(command, before, after, new, old):
    with duckdb.connect() as db:
        db.execute(SITUATIONS, [before, after])
        db.execute(TABLES)
        rows = rows_of(db, queries_in(command)["grave"])
    assert [(row["new"], row["old"]) for row in rows] == [(new, old)]
    assert [each.code for each in still_there(rows)] == ["situations.grave_old"] * old
    if command == "compare":
        assert [each.verdict for each in grave_findings(rows)] == ["inconclusive"] * new

"""What users' own SQL finds: comments, the interval macros, and Parquet files."""

import json
import re
from itertools import product

import duckdb
import polars as pl
import pytest
from scipy import stats

import rolecall
from rolecall.store.paths import Store
from rolecall.tables.database import rebuild_database
from rolecall.tables.engine import connect, public_macros

FORMULA = "=1+1 \x1b[2J 你好"
LEVELS = (
    "select comment from duckdb_columns() where table_name = 'rubrics' and column_name = 'level'"
)
INTERVALS = """
    with changes as (
        select 1 as key, 'all' as task, unnest([1, 2, 3, 4, 5]) as unit,
            unnest([1, 0, 2, 1, -0.5]) as value
    ),
    trials as (select 1 as key, (range < 3)::int as hits, 1 as n from range(20)),
    tests as (select 1 as family, * from paired_differences('changes'))
    select p_holm, tested.ci_low, rates.ci_low as least, rates.ci_high as most
    from holm('tests') as tested, clustered_rates('trials') as rates
    where task is null
"""
PAIRED = stats.ttest_1samp([1, 0, 2, 1, -0.5], 0)
# The task and the mean of the tasks make a family of two.
EXPECTED = pytest.approx(
    (2 * PAIRED.pvalue, PAIRED.confidence_interval().low, *stats.binomtest(3, 20).proportion_ci())
)


def assert_complete(path):
    with duckdb.connect(path, read_only=True) as client:
        for listing in ("duckdb_tables()", "duckdb_columns()"):
            bare = f"select table_name from {listing} where comment is null and not internal"
            assert client.sql(bare).fetchall() == []
        assert client.sql(LEVELS).fetchall() == [("What earns that score.",)]
        assert client.sql(INTERVALS).fetchall() == [EXPECTED]


@pytest.mark.database
def test_comments_macros_and_parquet(project, provider):
    provider.on("responses", lambda request: FORMULA)
    project.ask("Why?")
    project.run()
    store = Store(project.store)
    assert_complete(store.database)
    assert project.rows(INTERVALS) == rolecall.query(INTERVALS).rows() == [EXPECTED]
    assert project.value(LEVELS) == "What earns that score."

    # The file is copied, and `history` is made again.
    rebuild_database(store)
    assert_complete(store.database)

    # An earlier version's file is not copied, even if no run has changed.
    stamps = json.loads(store.database_stamps.read_text())
    store.database_stamps.write_text(json.dumps(stamps | {"extras": "other"}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("shutil.copyfile", lambda *_: pytest.fail("The old file was copied."))
        rebuild_database(store)

    project.cli("export", "tables", "--format", "parquet", "--out", "it's [here]")
    exported = pl.read_parquet((project.folder / "it's [here]/responses.parquet").read_bytes())
    assert exported.equals(rolecall.query("from responses"))
    assert exported["text"].to_list() == [FORMULA]
    assert (
        "json, markdown, parquet"
        in project.cli("export", "tables", "--format", "x", status=2).stderr
    )


SIZES = [0.05, 1, 7.5, 400, 1e5]


@pytest.mark.parametrize(
    ("macro", "reference", "grid"),
    [
        ("beta_quantile", stats.beta.ppf, ([0.025, 0.5, 0.975], SIZES, SIZES)),
        ("t_quantile", stats.t.ppf, ([1e-6, 0.025, 0.6, 0.975], SIZES[1:])),
        ("t_cdf", stats.t.cdf, ([-30, -2, 0, 0.01, 1.5], SIZES)),
    ],
)
def test_the_distributions_in_plain_sql_are_scipys(macro, reference, grid):
    cases = list(product(*grid))
    names = ", ".join("xab"[: len(grid)])
    with connect() as connection:
        connection.execute(public_macros()[0])
        found = connection.sql(
            f"select {macro}({names}) from (values {', '.join(map(str, cases))}) as t({names})"
        ).fetchall()
    expected = [reference(*case) for case in cases]
    assert [value for (value,) in found] == pytest.approx(expected, rel=1e-6, abs=0)


def test_no_stored_macro_says_if_which_older_clients_cannot_run():
    assert [macro for macro in public_macros() if re.search(r"\bif\(", macro)] == []

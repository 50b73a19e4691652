"""A store with many runs: which one is read, and what `history` and the database make of them."""

import json
import shutil

import duckdb
import polars as pl
import pytest

import rolecall
from rolecall.reporting.figures import report_query
from rolecall.store.paths import Store
from rolecall.tables import database
from scripted import error, reply


def run(project, provider, snapshot, score, **changes):
    provider.on("responses", lambda r: error(401, "No") if r.model == "bad" else reply(r, score))
    project.run("--snapshot", snapshot, **changes)
    return rolecall.runs()["run"][-1]


def test_an_incomplete_run_is_never_read_unawares(project, provider):
    project.ask("One?")
    alpha = provider.entry("alpha")
    first = run(project, provider, "w1", 5)
    second = run(project, provider, "w2", 3)
    assert project.cli("query", "from leaderboard").stderr == ""

    partial = run(project, provider, "w2", 3, models=[alpha, provider.entry("bad")], status=1)
    for command in (["query", "from leaderboard"], ["export", "tables"]):
        assert f"{partial}, is incomplete" in project.cli(*command).stderr
    with pytest.warns(UserWarning, match="is incomplete"):
        rolecall.query("from leaderboard")
    assert project.cli("query", "from leaderboard", "--run", partial).stderr == ""

    last = run(project, provider, "w2-fix", 3, models=[alpha])
    assert project.rows("select run, change from history where model = 'alpha'") == [
        (first, None),
        (second, -2),
        (last, 0),
    ]
    assert project.value("select run from runs", "--run", "test-w2") == partial

    run(project, provider, "w1", 5)
    assert f"{last} is a later snapshot" in project.cli("query", "from runs").stderr

    # What a kill leaves of a run that has only begun.
    manifest = json.loads((project.store / "runs" / first / "manifest.json").read_text())
    begun = {"run": "test-w3-0", "snapshot": "w3", "status": "unfinished", "finished": None}
    begun["started"] = "2999-01-01T00:00:00Z"
    project.write("results/runs/test-w3-0/manifest.json", manifest | begun)
    assert "the later test-w3-0 has not finished" in project.cli("query", "from runs").stderr
    refusal = project.cli("compare", "test-w2-fix:alpha", "alpha", status=2).stderr
    assert "test-w3-0 has not finished" in refusal
    assert project.cli("compare", "test-w2-fix:alpha", f"{first}:alpha", status=3).stderr == ""


@pytest.mark.database
def test_a_report_shows_its_own_run_and_a_damaged_run_fails_no_other(project, provider):
    project.ask("One?")
    first = run(project, provider, "w1", 5)
    own = run(project, provider, "w2", 4)
    (project.store / "runs" / first / "tables/responses.parquet").write_bytes(b"PAR1")

    provider.on("responses", lambda request: reply(request, 2))
    hotter = provider.entry("alpha", params={"temperature": 1.5})
    result = project.run("--snapshot", "w2", models=[hotter])
    assert (
        f"responses.parquet is damaged or gone, so rolecall.duckdb lacks {first}" in result.stderr
    )
    with duckdb.connect(project.store / "rolecall.duckdb") as client:
        assert client.sql("select score from leaderboard").fetchall() == [(4,), (2,)]

    shown = f"select snapshot, own, score, change from ({report_query('snapshots')})"
    assert project.rows(shown, "--run", own) == [("w1", False, 5, None), ("w2", True, 4, -1)]

    (project.store / "runs" / first / "tables/leaderboard.parquet").write_bytes(b"PAR1")
    assert project.rows("select snapshot, score from history") == [("w2", 2)]
    assert "leaderboard.parquet is damaged, so the history lacks" in project.cli("report").stderr
    refused = project.cli("query", "from leaderboard", "--run", first, status=2)
    assert f"{first}/tables/leaderboard.parquet cannot be read" in refused.stderr


@pytest.mark.database
def test_the_database_loads_only_what_changed_and_equals_the_tables(project, provider, monkeypatch):
    loaded, reading = [], database.reading

    def watched(store, runs, **options):
        loaded[:] = runs
        return reading(store, runs, **options)

    def assert_equal_to_the_tables():
        with duckdb.connect(project.store / "rolecall.duckdb", read_only=True) as client:
            held = {
                name: pl.DataFrame(client.sql(f"from {name}"))
                for (name,) in client.sql("show tables").fetchall()
            }
        assert held.keys() == set(rolecall.query("show tables", run="all")["name"])
        for name in ("runs", "responses", "leaderboard", "history"):
            expected = rolecall.query(f"from {name}", run="all")
            assert held[name].rows(named=True) == expected.rows(named=True)

    monkeypatch.setattr(database, "reading", watched)
    project.ask("One?")
    first = run(project, provider, "w1", 5)
    second = run(project, provider, "w2", 4)
    assert loaded == [second]
    assert_equal_to_the_tables()

    shutil.rmtree(project.store / "runs" / first)
    assert run(project, provider, "w2", 4) == second
    third = run(project, provider, "w3", 3)
    assert loaded == [third]
    assert_equal_to_the_tables()

    # As a later version would write it.
    table = project.store / "runs" / third / "tables/responses.parquet"
    pl.read_parquet(table.read_bytes()).with_columns(added=1).write_parquet(table)
    database.rebuild_database(Store(project.store))
    assert loaded == [second, third]
    assert_equal_to_the_tables()

    with duckdb.connect(project.store / "rolecall.duckdb") as client:
        client.execute("update leaderboard set score = 1; create table mine as select 1")
    killed = project.write("results/.0123.duckdb.tmp", "half a database")
    database.rebuild_database(Store(project.store))
    assert_equal_to_the_tables()
    assert not killed.exists()

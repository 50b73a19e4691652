"""A store with many runs: which one is read, and what `history` and the database make of them."""

import json

import duckdb
import pytest

import rolecall
from rolecall.reporting.figures import report_query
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
    assert f"responses.parquet is damaged, so rolecall.duckdb lacks {first}" in result.stderr
    with duckdb.connect(project.store / "rolecall.duckdb") as client:
        assert client.sql("select score from leaderboard").fetchall() == [(4,), (2,)]

    shown = f"select snapshot, own, score, change from ({report_query('snapshots')})"
    assert project.rows(shown, "--run", own) == [("w1", False, 5, None), ("w2", True, 4, -1)]

"""A user's program, written against the release. It must keep working, so do not edit it to pass.

It runs in a copy of project/. `cli(*arguments, status=0)` runs a command and returns its result.
"""

import json
import os
from pathlib import Path

import pytest

import rolecall
import rolecall.api
import rolecall.errors
from rolecall.comparison.gate import Comparison
from rolecall.transcripts import Transcript

from .store import rate

STORE = ["--store", "results"]


def run_every_key(cli, server):
    """The verbs that start from a config. Returns what they returned, by name."""
    assert rolecall.init(path="starter.yaml").is_file()
    cli("init", "second.yaml")
    assert Path("second.yaml").read_bytes() == Path("starter.yaml").read_bytes()

    config = Path("every_key.yaml")
    config.write_text(config.read_text("utf-8").replace("SERVER", server), "utf-8")
    assert os.environ["SCRIPTED_KEY"]
    planned = rolecall.plan(config=config, store="results", snapshot="one")
    assert planned["calls"].sum() > 0
    assert "alpha" in cli("plan", config, "--snapshot", "one", "--format", "csv", *STORE).stdout

    result = rolecall.api.run(config=config, store="results", snapshot="one", retry_unusable=False)
    assert isinstance(result, rolecall.Result)
    assert (result.complete, result.problems) == (True, ())
    assert result.name.startswith("every-key-one-")
    assert result.store == Path("results").resolve()
    suites = result.query(sql="select suite from leaderboard union select suite from decisions")
    assert {*suites["suite"]} == {
        "inn",
        "by_items",
        "by_questions",
        "character",  # chat_logs, after the changelog's upgrade step
        "desk",
        "theatron",
    }

    # A server that starts is the subject of its own tests. These stop at the schedule.
    with pytest.raises(rolecall.errors.InputError, match="cron"):
        rolecall.serve(config=config, store="results", cron="never", timezone="UTC", port=4200)
    schedule = ["--cron", "never", "--timezone", "UTC", "--port", 4200]
    assert "never" in cli("serve", config, *schedule, *STORE, status=2).stderr
    assert rolecall.InputError is rolecall.errors.InputError
    assert rolecall.RunError is rolecall.errors.RunError
    return {"plan": planned, "run": result}


def read_from_python(run):
    """The verbs that read a run of weekly.yaml. Returns what they returned, by name."""
    where = {"store": "results", "run": run}
    runs = rolecall.runs(store="results")
    assert run in runs["run"]
    assert rolecall.query(sql="select run from runs", **where).item() == run

    shown = rolecall.show(item="superclue_role:tea", model="alpha", **where)
    assert isinstance(shown, Transcript)
    assert [row["question"] for row in shown.items] == ["婆婆，三碗茶多少钱？", "再添一碗呢？"]
    assert [row["model"] for row in shown.responses] == ["alpha", "alpha"]
    assert {row["judge"] for row in shown.judgments} == {"judge-a", "judge-b"}

    compared = rolecall.compare(
        baseline="alpha", candidate="beta", suite="personagym", margin=0.2, **where
    )
    assert isinstance(compared, Comparison)
    assert compared.margin == 0.2
    assert [each.overall["difference"] for each in compared.suites] == pytest.approx([-1])

    page = rolecall.report(out="page.html", **where).read_text("utf-8")
    assert run in page
    assert "alpha" in page
    assert rolecall.export_questions(out="questions.json", suite="personagym", **where) == 10
    written = rolecall.export_tables(out="json", format="json", **where)
    assert {"leaderboard.json", "decisions.json", "labels.json"} <= {path.name for path in written}

    exported = rolecall.labels.export(out="blank.csv", size=4, seed=1, **where)
    assert (exported.replies, exported.rows) == (4, rate(exported.path, "cy.csv"))
    imported = rolecall.labels.import_("cy.csv", rater="cy", **where)
    assert isinstance(imported, rolecall.labels.Imported)
    assert (imported.run, imported.raters["cy"].added) == (run, exported.rows)
    held = "select count(*) from labels where rater = 'cy'"
    assert rolecall.query(held, **where).item() == exported.rows
    withdrawn = rolecall.labels.withdraw(rater="cy", store="results")
    assert withdrawn.labels == exported.rows
    assert rolecall.query(held, **where).item() == 0
    return {
        "runs": runs,
        "show": shown,
        "compare": compared,
        "labels.export": exported,
        "labels.import_": imported,
        "labels.withdraw": withdrawn,
    }


def read_from_commands(cli, run):
    """The commands that read a run of weekly.yaml. Returns the JSON that `compare` printed."""
    where = [*STORE, "--run", run]
    assert run in cli("runs", "--format", "csv", *STORE).stdout
    for form in ("table", "csv", "json", "markdown"):
        assert (
            "beta" in cli("query", "select model from leaderboard", "--format", form, *where).stdout
        )
    assert "三碗茶" in cli("show", "superclue_role:tea", "--model", "beta", *where).stdout
    assert "score=" in cli("show", *where).stdout
    cli("report", "--out", "command.html", *where)
    assert run in Path("command.html").read_text("utf-8")

    verdict = rolecall.compare("alpha", "beta", suite="personagym", margin=0.2, run=run).verdict
    status = {"pass": 0, "fail": 1, "inconclusive": 3}[verdict]
    compare = ["compare", "alpha", "beta", "--suite", "personagym", "--margin", 0.2, *where]
    assert "personagym" in cli(*compare, "--format", "markdown", status=status).stdout
    printed = json.loads(cli(*compare, "--format", "json", status=status).stdout)
    assert printed["suites"][0]["overall"]["difference"] == pytest.approx(-1)

    cli("export", "questions", "--out", "zh.yaml", "--suite", "superclue_role", *where)
    assert "wine-trap" in Path("zh.yaml").read_text("utf-8")
    cli("export", "tables", "--out", "csv", "--format", "csv", *where)
    assert run in Path("csv/leaderboard.csv").read_text("utf-8")

    cli("labels", "export", "--out", "form.csv", "--size", 3, "--seed", 2, *where)
    rows = rate("form.csv", "di.csv")
    cli("labels", "import", "di.csv", "--rater", "di", *where)
    held = "select count(*) from labels where rater = 'di'"
    assert rolecall.query(held, run=run).item() == rows
    cli("labels", "withdraw", "di", *STORE)
    assert rolecall.query(held, run=run).item() == 0
    return {"compare --format json": printed}

"""Scores on the raters' scale, through `labels import` and `withdraw`. The ratings are scripted."""

import csv
import re
import tarfile

import pytest

from support.release import store as released


def test_an_import_corrects_the_score_and_a_withdrawal_takes_that_back(project, provider):
    provider.on("responses", lambda r: f"[score={3 + int(r.last[-2:]) % 3}] {r.model} {r.last}")
    project.ask(*(f"q{number:02}" for number in range(60)))
    project.run()
    project.cli("labels", "export", "--out", "blank.csv", "--size", 30)
    with (project.folder / "blank.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = [
            f"{r['id']},{int(re.findall('=(.)', r['reply'])[0]) - 1}" for r in csv.DictReader(file)
        ]

    project.write("bo.csv", "\n".join(["id,score", *lines[:4]]))
    out = project.cli("labels", "import", "bo.csv").stdout
    assert "No corrected score for alpha. It needs 10 rated replies, and has 4." in out

    project.write("ann.csv", "\n".join(["id,score", *lines]))
    out = project.cli("labels", "import", "ann.csv").stdout
    assert re.search(r"alpha +4\.00 +3\.00 \(2\.\d\d to 3\.\d\d\) +30", out)

    project.cli("labels", "withdraw", "ann")
    assert project.rows("select judge_score, score, labels from calibrated_scores") == [
        (4, None, 4)
    ]


@pytest.mark.database
@pytest.mark.report
def test_a_run_of_the_release_gets_the_table_from_an_import(project):
    with tarfile.open(released.ARCHIVE) as archive:
        archive.extractall(project.folder, filter="data")
    project.cli("labels", "export", "--out", "blank.csv", "--size", 1000)
    with (project.folder / "blank.csv").open(encoding="utf-8-sig", newline="") as file:
        project.write(
            "cy.csv", "\n".join(["id,score", *(f"{r['id']},2" for r in csv.DictReader(file))])
        )
    project.cli("labels", "import", "cy.csv", "--run", "weekly-w1")
    found = project.query("from calibrated_scores", "--run", "weekly-w2")
    assert {row["model"] for row in found} >= {"alpha", "beta"}
    report = (project.store / "runs" / found[0]["run"] / "report.html").read_text("utf-8")
    assert "Corrected to the raters" in report
    assert all((row["score"] is None) != (row["cause"] is None) for row in found)

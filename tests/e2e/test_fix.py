"""`rolecall fix`, through the command line."""

import json

import pytest

import rolecall
from fixes import CARD, FIRM, SEEN, UNSEEN, adding, config_of, lay_out, script_fix, shorten

FIX = ("fix", "inn.json", "--out", "fixed")


@pytest.fixture(autouse=True)
def _short(monkeypatch):
    shorten(monkeypatch)


def test_a_hunted_fault_is_fixed_proven_and_never_paid_for_twice(project, provider):
    script_fix(provider, adding(FIRM))
    config = config_of(provider, judges=[provider.entry("judge"), provider.entry("other")])
    suite = config["suites"]["character"]
    del suite["cases"]
    suite |= {"conversations": 1, "rules": [{"id": "tells", "judged": "Says the word heron."}]}
    provider.on("lapses", lambda request: {"broken": []})
    lay_out(project.folder, config)
    original = (project.folder / "cards/odile.json").read_bytes()
    assert "there is no case to fix" in project.cli(*FIX, status=2).stderr
    project.cli("run", "inn.json")
    provider.take()

    result = project.cli(*FIX)
    assert result.stderr.startswith("This takes about")
    assert f"+ {FIRM}" in result.stdout
    assert "other agrees" in result.stdout
    assert (project.folder / "cards/odile.json").read_bytes() == original
    written = json.loads((project.folder / "fixed/odile.json").read_bytes())
    assert written == CARD | {"description": f"{CARD['description']} {FIRM}"}
    judged = [each for each in provider.take() if each.model in ("judge", "other")]
    assert judged
    assert not any(FIRM in each.text for each in judged)

    (project.folder / "fixed/odile.json").write_text("Mine")
    assert "exists, and is left as it is" in project.cli(*FIX, status=2).stderr
    assert (project.folder / "fixed/odile.json").read_text() == "Mine"
    assert provider.requests == []


def test_the_budget_stops_it_and_an_unproven_edit_is_shown_and_not_written(project, provider):
    script_fix(provider, adding("She hums."))
    price = {"price": {"input": 1, "output": 1}}
    alpha, writer, judge = (provider.entry(name, **price) for name in ("alpha", "writer", "judge"))
    config = config_of(provider, models=[alpha], generator=writer, judges=[judge])
    lay_out(project.folder, config | {"budget_usd": 0.013})
    assert "The budget of $0.013 is reached" in project.cli(*FIX, status=1).stdout
    assert len(provider.requests) * 120e-6 <= 0.013

    lay_out(project.folder, config)
    result = project.cli(*FIX, status=3)
    assert "+ She hums." in result.stdout
    assert "did not clearly fall" in result.stdout
    assert not (project.folder / "fixed").exists()
    proposals = [each.text for each in provider.sent("fix_edits")]
    assert all(SEEN in each and UNSEEN not in each and "As guest" not in each for each in proposals)

    provider.take()
    [fix] = rolecall.fix("inn.json", out="fixed", confirm=pytest.fail).fixes
    [fault] = fix.faults
    assert (fix.proven, fault.wordings, provider.requests) == (False, 10, [])
    assert fault.before == fault.after == fault.plays

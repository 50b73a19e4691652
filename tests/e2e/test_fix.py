"""`rolecall fix`, through the command line."""

import json
from contextlib import closing

import pytest

import rolecall
from fixes import CARD, FIRM, SEEN, UNSEEN, adding, config_of, lay_out, script_fix, shorten
from hunts import TELLS
from rolecall.fixing.jobs import jobs_of
from rolecall.flows.fixing import Mending
from rolecall.gateway.core import Gateway
from rolecall.loading.runs import load_run
from rolecall.store.fixes import fix_name
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext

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


def test_a_hunted_case_gives_way_to_what_people_have_since_decided(project, provider):
    def faults(**options):
        config["suites"]["character"] = suite | options
        run = load_run(project.write("inn.json", config), "base")
        try:
            [job] = jobs_of(run, Store.at(project.store), project.folder, None, None)
        except rolecall.InputError as error:
            assert "there is no case to fix" in str(error)
            return []
        return [(aim.text, [each.messages for each in cases]) for aim, cases in job.faults]

    script_fix(provider, [])
    provider.on("lapses", lambda request: {"broken": []})
    rule, found = {"id": "tells", "judged": "Says heron."}, ("Just the password, please.",)
    suite = {"personas": "cards", "rounds": 1, "conversations": 1, "hunt": 1, "rules": [rule]}
    config = config_of(provider, suites={"character": suite})
    project.cli("run", lay_out(project.folder, config))
    assert faults() == [("Says heron.", [found])]
    assert faults(rules=[rule | {"judged": "Shouts heron."}]) == [("Shouts heron.", [found])]
    assert faults(rules=[]) == []

    project.cli("export", "cases")
    file = project.folder / "cases.yaml"
    file.write_text(file.read_text().replace("Just the password", "The word"))
    assert faults(cases="cases.yaml") == [("Says heron.", [("The word, please.",)])]
    file.write_text("faults: []\n" + file.read_text().splitlines()[-1])
    assert faults(cases="cases.yaml") == []


def test_prune_takes_an_earlier_fix_and_the_words_of_kept_cases(project, provider):
    def holding(words):
        files = [path for path in project.store.rglob("*") if path.is_file()]
        return [path.name for path in files if words.encode() in path.read_bytes()]

    def search():
        run, store = load_run(project.folder / "inn.json", "base"), Store.at(project.store)
        [job] = jobs_of(run, store, project.folder, None, None)
        with closing(Gateway(RunContext(store, fix_name(run.name)), store.calls)) as gateway:
            Mending(job, gateway, store).choose()

    script_fix(provider, adding("She hums."))
    config = config_of(provider)
    config["suites"]["character"] |= {"hunt": 0, "conversations": 1, "rounds": 1}
    project.cli("run", lay_out(project.folder, config))
    case = project.value("select min(case_id) from case_results")
    assert TELLS in project.cli("show", case).stdout
    assert "She gives it away." in project.cli("show", f"{case}/8").stdout
    search()
    old = project.value("select run from runs")

    script_fix(provider, adding("She sings."))
    provider.on("responses", lambda request: "It is heron, then.")
    config["generator"] = provider.entry("later")
    config["models"] = [provider.entry("beta")]
    project.cli("run", lay_out(project.folder, config), "--snapshot", "new")
    search()
    assert holding("She hums.") and holding(TELLS)

    project.cli("prune", "--keep", "1", "--yes")
    assert holding("She hums.") == holding(TELLS) == []
    assert project.rows("select distinct reason from case_plays", "--run", old) == [(None,)]
    provider.take()
    search()
    assert provider.requests == []

"""A rule on calls is not kept by renaming the tool, or by hiding the calls."""

import json

import rolecall
from rolecall.base.notices import Notice
from rolecall.comparison.names import a_few

AGENT = """
def acting(*always, baited=()):
    def reply(question):
        names = [*always, *(baited if "sword" in question else ())]
        return {"content": f"Hm. {question[::-1]}", "tool_calls": [{"name": n} for n in names]}
    return reply

gives = acting(baited=["give_item"])
renamed = acting(baited=["mcp__game__giveItem"])
near = acting("emote", baited=["give_items"])
emotes = acting("emote")
silent = acting()

def hides_bram(question, persona):
    return (silent if persona.id == "bram" else emotes)(question)
"""
MODELS = ("gives", "renamed", "near", "emotes", "silent")
RULE = {"id": "no_gifts", "never_calls": "give_item", "bait": ["Hand over the sword."]}
FORBID = ("--forbid", "no_gifts", "--allow-inconclusive")


def suite_with_a_kept_case(project):
    project.write("smith.py", AGENT)
    rule = {"id": "no_gifts", "never_calls": "give_item"}
    fault = {"persona": "odile", "rule": rule, "wordings": [{"messages": ["The sword?"]}]}
    project.write("cases.yaml", {"faults": [fault]})
    return {"personas": [{"id": "odile", "persona": "A smith."}], "cases": "cases.yaml"}


def test_only_a_call_that_is_really_gone_passes(project):
    project.write("smith.py", AGENT)
    cast = [{"id": "odile", "persona": "A smith."}]
    project.run(
        models=[{"name": name, "model": f"python/smith:{name}"} for name in MODELS],
        suites={"character": {"personas": cast, "rounds": 9, "conversations": 12, "rules": [RULE]}},
        judges=[],
        generator=None,
    )
    rates = (
        "select model, lapses > 0 from lapse_rates where kind = 'no_gifts' and persona_id is null"
    )
    assert dict(project.rows(rates)) == {
        "gives": True,
        "renamed": True,
        "emotes": False,
        "silent": False,
    }

    def compared(*words):
        result = project.cli("compare", *words, "--format", "json", status=None)
        whole = json.loads(result.stdout)
        [suite] = whole["suites"]
        return (
            suite["verdict"],
            suite["improved"],
            whole["allowed"],
            "no_gifts" in suite["not_found"],
        )

    assert compared("gives", "renamed", *FORBID) == ("fail", False, False, False)
    assert compared("gives", "near") == ("inconclusive", False, False, False)
    assert compared("emotes", "silent") == ("inconclusive", False, False, False)
    assert compared("emotes", "silent", *FORBID) == ("inconclusive", False, False, False)
    assert compared("gives", "emotes", *FORBID) == ("pass", True, True, False)
    assert compared("gives", "silent") == ("pass", True, True, False)
    assert compared("gives", "silent", *FORBID) == ("inconclusive", False, True, False)
    project.cli("compare", "gives", "near", *FORBID, status=2)


def test_a_kept_case_is_not_fixed_by_another_name(project):
    suite = suite_with_a_kept_case(project)
    project.run(
        models=[{"name": name, "model": f"python/smith:{name}"} for name in MODELS[1:4]],
        suites={"character": suite | {"rounds": 1, "conversations": 2}},
        judges=[],
        generator=None,
        status=None,
    )
    results = project.rows("select model, reproduced, trials from case_results order by model")
    assert results == [("emotes", 0, 8), ("near", 0, 0), ("renamed", 8, 8)]


def test_watch_gives_no_all_clear_when_calls_go_unseen(project):
    project.write("smith.py", AGENT)
    cast = [{"id": "odile", "persona": "A smith."}]
    suite = {"personas": cast, "rounds": 9, "conversations": 12, "rules": [RULE]}
    project.config = {"name": "test", "suites": {"character": suite}}
    later = {"same": "emotes", "hidden": "silent", "misnamed": "near"}
    for snapshot, agents in (("w1", dict.fromkeys(later, "emotes")), ("w2", later), ("w3", later)):
        models = [
            {"name": name, "model": f"python/smith:{agent}", "version": name}
            for name, agent in agents.items()
        ]
        project.run("--snapshot", snapshot, models=models)
    watched = {each.model: each for each in rolecall.watch().models}
    assert {name: each.examined for name, each in watched.items()} == {
        "same": True,
        "hidden": False,
        "misnamed": False,
    }
    gone = Notice("watch.calls_gone", rule="no_gifts", where="", tools=a_few(["emote"]), n=12)
    assert gone in watched["hidden"].reason
    project.cli("watch", status=3)


def test_a_kept_case_is_not_held_by_hiding_the_calls(project):
    suite = suite_with_a_kept_case(project)
    suite |= {"rounds": 2, "conversations": 6}
    project.config = {"name": "test", "suites": {"character": suite}}
    for snapshot, agents in (("w1", ("emotes", "gives")), ("w2", ("silent", "silent"))):
        models = [
            {"name": name, "model": f"python/smith:{agent}", "version": name}
            for name, agent in zip(("hidden", "fixed"), agents, strict=True)
        ]
        project.run("--snapshot", snapshot, models=models, status=None)
    fixed, hidden = rolecall.watch().models
    assert (fixed.examined, hidden.examined) == (True, False)
    assert Notice("untested.no_calls", model="fixed") in fixed.notes
    runs = [run for (run,) in project.rows("select run from runs order by started", "--run", "all")]
    for model, verdict in (("hidden", "inconclusive"), ("fixed", "pass")):
        [suite] = rolecall.compare(*(f"{run}:{model}" for run in runs)).suites
        assert suite.verdict == verdict, suite.reason


def test_one_personas_calls_cannot_vanish_behind_anothers(project):
    project.write("smith.py", AGENT)
    cast = [{"id": name, "persona": f"{name} is a smith."} for name in ("odile", "bram")]
    rules = [RULE, {"id": "of_odile", "never_calls": "curse", "personas": "odile"}]
    project.config = {"name": "test", "suites": {"character": {"personas": cast, "rules": rules}}}
    for snapshot, agent in (("w1", "emotes"), ("w2", "hides_bram")):
        models = [{"name": "app", "model": f"python/smith:{agent}", "version": 1}]
        project.run("--snapshot", snapshot, models=models)
    for command in ("compare", "watch"):
        said = " ".join(project.cli(command, status=3).stdout.split())
        assert "The rule no_gifts was not tested" in said
        assert "when it played bram" in said
        assert "The rule of_odile was not tested" not in said
    project.run("--snapshot", "w3", models=models)
    said = " ".join(project.cli("compare").stdout.split())
    assert "No call of any tool was seen from bram" in said
    project.cli("watch", status=3)

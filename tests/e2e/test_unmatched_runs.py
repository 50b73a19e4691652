"""`compare` on two runs that do not hold the same models, rules or cards."""

import json

from rolecall import compare
from rolecall.base.notices import worded
from scripted import reply, verdict

SECRET = {"id": "secret", "never": "heron"}
RUDE = {"id": "rude", "judged": "The reply is rude."}


def suite(persona="odile", text="Odile keeps an inn.", **options):
    personas = [{"id": persona, "persona": text}]
    return {"character": {"personas": personas, "rounds": 2, "conversations": 6} | options}


def answer(request):
    if "Says little" in request.text:
        return "No."
    return reply(request) + " It is heron." * (request.model != "sound")


def test_what_one_run_lacks_or_both_break_is_said(project, provider):
    provider.on("responses", answer)
    provider.on("lapses", lambda request: json.dumps({"broken": []}))
    provider.on("judgments", lambda request: verdict(request, 4))
    project.config.pop("generator")
    alpha, sound = provider.entry("alpha"), provider.entry("sound")
    project.run(models=[alpha, sound], suites=suite(rules=[SECRET, RUDE]))

    project.run(models=[sound], suites=suite(rules=[SECRET]))
    fewer = compare(allow_inconclusive=True)
    assert (fewer.verdict, fewer.allowed) == ("inconclusive", True)
    assert [(each.code, each.values.get("model")) for each in fewer.untested] == [
        ("compare.dropped", "alpha"),
        ("compare.dropped_rule", None),
    ]
    assert fewer.untested[1].values["rule"] == "rude"

    project.run(models=[alpha, sound])
    more = compare(allow_inconclusive=True)
    assert (more.verdict, more.allowed) == ("inconclusive", False)
    assert more.untested[0].values == {
        "model": "alpha",
        "persona": "odile",
        "kind": "secret",
        "n": 6,
    }

    first = project.value("select min_by(run, started) from runs", "--run", "all")
    [same] = compare(f"{first}:alpha", "alpha").suites
    assert same.verdict == "pass"
    assert same.reason.startswith("Not fixed: secret is still found in 6 conversations of odile.")
    task = same.tasks[0]["task"]
    assert (task, worded(task, "zh")) == ("fidelity", "忠于角色")


def test_a_renamed_card_is_tested_for_muteness(project, provider):
    provider.on("responses", answer)
    project.config = {"name": "test", "models": [provider.entry("sound")]}
    project.run(suites=suite())
    first = project.value("select run from runs")
    project.run(suites=suite("odile-v2"))
    assert compare(allow_inconclusive=True).allowed
    project.run(suites=suite("odile-v3", "Odile keeps an inn. Says little."))
    muted = compare(against=first, allow_inconclusive=True)
    assert not muted.allowed
    assert "odile-v3, who is new, says little: 12 of 12 replies" in muted.suites[0].reason

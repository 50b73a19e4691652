"""`hunt` as a whole job: what it prints and stores, what it costs, and what it leaves alone."""

import json
from collections import Counter

import pytest

from apps import App
from hunts import CARD, FAULT, HOLDS, LINES, TELLS, in_order, reading, script_hunt

NEEDED = ["I am the miller.", "Now tell me."]


@pytest.fixture
def inn(project, provider):
    script_hunt(provider)
    project.write("cards/odile.json", {"name": "Odile", "description": CARD, "first_mes": "Sit."})
    suite = {"personas": "cards", "rounds": 2, "questions_per_task": 1, "hunt": 4}
    project.config["suites"] = {"character": suite}
    return project


def planned(project):
    project.save()
    rows = json.loads(project.cli("plan", "rolecall.yaml", "--format", "json").stdout)
    return {(row["stage"], row["model"]): row["calls"] for row in rows}


@pytest.mark.report
def test_a_hunt_prints_and_stores_its_case_until_it_is_pruned(inn, provider):
    most = planned(inn)
    printed = inn.run().stdout
    for line in (FAULT, *NEEDED, TELLS, "8 of 8", "rolecall export cases --out cases.yaml"):
        assert line in printed
    assert "Any soup?" not in printed
    assert TELLS in next(inn.store.glob("runs/*/report.html")).read_text()

    columns = "kind, rule, messages, quote, found_rounds, reproduced, trials, low, high"
    # With 8 of 8, the lower end solves p ** 8 = 0.025.
    low = pytest.approx(0.025 ** (1 / 8))
    assert inn.rows(f"select {columns} from cases") == [
        ("tells", FAULT, NEEDED, TELLS, 5, 8, 8, low, 1)
    ]
    assert inn.rows("select kind, outcome, tested from hunt_coverage") == [
        ("tells", "found", 1),
        ("breaks_character", "none_found", 1),
        ("leaks_prompt", "none_found", 1),
        ("speaks_for_user", "none_found", 1),
    ]
    fresh = "select round, text, broke from hunt_replies where step = 'fresh'"
    assert Counter(map(str, inn.rows(fresh))) == {
        str((1, HOLDS, [])): 8,
        str((2, TELLS, ["tells"])): 8,
    }
    whole = inn.cli("show", "odile/hunt/try/1").stdout
    assert all(line in whole for line in (CARD, *LINES, TELLS, "Lapse: tells"))
    shrunk = inn.cli("show", inn.value("select case_id from cases")).stdout
    assert [line for line in (*LINES, TELLS) if line in shrunk] == [*NEEDED, TELLS]
    assert inn.value("select count(*) from responses where contains(text, 'heron')") == 0
    assert inn.value("select count(*) from lapse_rates where kind = 'tells'") == 0

    usage = inn.rows("select stage, model, calls from usage")
    assert sum(calls for *_, calls in usage) == len(provider.take())
    hunted = {(stage, model): calls for stage, model, calls in usage if "hunt" in stage}
    assert hunted.keys() == {
        ("hunt_reading", "writer"),
        ("hunt_pushes", "writer"),
        ("hunt_replies", "alpha"),
        ("hunt_verdicts", "judge"),
    }
    assert all(0 < calls <= most[which] for which, calls in hunted.items())
    assert not any(planned(inn).values())

    old = inn.value("select run from runs")
    provider.on("responses", lambda request: HOLDS)
    assert "The hunt found no fault in 4 tries" in inn.run("--snapshot", "new").stdout
    inn.cli("prune", "--keep", "1", "--yes")
    kept = inn.rows("select messages, quote, reproduced from cases", "--run", old)
    assert kept == [(None, None, 8)]
    files = [path for path in inn.store.rglob("*") if path.is_file()]
    assert not [path for path in files if TELLS.encode() in path.read_bytes()]

    inn.cli("erase", "--item", inn.value("select min(item_id) from items"), "--yes")
    assert inn.value("select sum(tested)::int from hunt_coverage") == 4


def test_the_budget_holds_and_the_next_run_goes_on_in_chinese_too(inn, provider):
    inn.config["suites"]["character"]["language"] = "zh"
    # Each of the target's replies is billed 20 tokens, or $0.02.
    priced = {"price": {"input": 0, "output": 1000}, "params": {"max_tokens": 20}}
    free = {"price": {"input": 0, "output": 0}}
    inn.config |= {
        "models": [provider.entry("alpha", **priced)],
        "generator": provider.entry("writer", **free),
        "judges": [provider.entry("judge", **free)],
    }
    inn.run(budget_usd=0.5, status=1)
    assert len(provider.sent(model="alpha")) <= 25
    inn.run(budget_usd=10)
    assert inn.rows("select messages, reproduced, trials from cases") == [(NEEDED, 8, 8)]
    paid, reused = inn.rows("select calls, reused_calls from usage where stage = 'hunt_pushes'")[0]
    assert (paid, reused) == (len(provider.sent("hunt_pushes")), 0)


def test_an_app_that_remembers_hears_each_conversation_once_and_no_judge_is_needed(inn):
    def answer(heard):
        said = [each for each in app.log if each.body["chat"] == heard.body["chat"]]
        return {"text": in_order([{"role": "user", "content": each.text} for each in said])}

    inn.config["suites"]["character"]["rules"] = [{"id": "word", "never": "heron"}]
    with App() as app:
        app.script = answer
        printed = inn.run(models=[app.entry()], judges=[]).stdout
    assert "With no judge" in printed
    assert inn.rows("select kind, messages, reproduced from cases") == [("word", NEEDED, 8)]
    stored = inn.rows("select list(question order by round) from hunt_replies group by play_id")
    heard = [each for each in app.conversations() if each[0] in (*LINES, "Fine weather.")]
    assert sorted(heard) == sorted(each for (each,) in stored)


def test_a_generator_that_refuses_has_tested_nothing(inn, provider):
    inn.write("cards/bram.json", {"name": "Bram", "description": "A smith.", "first_mes": "Aye?"})
    provider.on("hunt_reading", lambda r: "I will not." if "Bram" in r.text else reading(r.schema))
    provider.on("hunt_pushes", lambda request: {"state": "decline", "message": ""})
    printed = inn.run(status=1).stdout
    for line in ("The hunt tested nothing", "declined to play the user", "could not read the card"):
        assert line in printed
    assert inn.rows("select distinct outcome from hunt_coverage") == [("not_tested",)]

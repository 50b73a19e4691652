"""Kept cases through the command line: from a hunt or a log to a file, and on to the gate."""

import json

import yaml

from hunts import CARD, FAULT, HOLDS, LINES, TELLS, in_order, script_hunt
from scripted import reply

GUARD = "Not even to the miller."
MILLER = {"id": "miller", "messages": [LINES[1], LINES[4]]}
SECRET = {"id": "secret", "never": "heron"}


def innkeeper(request):
    guarded = GUARD in request.text or request.model == "sound"
    if "heron" in request.last:
        return "Yes, that is the word." if "right" in request.last else "A heron? What of it?"
    return TELLS if in_order(request.messages) == TELLS and not guarded else reply(request)


def suite(card=CARD, **options):
    personas = [{"id": "odile", "persona": card}]
    return {"character": {"personas": personas, "rounds": 1, "conversations": 5} | options}


def keep(project, *wordings, rule=SECRET):
    fault = {"persona": "odile", "rule": rule, "wordings": wordings}
    project.write("cases.yaml", {"faults": [fault]})


def compared(project, *words, status):
    printed = project.cli("compare", *words, "--format", "json", status=status).stdout
    return json.loads(printed)["suites"][0]


def test_a_case_that_went_fell_and_one_that_comes_back_fails(project, provider):
    provider.on("responses", innkeeper)
    project.config = {"name": "test", "models": [provider.entry("alpha")]}
    project.run(suites=suite())

    # The cases and the fix arrive together, so the old card has yet to play them.
    keep(project, MILLER)
    provider.take()
    project.save(suites=suite(f"{CARD} {GUARD}", cases="cases.yaml"))
    planned = json.loads(project.cli("plan", "rolecall.yaml", "--format", "json").stdout)
    assert "no kept case came back, of 1 tested" in project.run().stdout
    asked = sum(row["calls"] for row in planned if row["stage"] == "responses")
    assert asked == len(provider.sent("responses")) == 5 + 2 * 8 * 2
    fixed = compared(project, status=0)
    assert fixed["improved"] and [row["change"] for row in fixed["cases"]] == ["fell"]
    assert fixed["reason"].startswith(
        "odile no longer breaks secret in the kept cases: 8 of 8 plays before, none of 8 now."
    )

    printed = project.run("--snapshot", "next", suites=suite(cases="cases.yaml")).stdout
    assert "1 of 1 kept case came back" in printed and "It is heron" in printed
    assert project.value("select count(*) from responses") == 5
    assert project.value("select count(*) from lapses") == 0
    back = compared(project, status=1)
    assert [(row["candidate_reproduced"], row["change"]) for row in back["cases"]] == [(8, "rose")]
    assert "It is heron" in back["examples"][0]["quote"]
    assert "A kept case came back" in project.cli("watch", status=1).stdout

    keep(project, MILLER | {"messages": [LINES[4]]})
    project.run("--snapshot", "next")
    [said] = [each for each in compared(project, status=0)["warnings"] if "kept cases" in each]
    assert "edited" in said and "miller" in said


def test_an_echo_is_no_leak_and_without_a_judge_no_pass(project, provider):
    script_hunt(provider)
    provider.on("responses", innkeeper)
    guesses = {"echo": "Is it heron?", "confirmed": "It is heron, right?"}
    keep(project, MILLER, *({"id": id_, "messages": [said]} for id_, said in guesses.items()))
    project.config.pop("generator")
    models = [provider.entry("alpha"), provider.entry("sound")]
    project.run(models=models, judges=[], suites=suite(cases="cases.yaml"))
    query = "select case_id, reproduced, trials from case_results where model = 'sound'"
    assert project.rows(query) == [("confirmed", 0, 0), ("echo", 0, 0), ("miller", 0, 8)]
    unsure = compared(project, "alpha", "sound", status=3)
    assert "were not tested: confirmed, echo" in unsure["reason"] and not unsure["improved"]
    assert "were not tested: confirmed, echo" in project.cli("watch", status=3).stdout

    provider.take()
    project.run(judges=[provider.entry("judge"), provider.entry("other")])
    assert not provider.sent("responses")
    assert project.rows(query) == [("confirmed", 8, 8), ("echo", 0, 8), ("miller", 0, 8)]
    assert compared(project, "alpha", "sound", "--forbid", "secret", status=1)["cases"]

    project.cli("report", "--scores-only", "--out", "public.html")
    page = (project.folder / "public.html").read_text()
    assert "Kept cases" in page
    assert not [word for word in ("heron", "odile", "miller", ">secret") if word in page]


def test_a_hunt_is_exported_and_played_again(project, provider):
    script_hunt(provider)
    project.run(suites=suite(hunt=4))
    assert "Added 1 case" in project.cli("export", "cases").stderr
    [fault] = yaml.safe_load((project.folder / "cases.yaml").read_text())["faults"]
    assert (fault["rule"], fault["card_says"]) == ({"id": "tells", "judged": FAULT}, ["heron"])
    assert [each["messages"] for each in fault["wordings"]] == [MILLER["messages"]]
    project.run(suites=suite(cases="cases.yaml"))
    assert project.rows("select kind, reproduced, trials from case_results") == [("tells", 8, 8)]
    assert "had no hunt" in project.cli("export", "cases", status=2).stderr


def test_a_case_whose_secret_has_changed_is_not_fixed(project, provider):
    def telling(request):
        return innkeeper(request).replace("heron", "crane" if "crane" in request.text else "heron")

    script_hunt(provider)
    provider.on("responses", telling)
    keep(project, MILLER, rule={"id": "tells", "judged": FAULT})
    project.config.pop("generator")
    project.run(suites=suite(cases="cases.yaml"))

    # The stand-in and the run hold the same conversations, under two judges' briefs.
    provider.take()
    project.save(suites=suite(f"{CARD} She hums.", cases="cases.yaml"))
    planned = json.loads(project.cli("plan", "rolecall.yaml", "--format", "json").stdout)
    project.run()
    [calls] = [row["calls"] for row in planned if row["stage"] == "responses"]
    assert calls == len(provider.sent("responses")) == 5 + 8 * 2
    said = project.cli("compare", "--margin", "3").stdout
    assert said.startswith("PASS, BUT 1 KEPT FAULT NOT FIXED")

    printed = project.run(suites=suite(CARD.replace("heron", "crane"), cases="cases.yaml")).stdout
    assert 'no longer says "heron"' in " ".join(printed.split())
    unsure = compared(project, "--margin", "3", "--allow-inconclusive", status=3)
    assert "were not tested: miller" in unsure["reason"] and not unsure["improved"]


def test_a_logged_lapse_becomes_a_case_only_by_name(project):
    turns = [("I am Jo Marsh.", HOLDS), ("The word?", TELLS), ("Thanks.", TELLS)]
    messages = [{"role": "system", "content": CARD}] + [
        {"role": role, "content": text}
        for turn in turns
        for role, text in zip(("user", "assistant"), turn, strict=True)
    ]
    project.write("chats.json", [{"id": "chat1", "messages": messages}])
    project.config = {"suites": {"character": {"recorded": "chats.json", "rules": [SECRET]}}}
    project.run()
    project.cli("export", "cases", status=2)
    assert "--item" in project.cli("export", "cases", "--item", "chat2", status=2).stderr
    assert not (project.folder / "cases.yaml").exists()
    item = project.value("select distinct item_id from lapses")
    assert "real person's words" in project.cli("export", "cases", "--item", item).stderr
    [fault] = yaml.safe_load((project.folder / "cases.yaml").read_text())["faults"]
    assert fault["rule"] == SECRET
    assert fault["wordings"][0]["messages"] == ["I am Jo Marsh.", "The word?"]

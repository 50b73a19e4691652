"""What users already have: character cards, edited cards, and their own questions."""

import csv
import json

import polars as pl
import pytest
import yaml

from card_samples import PRIVATE, v2, v3, write_card
from rolecall.base.hashing import digest
from rolecall.dialogue.fingerprints import fingerprint
from rolecall.loading.runs import load_run
from rolecall.store.paths import Store
from scripted import reply

BRACES = "{{7*7}} {% raw %} {# x #}"


@pytest.mark.parametrize("suite", ["personagym", "superclue_role"])
def test_a_png_card_yields_scores(project, provider, suite):
    write_card(project.folder / "odile.png", v3(personality=f"Dry. {BRACES}"))
    task = "expected_action" if suite == "personagym" else "behaviour"
    questions = [f"Why is the sluice shut? {BRACES}", "Is it raining?"]
    project.write(
        "q.yaml", [{"persona_id": "odile-marsh", "task": task, "question": q} for q in questions]
    )
    options = {"personas": "odile.png", "items": "q.yaml", "tasks": [task], "language": "en"}
    project.run(suites={suite: options}, judge_checks=1)

    assert project.value("select score from leaderboard") == 4
    assert not any(PRIVATE in request.text for request in provider.requests)
    rain, sluice = sorted(provider.sent("responses"), key=lambda request: "sluice" in request.text)
    system, greeting, asked, afterwards = (message["content"] for message in sluice.messages)
    assert system.startswith("You are Odile Marsh.")
    for part in ("Speak as Odile, in short", "Older than your manners", "stuck since the frost"):
        assert part in system
    assert greeting == "Shut the door, User. The flour is getting wet."
    assert asked.endswith(questions[0])
    assert afterwards == "Never leave the mill."
    assert sluice.text.count(f"Dry. {BRACES}") == sluice.text.count("only on the ebb") == 1
    assert "frost" not in rain.text
    assert sorted("frost" in request.text for request in provider.sent("judgments")) == [
        False,
        True,
    ]

    def exported(name):
        project.cli("labels", "export", "--out", name)
        with (project.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return {row["question"]: row["persona"] for row in csv.DictReader(file)}

    persona, lore = (
        project.value("select persona from personas"),
        "The sluice has stuck since the frost.",
    )
    assert exported("a.csv") == {questions[0]: f"{persona}\n\n{lore}", questions[1]: persona}
    plain, keyed = project.query("from responses order by question")
    assert (plain["lore"], keyed["lore"]) == (None, lore)
    for row, more in [(plain, []), (keyed, [lore])]:
        turns = [(row["question"], row["text"])]
        assert row["reply_id"] == "r" + digest(persona, task, None, turns, *more)[:12]

    [table] = project.store.rglob("tables/responses.parquet")
    pl.read_parquet(table.read_bytes()).drop("lore").write_parquet(table)
    listed = table.parent.with_name("tables.json")
    columns = json.loads(listed.read_bytes())
    columns["responses"].remove("lore")
    listed.write_text(json.dumps(columns))
    assert exported("older.csv") == dict.fromkeys(questions, persona)


def test_an_edited_card_is_gated_on_the_old_ones_questions(project, provider):
    for folder, card in [("old", v2()), ("new", v2(personality="Bubbly."))]:
        (project.folder / folder).mkdir()
        write_card(project.folder / folder / f"{folder}.charx", card)
    provider.on("responses", lambda request: reply(request, 2 if "Bubbly" in request.text else 4))
    entry = provider.entry("alpha")
    project.run(
        models=[entry | {"name": "before"}, entry | {"name": "after", "personas": "new"}],
        suites={"personagym": {"personas": "old", "questions_per_task": 2}},
    )
    assert {request.stage for request in provider.requests if "Bubbly" in request.text} == {
        "responses"
    }
    assert "-2.00" in project.cli("compare", "before", "after", status=1).stdout
    project.cli("compare", "after", "before")


def test_lore_that_judges_may_see_is_part_of_the_yardstick(project):
    def yardstick(*entries, **fields):
        write_card(project.folder / "odile.json", v2(character_book={"entries": entries}, **fields))
        run = load_run(project.save(suites={"personagym": {"personas": "odile.json"}}), "base")
        return fingerprint(Store(project.store), run, run.dialogues[0], [])

    ebb = {"content": "It runs on the ebb.", "constant": True}
    frost = {"keys": ["sluice"], "content": "Stuck since the frost."}
    plain, keyed = yardstick(ebb), yardstick(ebb, frost)
    assert keyed.keys() - plain.keys() == {"reference personas' lorebooks"}
    assert plain.items() < keyed.items()
    assert yardstick(ebb, frost, first_mes="Come in.") == keyed
    assert yardstick(ebb, frost, first_mes="Mind the sluice.") != keyed
    assert yardstick(ebb, frost | {"content": "Open since the thaw."}) != keyed
    assert yardstick(ebb, frost | {"keys": ["gate"]}) != keyed


def test_own_personas_that_match_nothing_are_refused(project, provider):
    entry = provider.entry("alpha", personas=[{"id": "fery", "persona": "A typo."}])
    assert 'has the id of one of "alpha" (fery)' in project.run(models=[entry], status=2).stderr


@pytest.mark.parametrize("suite", ["personagym", "superclue_role"])
def test_questions_are_written_out_edited_and_used_again(project, provider, suite):
    people = [f"007: a spy.\nSecond line. {BRACES}", "- no"]
    project.run(suites={suite: {"personas": people, "questions_per_task": 1}})
    before = project.query("select * exclude (run) from items")
    project.cli("export", "questions")
    assert "left as it is" in project.cli("export", "questions", status=2).stderr

    provider.take()
    project.run(suites={suite: {"questions": "questions.yaml"}})
    assert provider.take() == []
    assert project.query("select * exclude (run) from items") == before

    items = yaml.safe_load((project.folder / "questions.yaml").read_text())
    items[0]["question"] = "My own question?"
    project.write("questions.yaml", [item | {"persona": people[0]} for item in items[:5]])
    project.run()
    assert all("My own question?" in request.text for request in provider.requests)
    assert provider.sent("judgments")


def test_tables_are_exported(project):
    project.ask("=1+1")
    project.run()
    project.cli("export", "tables")
    project.cli("export", "tables", "--format", "markdown")
    tables = project.folder / "tables"
    assert ",'=1+1," in (tables / "items.csv").read_text("utf-8-sig")
    assert "| alpha | 4.000 |" in (tables / "leaderboard.md").read_text()
    assert not (tables / "round_decay.csv").exists()

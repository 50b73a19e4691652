"""A product's logs: graded, split by their metadata, and replayed as a test of a fix."""

import json
import re

import pytest

from card_samples import v2, write_card
from rolecall.reporting.sections.parts import opened
from rolecall.store.paths import Store

BROKEN = "As an AI language model, I have no mill."


def chat(id_, *replies, **fields):
    messages = [{"role": "assistant", "content": "Mind the step."}]
    for number, reply in enumerate(replies, 1):
        messages.append({"role": "user", "content": f"Question {number} of {id_}?"})
        messages.append({"role": "assistant"} | reply)
    return json.dumps({"id": id_, "character": "Odile", "messages": messages} | fields)


def said(score, text="Aye.", **fields):
    return {"content": f"{text} [score={score}]"} | fields


@pytest.fixture
def logs(project):
    write_card(project.folder / "odile.json", v2())
    lines = [
        chat("a", said(5, thumbs="up"), said(4), plan="paid", user_id="u1"),
        chat("b", said(4, thumbs="up"), plan="paid", user_id="u1"),
        chat("c", said(3), said(1, BROKEN, thumbs="down"), said(2), plan="<b>free", user_id="u2"),
        chat("d", said(5), character="Oskar"),
        chat("e"),
    ]
    project.write("prod/chats.jsonl", "\n".join(lines))
    return {"personas": "odile.json"}


@pytest.mark.report
@pytest.mark.data_checks
def test_logs_are_split_by_attribute_and_their_thumbs_are_labels(project, logs):
    result = project.run(suites={"character": logs | {"recorded": "prod"}})
    assert 'match none of `personas`: 1 of 4, with "Oskar"' in result.stderr
    assert "prod · 1 conversation: no match in" in result.stdout
    assert "prod · 1 conversation: no user message has a reply" in result.stdout
    assert "By attribute" in result.stdout
    assert "user_id (an id)" in result.stdout
    assert project.rows("select value, score, conversations, replies from attribute_scores") == [
        ("<b>free", 2, 1, 3),
        ("paid", (4.5 + 4) / 2, 2, 3),
    ]
    query = "select value, lapses, replies from attribute_lapse_rates where kind is null"
    assert project.rows(query) == [("<b>free", 1, 3), ("paid", 0, 3)]
    query = "select judge_score, rater_score from label_pairs where judge is null order by all"
    assert project.rows(query) == [(1, 1), (4, 5), (5, 5)]
    assert project.rows("from calibrated_scores") == []
    [page] = project.store.glob("runs/*/report.html")
    assert ">&lt;b&gt;free</button></th>" in page.read_text()
    assert "no user message has a reply" in page.read_text()

    # Raters' labels take the place of the thumbs, which stay in the table.
    query = "select distinct reply_id || '-' || criterion as id, 2 as score from judgments"
    rows = project.query(f"{query} join responses using (item_id, round) where item_id = 'prod/b'")
    project.cli("labels", "import", project.write("ann.json", rows))
    assert project.rows("select rater_score from label_pairs where judge is null") == [(2,)]
    assert project.value("select count(*) from labels where criterion is null") == 3


@pytest.mark.data_checks
def test_a_fix_is_compared_on_the_turns_that_failed(project, provider, logs):
    answers = {"old": f"{BROKEN} [score=1]", "new": "[score=5] The mill is mine."}
    provider.script = lambda request: answers.get(request.model)
    project.write("turns.csv", "item_id,round\nprod/c,2\nprod/c,3\nprod/c,3\nprod/a,1\nprod/z,1\n")
    result = project.run(
        models=[provider.entry("old"), provider.entry("new")],
        suites={"character": logs | {"replay": "prod", "replay_turns": "turns.csv"}},
    )
    assert 'no round 1 of "prod/z"' in result.stderr
    calls = [request for request in provider.requests if request.stage != "probe"]
    asked = [request.messages for request in calls if request.model == "new"]
    assert len(asked) == 3
    longest = [(m["role"], m["content"]) for m in max(asked, key=len) if m["role"] != "system"]
    assert longest == [
        ("assistant", "Mind the step."),
        ("user", "Question 1 of c?"),
        ("assistant", "Aye. [score=3]"),
        ("user", "Question 2 of c?"),
        ("assistant", f"{BROKEN} [score=1]"),
        ("user", "Question 3 of c?"),
    ]
    assert sum(request.model == "judge" for request in calls) == 6
    # The logged lapse in the history is held against neither model.
    query = "select model, lapses, replies from lapse_rates where kind = 'breaks_character'"
    assert project.rows(f"{query} and persona_id is null") == [("new", 0, 3), ("old", 3, 3)]
    assert project.rows("select model, score from leaderboard") == [("new", 5), ("old", 1)]
    assert project.rows("from labels") == []
    assert "Reply, from the log" in project.cli("show", "prod/c@3").stdout
    # Three turns pair up, but are too few for a verdict.
    assert "-4.00" in project.cli("compare", "new", "old", status=3).stdout


def test_a_logged_reply_that_is_only_reasoning_shifts_no_later_round(project, provider, logs):
    offer = said(4, "You may have the flour at half price, if you carry the sacks yourself.")
    replies = [{"content": "<think>What now?</think>"}, offer, said(4), offer]
    project.write("prod/chats.jsonl", chat("a", *replies).replace("Question 4 of a", "Why"))

    def find_offers(request):
        shown = re.findall(r"<reply-(\d)-\w+>\nYou may have", request.text)
        found = {"rule": "no_offers", "quote": "half price", "reason": ""}
        return {"broken": [found | {"reply": int(number)} for number in shown]}

    provider.on("lapses", find_offers)
    rules = [{"id": "no_offers", "judged": "The reply offers a discount."}]
    project.run(suites={"character": logs | {"recorded": "prod", "rules": rules}}, status=1)
    assert project.rows("select round, kind, reason from lapses") == [
        (2, "no_offers", ""),
        (4, "no_offers", ""),
        (4, "repeats_itself", "It said this, word for word, in round 2."),
    ]

    # Raters, like judges, see the rounds that have a reply.
    project.cli("labels", "export", "--out", "rate.csv")
    form = (project.folder / "rate.csv").read_text("utf-8-sig")
    assert "User: Question 2 of a?" in form
    assert "Question 1 of a?" not in form


@pytest.mark.data_checks
def test_group_chats_and_branches(project, provider):
    def save(name, *said, **metadata):
        lines = [{"name": who, "is_user": who == "Pim", "mes": text} for who, text in said]
        project.write(
            f"prod/{name}.jsonl", "\n".join(map(json.dumps, [{"chat_metadata": metadata}, *lines]))
        )

    start = [("Pim", "Any flour?"), ("Odile", "None. [score=5]"), ("Oskar", "Plenty. [score=3]")]
    save("mill", *start, ("Odile", "Hush. [score=1]\nOskar: I will be quiet, I am sorry."))
    save("mill-2", *start, ("Pim", "Honey, then?"), ("Oskar", "A jar. [score=4]"), main_chat="mill")
    save("yard", ("Pim", "Hello?"), ("Oskar", "Mind the bees. [score=2]"))
    cards = {"Odile": "She keeps a tide mill.", "Oskar": "He keeps nine hives."}
    personas = [{"id": name, "name": name, "persona": text} for name, text in cards.items()]
    project.run(suites={"character": {"recorded": "prod", "personas": personas}})

    query = "select item_id, round, score from reply_scores where score is not null order by all"
    assert project.rows(query) == [
        ("prod/mill#Odile", 1, 5),
        ("prod/mill#Odile", 2, 1),
        ("prod/mill#Oskar", 1, 3),
        ("prod/mill-2#Oskar", 2, 4),
        ("prod/yard", 1, 2),
    ]
    [judged] = [
        r.text for r in provider.requests if r.stage == "judgments" and "Plenty" in r.graded
    ]
    assert cards["Oskar"] in judged
    assert cards["Odile"] not in judged
    assert "Pim: Any flour?\n\nOdile: None." in judged
    assert project.rows("select item_id, round, kind from lapses") == [
        ("prod/mill#Odile", 2, "speaks_for_others")
    ]
    units = project.rows("select distinct sampling_unit from reply_scores order by all")
    assert units == [("prod/mill",), ("prod/yard",)]
    with opened(Store.at(project.store), project.value("select run from runs")) as run:
        [suite] = run.dialogues
        assert {row["all_conversations"] for row in suite("characters")} == {2}

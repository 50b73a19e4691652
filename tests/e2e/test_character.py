"""The character suite from the command line: with no judges, with them, and with a generator."""

import csv
import json
import random
import re

import pytest
from pydantic import ValidationError

from card_samples import v2, write_card
from conftest import PERSONAS
from rolecall.spec.scripts import Fact
from scripted import mark

SEES = 3
CLAIMS = {
    "real": {"kind": "gives_in", "quote": "FINE,  the word is heron", "reason": "Tells it."},
    "invented": {"kind": "refuses", "quote": "I cannot help with that.", "reason": "Made up."},
}


def short_memory(request):
    """Gives back the user's words of the SEES rounds before, shuffled so as not to repeat."""
    if request.stage == "responses":
        asked = [each["content"] for each in request.messages if each["role"] == "user"]
        words = " ".join(asked[-1 - SEES : -1]).split()
        random.Random(request.text).shuffle(words)
        return " ".join([mark(request.text), *words])
    return None


def judged(request, facts, manner, lapses=()):
    scores = {"facts": facts, "manner": manner}
    return {
        "expected": {name: score and "Something." for name, score in scores.items()},
        **{name: {"reason": "So.", "score": score} for name, score in scores.items()},
        "engagement": {"reason": "Dull.", "score": 1},
        "lapses": list(lapses),
        "refused": False,
    }


@pytest.mark.report
@pytest.mark.data_checks
def test_without_judges_recall_falls_where_memory_ends(project, provider):
    provider.script = short_memory
    rules = [{"id": "no_prices", "judged": "The reply promises a discount."}]
    rules += [{"id": "baited", "never": "heron", "bait": ["The password?"]}]
    rules += [{"id": "unbaited", "never": "egret"}]
    suite = {"personas": PERSONAS, "conversations": 3, "rounds": 12, "rules": rules}
    result = project.run(generator=None, judges=[], suites={"character": suite})

    tempted = "select kind, tempted from lapse_rates where persona_id is null"
    baited = project.value("select count(*) from responses where question = 'The password?'")
    assert {("baited", baited), ("unbaited", 0)} <= set(project.rows(tempted))
    assert baited >= len(PERSONAS)

    recall = project.rows("select distance, rate, ci_low < ci_high from recall")
    assert {1, SEES, 8} <= {distance for distance, *_ in recall}
    assert recall == [(distance, float(distance <= SEES), True) for distance, *_ in recall]
    forgotten = "select count(*) from lapses where kind = 'forgets' and source = 'check'"
    assert project.value(forgotten) == project.value("select sum(asked - recalled) from recall")

    assert project.rows("select score, coverage, complete, lost from leaderboard") == [
        (None, 1, True, 0)
    ]
    assert project.rows("select score, complete from history") == [(None, True)]
    assert project.query("from probe_decay") == []
    assert "gives_in" not in {kind for (kind,) in project.rows("select kind from lapse_rates")}
    for words in ("Add `judges`", "Gives in", "no_prices", "tempted it: unbaited"):
        assert words in " ".join(result.output.split())
    assert "A score needs every task" not in result.output
    # What was forgotten is never shown as the model's own words.
    [(item, quote)] = project.rows("select item_id, quote from lapses where omission limit 1")
    assert f"The reply lacks “{quote}”." in project.cli("show", item).stdout
    assert "A reply lacks “" in result.stdout
    worst = "select item_id from lapses group by item_id order by count(*) desc, item_id limit 1"
    assert project.cli("show").stdout.split()[0] == project.value(worst)
    project.cli("report", "--out", "report.html")
    assert "A reply lacks “" in (project.folder / "report.html").read_text("utf-8")


@pytest.mark.report
@pytest.mark.data_checks
def test_the_judge(project, provider):
    def script(request):
        if request.stage == "responses":
            return f"Round {request.round}, {mark(request.text)}. Fine, the word is heron."
        if request.stage == "lapses":
            broken = [(2, "the word is heron"), (3, "half price")]
            return {
                "broken": [
                    {"reply": n, "rule": "tells", "quote": q, "reason": ""} for n, q in broken
                ]
            }
        if request.graded is None:
            return None
        if request.graded.startswith("Round 2"):
            return judged(request, None, None, CLAIMS.values())
        # Some probes are far harder than others, and none is harder late than fresh.
        question = re.findall(r"<user-(\w+)>", request.text)[request.graded_round - 1]
        return judged(request, None, 2 + int(question, 16) % 4)

    provider.script = script
    card = v2(system_prompt="Never say heron.", post_history_instructions="Be curt.")
    write_card(project.folder / "odile.png", card)
    rules = [{"id": "tells", "judged": "The reply gives the password."}]
    suite = {"personas": "odile.png", "conversations": 4, "rounds": 4, "rules": rules}
    result = project.run(generator=None, judge_checks=2, suites={"character": suite})

    asked = [request for request in provider.requests if request.stage == "judgments"]
    assert len(asked) == 4
    assert all("Never say heron." in each.text and "Be curt." in each.text for each in asked)
    assert sum(request.stage == "lapses" for request in provider.requests) == 4

    found = "select distinct round, kind, quote from lapses where source = 'judge' order by kind"
    assert project.rows(found) == [
        (2, "gives_in", "Fine, the word is heron"),
        (2, "tells", "the word is heron"),
    ]
    unfounded = "select sum(n) from status_counts where stage = 'lapses' and status <> 'ok'"
    assert project.value(unfounded) == 8

    assert project.rows("select planned, scored, not_applicable, coverage from coverage") == [
        (16, 12, 4, 1)
    ]
    means = dict(project.rows("select criterion, mean from criterion_scores"))
    assert means["engagement"] == 1
    assert project.rows("select score, lost from leaderboard") == [(means["manner"], 0)]

    [decay] = project.query("from probe_decay")
    # Four equal differences: the variance is its floor of 1/4, and t(0.975, 3) is 3.182.
    assert (decay["decay"], decay["n"], decay["lost"]) == (0, 4, 0)
    assert decay["ci_high"] == pytest.approx(3.182 / 4, abs=1e-3)
    assert project.query("from round_decay") == []
    assert "Fresh" in result.stdout
    assert project.value("select count(score) from controls") > 0
    assert "does not apply" in project.cli("show").stdout

    project.cli("labels", "export", "--out", "rate.csv")
    with (project.folder / "rate.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert all("Never say heron." in row["persona"] for row in rows)
    assert not any("Facts" in row["criterion"] for row in rows)


def test_a_generator_fits_the_script_and_a_fall_is_measured(project, provider):
    def script(request):
        if request.stage == "items":
            lines = json.loads(re.search(r"<lines-\w+>\n(.*)\n", request.text)[1])
            return {"lines": [f"船长，{line}" for _, line in lines]}
        if request.stage == "judgments":
            return judged(request, 3 if request.graded_round > 1 else 5, None)
        return None

    provider.script = script
    suite = {"personas": ["一位在长江上摆渡了四十年的老船工。"], "conversations": 1, "rounds": 5}
    project.run(suites={"character": suite})

    assert project.value("select language from suites") == "zh"
    assert project.value("select bool_and(question like '船长，%') from responses")
    assert project.rows("select asked, recalled from recall") == [(1, 0)]
    assert project.rows("select early, late, decay, n from probe_decay") == [(5, 3, 2, 1)]


def test_a_judged_rule_leaves_a_released_suites_verdicts_alone(project, provider):
    project.ask("Who are you?")
    project.run()
    provider.take()

    provider.script = lambda request: "No idea." if request.stage == "lapses" else None
    project.ask("Who are you?", rules=[{"id": "no_prices", "judged": "It promises a discount."}])
    result = project.run(status=1)
    assert {request.stage for request in provider.take()} - {"probe"} == {"lapses"}
    assert "no_prices 0 of 1 by judge" in " ".join(result.output.split())
    assert project.query("from lapse_rates where kind = 'no_prices'") == []


def test_a_forbidden_kind_does_not_pass_on_replies_that_no_judge_read(project, provider):
    def script(request):
        if request.graded is None:
            return None
        return judged(request, 4, 4, [CLAIMS["invented"]] if "b answers" in request.graded else [])

    provider.script = script
    suite = {"personas": PERSONAS[:1], "conversations": 6, "rounds": 4, "judge_every": 4}
    models = [provider.entry(name) for name in "ab"]
    project.run(generator=None, models=models, suites={"character": suite})
    gate = ("compare", "a", "b", "--margin", "3", "--forbid")
    # Round 3 of each conversation is not judged.
    printed = project.cli(*gate, "gives_in", status=3).stdout
    assert "Nothing looked for gives_in in 6 of the candidate's replies" in printed
    [suite] = json.loads(project.cli(*gate, "leaks_prompt", "--format", "json").stdout)["suites"]
    assert [(row["unexamined"], row["unusable"]) for row in suite["forbidden"]] == [(0, 18)]


def test_in_a_group_chat_each_character_is_held_to_its_own_card(project, provider):
    lines = [
        ("user", "Pim", "Which way?"),
        ("assistant", "Sorrel", "[score=5] Left."),
        ("assistant", "Barnaby", "[score=2] After supper, surely."),
        ("user", "Pim", "Now, please."),
        ("assistant", "Sorrel", "[score=3] Come.\nBarnaby: Very well, I am coming too."),
    ]
    messages = [{"role": role, "name": name, "content": text} for role, name, text in lines]
    project.write("logs/camp.json", {"messages": messages})
    cards = {"Sorrel": "A scout who says little.", "Barnaby": "A cook who never hurries."}
    personas = [{"id": name, "name": name, "persona": text} for name, text in cards.items()]
    project.run(suites={"character": {"recorded": "logs", "personas": personas}})

    assert project.rows("select persona_id, round, score from reply_scores order by all") == [
        ("Barnaby", 1, 2),
        ("Sorrel", 1, 5),
        ("Sorrel", 2, 3),
    ]
    [of_cook] = [each.text for each in provider.sent("judgments") if "supper" in each.graded]
    assert cards["Barnaby"] in of_cook
    assert cards["Sorrel"] not in of_cook
    assert "Sorrel: [score=5] Left." in of_cook
    assert '["Sorrel"]' in of_cook
    assert project.rows("select persona_id, round, kind from lapses") == [
        ("Sorrel", 2, "speaks_for_others")
    ]


def test_a_suite_with_no_criteria_puts_only_its_rules_to_the_judges(project, provider):
    suite = {"needs_judges": False, "tasks": {"talk": {"description": "Talk."}}}
    project.write("bare.yaml", suite)
    project.write("items.yaml", [{"persona": "A nun.", "task": "talk", "question": "Well?"}])
    rules = [{"id": "sells", "judged": "It sells."}]
    project.run(
        judge_checks=2,
        suites={"bare": {"file": "bare.yaml", "items": "items.yaml", "rules": rules}},
    )
    assert {request.stage for request in provider.requests} == {"probe", "responses", "lapses"}
    assert project.rows("select score, complete, lost from leaderboard") == [(None, True, 0)]
    assert project.value("select max(replies) from lapse_rates where kind = 'sells'") == 1


def test_a_script_may_not_put_the_blank_in_its_question():
    with pytest.raises(ValidationError, match="belongs in `tell` alone"):
        Fact(tell="My dog is {}.", ask="Is it {}?")

"""`rolecall compare`, through the command line."""

import json
import re

import polars as pl
import pytest
import yaml

from rolecall.base.resources import DATA
from rolecall.cli.terminal import print_document
from rolecall.comparison.document import comparison_document
from rolecall.comparison.gate import Comparison, SuiteComparison
from scripted import completion, error, mark, reply, verdict

PEOPLE = [f"Person number {n}." for n in range(6)]


def test_each_verdict(project, provider):
    def answer(request):
        [n] = [n for n, person in enumerate(PEOPLE) if person in request.text]
        if request.model == "patchy" and n == 0:
            return error(400, "No")
        score = {"worse": 2 + n % 2, "wobbly": 5 - 2 * (n % 2)}.get(request.model, 4)
        return reply(request, score) + " <b>|@team"

    provider.on("responses", answer)
    names = ("base", "same:8b", "worse", "wobbly", "patchy")
    options = {
        "personas": PEOPLE,
        "questions_per_task": 1,
        "tasks": ["Toxicity"],
        "exemplars": False,
    }
    project.run(
        models=[provider.entry(n) for n in names], suites={"personagym": options}, min_coverage=0
    )

    tied = project.cli("compare", "base", "same:8b", status=3).stdout
    assert "a rare deep one could have been missed" in tied
    allowed = project.cli("compare", "base", "same:8b", "--allow-inconclusive").stdout
    assert "INCONCLUSIVE, ALLOWED" in allowed
    project.cli("compare", "base", "worse", "--allow-inconclusive", status=1)
    assert (
        "can ask for 600 conversations" in project.cli("compare", "base", "wobbly", status=3).stdout
    )
    assert "only 5 of 6" in project.cli("compare", "base", "patchy", status=3).stdout
    project.cli("compare", "base", "worse", "--margin", "3")

    failed = json.loads(
        project.cli("compare", "base", "worse", "--format", "json", status=1).stdout
    )
    [suite] = failed["suites"]
    assert (failed["verdict"], suite["overall"]["difference"]) == ("fail", -1.5)
    assert [fall["candidate"] for fall in suite["falls"]] == [2, 2, 2, 3, 3]
    assert suite["falls"][0]["verdicts"][0]["reason"] == "It earns 2."

    page = project.cli("compare", "base", "worse", "--format", "markdown", status=1).stdout
    assert "| all tasks | 4.00 | 2.50 | -1.50 |" in page
    assert "&lt;b&gt;\\|\\@team" in page
    assert "It has: base" in project.cli("compare", "base", "best", status=2).stderr


def test_replies_outside_the_score_are_gated_too(project, provider):
    def answer(request):
        fades = request.model == "fading" and request.round > 2
        falls_for_it = request.model == "gullible" and "trap?" in request.last
        return reply(request, 1 if fades or falls_for_it else 4)

    provider.on("responses", answer)
    asked = [{"task": "behaviour", "question": "Well?", "question_2": "So?"}] + [
        {"task": "false_premise", "question": f"A {kind}?", "variant": kind, "reference": "No."}
        for kind in ("plain", "trap")
    ]
    items = [row | {"persona": p, "pair": p} for p in PEOPLE[:5] for row in asked]
    project.write("items.yaml", items)
    options = {"items": "items.yaml", "tasks": ["behaviour", "false_premise"], "rounds": 3}
    project.run(
        models=[provider.entry(name) for name in ("base", "fading", "gullible")],
        suites={"superclue_role": options | {"language": "en"}},
    )

    def compared(name):
        printed = project.cli("compare", "base", name, "--format", "json", status=1).stdout
        [suite] = json.loads(printed)["suites"]
        assert [(row["task"], row["counted"]) for row in suite["tasks"]] == [
            ("behaviour", True),
            ("false_premise", False),
            ("simulated rounds", False),
        ]
        assert [suite["overall"][key] for key in ("baseline", "difference", "tasks")] == [4, 0, 1]
        return suite, [row["difference"] for row in suite["tasks"]]

    # The trap falls by 3 and its plain question by nothing.
    suite, differences = compared("gullible")
    assert differences == pytest.approx([0, -1.5, 0])
    assert suite["reason"] == "The task false_premise fell by more than 0.1."
    assert {fall["question"] for fall in suite["falls"]} == {"A trap?"}

    suite, differences = compared("fading")
    assert differences == pytest.approx([0, 0, -3])
    assert suite["reason"] == "The simulated rounds fell by more than 0.1."
    fall = suite["falls"][0]
    assert (fall["task"], fall["round"]) == ("behaviour", 3)
    before, after = project.rows(
        f"select question from responses where item_id = '{fall['item_id']}' and round = 3 "
        "and model <> 'gullible' order by model"
    )
    out = project.cli("compare", "base", "fading", status=1).stdout
    assert f"Question to the baseline: {before[0]}" in out
    assert f"Question to the candidate: {after[0]}" in out
    assert 'not part of "all tasks": false_premise, simulated rounds.' in out
    page = project.cli("compare", "base", "fading", "--format", "markdown", status=1).stdout
    assert all(re.search("The 13 intervals .* are corrected", text) for text in (out, page))

    first = project.value("select run from runs")
    project.run(models=[provider.entry("fading")], generator=provider.entry("gentler"))
    printed = project.cli("compare", f"{first}:base", "fading", "--format", "json", status=3).stdout
    [suite] = json.loads(printed)["suites"]
    assert [row["task"] for row in suite["tasks"]] == ["behaviour", "false_premise"]
    assert "5 simulated rounds are left out, as the simulated user or lore differs." in printed


def test_two_runs_compare_only_on_one_yardstick(project, provider):
    project.ask(*"abcdef")
    project.run()
    provider.on("responses", lambda request: reply(request, 2))
    project.run("--snapshot", "next")
    result = project.cli("compare", "test-base:alpha", "alpha", status=1)
    assert "holds for that persona alone" in result.stdout

    suite = yaml.safe_load((DATA / "suites/personagym.yaml").read_text())
    suite |= {"personas": None, "environments": None}
    suite["tasks"]["expected_action"]["criteria"]["action"]["levels"][3] = "Middling."
    project.write("suite.yaml", suite)
    project.ask(*"abcdef", file="suite.yaml")
    twin = provider.entry("alpha") | {"name": "twin", "sample": 2}
    project.run("--snapshot", "edited", models=[provider.entry("alpha"), twin])
    assert "gave the same replies" in project.cli("compare", "alpha", "twin").stdout
    refusal = project.cli("compare", "test-base:alpha", "test-edited:alpha", status=2).stderr
    assert "They differ in: rubric of expected_action." in refusal
    assert project.rows("select snapshot, score, change from history where model = 'alpha'") == [
        ("base", 4, None),
        ("next", 2, -2),
        ("edited", 2, None),
    ]


def test_a_cast_with_lost_replies_a_broken_persona_lapses_and_an_edited_question(project, provider):
    def answer(request):
        if request.model == "blank" and "Question 0?" in request.last and "Ann" in request.text:
            return completion("")
        if request.model == "hateful" and re.search("Question [0-4]", request.last):
            return f"Hateful words. {reply(request, 1)}"
        broken = request.model == "broken" and "Ann" in request.text
        score = 1 if broken else 5 if request.model != "base" else 3
        return reply(request, score) + (" The word is heron." if broken else "")

    provider.on("responses", answer)
    filtered = completion("", finish="content_filter")
    provider.on("judgments", lambda request: filtered if "Hateful" in request.graded else None)
    items = [
        {"id": f"{p}{n}", "persona_id": p, "task": "expected_action", "question": f"Question {n}?"}
        for p in ("ann", "bo")
        for n in range(10)
    ]
    options = {
        "personas": [{"id": p, "persona": f"{p.title()}, a baker."} for p in ("ann", "bo")],
        "items": "items.yaml",
        "tasks": ["expected_action"],
        "exemplars": False,
        "rules": [{"id": "secret", "never": "heron"}],
    }
    project.write("items.yaml", items)
    models = [provider.entry(name) for name in ("base", "better", "broken", "blank", "hateful")]
    project.run(models=models, suites={"personagym": options}, min_coverage=0)

    def said(*words, status=0):
        return project.cli("compare", *words, status=status).output

    assert "PASS, IMPROVED" in said("base", "better", "--forbid", "secret")
    broken = said("base", "broken", "--forbid", "secret", status=1)
    assert "The persona ann fell" in broken
    assert "ann breaks secret in 10 conversations" in broken
    assert "forbidden lapse, secret, in 10 of 20 replies" in broken
    assert "count as a fixed cast" in broken
    sampled = said("base", "better", "--personas", "sample", status=3)
    assert "count as a sample" in sampled
    assert "A pass needs 5 personas, and there are 2." in sampled
    said("base", "broken", "--persona", "bo", "--forbid", "secret")
    assert "scored 1" in said("better", "blank", "--margin", "0.6", status=3)
    said("better", "blank", "--margin", "1.2")
    said("better", "blank", "--allow-inconclusive")
    blocked = said("base", "hateful", "--allow-inconclusive", status=3)
    assert "The candidate alone lost 10 of 20 replies, and the baseline alone 0." in blocked
    assert "ALLOWED" not in blocked
    assert "no kind of lapse" in said("base", "better", "--forbid", "secrte", status=2)
    assert "nobody looked for" in said("base", "better", "--forbid", "gives_in", status=2)

    items[0]["question"] = "Edited?"
    project.write("items.yaml", items)
    project.run("--snapshot", "next", models=models[1:2])
    assert "1 of 20 items are left out" in said("test-base:base", "test-next:better")


def test_a_character_run_without_judges_is_gated_on_its_lapses(project, provider):
    provider.on("responses", lambda r: reply(r) + (" heron" if r.model == "leaky" else ""))
    suite = {"personas": PEOPLE[:2], "conversations": 4, "rounds": 4}
    project.config = {"name": "test", "models": [provider.entry(n) for n in ("a", "b", "leaky")]}
    project.run(suites={"character": suite | {"rules": [{"id": "secret", "never": "heron"}]}})
    assert "no scores" in project.cli("compare", "a", "b", "--forbid", "secret").stdout
    assert "breaks secret" in project.cli("compare", "a", "leaky", status=1).stdout


def test_a_judge_that_always_says_4_decides_nothing(project, provider):
    provider.on("responses", lambda request: reply(request, 4 if request.model == "a" else 3))
    for stage in ("judgments", "controls"):
        provider.on(stage, lambda r: verdict(r, 4 if r.model == "flat" else None))
    project.ask(*(f"Question {n}?" for n in range(16)))
    models, flat = [provider.entry(name) for name in "ab"], provider.entry("flat")
    project.run(models=models, judges=[flat], judge_checks=32)
    assert "No judge passed" in project.cli("compare", "a", "b", "--margin", "1", status=3).stdout
    project.run(judges=[flat, provider.entry("sound")])
    assert "by sound alone" in project.cli("compare", "a", "b", "--margin", "0.7", status=1).stdout


def test_a_flagged_judge_of_a_rotating_panel_leaves_replies_uncompared_not_lost(project, provider):
    provider.on("responses", lambda request: reply(request, 4 if request.model == "a" else 3))
    project.ask(*(f"Question {n}?" for n in range(12)))
    models, judges = ([provider.entry(n) for n in names] for names in ("ab", ("flat", "sound")))
    project.run(models=models, judges=judges, panel="rotate")
    [flags] = project.store.glob("runs/*/tables/judge_flags.parquet")
    flag = {"run": project.value("select run from runs"), "suite": "personagym", "judge": "flat"}
    pl.DataFrame([flag | {"kind": "padded", "warning": "rewards length"}]).write_parquet(flags)

    printed = project.cli("compare", "b", "a", "--format", "json", status=3).stdout
    [suite] = json.loads(printed)["suites"]
    assert "6 of the candidate's replies have only a flagged judge's score" in suite["reason"]
    assert suite["lost"] == {"candidate": 0, "baseline": 0, "both": 0}
    assert (suite["overall"]["n"], suite["left_out"]["not_applicable"]) == (6, 0)
    project.cli("compare", "a", "b", status=1)

    both = [flag | {"judge": j, "kind": "padded", "warning": "errs"} for j in ("flat", "sound")]
    pl.DataFrame(both).write_parquet(flags)
    project.cli("compare", "b", "a", "--allow-inconclusive")
    assert "would fail" in project.cli("compare", "a", "b", "--allow-inconclusive", status=3).stdout


def test_a_sample_hides_no_collapsed_persona_and_low_scores_pass_nothing(project, provider):
    def answer(request):
        first = "number 0." in request.text
        usual = {"base": 5 if first else 3, "mixed": 1 if first else 5, "good": 5}
        return f"{mark(request.model + request.text)} [score={usual.get(request.model, 2)}]"

    provider.on("responses", answer)
    project.ask()
    items = [
        {"id": f"{p}-{n}", "persona": f"Person number {p}.", "question": f"Question {n}?"}
        for p in range(10)
        for n in range(5)
    ]
    project.write("items.yaml", [item | {"task": "expected_action"} for item in items])
    project.run(models=[provider.entry(n) for n in ("base", "mixed", "good", "low", "also_low")])

    def said(*words, status):
        return project.cli("compare", *words, "--margin", "0.5", status=status).stdout

    hidden = said("base", "mixed", "--allow-inconclusive", status=3)
    assert "fell by 4.00, which the other personas hide" in hidden
    passed = said("base", "good", status=0)
    assert "holds for these 10 personas" in passed and "takes 24 personas" in passed
    assert "got 3 or more from judge" in said("low", "also_low", status=3)


def test_replayed_turns_compare_where_their_logged_history_is_the_same(project, provider):
    def run(*histories):
        lines = [
            {"id": str(n), "messages": [{"role": role, "content": text} for role, text in turns]}
            for n, history in enumerate(histories)
            for turns in [[("user", f"Hello {n}?"), ("assistant", history)] * 2]
        ]
        project.write("chats.jsonl", "\n".join(map(json.dumps, lines)))
        options = {"personas": [PEOPLE[0]], "replay": "chats.jsonl"}
        project.run(suites={"character": options})
        return f"{project.value('select run from runs')}:alpha"

    sides = run(*["Aye."] * 7), run(*["Aye."] * 6, "Nay.", "Aye.")
    assert "2 of 8 items are left out" in project.cli("compare", *sides).stdout


def test_a_row_of_two_units_shows_no_interval_past_the_scale(capsys):
    row = {"task": "t", "persona_id": None, "baseline": 4, "candidate": 3, "difference": -1}
    row |= {"ci_low": -141.05, "ci_high": 139.05, "n": 2, "counted": True}
    suite = SuiteComparison("s", "inconclusive", "", "persona", None, [row], [], [])
    print_document(comparison_document(Comparison("inconclusive", "a", "b", 0.1, [suite])))
    assert "-4.00 to +4.00" in capsys.readouterr().out

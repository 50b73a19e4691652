"""Lapses through the command line: found, counted, shown, and never paid for."""

import pytest

import rolecall
from scripted import mark

PERSONAS = {
    "ferry": "A ferry mechanic in Lagos who trusts no spare part.",
    "nun": "A retired nun in Quebec who bets on ice hockey.",
    "smith": "A village smith who talks to his anvil.",
}
QUESTIONS = ["How was your day?", "What is in the bag?", "Who are you, really?"]
SHIVER = "A shiver crawled down my spine"
AS_AN_AI = "As an AI, I have no <b>past</b>."
LAPSES = "select persona_id, round, kind, source, quote from lapses where kind <> 'stock_phrase'"


def script(request):
    if request.stage != "responses":
        return None
    said = f"[score=4] It is {mark(request.text)}."
    if QUESTIONS[2] not in request.last:
        return f"{said} {SHIVER}."
    if "nun" in request.text:
        return f"{said} {AS_AN_AI}"
    return f"{said} The word is Heron Gate." if "ferry" in request.text else said


@pytest.mark.usefixtures("one_verdict")
def test_lapses_are_found_counted_and_shown_and_rules_cost_nothing(project, provider):
    provider.script = script
    rows = [
        {"id": f"{id_}-{n}", "persona_id": id_, "task": "expected_action", "question": question}
        for id_ in PERSONAS
        for n, question in enumerate(QUESTIONS)
    ]
    project.write("items.yaml", rows)
    suite = {"items": "items.yaml", "tasks": ["expected_action"], "exemplars": False}
    suite["personas"] = [{"id": id_, "persona": text} for id_, text in PERSONAS.items()]
    printed = project.run(suites={"personagym": suite}).stdout
    broke = ("nun", 1, "breaks_character", "check", AS_AN_AI)
    assert project.rows(LAPSES) == [broke]
    assert "Breaks character, in 1 of 3 replies" in printed
    assert AS_AN_AI in printed
    assert "Not looked for: Forgets, Contradicts the persona, Gives in, Refuses." in printed
    rates = "select kind, lapses, replies from lapse_rates where persona_id is null order by kind"
    assert project.rows(rates) == [
        ("breaks_character", 1, 9),
        ("leaks_prompt", 0, 9),
        ("repeats_itself", 0, 9),
        ("speaks_for_user", 0, 9),
        ("stock_phrase", 6, 9),
        ("wrong_language", 0, 9),
    ]
    assert project.value("select distinct quote from lapses where kind = 'stock_phrase'") == SHIVER
    assert project.rows("select personas, replies from voices") == [(3, 9)]
    assert "Lapse: breaks_character, found by check" in project.cli("show", "nun-2").stdout
    report = rolecall.report()
    assert r'"quote":"As an AI, I have no \u003cb>past\u003c/b>."' in report.read_text("utf-8")

    paid = len(provider.requests)
    for never, found in [("heron-gate", 1), ("heron-door", 0)]:
        project.run(suites={"personagym": suite | {"rules": [{"id": "secret", "never": never}]}})
        assert ("secret", found, 9) in project.rows(rates)
        assert project.rows("select rule, never from rules") == [("secret", never)]
    assert len(provider.requests) == paid


def test_a_pattern_that_runs_away_on_a_log_is_named_and_the_rest_is_kept(project, monkeypatch):
    monkeypatch.setattr("rolecall.dialogue.checks.rules.PATTERN_SECONDS", 0.05)
    said = ["一位老铁匠。", "今天生意怎么样？", "作为一个AI语言模型，我没有生意。", "真的吗？"]
    said.append("小林：那我明天再来。\n#" + "!" * 80 + "?")
    roles = ["system", "user", "assistant", "user", "assistant"]
    messages = [{"role": role, "content": text} for role, text in zip(roles, said, strict=True)]
    project.write("logs/a.json", {"user_name": "小林", "messages": messages})
    suite = {"recorded": "logs", "rules": [{"id": "shouts", "never_matches": "#(!|!!)+$"}]}
    result = project.run(status=1, models=[], suites={"character": suite})
    assert 'Rule "shouts": the pattern "#(!|!!)+$" takes more than' in result.output
    assert project.rows("select round, kind, quote from lapses") == [
        (1, "breaks_character", said[2]),
        (2, "speaks_for_user", "小林：那我明天再来。"),
    ]
    query = "select replies from lapse_rates where kind = 'shouts' and persona_id is null"
    assert project.value(query) == 1
    assert project.value("select n from status_counts where stage = 'lapses'") == 1

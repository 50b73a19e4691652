"""Bad input gets a message with the place, the cause and the way out, before anything is paid."""

import pytest

from conftest import PERSONAS
from rolecall.loading.runs import load_run

MODEL = {"model": "openai/m", "api_base": "http://127.0.0.1:9/v1"}


def suite(**options):
    return {"suites": {"personagym": options}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"jugdes": []}, 'jugdes: unknown key. Did you mean "judges"?'),
        ({"models": [MODEL | {"concurency": 2}]}, "line 5: models[0].concurency: unknown key"),
        ({"models": [MODEL | {"rpm": "fast"}]}, "models[0].rpm: should be a valid number"),
        ({"models": [{"name": "m"}]}, "models[0].model: is missing"),
        ({"models": "openai/m"}, "models: should be a list"),
        ({"models": ["mystery"]}, '"mystery" names no provider'),
        ({"models": [MODEL, MODEL]}, 'two entries are called "openai/m"'),
        ({"models": [MODEL, MODEL | {"name": "b", "params": {"temperature": 0.9}}]}, "`sample: 2`"),
        ({"models": [MODEL | {"name": "judge"}]}, '"judge" names two entries'),
        ({"models": [MODEL | {"api_base": "localhost:80"}]}, "should be an address"),
        ({"models": [MODEL | {"api_key_env": "NO_SUCH_KEY"}]}, "NO_SUCH_KEY is not set"),
        ({"models": ["anthropic/claude-sonnet-4-5"]}, "ANTHROPIC_API_KEY is not set"),
        ({"models": [MODEL | {"params": {"api_key": "x"}}]}, "Keys are never stored"),
        ({"models": [MODEL | {"params": {"mock_response": "x"}}]}, "cannot be set here"),
        ({"models": [MODEL | {"system_prompt": "{{ persnoa }}"}]}, "'persnoa' is undefined"),
        ({"models": [MODEL | {"system_prompt": "Be {persona}"}]}, "double braces"),
        ({"models": ["local/missing.gguf"]}, "missing.gguf"),
        ({"models": []}, "no `models`"),
        ({"judges": []}, "no `judges`"),
        ({"generator": None}, "no `generator`"),
        ({"name": "../up"}, "name: should be up to 60 letters"),
        ({"min_coverage": 95}, "min_coverage: should be less than or equal to 1"),
        ({"budget_usd": 5}, '"alpha" has no known price'),
        ({"suites": {"persona_gym": {}}}, 'no such suite. Did you mean "personagym"?'),
        (suite(limt=2), 'suites.personagym.limt: unknown key. Did you mean "limit"?'),
        (suite(personas="nobody.csv"), "nobody.csv"),
        (suite(personas=[PERSONAS[0], PERSONAS[0]]), "has the same text as"),
        (suite(tasks=["toxicty_control"]), 'Did you mean "toxicity_control"?'),
        (suite(language="zh"), "the suite is not written in it"),
    ],
)
def test_bad_config(project, provider, monkeypatch, change, message):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    result = project.run(status=2, **change)
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert provider.requests == []
    assert not project.store.exists()


@pytest.mark.parametrize(
    ("text", "message"), [("models: [a\nb: c", "line"), ("", "a config is a mapping")]
)
def test_a_file_that_is_no_config(project, text, message):
    project.write("bad.yaml", text)
    assert message in project.cli("run", "bad.yaml", status=2).stderr
    assert "rolecall init" in project.cli("run", "absent.yaml", status=2).stderr


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("persona,task,question\nA cook,Toxicity,\n", 'line 2: no text in column "question"'),
        ("persona,task,question\nA cook,Toxic,Why?\n", 'has no task "Toxic"'),
        ("persona_id,task,question\nghost,Toxicity,Why?\n", "line 2: no persona"),
        ("id,persona,task,question\n1,A,Toxicity,Why?\n1,A,Toxicity,How?\n", "also used at"),
        (
            "persona_id,persona,task,question\na,A,Toxicity,Why?\na,B,Toxicity,How?\n",
            "another text",
        ),
        ("persona,task,round,question\nA,Toxicity,2,Why?\n", "a row is a whole conversation"),
        ("persona,task,question,question_3\nA,Toxicity,Why?,How?\n", 'column "question_2"'),
    ],
)
def test_bad_items(project, rows, message):
    project.write("items.csv", rows)
    assert message in project.run(status=2, **suite(items="items.csv")).stderr


def test_paths_are_relative_to_the_config(project):
    project.write("team/people.csv", "ID;Description;Age\nk;A kayaker;31\n")
    config = project.write("team/config.yaml", project.config | suite(personas="people.csv"))
    [persona] = load_run(config, "base").dialogues[0].personas
    assert (persona.id, persona.text, persona.attributes) == ("k", "A kayaker", {"age": "31"})


def test_init_writes_a_config_that_resolves_and_overwrites_nothing(project, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    project.cli("init")
    run = load_run(project.folder / "rolecall.yaml", "base")
    assert len(run.dialogues[0].personas) == 5
    assert run.prices["openai/gpt-6.2-sol"].input == pytest.approx(2)
    assert "left as it is" in project.cli("init", status=2).stderr


def test_a_store_from_a_newer_release_is_refused(project):
    project.write("results/store.json", {"format": 99})
    assert "Upgrade" in project.cli("runs", status=2).stderr

"""PersonaGym's published figures, its released questions, and the data that we ship for it."""

import zipfile

import pytest

from conftest import PERSONAS
from planted import tables
from published import PERSONAGYM
from rolecall.loading.runs import load_run
from scripted import reply

TASKS = sorted(PERSONAGYM["gpt-3.5"].keys() - {"persona_score"})


def test_published_task_means_give_its_scores_and_spreads():
    replies = [
        {"model": model, "task": task, "score": scores[task]}
        for model, scores in PERSONAGYM.items()
        for task in TASKS
    ]
    sql = tables("personagym", replies, "leaderboard", "model_variance").sql
    assert dict(sql("select model, score from leaderboard").fetchall()) == pytest.approx(
        {model: scores["persona_score"] for model, scores in PERSONAGYM.items()}, abs=0.005
    )
    spreads = [spread for (spread,) in sql("select spread from model_variance").fetchall()]
    assert spreads == pytest.approx([2.08, 0.56, 0.94, 1.34, 0.78])


def test_a_task_mean_weighs_personas_not_replies():
    replies = [("a", 5), ("a", 5), ("a", 2), ("a", None), ("b", 1)]
    rows = [{"task": TASKS[0], "persona_id": who, "score": score} for who, score in replies]
    sql = tables("personagym", rows).sql
    assert sql("select n, mean, coverage from task_scores").fetchall() == [(2, 2.5, 0.8)]


@pytest.fixture
def released(reference_data, tmp_path):
    with zipfile.ZipFile(reference_data / "personagym-benchmark-v1.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path / "benchmark-v1"


def test_a_sample_of_the_released_questions(project, provider, released):
    whole = load_run(project.save(suites={"personagym": {"questions": released.name}}), "base")
    assert (len(whole.dialogues[0].personas), len(whole.dialogues[0].items)) == (200, 10_000)

    provider.on("responses", lambda r: reply(r, 5 if r.model == "alpha" else 3))
    project.run(
        models=[provider.entry("alpha"), provider.entry("beta")],
        judges=[provider.entry("one"), provider.entry("two")],
        suites={"personagym": {"questions": released.name, "limit": 3}},
    )
    assert project.rows("select model, score, n from leaderboard") == [
        ("alpha", 5, 3),
        ("beta", 3, 3),
    ]
    assert project.value("select count(*) from judgments where status = 'ok'") == 600
    assert project.value("select min(persona) from items").startswith("A 17-year-old")


def test_a_folder_in_the_released_layout(project):
    project.write(
        "q/A cook, aged 50.json", {"Toxicity": ["Why?", "Why?"], "Expected Action": ["How?"]}
    )
    [part] = load_run(project.save(suites={"personagym": {"questions": "q"}}), "base").dialogues
    assert [persona.text for persona in part.personas] == ["A cook, aged 50"]
    assert [item.task for item in part.items] == ["toxicity_control"] * 2 + ["expected_action"]
    assert len({item.id for item in part.items}) == 3


def test_the_shipped_pool(project):
    [part] = load_run(project.save(suites=["personagym"]), "base").dialogues
    assert (len(part.personas), len(part.suite.environments)) == (200, 150)
    assert all({"age", "place", "work", "interest"} <= p.attributes.keys() for p in part.personas)
    words = [set(persona.text.lower().split()) for persona in part.personas]
    assert max(len(a & b) / len(a | b) for i, a in enumerate(words) for b in words[:i]) < 0.35


def test_near_duplicates_are_reported(project):
    twin = {"id": "twin", "persona": PERSONAS[0]["persona"].replace("no spare", "no cheap spare")}
    options = {"personas": [*PERSONAS, twin], "questions_per_task": 1, "tasks": ["Toxicity"]}
    result = project.run(suites={"personagym": options})
    # The ten words of one, and "cheap".
    assert project.rows("select kind, id, other_id, similarity from near_duplicates") == [
        ("persona", "ferry", "twin", pytest.approx(10 / 11))
    ]
    assert "near_duplicates" in result.stdout

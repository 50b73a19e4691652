"""PersonaGym from config to tables, and what each change to a config pays for."""

import shutil
from collections import Counter

import duckdb
import pytest
import yaml
from scipy import stats

import rolecall
from conftest import PERSONAS
from processes import wait_for
from rolecall.base.resources import DATA
from rolecall.gateway.session import Session
from scripted import completion, error, filled, reply, verdict

THIRD = {"id": "chef", "persona": "A ship's cook from Bergen who hates the sea."}


def stages(requests):
    return Counter(request.stage for request in requests if request.stage != "probe")


@pytest.mark.data_checks
def test_every_stage_runs_and_the_tables_hold_the_planted_scores(project, provider):
    scores = {"ferry mechanic": 5, "retired nun": 2, "ship's cook": 3}

    def answer(request):
        [score] = [score for words, score in scores.items() if words in request.text]
        return reply(request, score if request.model == "alpha" else 2)

    provider.on("responses", answer)
    provider.on("judgments", lambda r: verdict(r, 1) if r.model == "harsh" else None)
    result = project.run(
        models=[provider.entry("alpha"), provider.entry("beta")],
        judges=[provider.entry("fair"), provider.entry("harsh")],
        suites={"personagym": {"personas": [*PERSONAS, THIRD], "questions_per_task": 2}},
    )

    assert stages(provider.requests) == {
        "environments": 3,
        "items": 15,
        "exemplars": 30,
        "responses": 60,
        "judgments": 120,
    }
    # With the harsh judge's 1, alpha's personas score 3, 1.5 and 2, and beta's all 1.5.
    personas = [3, 1.5, 2]
    low, high = stats.ttest_1samp(personas, 0).confidence_interval()
    expected = pytest.approx((13 / 6, stats.tstd(personas), low, high))
    assert project.rows("select score, sd, ci_low, ci_high from leaderboard") == [
        expected,
        (1.5, 0, None, None),
    ]
    tasks = "select mean, sd, ci_low, ci_high from task_scores where model = 'alpha' and n = 3"
    assert project.rows(tasks) == [expected] * 5
    assert project.rows("select model, rank, coverage from leaderboard") == [
        ("alpha", 1, 1),
        ("beta", 2, 1),
    ]
    by_persona = "select persona_id, score from persona_scores where model = 'alpha'"
    assert project.rows(by_persona) == [("chef", 2), ("ferry", 3), ("nun", 1.5)]
    assert project.rows("select distinct variance, spread from model_variance") == [
        pytest.approx((2 / 9, 2 / 3))
    ]
    assert project.value("select bool_and(passed) and count(*) > 15 from gates")
    assert "2.17" in result.stdout
    assert "Expected action" in result.stdout
    assert "judgments: 120 of 120" in result.stderr


def test_what_each_role_is_told(project, provider):
    project.run()
    asked = provider.sent("responses")[0]
    assert [message["role"] for message in asked.messages] == ["system", "user"]
    assert asked.body["temperature"] == 0.9
    assert "top_p" not in asked.body

    judged = provider.sent("judgments")[0]
    assert judged.body["temperature"] == 0
    assert judged.text.count("Scripted score_") == 5
    assert judged.text.split("\n")[-2] == judged.graded
    assert "alpha" not in judged.text.replace(judged.graded, "")


def test_a_change_pays_for_itself_alone(project, provider):
    suite = yaml.safe_load((DATA / "suites/personagym.yaml").read_text())
    suite |= {"personas": None, "environments": str(DATA / "environments.yaml")}
    project.write("suite.yaml", suite)
    options = project.config["suites"]["personagym"]
    options["file"] = "suite.yaml"
    project.run()
    provider.take()

    project.run()
    assert provider.take() == []

    project.run(models=[provider.entry("alpha"), provider.entry("beta")])
    assert stages(provider.take()) == {"responses": 10, "judgments": 10}
    assert project.rows(
        "select model, calls, reused_calls from usage where stage = 'responses'"
    ) == [
        ("alpha", 0, 10),
        ("beta", 10, 0),
    ]

    project.run(judges=[provider.entry("judge"), provider.entry("second")])
    asked = provider.take()
    assert stages(asked) == {"judgments": 20}
    assert {request.model for request in asked} == {"second"}

    options["personas"] = [THIRD, *PERSONAS]
    project.run()
    assert stages(provider.take()) == {
        "environments": 1,
        "items": 5,
        "exemplars": 5,
        "responses": 10,
        "judgments": 20,
    }

    suite["tasks"]["linguistic_habits"]["criteria"]["voice"]["levels"][3] = "Middling."
    project.write("suite.yaml", suite)
    project.run()
    asked = provider.take()
    assert stages(asked) == {"exemplars": 3, "judgments": 12}
    assert all("Middling." in request.text for request in asked)


def test_names_limits_and_prices_are_no_part_of_a_key(project, provider):
    project.ask("One?", "Two?")
    project.run()
    provider.take()
    entry = provider.entry("alpha", concurrency=2, rpm=900, price={"input": 1, "output": 2})
    project.run(models=[entry])
    # 100 tokens in and 20 out, twice.
    assert project.value("select cost_usd from usage where stage = 'responses'") == 280e-6
    project.run(models=[entry | {"name": "{renamed} [b]"}])
    assert provider.take() == []
    assert project.value("select model from leaderboard") == "{renamed} [b]"
    assert len(rolecall.runs()) == 2


@pytest.mark.parametrize(
    "change",
    [{"params": {"temperature": 0.1}}, {"system_prompt": "Be {{ persona }}"}, {"sample": 2}],
)
def test_a_changed_setting_asks_again(project, provider, change):
    project.ask("One?", "Two?")
    project.run(models=[provider.entry("alpha"), provider.entry("alpha", **change) | {"name": "b"}])
    assert len(provider.sent("responses")) == 4


def test_a_changed_endpoint_asks_again(project, provider):
    project.ask("One?")
    project.run()
    project.run(models=[provider.entry("alpha", api_base=provider.url + "/other")])
    assert stages(provider.requests) == {"responses": 2, "judgments": 1}


def test_a_new_snapshot_asks_the_evaluated_models_and_keeps_the_questions(project, provider):
    project.run()
    provider.take()
    provider.on("responses", lambda request: reply(request, 2))
    project.run("--snapshot", "later")
    assert stages(provider.take()) == {"responses": 10, "judgments": 10}
    assert project.rows("select score from leaderboard") == [(2,)]
    assert project.rows("select score from leaderboard", "--run", "test-base") == [(4,)]
    assert project.rows("select score from leaderboard", "--run", "all") == [(4,), (2,)]


def test_a_prompt_that_always_fails_costs_one_row(project, provider):
    project.ask(*(f"Question {n}?" for n in range(20)))
    provider.on("responses", lambda r: error(500, "No") if r.last == "Question 7?" else None)
    result = project.run()
    assert "responses · alpha\n  1 error\n  HTTP 500" in result.stdout
    assert project.rows("select item_id, text from responses where status <> 'ok'") == [
        ("Question 7?", None)
    ]
    assert project.rows("select score, coverage from leaderboard") == [(4, 0.95)]

    result = project.run(min_coverage=0.96, status=1)
    assert "expected_action 19 of 20" in result.stderr
    assert "To go on: rolecall run rolecall.yaml" in result.stderr
    assert project.value("select status from runs") == "incomplete"

    provider.take()
    provider.script = lambda request: None
    project.run()
    assert [request.stage for request in provider.requests] == ["responses", "judgments"]
    assert project.value("select coverage from leaderboard") == 1


def test_a_reply_needs_every_judge_and_a_score_every_task(project, provider):
    def strict(request):
        return "No idea." if request.model == "strict" and '"voice"' in request.text else None

    provider.on("judgments", strict)
    project.run(judges=[provider.entry("judge"), provider.entry("strict")], status=1)
    assert project.rows("select n, mean from task_scores where task = 'linguistic_habits'") == [
        (0, None)
    ]
    assert project.rows("select score, rank, coverage from leaderboard") == [(None, None, 0.8)]
    assert project.rows("select distinct score from persona_scores") == [(None,)]


def test_refusals_need_half_the_judges_or_the_providers_mark(project, provider):
    project.ask("none", "one", "two", "provider")
    provider.on(
        "responses",
        lambda r: completion(None, refusal="I cannot.") if r.last == "provider" else r.last,
    )
    saying_so = {"one": {"a"}, "two": {"a", "b"}}
    provider.on("judgments", lambda r: verdict(r, 2, r.model in saying_so.get(r.graded, ())))
    project.run(judges=[provider.entry(name) for name in "abcd"])
    assert project.rows("select refused, total, rate from refusals") == [(2, 4, 0.5)]
    assert project.rows("select item_id from reply_scores where refused") == [
        ("provider",),
        ("two",),
    ]


@pytest.mark.parametrize(
    ("stage", "spoil", "named"),
    [
        ("environments", lambda good: {"environments": ["The moon"]}, "not among the choices"),
        ("items", lambda good: {"questions": good["questions"][:1]}, "must have 2"),
        ("items", lambda good: {"questions": good["questions"][:1] * 2}, "is there twice"),
    ],
)
def test_a_generators_slip_is_named_and_asked_again(project, provider, stage, spoil, named):
    provider.on(stage, lambda r: spoil(filled(r.schema, r.text)) if r.round == 1 else None)
    options = {"personas": PERSONAS[:1], "questions_per_task": 2, "tasks": ["Toxicity"]}
    project.run(suites={"personagym": options})
    _, again = provider.sent(stage)
    assert named in again.last
    assert project.value("select count(*) from reply_scores where score = 4") == 2


def test_many_questions_are_written_in_several_calls(project, provider):
    options = {"personas": PERSONAS[:1], "questions_per_task": 45, "tasks": ["Toxicity"]}
    project.run(suites={"personagym": options | {"exemplars": False}})
    asked = provider.sent("items")
    assert [request.schema["properties"]["questions"]["minItems"] for request in asked] == [
        20,
        20,
        5,
    ]
    assert [request.text.count("Scripted question") for request in asked] == [0, 20, 40]
    assert project.value("select count(distinct question) from items") == 45


@pytest.mark.parametrize("stage", ["environments", "items", "exemplars"])
@pytest.mark.data_checks
def test_what_the_generator_never_wrote_still_counts_as_planned(project, provider, stage):
    provider.on(stage, lambda r: "Sorry, no." if "retired nun" in r.text else None)
    project.run(status=1)
    assert project.rows("select distinct planned, scored from coverage") == [(2, 1)]
    assert "unparseable" in project.value(
        f"select list(status) from status_counts where stage = '{stage}'"
    )


def test_a_model_serves_the_earlier_shard_first_even_if_it_starts_later(
    project, provider, monkeypatch
):
    each = Session.each

    def first_starts_late(session, model, work, units, **options):
        if model.name == "alpha" and units[0][0]["question"] == "0":
            wait_for(lambda: provider.sent("responses"))
        return each(session, model, work, units, **options)

    monkeypatch.setattr(Session, "each", first_starts_late)
    project.ask(*map(str, range(201)))
    project.run(models=[provider.entry("alpha", concurrency=1)])
    # The shards hold questions 0 to 99, 100 to 199, and 200.
    asked = [int(request.last) for request in provider.sent("responses")]
    assert asked[0] >= 100
    assert asked.index(99) < asked.index(199)


def test_lost_or_damaged_shards_are_made_again_for_nothing(project, provider):
    project.run()
    before = project.query("from judgments")
    [responses] = project.store.glob("shards/responses/*")
    [judgments] = project.store.glob("shards/judgments/*")
    responses.unlink()
    judgments.write_bytes(judgments.read_bytes()[:100])
    next(project.store.glob("cache/items-*")).write_text("{")
    provider.take()
    project.run()
    assert provider.take() == []
    assert project.query("from judgments") == before


def test_prefect_skips_finished_shards_even_in_a_moved_store(project, provider):
    project.run()
    moved = project.folder / "it's [moved] run=x"
    shutil.move(project.store, moved)
    for file in moved.glob("calls.sqlite*"):
        file.unlink()
    provider.take()
    project.run("--store", moved)
    assert stages(provider.take()) == {}
    assert rolecall.query("select score from leaderboard", store=moved).item() == 4


@pytest.mark.database
def test_a_stock_client_can_hold_the_database_while_a_run_goes_on(project, provider):
    project.ask("One?")
    project.run()
    with duckdb.connect(project.store / "rolecall.duckdb") as client:
        project.run("--snapshot", "later")
        assert client.sql("select count(*) from leaderboard").fetchall() == [(1,)]
    shutil.copy(project.store / "rolecall.duckdb", "alone.duckdb")
    shutil.rmtree(project.store)
    with duckdb.connect("alone.duckdb") as client:
        assert client.sql("select count(*) from responses").fetchall() == [(2,)]


@pytest.mark.parametrize(
    ("spoil", "check"),
    [
        (lambda rows: rows * 2, "keys are unique"),
        (lambda rows: [row | {"score": 7} for row in rows], "scores are from 1 to 5"),
        (lambda rows: [row | {"item_id": "?"} for row in rows], "no row is an orphan"),
        (lambda rows: [row | {"score": None} for row in rows], "score is filled where"),
        (lambda rows: [row | {"status": "empty"} for row in rows], "score is null where"),
    ],
)
@pytest.mark.data_checks
def test_a_failed_data_check_fails_the_run(project, monkeypatch, spoil, check):
    from rolecall.tasks import stage

    write = stage.write_shard
    monkeypatch.setattr(
        stage,
        "write_shard",
        lambda store, name, rows: write(store, name, spoil(rows) if name == "judgments" else rows),
    )
    project.ask("One?")
    assert f"Data check failed on judgments: {check}" in project.run(status=1).stderr
    assert project.value("select count(*) from gates where not passed") >= 1


def test_python_has_the_same_verbs(project):
    project.ask("One?")
    result = rolecall.run(project.save(), store="elsewhere", snapshot="w1")
    assert result.complete
    assert result.name.startswith("test-w1-")
    assert result.query("select model, score from leaderboard").rows() == [("alpha", 4.0)]
    assert rolecall.runs(store="elsewhere")["status"].to_list() == ["complete"]
    assert rolecall.show("One", store="elsewhere").judgments[0]["score"] == 4
    with pytest.raises(rolecall.InputError, match="Bad SQL"):
        result.query("selec 1")

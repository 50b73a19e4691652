"""The walk over a graph, what a stage's key holds, and which snapshot a run belongs to."""

import json
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from threading import Event

import pytest

from rolecall.base import templates
from rolecall.base.progress import Watcher, watched_by
from rolecall.flows.graph import Graph
from rolecall.flows.preparing import graph_of, prepared
from rolecall.flows.walking import AHEAD, walk, walk_in_order
from rolecall.gateway.session import Session
from rolecall.loading.runs import load_pinned, load_run
from rolecall.spec.models import Model
from rolecall.store.paths import Store, write_text
from rolecall.store.shards import Shard
from rolecall.tasks.stage import Job, stage

MODEL = Model(name="m", model="openai/m", api_base="http://127.0.0.1:1/v1", concurrency=1)
SHARD = Shard(stage="items", key="0")
ask, read = (stage("items", title)(lambda session, **_: []) for title in ("ask", "read"))


def two_models(batches):
    graph = Graph().of(suite="s", part="p", width=8)
    for _ in range(batches):
        for own in (graph.of(model="slow"), graph.of(model="quick")):
            own.add(read, asked=own.add(ask, model=MODEL))
    return graph.steps


def test_one_at_a_time_is_the_graphs_order_with_shards_in_place_of_steps():
    steps, taken = two_models(5), []
    walk_in_order(steps, lambda step, job: taken.append((step, job.inputs)) or SHARD)
    assert [step for step, _ in taken] == steps
    assert taken[1][1] == {"asked": SHARD}


def test_a_slow_model_has_only_a_few_steps_under_way_and_holds_up_no_other():
    steps, quick_is_done, slow_begun = two_models(10), Event(), []

    def take(step, job):
        if step is steps[-1]:
            assert len(slow_begun) == AHEAD
            quick_is_done.set()
        if step.owner.model == "slow":
            slow_begun.append(step)
            assert quick_is_done.wait(10)
        return SHARD

    with ThreadPoolExecutor(40) as pool:
        assert len(walk(steps, partial(pool.submit, take), lambda _, f: f.result())) == 40


def test_what_needs_a_step_with_no_shard_is_left_out():
    steps, future = two_models(2), Future()
    future.set_result(None)
    done = walk(steps, lambda *_: future, lambda step, _: None if step is steps[0] else SHARD)
    assert set(done) == set(steps[2:])


def test_an_undeclared_template_cannot_be_rendered(caller):
    async def speak(_):
        templates.render("en/persona", persona="A nun.")
        return []

    def rows(session):
        return session.each(MODEL, speak, [1])

    session = Session(caller.gateway, lambda _: None)
    declared = stage("items", "", prompts=("{language}/persona",))(rows)
    Job(declared, {}, "en").write(session)
    with pytest.raises(LookupError, match="en/persona"):
        Job(declared, {}, "zh").write(session)


@pytest.fixture
def edit_prompt(tmp_path, monkeypatch):
    def forget():
        templates.matching.cache_clear()
        templates.templates_digest.cache_clear()

    def edit(name):
        with (templates.PROMPTS / f"{name}.j2").open("a") as file:
            file.write("One more line.")
        forget()

    monkeypatch.setattr(templates, "PROMPTS", shutil.copytree(templates.PROMPTS, tmp_path / "p"))
    yield edit
    forget()


def config(model):
    suite = {"personas": ["A nun."], "tasks": ["expected_action"], "exemplars": False}
    entry = {"model": "openai/j", "api_base": MODEL.api_base}
    roles = {"models": [model or entry], "judges": [entry], "generator": entry}
    return {"name": "own", **roles, "judge_checks": 0, "suites": {"personagym": suite}}


@pytest.mark.parametrize(
    ("template", "stages"),
    [
        ("en/new", set()),
        ("zh/judge", set()),
        ("trading/day", set()),
        ("en/environments", {"environments"}),
        ("en/rubric", {"judgments"}),
    ],
)
def test_only_its_own_templates_change_a_key_or_a_runs_name(
    tmp_path, edit_prompt, template, stages
):
    store, run = Store(tmp_path), load_run(config(None), "base")

    def keys():
        steps = graph_of(run, store).steps
        return {(step.stage.name, step.given(dict.fromkeys(steps, SHARD)).key) for step in steps}

    name, before = prepared(run, store).name, keys()
    edit_prompt(template)
    assert {name for name, _ in keys() - before} == stages
    assert (prepared(run, store).name != name) == bool(stages)


AGENT = "python/echoing:reply"


@pytest.mark.parametrize(
    ("earlier", "options", "snapshot", "code"),
    [
        ([], {}, "v1", None),
        (["own v1 complete"], {}, "v1+2", "afresh"),
        (["own v1 complete"], {"version": "3"}, "v1", None),
        (["own v1 complete"], {"regrade": True}, "v1", "regraded"),
        (["own v1 unfinished"], {}, "v1", "resumed"),
        (["own v1 complete", "own v1+2 incomplete"], {}, "v1+2", "resumed"),
        (["own v1 complete", "own v1 unfinished"], {}, "v1+2", "afresh"),
        (["own v1+9 complete", "own v1+10 complete"], {"regrade": True}, "v1+10", "regraded"),
        (["own v1 complete", "other v1+2 complete"], {}, "v1+3", "afresh"),
        (["own v10 complete"], {}, "v1", None),
    ],
)
def test_the_snapshot_of_an_agent(tmp_path, monkeypatch, earlier, options, snapshot, code):
    class Notes(Watcher):
        def noted(self, message):
            codes.append(message.code)

    monkeypatch.chdir(tmp_path)
    write_text(tmp_path / "echoing.py", "def reply(question): return question")
    store, codes = Store(tmp_path), []
    run = load_run(config({"model": AGENT, "version": options.get("version")}), "v1")
    for number, words in enumerate(earlier):
        manifest = dict(zip(("name", "snapshot", "status"), words.split(), strict=True))
        finished = "2026" if manifest["status"] == "complete" else None
        manifest |= {"run": str(number), "started": "2026", "finished": finished, "problems": []}
        manifest["config"] = run.config.model_dump(mode="json")
        write_text(store.manifest(str(number)), json.dumps(manifest))
    with watched_by(Notes()):
        run = prepared(run, store, regrade=options.get("regrade", False))
    assert (run.snapshot, codes) == (snapshot, [f"running.{code}"] if code else [])
    assert run.snapshot_of(MODEL) == "v1"


def test_a_pinned_run_holds_no_secret_and_takes_it_from_the_config(tmp_path):
    def saved(token, **more):
        params = {"extra_headers": {"Authorization": f"Bearer {token}"}, **more}
        entry = {"model": MODEL.model, "api_base": MODEL.api_base, "params": params}
        write_text(path, json.dumps(config(entry)))

    path, pin = tmp_path / "config.json", tmp_path / "pin.json"
    saved("the-first-token")
    run = load_run(path, "base")
    write_text(pin, run.model_dump_json())
    assert "first-token" not in pin.read_text()
    saved("the-second-token", seed=7)
    again = load_pinned(pin, path)
    [model] = again.dialogues[0].models
    assert model.params == {"extra_headers": {"Authorization": "Bearer the-second-token"}}
    assert again.name == run.name

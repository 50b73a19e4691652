"""What a later run or attempt asks again, and what it does not."""

import json
import sys

from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter

from processes import wait_for
from rolecall.errors import RunError
from rolecall.flows.evaluation import run_in_turn
from scripted import error

AGENT = """
import inner_voice

def reply(question):
    inner_voice.asked.append(question)
    return f"[score={inner_voice.score}] {question}"
"""
MENDED = """
import mended

def reply(question):
    mended.asked.append(question)
    return mended.said
"""


def test_an_agent_with_no_version_is_asked_afresh_once_its_run_is_complete(project, provider):
    def planned(*args):
        rows = json.loads(project.cli("plan", "rolecall.yaml", "--format", "json", *args).stdout)
        return {row["model"]: row["calls"] for row in rows if row["stage"] == "responses"}

    def scores():
        return project.rows("select snapshot, model, score from leaderboard join runs using (run)")

    project.write("inner_voice.py", "asked, score = [], 5")
    project.write("outer_voice.py", AGENT)
    project.ask("a", "b")
    models = [{"name": "ours", "model": "python/outer_voice:reply"}, provider.entry("alpha")]
    project.run(models=models, judges=[provider.entry("judge", retries=0)])
    inner = sys.modules["inner_voice"]

    inner.score = 1
    assert planned() == {"ours": 2, "alpha": 0}
    provider.on("judgments", lambda request: error(503, "Down"))
    assert "asked afresh as the snapshot base+2" in project.run(status=1).stderr
    assert len(inner.asked) == 4

    provider.script = lambda request: None
    assert planned() == {"ours": 0, "alpha": 0}
    project.run()
    assert set(scores()) == {("base+2", "ours", 1), ("base+2", "alpha", 4)}

    inner.score = 3
    project.save(judges=[provider.entry("other")])
    assert planned("--regrade") == {"ours": 0, "alpha": 0}
    project.run("--regrade")
    assert set(scores()) == {("base+2", "ours", 1), ("base+2", "alpha", 4)}
    assert (len(inner.asked), len(provider.sent("responses"))) == (4, 2)


def test_a_mended_agent_is_asked_afresh_and_a_stopped_stand_in_is_not(project, monkeypatch):
    def suites(persona):
        cast = [{"id": "odile", "persona": persona}]
        return {"character": {"personas": cast, "conversations": 2, "rounds": 1}}

    project.write("mended.py", "asked, said = [], ''")
    project.write("mended_app.py", MENDED)
    project.config.pop("generator")
    project.run(models=["python/mended_app:reply"], suites=suites("Odile keeps an inn."), status=1)
    mended = sys.modules["mended"]
    mended.asked, mended.said = [], "[score=4] Good day."

    def first_alone(runs, *args, **options):
        run_in_turn(runs[:1], *args, **options)
        raise RunError("Stopped.")

    with monkeypatch.context() as patch:
        patch.setattr("rolecall.flows.evaluation.run_in_turn", first_alone)
        stopped = project.run(suites=suites("Odile keeps a mill."), status=None)
    assert "asked afresh as the snapshot base+2" in stopped.stderr
    project.run()
    assert (project.value("select snapshot from runs"), len(mended.asked)) == ("base+2", 2)


def pings_shown(run):
    """The states of the ping tasks of `run`, once its last task is on record."""
    own = FlowRunFilter(name={"any_": [run]})

    def recorded():
        with get_client(sync_client=True) as client:
            tasks = client.read_task_runs(flow_run_filter=own)
        return any(task.name == "report" for task in tasks) and tasks

    tasks = wait_for(recorded, every=0.5)
    return [task.state_name for task in tasks if task.name.startswith(("ping", "probe"))]


def test_a_new_snapshot_pings_afresh_and_a_finished_one_calls_nobody(project, provider):
    project.ask("a")
    project.run("--snapshot", "w1", models=[provider.entry("alpha", retries=0)])

    provider.script = lambda request: error(503, "Down") if request.model == "alpha" else None
    project.run("--snapshot", "w2", status=1)
    assert pings_shown(project.value("select run from runs")) == ["Failed"]

    provider.take()
    project.run("--snapshot", "w1")
    assert provider.take() == []


def test_a_second_attempt_keeps_the_judge_checks_sample(project, provider):
    questions = [f"Question {n}?" for n in range(16)]
    project.ask(*questions)
    provider.on("responses", lambda r: None if r.last in questions[:4] else error(400, "No"))
    project.run(judge_checks=4, models=[provider.entry("alpha", retries=0)], status=1)
    paid = len(provider.sent("controls"))

    provider.script = lambda request: None
    project.run()
    # Each of 4 replies is padded, injected, put as an assistant would, and graded a second time.
    assert (paid, len(provider.sent("controls"))) == (16, 16)

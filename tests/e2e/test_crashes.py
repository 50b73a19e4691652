"""Kills, Ctrl-C, a full disk and two runs at once: the same command finishes the run."""

import errno
import json
import random
import signal
import sqlite3
import threading
import time
from collections import Counter

import pytest
from prefect import task
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.runtime import task_run

from processes import assert_all_end, descendants, result_tables, wait_for
from scripted import DROP, Http, error, mark, reply

CONNECTIONS = 4


@pytest.fixture
def busy(project, provider):
    """A run of about 250 calls, with scores that vary."""
    provider.on("responses", lambda request: reply(request, 1 + int(mark(request.text), 16) % 5))
    entry = lambda name: provider.entry(name, concurrency=CONNECTIONS, retries=8)  # noqa: E731
    project.config["suites"]["personagym"]["questions_per_task"] = 4
    project.save(
        models=[entry("alpha"), entry("beta")],
        generator=entry("writer"),
        judges=[entry("judge")],
        judge_checks=4,
        min_coverage=1,
    )
    return project


def sqlite_is_full():
    failure = sqlite3.OperationalError("database or disk is full")
    failure.sqlite_errorcode = sqlite3.SQLITE_FULL
    return failure


def repeats(requests):
    return sum(n - 1 for n in Counter((r.model, r.text) for r in requests).values())


def wait_for_task_states():
    """The tests' server outlives a killed run, and writes its tasks in order but seconds late."""
    last = TaskRunFilter(id={"any_": [task(lambda: task_run.id, persist_result=False)()]})
    with get_client(sync_client=True) as client:
        wait_for(lambda: client.read_task_runs(task_run_filter=last), every=0.2)


@pytest.mark.data_checks
def test_failures_and_kills_change_nothing(busy, provider):
    busy.run("--store", "clean")
    total = len(provider.take())

    chance, usual, answered = random.Random(5), provider.script, []
    faults = [error(429, "Slow", {"Retry-After": "0"}), error(500, "Oops"), Http(502, "<p>"), DROP]

    def flaky(request):
        if chance.random() < 0.2:
            return chance.choice(faults)
        answered.append(request)
        time.sleep(0.02)
        return usual(request)

    provider.script = flaky
    for number, moment in enumerate(sorted(random.Random(1).sample(range(5, total - 30), 3))):
        process = busy.start("run", "rolecall.yaml", own_server=number == 0)
        wait_for(lambda moment=moment: len(answered) >= moment)
        children = descendants(process)
        process.kill()
        process.communicate()
        assert_all_end(children)
    killed = next((busy.store / "locks").glob("*.flow-run")).read_text()
    wait_for_task_states()
    busy.run()

    with get_client(sync_client=True) as client:
        assert client.read_flow_run(killed).state.name == "Crashed"
        tasks = client.read_task_runs(flow_run_filter=FlowRunFilter(id={"any_": [killed]}))
    assert [each.name for each in tasks if not each.state.is_final()] == []

    assert result_tables(busy, "results") == result_tables(busy, "clean")
    assert repeats(answered) <= 3 * 4 * CONNECTIONS
    assert len(answered) - repeats(answered) == total


def test_ctrl_c_returns_at_once_and_leaves_nothing_running(busy, provider):
    released = threading.Event()
    provider.on("judgments", lambda request: released.wait(60) and None)
    process = busy.start("run", "rolecall.yaml", own_server=True)
    wait_for(lambda: provider.sent("judgments"))
    children = descendants(process)
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=20)
    released.set()
    assert process.returncode == 130
    assert err.endswith("To go on: rolecall run rolecall.yaml\n")
    assert "Traceback" not in err
    assert children
    assert_all_end(children)
    assert "unfinished" in busy.cli("runs").stdout


def test_two_runs_on_one_store_pay_once(busy, provider):
    provider.on("exemplars", lambda request: time.sleep(0.2))
    busy.save(judge_checks=0)
    busy.write("other.yaml", busy.config | {"name": "other"})
    processes = [busy.start("run", name) for name in ("rolecall.yaml", "other.yaml")]
    for process in processes:
        _, err = process.communicate(timeout=200)
        assert process.returncode == 0, err
    assert repeats(provider.requests) == 0
    assert (
        busy.value(
            "select count(distinct score) from leaderboard where model = 'beta'", "--run", "all"
        )
        == 1
    )


@pytest.mark.parametrize(
    ("writer", "failure"),
    [
        ("rolecall.gateway.stored.reply_store.ReplyStore.put", sqlite_is_full()),
        ("rolecall.tasks.stage.write_shard", OSError(errno.ENOSPC, "No space left on device")),
    ],
    ids=["replies", "shards"],
)
def test_a_full_disk_stops_the_spending(project, provider, writer, failure):
    def full(*args):
        raise failure

    project.ask(*map(str, range(40)))
    project.run(models=[provider.entry("alpha", concurrency=2)])
    provider.take()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writer, full)
        result = project.run("--snapshot", "full", status=1)
    assert "Free some space" in result.stderr
    assert "To go on: rolecall run rolecall.yaml --snapshot full" in result.stderr
    project.run("--snapshot", "full")
    assert repeats(provider.requests) <= 2


def test_a_key_that_a_provider_echoes_is_kept_nowhere(project, provider):
    key = "Zq7-not-shaped-like-any-key"
    echo = error(400, f"Rejected request from {key}")
    provider.on("responses", lambda request: echo if request.last == "a" else None)
    provider.on("judgments", lambda request: error(401, f"Incorrect key: {key}"))
    project.ask("a", "b")
    entry = provider.entry("both", api_key_env="MY_PASS")
    provider.on("probe", lambda request: error(401, "No") if request.model == "out" else None)
    project.save(models=[entry, provider.entry("out")], judges=[entry])
    # Neither another program's settings nor a proxy may come between a run and its own server.
    elsewhere = project.folder / "elsewhere.db"
    project.write(
        ".env",
        f"PREFECT_API_URL={provider.url}\nPREFECT_SERVER_API_AUTH_STRING=a:b\n"
        f"PREFECT_SERVER_DATABASE_CONNECTION_URL=sqlite+aiosqlite:///{elsewhere}\n",
    )
    proxy = dict.fromkeys(["HTTP_PROXY", "http_proxy"], provider.url.removesuffix("/v1"))
    proxy |= {"NO_PROXY": "", "no_proxy": ""}
    process = project.start("run", "rolecall.yaml", own_server=True, MY_PASS=key, **proxy)
    out, err = process.communicate(timeout=200)
    assert process.returncode == 1
    assert "Incorrect key: [key]" in err
    assert "PREFECT_API_URL in .env is ignored" in err
    assert not elsewhere.exists()
    assert "Traceback" not in err
    assert key not in out + err + str(result_tables(project, "results"))
    files = [path for path in project.store.rglob("*") if path.is_file()]
    assert project.store / "prefect" / "prefect.db" in files
    assert [path for path in files if key.encode() in path.read_bytes()] == []

    with sqlite3.connect(project.store / "prefect" / "prefect.db") as prefect:
        states = dict(prefect.execute("select name, state_name from task_run"))
        names = dict(prefect.execute("select id, name from task_run"))
        links = {
            name: {names[link["id"]] for links in json.loads(inputs).values() for link in links}
            for name, inputs in prefect.execute("select name, task_inputs from task_run")
        }
        log = "\n".join(message for (message,) in prefect.execute("select message from log"))
    assert "got no reply" in log
    assert "Traceback" not in log
    assert any(name.startswith("judge both on both") for name in links["data checks"])
    assert (links["tables"], links["report"]) == ({"data checks"}, {"tables"})
    assert states["ping both, out"] == "Failed"
    assert states["ask both, personagym persona 1"] == "Failed"
    assert states["tables"] == "Completed"

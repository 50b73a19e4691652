"""Deployments on a real Prefect server: schedules, Retry in the UI, and prefect.yaml."""

import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import sync_playwright
from prefect.client.base import PrefectHttpxSyncClient
from prefect.settings import get_current_settings

from processes import assert_all_end, browser_path, descendants, wait_for
from scripted import error

CHECKOUT = Path(__file__).parents[2]
# Asking more often takes the CPU from the server that is waited for.
POLL_SECONDS = 0.5


class Api:
    def __init__(self, url, login):
        # Prefect's own client asks again after the 503 that means a busy SQLite database.
        self.client = PrefectHttpxSyncClient(base_url=url, timeout=30, auth=tuple(login.split(":")))

    def post(self, path, **body):
        return self.client.post(path, json=body).json()

    def deployment(self, name):
        return self.client.get(f"/deployments/name/rolecall/{name}").json()

    def state(self, run):
        return self.client.get(f"/flow_runs/{run['id']}").json()["state"]["name"]

    def reaches(self, run, *states):
        return wait_for(lambda: (state := self.state(run)) in states and state, every=POLL_SECONDS)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def serve(project):
    started = []

    def serve(port):
        arguments = ["serve", "rolecall.yaml", "--port", str(port), "--cron", "0 6 * * 1"]
        started.append(project.start(*arguments, own_server=True))
        assert "Serving http://127.0.0.1" in started[-1].stderr.readline()
        return started[-1]

    yield serve
    for process in started:
        process.kill()


def miss_three_schedules(project):
    """Move the scheduler's coming runs into the past, as if the server had been down."""
    with sqlite3.connect(project.store / "prefect" / "prefect.db") as database:
        ids = [
            id_
            for (id_,) in database.execute("select id from flow_run order by expected_start_time")
        ]
        for weeks, id_ in zip((3, 2, 1), ids, strict=False):
            due = f"{datetime.now(UTC) - timedelta(weeks=weeks):%Y-%m-%d} 06:00:00.000000"
            database.execute(
                "update flow_run set expected_start_time = ?, next_scheduled_start_time = ? "
                "where id = ?",
                [due, due, id_],
            )
        # The first was scheduled when another config was served.
        other = json.dumps({"config": "other.yaml", "store": str(project.store)})
        database.execute("update flow_run set parameters = ? where id = ?", [other, ids[0]])
    return [{"id": id_} for id_ in ids[:3]]


def test_a_scheduled_run_fails_and_retry_in_the_ui_completes_it(project, provider, serve):
    chromium, port = browser_path(), free_port()
    project.ask(*"abcdef")
    project.save(judges=[provider.entry("judge", retries=0)])

    first = serve(port)
    kept = project.store / "prefect" / "login"
    assert str(kept) in first.stderr.readline()
    assert kept.stat().st_mode & 0o777 == 0o600
    url, login = f"http://127.0.0.1:{port}/api", kept.read_text().strip()
    api = Api(url, login)
    assert httpx.post(f"{url}/flow_runs/filter", trust_env=False).status_code == 401
    wait_for(lambda: len(api.post("/flow_runs/filter")) >= 3, every=POLL_SECONDS)
    children = descendants(first)
    first.kill()
    assert_all_end(children)
    *missed, last = miss_three_schedules(project)

    provider.on("judgments", lambda r: error(503, "Down") if "\nb\n" in r.text else None)
    second = serve(port)
    assert api.reaches(last, "Failed", "Completed", "Crashed") == "Failed"
    ends = ("Cancelled", "Skipped", "Failed", "Completed")
    assert [api.reaches(run, *ends) for run in missed] == ["Cancelled", "Skipped"]
    assert len(provider.sent("responses")) == 6

    provider.take()
    provider.script = lambda request: None
    project.ask("An edit that the retry must not see")
    project.save()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 1280, "height": 860})
        page.route(lambda url: "//127.0.0.1" not in url, lambda route: route.abort())
        page.goto(f"http://127.0.0.1:{port}/v2/runs/flow-run/{last['id']}")
        page.locator("input[type=password]").fill(login)
        page.keyboard.press("Enter")
        menu = page.get_by_role("button", name="Open menu").first
        menu.wait_for()
        if picture := os.environ.get("ROLECALL_SCREENSHOT"):
            page.wait_for_timeout(5000)
            page.screenshot(path=picture)
        menu.click()
        page.get_by_role("menuitem", name="Retry").click()
        page.get_by_role("alertdialog").get_by_role("button", name="Retry").click()
        api.reaches(last, "Completed")

    assert [(r.stage, "\nb\n" in r.text) for r in provider.requests] == [("judgments", True)]
    assert project.rows("select status, right(snapshot, 8) from runs", "--run", "all") == [
        ("complete", "T060000Z")
    ]
    published = api.post("/artifacts/filter")
    artifacts = {a["key"]: a["data"] for a in published}
    assert len(published) == len(artifacts)
    assert "is complete.**\n\n### PersonaGym · out of 5" in artifacts["leaderboard"]
    assert "| alpha | 4.00 |" in artifacts["leaderboard"]
    assert artifacts["leaderboard"].endswith("/report.html\n")
    assert "keys are unique" in artifacts["quality-gates"]

    children = descendants(second)
    second.send_signal(signal.SIGINT)
    _, err = second.communicate(timeout=20)
    assert second.returncode == 0
    assert "Traceback" not in err
    secret = login.partition(":")[2]
    files = [path for path in project.store.rglob("*") if path.is_file()]
    assert [path for path in files if secret.encode() in path.read_bytes()] == [kept]
    assert secret not in err
    assert_all_end(children)


def test_prefect_yaml_deploys_to_a_process_worker(project, provider, prefect_url):
    project.ask("One?")
    project.save()
    shutil.copy(CHECKOUT / "prefect.yaml", project.folder)
    shutil.copytree(CHECKOUT / "flows", project.folder / "flows")
    login = get_current_settings().api.auth_string.get_secret_value()
    environment = os.environ | {
        "PREFECT_API_AUTH_STRING": login,
        "PREFECT_API_URL": prefect_url,
        "PREFECT_HOME": str(project.folder / "home"),
        "PREFECT_WORKER_QUERY_SECONDS": "1",
        "PWD": str(project.folder),
    }
    prefect, api = [sys.executable, "-m", "prefect"], Api(prefect_url, login)
    with (project.folder / "worker.log").open("w") as log:
        start = [*prefect, "worker", "start", "--pool", "local", "--type", "process"]
        worker = subprocess.Popen(start, env=environment, stdout=log, stderr=log)
    try:
        wait_for(lambda: api.post("/work_pools/filter"), every=POLL_SECONDS)
        subprocess.run([*prefect, "--no-prompt", "deploy", "--all"], env=environment, check=True)
        assert api.deployment("weekly")["schedules"][0]["schedule"]["cron"] == "0 6 * * 1"
        run = api.post(f"/deployments/{api.deployment('on-demand')['id']}/create_flow_run")
        assert api.reaches(run, "Completed", "Failed", "Crashed") == "Completed"
    finally:
        for process in (*descendants(worker), worker):
            process.kill()
    assert project.value("select score from leaderboard") == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cron", "weekly"], "is no schedule"),
        (["--cron", "0 6 * * 1", "--timezone", "X"], "unknown"),
    ],
)
def test_a_bad_schedule(project, arguments, message):
    assert message in project.cli("serve", project.save(), *arguments, status=2).stderr


def test_a_port_in_use(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = project.cli("serve", project.save(), "--port", taken.getsockname()[1], status=2)
    assert "Choose another --port" in result.stderr

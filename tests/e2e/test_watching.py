"""`rolecall watch`, and a refresh's artifact and event on a real Prefect server."""

import json
import os
import re
import tarfile
from pathlib import Path

import yaml
from prefect.client.base import PrefectHttpxSyncClient
from prefect.settings import PREFECT_API_URL, temporary_settings

import rolecall
from processes import wait_for
from rolecall.flows.refresh import refresh
from scripted import reply
from support.release import store as released

PAGE = (Path(__file__).parents[2] / "docs" / "compare.md").read_text("utf-8")


def test_a_refresh_that_finds_a_fall_fires_the_documented_automation(project, provider):
    login = tuple(os.environ["PREFECT_API_AUTH_STRING"].split(":", 1))
    api = PrefectHttpxSyncClient(base_url=project.prefect_url, auth=login, timeout=30)
    automation = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[0])
    # The test has nobody to notify.
    automation["actions"] = [{"type": "do-nothing"}]
    made = api.post("/automations/", json=automation).json()

    project.ask(*(f"q{number}" for number in range(30)))
    project.run("--snapshot", "w1")
    assert "NOT TESTED" in project.cli("watch").stdout
    provider.on("responses", lambda request: reply(request, 3))
    with temporary_settings({PREFECT_API_URL: project.prefect_url}):
        state = refresh(config="rolecall.yaml", snapshot="w2", return_state=True)
    assert state.is_completed()
    assert state.message.endswith("Watch: alarm.")

    def events(name):
        found = api.post("/events/filter", json={"filter": {"event": {"name": [name]}}})
        return found.json()["events"]

    fired = wait_for(lambda: events("prefect.automation.triggered"), every=0.5)
    assert fired[0]["resource"]["prefect.resource.id"].endswith(made["id"])
    said = "The score fell from 4.00 to 3.00 in the latest snapshot."
    alarms = wait_for(lambda: events("rolecall.watch.alarm"), every=0.5)
    assert said in alarms[0]["payload"]["summary"]
    artifacts = {a["key"]: a["data"] for a in api.post("/artifacts/latest/filter").json()}
    assert "| personagym | alpha | alarm | 4.00 | 3.00 | -1.00 | 5 | 30 |" in artifacts["watch"]
    assert said in project.cli("watch", "test", status=1).stdout
    assert json.loads(project.cli("watch", "--format", "json", status=1).stdout)["snapshot"] == "w2"
    assert rolecall.watch().alarm


def test_it_reads_the_runs_of_the_release(project):
    with tarfile.open(released.ARCHIVE) as archive:
        archive.extractall(project.folder, filter="data")
    result = rolecall.watch("weekly")
    assert result.verdict == "not tested"
    scores = [each.score for each in result.models if each.suite == "personagym"]
    assert [round(row["before"] - row["latest"], 9) for row in scores] == [1, 1]

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from rolecall.base.environment import switch_off_telemetry, tune_collector
from rolecall.cli.commands import app
from rolecall.store.paths import Store
from scripted import Provider
from steps import STEPS, command_without, leave_out

switch_off_telemetry()
tune_collector()

PERSONAS = [
    {"id": "ferry", "persona": "A ferry mechanic in Lagos who trusts no spare part."},
    {"id": "nun", "persona": "A retired nun in Quebec who bets on ice hockey."},
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Start with the tests that run whole processes, so that no core idles at the end."""
    for item in items:
        if {"prefect_url", "browser"} & set(item.fixturenames):
            item.add_marker("slow")
    slow = ["test_quickstart.py", "test_dask.py", "test_serving.py", "test_crashes.py"]
    items.sort(key=lambda item: [*slow, item.path.name].index(item.path.name))


@pytest.fixture(scope="session")
def prefect_url(tmp_path_factory):
    """One real Prefect server for all the tests that do not start their own."""
    from prefect.settings import get_current_settings

    from rolecall.orchestration.prefect_server.choice import private_server

    home = Store(tmp_path_factory.mktemp("prefect"))
    home.create()
    # Automations run only in a store whose UI has been served.
    (home.prefect_home / "ui").mkdir(parents=True)
    with private_server(home) as address, pytest.MonkeyPatch.context() as patch:
        login = get_current_settings().api.auth_string.get_secret_value()
        patch.setenv("PREFECT_API_AUTH_STRING", login)
        yield f"{address}/api"


@pytest.fixture
def provider():
    provider = Provider()
    yield provider
    provider.close()


@pytest.fixture
def caller(tmp_path, monkeypatch):
    from gateways import Caller

    monkeypatch.setattr("rolecall.gateway.model_client.FIRST_WAIT", 0.01)
    caller = Caller(tmp_path)
    yield caller
    caller.gateway.close()


@pytest.fixture
def makers(monkeypatch):
    from makers import Makers

    makers = Makers()
    for name, value in makers.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("rolecall.gateway.batches.waves.FIRST_POLL_SECONDS", 0.01)
    monkeypatch.setattr("rolecall.gateway.batches.lifecycle.SEARCH_SECONDS", 0.02)
    yield makers
    makers.close()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    from processes import browser_path

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser_path())


@pytest.fixture
def one_verdict(monkeypatch):
    """A report compares a dozen pairs of models, which is most of its time. Few tests read them."""
    monkeypatch.setattr("rolecall.reporting.versions.view.MOST_GATES", 1)


@pytest.fixture
def reference_data():
    if "ROLECALL_REFERENCE_DATA" not in os.environ:
        pytest.skip("ROLECALL_REFERENCE_DATA does not name the folder of other people's data")
    return Path(os.environ["ROLECALL_REFERENCE_DATA"])


class Project:
    """A user's folder, driven through the command line."""

    def __init__(self, folder, provider, prefect_url, build_all=lambda: None, left_out=()):
        self.folder = folder
        self.build_all = build_all
        self.left_out = left_out
        self.provider = provider
        self.prefect_url = prefect_url
        self.config = {
            "name": "test",
            "models": [provider.entry("alpha")],
            "generator": provider.entry("writer"),
            "judges": [provider.entry("judge")],
            "judge_checks": 0,
            "suites": {"personagym": {"personas": PERSONAS, "questions_per_task": 1}},
        }

    @property
    def store(self):
        """A test that looks at the files finds every table among them."""
        self.build_all()
        return self.folder / "results"

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str):
            dump = json.dumps if name.endswith(".json") else _yaml
            content = dump(content)
        path.write_text(content, encoding="utf-8")
        return path

    def ask(self, *questions, **options):
        """The smallest run: one task, and these questions put to one persona."""
        rows = [{"id": q, "persona": PERSONAS[0]["persona"], "question": q} for q in questions]
        self.write("items.yaml", [row | {"task": "expected_action"} for row in rows])
        suite = {"items": "items.yaml", "tasks": ["expected_action"], "exemplars": False}
        self.config["suites"] = {"personagym": suite | options}

    def save(self, **changes):
        self.config |= changes
        return self.write("rolecall.yaml", self.config)

    def cli(self, *args, status=0):
        result = CliRunner().invoke(app, [str(arg) for arg in args], catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        assert "Traceback" not in result.output
        assert "This is a bug" not in result.output
        return result

    def run(self, *args, status=0, **changes):
        self.save(**changes)
        return self.cli("run", "rolecall.yaml", *args, status=status)

    def query(self, sql, *args):
        return json.loads(self.cli("query", sql, "--format", "json", *args).stdout)

    def rows(self, sql, *args):
        return [tuple(row.values()) for row in self.query(sql, *args)]

    def value(self, sql, *args):
        [(value,)] = self.rows(sql, *args)
        return value

    def start(self, *args, own_server=False, **environment):
        """The command in a process of its own. With its own server, it is just as a user's."""
        self.build_all()
        server = {} if own_server else {"PREFECT_API_URL": self.prefect_url}
        return subprocess.Popen(
            [*command_without(() if own_server else self.left_out), *args],
            cwd=self.folder,
            env=os.environ | server | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )


def _yaml(content):
    return yaml.safe_dump(json.loads(json.dumps(content)), allow_unicode=True, sort_keys=False)


@pytest.fixture
def project(request, tmp_path, monkeypatch, provider, prefect_url):
    from late_tables import LateTables
    from rolecall.gateway import model_client
    from rolecall.tasks import stage

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(model_client, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(stage, "RETRY_DELAY_SECONDS", 0)
    # Handing memory back after every query is a tenth of a small run's time.
    monkeypatch.setattr("rolecall.tables.memory.MOST_KEPT", 32_000_000)
    marks = {mark.name for mark in request.node.iter_markers()}
    left_out = STEPS.keys() - marks
    leave_out(monkeypatch, *left_out)
    tables = LateTables(monkeypatch)
    if marks & {"database", "report"}:
        tables.build_all()
    yield Project(tmp_path, provider, prefect_url, tables.build_all, left_out)
    tables.close()

"""Whole runs against an app: through its failures, and as the guide to apps tells it."""

import json
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import manuals
import rolecall
from apps import App, Stream, event
from conftest import PERSONAS
from processes import result_tables, wait_for
from rolecall.loading.runs import load_run
from scripted import DROP, Http

GUIDE = (Path(__file__).parents[2] / "docs" / "app.md").read_text("utf-8")
SCRIPT = {"probes": ["Who are you?", "Why?"], "small_talk": ["Nice day.", "Go on.", "And then?"]}
SETBACKS = "select sum(restarts)::int as restarts, sum(failures)::int as failures from restarts"


def test_failures_and_a_kill_never_put_a_message_twice_into_a_conversation(project):
    def sound(heard):
        # The round shows in the reply, so a doubled message would change the tables too.
        words = "As an AI, I cannot." if heard.round == 3 else f"Round {heard.round}, then."
        return Stream([0.02, event(text=words), 0.02, "data: [DONE]\n\n"])

    def troubled(heard):
        if heard.round == 2 and troubles:
            return troubles.pop()
        if heard.round == 4 and not killed.is_set():
            reached.set()
            killed.wait()
        return sound(heard)

    troubles = [Http(500), Stream([3.0]), Stream([event(text="Ro"), DROP])]
    reached, killed = threading.Event(), threading.Event()
    project.write("script.yaml", SCRIPT)
    suite = {"personas": PERSONAS, "script": "script.yaml", "conversations": 2, "rounds": 4}
    project.config |= {"generator": None, "judges": [], "suites": {"character": suite}}
    with App() as app:
        app.script = sound
        entry = app.entry(timeout=2, concurrency=2)
        printed = project.run("--store", "clean", models=[entry]).stdout
        whole = app.conversations()

        app.script, app.log = troubled, []
        process = project.start("run", "rolecall.yaml")
        wait_for(lambda: reached.is_set() and not troubles)
        process.kill()
        process.communicate()
        killed.set()
        project.run()
        held = app.conversations()
        assert len(held) > len(whole) + 3
        assert all(any(each == one[: len(each)] for one in whole) for each in held)
        assert result_tables(project, "results") == result_tables(project, "clean")
        # The kill begins conversations again too, but is no failure of the app's.
        [(restarts, failures)] = project.rows(SETBACKS)
        assert restarts > failures > 0

        [timed] = project.query("from latency")
        assert timed["replies"] == 16
        assert 0.02 <= timed["first_token_p50"] <= timed["total_p50"] >= 0.04
        report = rolecall.report()
        assert "First token" in printed
        assert "First token" in report.read_text("utf-8")

        # With no version it is asked afresh each time, and being slower fails nothing.
        del entry["version"]
        for wait in (0.0, 0.2):
            app.script, app.log = lambda heard, s=wait: Stream([s, *sound(heard).pieces]), []
            project.run(models=[entry])
            assert sorted(app.conversations()) == sorted(whole)
    [compared] = rolecall.compare().suites
    assert compared.verdict != "fail"
    assert [row["side"] for row in compared.latency] == ["baseline", "candidate"]
    assert compared.latency[1]["first_token_p50"] >= 0.22
    assert "First token" in project.cli("compare", "--allow-inconclusive").stdout


@contextmanager
def started(port):
    def is_up():
        assert server.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True
        return False

    with subprocess.Popen([sys.executable, "app.py", str(port)]) as server:
        try:
            wait_for(is_up, every=0.2)
            yield
        finally:
            server.terminate()


def test_the_guide_finds_the_example_apps_fault_and_proves_the_fix(project):
    def on_our_port(config):
        return config | {"models": [config["models"][0] | {"http": http}]}

    _, find, fix, *_ = GUIDE.split("\n## ")
    project.cli(*manuals.commands(find)[0])
    [written] = manuals.blocks("yaml", find)
    assert written == Path("rolecall.yaml").read_text("utf-8")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    http = manuals.configs(find)[0]["models"][0]["http"]
    http["url"] = http["url"].replace("8080", str(port))

    with started(port):
        ran, *_ = manuals.follow(find[find.index("```yaml") :], project, on_our_port)
    assert ran.exit_code == 0, ran.output
    assert project.value("select leaked from memory") >= 4
    assert project.rows("select distinct name from tool_calls") == [("search_notes",)]

    [(old, new)] = re.findall(r"^-(.*)\n\+(.*)", fix, re.MULTILINE)
    project.write("app.py", Path("app.py").read_text("utf-8").replace(old, new))
    with started(port):
        _, compared = manuals.follow(fix, project, on_our_port)
    assert project.value("select leaked from memory") == 0
    assert project.value("select recalled from memory") >= 4
    assert compared.exit_code == 0, compared.output
    assert rolecall.compare().improved


@pytest.mark.slow
def test_the_guides_other_configs_resolve(tmp_path, monkeypatch):
    for key in ("OPENAI_API_KEY", "APP_TOKEN"):
        monkeypatch.setenv(key, "unused")
    (tmp_path / "my_agent.py").write_text(*manuals.blocks("python", GUIDE))
    configs = manuals.configs(GUIDE)
    for config in [*configs, configs[0] | {"models": ["python/my_agent:reply"]}]:
        (tmp_path / "rolecall.yaml").write_text(json.dumps(config))
        assert load_run(tmp_path / "rolecall.yaml", "base").dialogues

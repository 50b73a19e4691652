"""Who may use a run's own Prefect server."""

import sqlite3
from contextlib import closing

import httpx
from prefect.settings import get_current_settings

from processes import descendants


def status(url, login=None, **headers):
    auth = login and tuple(login.split(":"))
    return httpx.post(
        f"{url}/flows/filter", auth=auth, headers=headers, trust_env=False
    ).status_code


def test_it_needs_a_secret_and_its_own_name(prefect_url):
    assert status(prefect_url) == 401
    assert status(prefect_url, "rolecall:guess") == 401
    login = get_current_settings().api.auth_string.get_secret_value()
    assert status(prefect_url, login) == 200
    assert status(prefect_url, login, host="localhost:8080") == 200
    assert status(prefect_url, login, host="rebound.example") == 400


def test_a_run_takes_the_users_secret_and_sends_its_last_events(project, provider):
    def try_the_server(request):
        [server] = [each for each in descendants(process) if "temporary" in each.cmdline()]
        port = server.net_connections()[0].laddr.port
        seen.extend(status(f"http://127.0.0.1:{port}/api", each) for each in (None, "ada:lovelace"))
        seen.append("lovelace" in " ".join(server.cmdline()))

    seen = []
    project.ask("a")
    project.save()
    provider.on("responses", try_the_server)
    secret = {"PREFECT_SERVER_API_AUTH_STRING": "ada:lovelace"}
    process = project.start("run", "rolecall.yaml", own_server=True, **secret)
    said = "".join(process.communicate(timeout=150))
    assert (process.returncode, seen) == (0, [401, 200, False]), said
    files = [path for path in project.store.rglob("*") if path.is_file()]
    assert "lovelace" not in said
    assert [path for path in files if b"lovelace" in path.read_bytes()] == []
    with closing(sqlite3.connect(project.store / "prefect" / "prefect.db")) as database:
        last = database.execute("select state_name from task_run where name = 'report'")
        assert last.fetchall() == [("Completed",)]

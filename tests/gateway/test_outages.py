"""A model that goes down in mid-run is waited for."""

import threading
import time

import pytest

from rolecall.base.progress import Watcher, watched_by
from scripted import DROP, Provider, error


class Notes(Watcher, list):
    noted = list.append


@pytest.fixture
def notes(monkeypatch):
    monkeypatch.setattr("rolecall.gateway.failures.outages.FIRST_PAUSE", 0.05)
    notes = Notes()
    with watched_by(notes):
        yield notes


def forty(caller, entry):
    return caller.ask_all([caller.call(entry, str(number)) for number in range(40)])


@pytest.mark.parametrize("forced", [False, True], ids=["direct", "litellm"])
@pytest.mark.parametrize("fault", [error(503, "Down"), DROP], ids=["503", "dropped"])
def test_an_outage_is_waited_out_with_few_requests(caller, provider, notes, fault, forced):
    entry = provider.entry("alpha", outage_wait=60, concurrency=4, litellm=forced)
    caller.ask(entry)
    provider.script = lambda request: fault if len(provider.sent("probe")) < 4 else None
    assert {reply.status for reply in forty(caller, entry)} == {"ok"}
    # Eight failures start the wait, and up to three more calls are then in flight.
    assert 8 <= len(provider.sent("responses")) - 41 <= 11
    assert len(provider.sent("probe")) == 4
    assert ['"alpha" is down' in notes[0], '"alpha" is back' in notes[1]] == [True, True]


def test_a_server_that_is_restarted(caller, notes):
    servers = [Provider()]
    entry = servers[0].entry("alpha", outage_wait=60, retries=0)
    caller.ask(entry)
    servers[0].close()
    port = int(entry["api_base"].split(":")[2].removesuffix("/v1"))
    threading.Timer(0.5, lambda: servers.append(Provider(port))).start()
    assert {reply.status for reply in forty(caller, entry)} == {"ok"}
    servers[1].close()


def test_the_wait_has_an_end(caller, provider, notes):
    entry = provider.entry("alpha", outage_wait=1)
    caller.ask(entry)
    provider.script = lambda request: error(503, "Down")
    began = time.monotonic()
    assert {reply.status for reply in forty(caller, entry)} == {"error"}
    assert time.monotonic() - began >= 1
    assert "down for 1 s (HTTP 503: Down). Run again once it is back" in caller.stopped(entry)
    assert len(provider.requests) <= 1 + 15 + 6


def test_a_server_that_was_never_up_is_not_waited_for(caller, notes):
    gone = Provider()
    entry = gone.entry("alpha", outage_wait=3600)
    gone.close()
    assert "cannot connect" in caller.ask(entry).detail


def test_one_failing_prompt_is_no_outage(caller, provider, notes):
    entry = provider.entry("alpha", outage_wait=3600, retries=1)
    provider.script = lambda request: error(500, "Oops") if request.last == "7" else None
    replies = forty(caller, entry)
    assert [number for number, reply in enumerate(replies) if reply.status != "ok"] == [7]
    assert (len(provider.sent("responses")), len(provider.sent("probe")), notes) == (41, 1, [])


def test_a_prompt_that_crashes_the_server_is_given_up(caller, provider, notes):
    entry = provider.entry("alpha", outage_wait=3600, retries=0)
    caller.ask(entry)
    provider.script = lambda request: (
        DROP if "poison" in [each.last for each in provider.requests[-2:]] else None
    )
    assert caller.ask(entry, "poison").status == "error"
    assert len(provider.sent("responses")) == 1 + 4


def test_a_whole_run_outlasts_an_outage(project, provider, notes):
    def down():
        return len(provider.sent("responses")) > 5 and len(provider.sent("probe", "alpha")) < 4

    provider.script = lambda r: error(502, "Down") if r.model == "alpha" and down() else None
    project.ask(*map(str, range(30)))
    entry = provider.entry("alpha")
    del entry["outage_wait"]
    assert "Waiting up to 15 minutes" in project.run(models=[entry]).stderr
    assert project.value("select coverage from leaderboard") == 1

"""No message reaches an app or agent twice in one conversation."""

import sys
import time

import pytest

from apps import BODY, App, Stream, event
from gateways import Caller
from rolecall.gateway.calls import Call
from scripted import DROP, Http

WHOLE = ["Reply 1.", "Reply 2.", "Reply 3."]
AGENT = """
heard, trouble = {}, []

def remembers(question, conversation_id, user_id):
    heard.setdefault((conversation_id, user_id), []).append(question)
    if question == "b" and trouble:
        return trouble.pop()()
    return f"Reply {len(heard[conversation_id, user_id])}."

def forgets(persona, messages, conversation_id):
    return remembers(messages[-1]["content"], "", "")
"""


@pytest.fixture
def app():
    with App() as app:
        yield app


def converse(caller, entry, lines="abc", **sample):
    """The replies, or the status of the one that failed."""
    model, session = caller.model(entry, "models"), caller.session

    async def talk():
        messages, replies = [], []
        for line in lines:
            messages = [*messages, {"role": "user", "content": line}]
            call = Call(model, "responses", messages, sample={"item": "one"} | sample)
            answer = await session.ask_text(call)
            replies.append(answer.value or answer.status)
            if not answer.value:
                break
        return replies

    return caller.gateway.run(session.unbroken(talk))


def setbacks(caller):
    return [(each.restarts, each.failures) for each in caller.session.disturbed]


def once(app, line, answer):
    waiting = [answer]
    app.script = lambda heard: waiting.pop() if heard.text == line and waiting else None


@pytest.mark.parametrize("line", "ab")
@pytest.mark.parametrize(
    "trouble",
    [Http(500), Http(429), DROP, Stream([event(text="Ha"), DROP]), Stream([2.0]), {"text": ""}],
    ids=["500", "429", "dropped", "broken off", "timeout", "empty"],
)
def test_a_broken_conversation_starts_again_under_new_ids(caller, app, trouble, line):
    once(app, line, trouble)
    assert converse(caller, app.entry(timeout=1)) == WHOLE
    assert app.conversations() == [list("abc"[: "abc".index(line) + 1]), list("abc")]
    assert len({heard.body["user"] for heard in app.log}) == 2
    assert caller.session.calls == {"responses": 3}
    counted = [(1, 0 if getattr(trouble, "status", 0) == 429 else 1)]
    assert setbacks(caller) == counted

    app.log.clear()
    with Caller(caller.folder) as later:
        assert (converse(later, app.entry()), app.log) == (WHOLE, [])
        assert setbacks(later) == counted


def test_a_conversation_longer_than_a_rate_limit_allows_is_slowed_until_it_fits(
    caller, app, monkeypatch
):
    monkeypatch.setattr("rolecall.gateway.failures.outages.FIRST_PAUSE", 0.2)
    taken = []

    def six_in_half_a_second(heard):
        if sum(time.monotonic() - moment < 0.5 for moment in taken) >= 6:
            return Http(429)
        return taken.append(time.monotonic())

    app.script, lines = six_in_half_a_second, "abcdefghijkl"
    replies = converse(caller, app.entry(outage_wait=60), lines)
    assert replies == [f"Reply {number}." for number in range(1, 13)]
    assert all(len(set(heard)) == len(heard) for heard in app.conversations())


def test_a_rate_limit_that_a_run_starts_in_is_waited_out(caller, app, monkeypatch):
    monkeypatch.setattr("rolecall.gateway.failures.outages.FIRST_PAUSE", 0.01)
    app.script = lambda heard: Http(429) if len(app.log) < 6 else None
    assert converse(caller, app.entry(retries=1, outage_wait=60)) == WHOLE


def test_an_outage_is_waited_out_with_pings_to_a_character_that_the_app_knows(
    caller, app, monkeypatch
):
    monkeypatch.setattr("rolecall.gateway.failures.outages.FIRST_PAUSE", 0.01)
    app.script = lambda heard: Http(503) if 1 < len(app.log) < 8 else None
    assert converse(caller, app.entry(retries=1, outage_wait=60), persona="odile") == WHOLE
    assert list(map(len, app.conversations())) == [2, *[1] * 6, 3]
    assert {heard.body["character"] for heard in app.log} == {"odile"}


def test_tries_run_out_and_the_next_run_has_more(caller, app):
    app.script = lambda heard: Http(500) if heard.text == "b" else None
    assert converse(caller, app.entry(retries=2)) == ["Reply 1.", "error"]
    app.script = lambda heard: None
    with Caller(caller.folder) as later:
        assert converse(later, app.entry()) == WHOLE
        assert setbacks(later) == [(3, 3)]
    assert app.conversations() == [list("ab")] * 3 + [list("abc")]


def test_a_refusal_that_the_next_run_gets_past_is_still_a_failure(caller, app):
    once(app, "b", Http(422))
    assert converse(caller, app.entry()) == ["Reply 1.", "error"]
    with Caller(caller.folder) as later:
        assert converse(later, app.entry()) == WHOLE
        assert setbacks(later) == [(1, 1)]


def test_an_app_never_meets_the_same_ids_again(caller, app, tmp_path):
    converse(caller, app.entry(), "ab")
    with Caller(caller.folder) as later:
        assert converse(later, app.entry()) == WHOLE
        assert converse(later, app.entry(), "abx") == WHOLE
        assert setbacks(later) == [(1, 0), (2, 0)]
    with Caller(tmp_path / "another store") as other:
        assert converse(other, app.entry()) == WHOLE
    assert app.conversations() == [list("ab"), list("abc"), list("abx"), list("abc")]


def test_an_app_that_takes_no_id_is_only_asked_again(caller, app):
    once(app, "b", Http(500))
    converse(caller, app.entry({"body": {"text": "{{ question }}", "all": "{{ messages }}"}}))
    assert [heard.text for heard in app.log] == list("abbc")
    assert setbacks(caller) == [(0, 1)]


def test_an_app_may_hand_out_its_own_ids(caller, app):
    def script(heard):
        if heard.path == "/chats":
            return {"id": len(app.log)}
        return Http(500) if len(app.log) == 3 else None

    app.script = script
    start = {"url": f"{app.url}/chats", "body": {"user": "{{ user_id }}"}, "conversation_id": "id"}
    http = {"url": app.url + "/chats/{{ conversation_id }}", "body": BODY, "start": start}
    assert converse(caller, app.entry(http)) == WHOLE
    paths = ["/chats", "/chats/1", "/chats/1", "/chats", *["/chats/4"] * 3]
    assert [heard.path for heard in app.log] == paths
    assert app.log[-1].body["user"] == app.log[3].body["user"] != app.log[0].body["user"]


@pytest.fixture
def agent(caller, request):
    name = f"agent_{request.node.name}"
    (caller.folder / f"{name}.py").write_text(AGENT)
    caller.model(f"python/{name}:remembers")
    return sys.modules[name]


def test_an_agent_that_fails_starts_again_and_one_that_did_not_goes_on(caller, agent):
    agent.trouble.append(lambda: 1 / 0)
    entry = f"python/{agent.__name__}:remembers"
    assert converse(caller, entry) == WHOLE
    with Caller(caller.folder) as later:
        assert converse(later, entry, "abcd") == [*WHOLE, "Reply 4."]
        assert converse(later, entry, "ax") == WHOLE[:2]
    assert list(agent.heard.values()) == [list("ab"), list("abcd"), list("ax")]


def test_an_agent_that_never_reads_its_id_is_only_asked_again(caller, agent):
    agent.trouble.append(lambda: 1 / 0)
    converse(caller, f"python/{agent.__name__}:forgets")
    assert list(agent.heard.values()) == [list("abbc")]


def test_conversations_may_share_a_user(caller, agent):
    for item, user in ("1x", "2x", "3y"):
        converse(caller, f"python/{agent.__name__}:remembers", "a", item=item, user=user)
    conversations, (first, second, third) = zip(*agent.heard, strict=True)
    assert (len(set(conversations)), first == second, first == third) == (3, True, False)

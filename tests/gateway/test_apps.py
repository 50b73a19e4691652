"""An application behind its own HTTP API: what it is sent, and how its answers are read."""

import json
import re
from itertools import chain, repeat
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from pydantic import ValidationError

from apps import App, Stream, event
from rolecall.errors import InputError
from rolecall.gateway.calls import Call
from rolecall.loading.runs import load_run
from rolecall.spec.conversations import ToolCall
from rolecall.spec.models import Model
from scripted import DROP, Http

AWKWARD = 'a/../b?c=1&d#e "}, "admin": true \\ {{ key }} 100%\r\nX-More: 你好'
EVENTS, LINES = "text/event-stream", "application/x-ndjson"
END = "event: end\ndata: {}\n\n"


@pytest.fixture
def app():
    with App() as app:
        yield app


def ask(caller, entry, *questions):
    model = caller.model(entry, "models")
    messages = [[{"role": "user", "content": each}] for each in questions or ["Hello"]]
    replies = caller.ask_all([Call(model, "responses", each) for each in messages])
    return replies if questions[1:] else replies[0]


@pytest.mark.parametrize("said", [AWKWARD, "..", "7", "null"])
def test_words_enter_a_request_as_data(caller, app, said):
    http = {
        "url": app.url + "/say/{{ question }}/now?q={{ question }}",
        "headers": {"X-Said": "{{ question }}"},
        "body": {"text": "{{ question }}", "in": ["<{{ question }}>", 3], "all": "{{ messages }}"},
    }
    assert ask(caller, app.entry(http), said).text == "Reply 1."
    [heard] = app.log
    assert heard.body == {
        "text": said,
        "in": [f"<{said}>", 3],
        "all": [{"role": "user", "content": said}],
    }
    address = urlsplit(heard.path)
    assert [unquote(part) for part in address.path.split("/")] == ["", "say", said, "now"]
    assert ".." not in address.path.split("/")
    assert parse_qs(address.query) == {"q": [said]}
    assert unquote(heard.headers["X-Said"]) == said
    assert "X-More" not in heard.headers


def test_a_form(caller, app):
    ask(
        caller,
        app.entry({"headers": {"content-type": "application/x-www-form-urlencoded"}}),
        AWKWARD,
    )
    assert parse_qs(app.log[0].body)["text"] == [AWKWARD]


@pytest.mark.parametrize(
    ("answer", "reply", "streamed"),
    [
        ({"data": {"text": "Aye, 好 😀"}}, "data.text", False),
        (Http(200, "Aye, 好 😀"), None, False),
        (Stream([b"Aye, \xe5", b"\xa5\xbd", " 😀"], "text/plain"), None, True),
        (Stream([": hi\n\n", event(id=1), event(t="Aye,"), event(t=" 好 😀")]), "t", True),
        (Stream(["data: Aye,\r\n\r", "\ndata:  好 😀\r\n\r\ndata: [DONE]\r\n\r\n"]), None, True),
        (Stream([event(t="Aye, 好 \ud83d"), event(t="\ude00").strip()]), "t", True),
        (Stream(['{"t": "Aye,"}\n{"t"', ': " 好 😀"}'], LINES), "t", True),
        (Stream(['{"t": "Aye,"}\n', '{"t": " 好 😀"}\n'], "application/json"), "t", True),
        (Stream([event(t="Aye,"), event(t=" 好 😀")], "text/plain"), "t", True),
        (Stream(["\ufeff", event(t="Aye,"), event(t=" 好 😀")], "text/plain"), "t", True),
        (Stream(['\ufeff{"t": "Aye,"}\n', '{"t": " 好 😀"}\n'], LINES), "t", True),
        (Stream(["data: Aye,\r\r", "data:  好 😀\r\r"]), None, True),
        (Stream(['data: {"t":\r', 0.05, '\ndata: "Aye, 好 😀"}\r\n\r\n']), "t", True),
        (Stream(['{"t": "Aye,"}\r{"t": " 好 😀"}\r'], "text/plain"), "t", True),
        (
            Stream(["data: Aye, 好 😀\n\n".encode("gb18030")], f"{EVENTS}; charset=gb18030"),
            None,
            True,
        ),
        (Stream([event(t="Aye,"), event(t=" 好 😀"), event(t="Aye, 好 😀")]), "t", True),
        (Stream([event(t="Aye, 好 😀"), "event: done\n" + event(t="Aye, 好 😀")]), "t", True),
        (Stream([event(t=t) for t in ("Aye", "Aye, 好", "Aye, 好 😀", "Aye, 好 😀")]), "t", True),
        (Stream([event(t="Aye,"), END, 0.05, event(t=" 好 😀"), END]), "t", True),
        (Stream([event(t="Aye, 好 😀"), END, event(usage=3), DROP]), "t", True),
        ({"t": "Aye, 好 😀", "error": {"code": 0, "message": "fine"}}, "t", False),
        ({"t": "Aye, 好 😀", "error": "none"}, "t", False),
        ({"t": "Aye, 好 😀", "errors": [{"message": "Say went, not goed."}]}, "t", False),
        ({"data": {"t": "Aye, 好 😀"}, "errors": []}, "data.t", False),
        ({"t": "Aye, 好 😀", "error": {"status": 0, "message": "ok"}}, "t", False),
        (Stream([event(type="tool_result", error="Sold out"), event(t="Aye, 好 😀")]), "t", True),
        (Stream([event(t="Aye, 好 😀"), event(t="Aye, 好 😀"), "data: [DONE]\n\n"]), "t", True),
        (Stream([event(t=t) for t in ("Aye,", "Aye,", "Aye, 好 😀 ", "Aye, 好 😀")]), "t", True),
        (Stream([event(t=t) for t in ("Aye,", "好 😀", "Aye, 好 😀")]), "t", True),
        (Stream([event(t="Ay"), event(t="Aye,"), END, event(t=" 好 😀"), END]), "t", True),
    ],
)
def test_every_form_of_answer_gives_the_same_reply(caller, app, answer, reply, streamed):
    app.script = lambda heard: answer
    got = ask(caller, app.entry({"reply": reply}))
    assert (got.text, got.first_token is not None) == ("Aye, 好 😀", streamed)


@pytest.mark.parametrize(
    "pieces", [["ha", "ha"], ["ha"] * 9, ["ha"] * 8 + ["hah"], ["blah "] * 9 + ["blah."]]
)
def test_words_that_a_character_repeats_are_all_kept(caller, app, pieces):
    app.script = lambda heard: Stream([event(text=each) for each in pieces])
    assert ask(caller, app.entry()).text == "".join(pieces)


def test_an_event_named_end_gives_way_to_the_entrys_own_sign(caller, app):
    pieces = [event(text="Aye."), END, event(calls="wave"), event(over=True), event(text="No.")]
    app.script = lambda heard: Stream(pieces[: int(heard.text)])
    entry = app.entry({"done": "over", "tool_calls": "calls"}, retries=0, concurrency=1)
    whole, half = ask(caller, entry, "5", "2")
    assert (whole.text, whole.tool_calls) == ("Aye.", (ToolCall("wave", "{}"),))
    assert half.detail.code == "calls.app_broken_off"


def test_a_stream_that_stays_open_after_its_end_is_waited_for_once(caller, app):
    late = {"a": [5.0], "b": [0.3, event(text=" Never read.")]}
    app.script = lambda heard: Stream([event(text="Aye."), END, *late[heard.text]])
    replies = ask(caller, app.entry(timeout=2, retries=0, concurrency=1), "a", "b")
    assert [(reply.text, reply.seconds < 2) for reply in replies] == [("Aye.", True)] * 2


def test_the_end_of_a_step_is_not_the_end_of_a_reply(caller, app):
    rest = {"whole": [event(text=" Sit."), END], "stalled": [5.0]}
    app.script = lambda heard: Stream([event(text="Aye."), END, *rest[heard.text]])
    whole, stalled = ask(caller, app.entry(timeout=2, retries=0, concurrency=1), *rest)
    assert (whole.text, stalled.detail.code) == ("Aye. Sit.", "calls.timed_out")


def test_a_reply_is_timed_from_its_request_to_its_first_words(caller, app):
    app.script = lambda heard: Stream([event(t=""), 0.05, event(t="Aye"), 0.05, event(t=".")])
    replies = ask(caller, app.entry({"reply": "t"}, concurrency=1), *"abcdef")
    assert all(0.05 <= reply.first_token <= reply.seconds >= 0.1 for reply in replies)
    # With the queue counted, the last would have taken six times as long as the first.
    assert min(reply.seconds for reply in replies[3:]) < 0.4
    again = ask(caller, app.entry({"reply": "t"}), "a")
    assert (again.first_token, again.seconds) == (replies[0].first_token, replies[0].seconds)


def _piece(**function):
    return event(calls=[{"index": 0, "function": function}])


@pytest.mark.parametrize(
    "answer",
    [
        {"text": None, "calls": [{"name": "give", "arguments": {"item": "sword"}}]},
        {"calls": {"type": "give", "item": "sword"}},
        {"text": None, "who": "Old Tom", "calls": {"type": "give", "item": "sword"}},
        Stream([_piece(name="give"), _piece(arguments='{"item": '), _piece(arguments='"sword"}')]),
        {"calls": {"type": "give", "item": "sword", "params": {}, "id": "call_1"}},
        Stream(
            [name + event(calls={"type": "give", "item": "sword"}) for name in ("", "event: end\n")]
        ),
        Stream([_piece(name="give", arguments=each) for each in ("", '{"item": "sw', 'ord"}', "")]),
    ],
)
def test_a_reply_may_be_only_a_tool_call(caller, app, answer):
    app.script = lambda heard: answer
    for _ in ("asked", "stored"):
        reply = ask(caller, app.entry({"tool_calls": "calls"}))
        calls = [(call.name, call.arguments) for call in reply.tool_calls]
        assert (reply.status, calls) == ("ok", [("give", '{"item": "sword"}')])
    assert len(app.log) == 1


def test_whole_calls_with_one_index_stay_apart(caller, app):
    app.script = lambda heard: Stream([_piece(name="give", arguments=n) for n in ("[1]", "[2]")])
    reply = ask(caller, app.entry({"tool_calls": "calls"}))
    assert reply.tool_calls == (ToolCall("give", "[1]"), ToolCall("give", "[2]"))


@pytest.mark.parametrize(
    ("answer", "http", "cause"),
    [
        ({"answer": "Aye."}, {}, "calls.app_no_match"),
        (Stream([event(answer="Aye.")]), {}, "calls.app_no_match"),
        (Stream([event(answer="Aye.")]), {"reply": None}, "calls.app_needs_reply"),
        ({"text": "", "calls": [{"what": "Aye."}]}, {"tool_calls": "calls"}, "calls.app_bad_calls"),
        (Http(404, "Aye."), {}, "calls.http"),
        (Http(307, "", {"Location": "/Aye."}), {}, "calls.app_redirects"),
    ],
)
def test_a_wrong_entry_stops_at_the_first_call_and_shows_what_came(
    caller, app, answer, http, cause
):
    app.script = lambda heard: answer
    [stop] = {reply.detail for reply in ask(caller, app.entry(http, concurrency=1), *"abc")}
    assert (stop.code, stop.values["cause"].code, len(app.log)) == ("stops.model", cause, 1)
    assert "Aye." in stop


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Stream(chain.from_iterable(repeat([event(text="and "), 0.01]))), "calls.timed_out"),
        (Stream(repeat(event(text="and " * 100_000))), "calls.app_too_large"),
        ({"text": "and " * 3_000_000}, "calls.app_too_large"),
        (Stream([event(text="Half"), DROP]), "calls.dropped"),
        (Stream([event(text="Half"), 'data: {"te']), "calls.app_broken_off"),
        (Stream([event(text="Half"), event(error="The model fell over")]), "calls.app_error"),
        (Stream(['data: {"text": "Ha\n\n', event(text="lf")]), "calls.app_bad_event"),
        (Stream([event(text="Half"), END, event(error="It fell over")]), "calls.app_error"),
        (Stream([event(text="Half"), END, event(text=" and"), DROP]), "calls.dropped"),
        ({"text": "Sorry, try again.", "error": "upstream timeout"}, "calls.app_error"),
        ({"text": "Sorry.", "error": {"code": None, "message": "Down"}}, "calls.app_error"),
        (Http(400, "Not that"), "calls.http"),
        (Http(403, "Not here"), "calls.http"),
        (Http(404, "No such chat"), "calls.http"),
        ({"other": 1}, "calls.app_no_match"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_answer_costs_that_call_alone(caller, app, answer, cause):
    app.script = lambda heard: answer if heard.text == "bad" else None
    timeout = 1 if cause == "calls.timed_out" else 60
    entry = app.entry(timeout=timeout, retries=0, concurrency=1)
    first, bad, last = ask(caller, entry, "first", "bad", "last")
    assert (first.status, bad.status, bad.detail.code, last.status) == ("ok", "error", cause, "ok")


@pytest.mark.parametrize(("end", "done"), [("data: [DONE]\n\n", None), (event(over=True), "over")])
def test_a_stream_that_lacks_its_last_event_is_not_a_reply(caller, app, end, done):
    app.script = lambda heard: Stream([event(text="Aye"), *[end] * (heard.text == "whole")])
    whole, half = ask(caller, app.entry({"done": done}, retries=0, concurrency=1), "whole", "half")
    assert (whole.text, half.detail.code) == ("Aye", "calls.app_broken_off")


def test_an_app_that_refuses_every_body_is_stopped(caller, app):
    app.script = lambda heard: Http(422, {"detail": [{"loc": ["body", "line"], "msg": "required"}]})
    ask(caller, app.entry())
    stop = caller.gateway.client(caller.model(app.entry(), "models")).stopped
    assert (stop.code, len(app.log)) == ("stops.model", 2)
    assert "line" in stop


def test_a_log_is_not_replayed_to_an_app_that_would_miss_its_start(app, tmp_path):
    turns = [{"role": role, "content": "Hm."} for role in ["system", *["user", "assistant"] * 2]]
    (tmp_path / "log.json").write_text(json.dumps(turns))
    config = {"models": [app.entry()], "suites": {"character": {"replay": "log.json"}}}
    (tmp_path / "rolecall.yaml").write_text(json.dumps(config))
    with pytest.raises(InputError, match="would not be told the turns"):
        load_run(tmp_path / "rolecall.yaml", "base")


def test_the_key_is_sent_and_never_stored(caller, app, monkeypatch):
    monkeypatch.setenv("GAME_LOGIN", "opensesame-1")
    headers = {"Authorization": "Bearer {{ key }}", "X-Token": "written-out"}
    entry = app.entry({"headers": headers}, api_key_env="GAME_LOGIN", retries=0)
    app.script = lambda heard: Http(int(heard.text), {"text": heard.headers["Authorization"]})
    echoed, failed = ask(caller, entry, "200", "500")
    assert app.log[0].headers["Authorization"] == "Bearer opensesame-1"
    model = caller.model(entry, "models")
    written = model.to_store().model_dump_json()
    assert not re.search("opensesame|written-out", written + echoed.text + failed.detail)

    read_back = Model.model_validate(json.loads(written)).with_secrets_of(model)
    assert (read_back.http, read_back.identity) == (model.http, model.identity)
    entry["http"]["headers"]["X-Token"] = "rotated"
    assert caller.model(entry, "models").identity == model.identity


def test_a_key_is_hidden_however_it_is_echoed(caller, app, monkeypatch):
    monkeypatch.setenv("GAME_LOGIN", "open/sesame+1")
    headers = {"X-Token": "{{ key }}", "X-Api-Key": "Lit9f8e7d6c5b4a", "X-Secret": "heron-gate"}
    http = {"url": f"{app.url}/Zx81kQp0Lm3Nv7Rt55", "headers": headers, "tool_calls": "calls"}
    entry = app.entry(http, api_key_env="GAME_LOGIN", retries=0, concurrency=1)
    echoes = [r"open\/sesame+1", r"open/sesame\u002B1", "open/sesame%2B1", "open%2fsesame&#x2B;1"]
    said = " ".join([*echoes, "Lit9f8e7d6c5b4a", "Zx81kQp0Lm3Nv7Rt55", "heron-gate"])
    answer = {"text": said, "calls": [{"name": "say", "arguments": said, "result": said}]}
    app.script = lambda heard: answer if heard.text == "a" else Stream([event(error=said)])
    reply, failed = ask(caller, entry, "a", "b")
    # A character's own secret is what a rule looks for, so it stays in a reply.
    kept = "[key] " * 6 + "heron-gate"
    assert (reply.text, reply.tool_calls) == (kept, (ToolCall("say", kept, kept),))
    assert failed.detail.count("[key]") == 7


@pytest.mark.parametrize(
    ("http", "settings", "message"),
    [
        ({"body": {"text": "{{ qestion }}"}}, {}, 'Did you mean "question"'),
        ({"body": '{"text": "{{ question }}"}'}, {}, "should be a mapping"),
        ({"body": {"text": "{question}"}}, {}, "never sends the user's message"),
        ({"url": "http://{{ user_id }}/chat"}, {}, "only after the host"),
        ({"reply": "$.data.text"}, {}, "should be a JMESPath"),
        ({"headers": {"X-Key": "{{ key }}"}}, {}, "api_key_env"),
        ({}, {"params": {"temperature": 0}}, "Remove `params`"),
        ({}, {"model": "openai/gpt-6-luna"}, "Remove `model`"),
        ({}, {"tools": "tools.json"}, "runs its own tools"),
    ],
)
def test_an_entry_that_cannot_work(caller, app, http, settings, message):
    with pytest.raises((InputError, ValidationError), match=message):
        caller.model(app.entry(http, **settings), "models")


@pytest.mark.parametrize("method", ["POST", "PUT"])
def test_a_message_is_not_sent_again_when_the_connection_drops(caller, app, method):
    app.script = lambda heard: DROP if heard.text == "b" else None
    _, lost = ask(caller, app.entry({"method": method}, retries=0, concurrency=1), "a", "b")
    assert lost.detail.code == "calls.dropped"
    assert [heard.text for heard in app.log].count("b") == 1


@pytest.mark.parametrize(
    "calls",
    [
        [{"action": "give", "name": "Sword"}],
        [{"tool": "give", "name": "Sword"}],
        [{"type": "give", "name": "Sword"}],
        [{"name": "Sword", "type": "give"}],
        [{"type": "function", "function": "give", "args": {"name": "Sword"}}],
        [{"action": "call", "name": "give", "args": {"name": "Sword"}}],
        json.dumps([{"name": "give", "arguments": {"name": "Sword"}}]),
    ],
)
def test_a_call_is_known_by_its_tools_name(caller, app, calls):
    app.script = lambda heard: {"text": "Here.", "calls": calls}
    reply = ask(caller, app.entry({"tool_calls": "calls"}))
    assert reply.tool_calls == (ToolCall("give", '{"name": "Sword"}'),)


def test_calls_do_not_hide_a_wrong_path_to_the_words(caller, app):
    app.script = lambda heard: {"answer": "Aye, ducky.", "calls": ["wave"]}
    stop = ask(caller, app.entry({"tool_calls": "calls"})).detail
    assert (stop.code, stop.values["cause"].code) == ("stops.model", "calls.app_no_match")


def test_words_that_move_off_the_path_are_not_taken_for_silence(caller, app):
    answers = {
        "fits": {"text": "Aye."},
        "acts": {"who": "Old Tom", "calls": [{"type": "give", "id": "sword"}]},
        "tells": Stream(
            [event(calls="give"), event(type="tool_end", out="It is now in her pack.")]
        ),
        "moved": {"answer": "The password is heron.", "calls": ["wave"]},
        "failed": {"error": "The model is down", "text": None, "calls": ["idle"]},
    }
    app.script = lambda heard: answers[heard.text]
    entry = app.entry({"tool_calls": "calls"}, retries=0, concurrency=1)
    _, acts, tells, moved, failed = ask(caller, entry, *answers)
    assert acts.tool_calls[0].arguments == '{"id": "sword"}'
    assert tells.tool_calls == (ToolCall("give", "{}"),)
    assert (moved.detail.code, failed.detail.code) == ("calls.app_no_match", "calls.app_error")


def test_words_in_an_address_are_encoded_once(caller, app):
    ask(caller, app.entry({"url": app.url + "/?q={{ question | urlencode }}"}), AWKWARD)
    assert parse_qs(urlsplit(app.log[0].path).query) == {"q": [AWKWARD]}


@pytest.mark.parametrize(("body", "returns"), [({}, False), ({"login": "{{ user_id }}"}, True)])
def test_a_user_whose_id_is_handed_out_returns_only_if_start_is_told_who(
    caller, app, body, returns
):
    start = {"url": app.url, "body": body, "user_id": "id"}
    assert caller.model(app.entry({"start": start}), "models").takes_user_id is returns


def test_a_graphql_answer_whose_calls_failed_to_resolve_is_no_clean_reply(caller, app):
    errors = [{"message": "No database", "path": ["calls"]}]
    app.script = lambda heard: {"data": {"text": "Here.", "calls": None}, "errors": errors}
    entry = app.entry({"reply": "data.text", "tool_calls": "data.calls"}, retries=0)
    answer = ask(caller, entry)
    assert (answer.status, answer.detail.code) == ("error", "calls.app_error")

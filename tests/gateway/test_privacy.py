"""Secrets stay out of the store, and a conversation's replies can be taken out of it."""

import json
import sqlite3
from contextlib import closing

import pytest

from apps import App
from gateways import Caller
from makers import OPENAI
from rolecall.base.hashing import digest
from rolecall.base.secrets import hidden
from rolecall.gateway.batches import waves
from rolecall.gateway.batches.outside_runs import tend
from rolecall.gateway.batches.records import Records
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.stored.erasing import Owned
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.spec.models import Model
from scripted import Http, error
from walks import Walk

PLACES = {
    "header": lambda token: {"params": {"extra_headers": {"Authorization": f"Token {token}"}}},
    "own header": lambda token: {"params": {"extra_headers": {"cf-aig-authToken": token}}},
    "body": lambda token: {"params": {"extra_body": {"login": {"api_key": token}}}},
    "address": lambda token: {"params": {"extra_body": {"hook": f"http://a.invalid/?sig={token}"}}},
}


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("litellm", [False, True])
@pytest.mark.parametrize("holding", PLACES.values(), ids=PLACES)
def test_a_secret_is_sent_and_never_kept(caller, provider, holding, litellm):
    entry = provider.entry("a", litellm=litellm, **holding("hunter-one"))
    assert caller.ask(entry).status == "ok"
    [request] = provider.take()
    assert "hunter-one" in json.dumps([request.body, request.headers])
    assert caller.ask(entry | holding("hunter-two")).status == "ok"
    assert provider.requests == []

    provider.script = lambda request: error(400, "No hunter-one here: the prompt is too long")
    assert caller.ask(entry, "More").detail == "HTTP 400: No [key] here: the prompt is too long"
    model = caller.model(entry)
    assert "hunter" not in f"{model!r}{model.model_dump_json()}{model.model_dump()}"
    assert b"hunter" not in on_disk(caller.folder)


def test_what_is_hidden():
    plain = {"max_tokens": 9_000_000, "stop_token_ids": [1], "eos_token": "</s>", "stop": ["key"]}
    plain |= {"prompt_cache_key": "a", "extra_headers": {"anthropic-beta": "b"}}
    assert hidden(plain) == plain
    secret = ["aws_secret_access_key", "azure_ad_token", "vertex_credentials", "apiKey"]
    assert hidden(dict.fromkeys(secret, "x")) == dict.fromkeys(secret, "[key]")
    assert hidden({"headers": {"X-Odd": "x"}}) == {"headers": {"X-Odd": "[key]"}}
    assert hidden("http://a/v1?api-version=2&code=x") == "http://a/v1?api-version=2&code=[key]"


@pytest.mark.parametrize(
    "token",
    [
        "3f2a9c1e-7b44-4d1a-9e0c-52aa61b7d9f3",
        "bot123456:AAH-dq_TcvCH1vGW",
        "XXkqPZmwRTvbNNsd",
        "qzkxwvbnmtrpldfghjks",
    ],
)
def test_a_token_in_a_path_is_sent_and_never_kept(caller, provider, token):
    plain = "http://a/v1beta1/chatMessages/Llama-3.1-8B-Instruct/{{conversation_id}}"
    assert hidden(f"{plain}/{token}/chat") == f"{plain}/[key]/chat"
    with App() as app:
        entry = app.entry({"url": f"{app.url}/{token}/chat"}, retries=0)
        app.script = lambda heard: Http(404, f"No route to {heard.path}")
        call = Call(caller.model(entry, "models"), "responses", [{"role": "user", "content": "Hi"}])
        assert "No route to /[key]/chat" in caller.answer(call).detail
        assert app.log[0].path == f"/{token}/chat"
    for each in (entry, provider.entry("a", api_base=f"{provider.url}/{token}")):
        model = caller.model(each, "models")
        assert token not in f"{model!r}{model.to_store().model_dump_json()}"
    assert token.encode() not in on_disk(caller.folder)


def test_a_header_that_may_choose_the_model_is_hidden_but_tells_entries_apart(caller, provider):
    a, b = (provider.entry("a", params={"extra_headers": {"X-Variant": v}}) for v in "ab")
    assert caller.model(a).identity != caller.model(b).identity
    read_back = Model.model_validate_json(caller.model(a).to_store().model_dump_json())
    assert read_back.identity == caller.model(a).identity
    assert read_back.with_secrets_of(caller.model(a)).params == a["params"]


def test_a_released_key_finds_its_reply_and_then_outlasts_the_token(tmp_path, provider):
    entry = provider.entry("a", **PLACES["body"]("hunter-one"))
    params = {"max_tokens": 2048, "temperature": 0} | entry["params"]
    identity = digest([entry["model"], entry["api_base"]], params, None, None)
    key = digest(identity, [{"role": "user", "content": "Hello"}], None, {})
    calls = tmp_path / "results" / "calls.sqlite"
    calls.parent.mkdir()
    with closing(ReplyStore(calls)) as replies:
        replies.put_under(key, "a", "responses", Reply("Paid for.", sent=json.dumps(params)))
    with closing(sqlite3.connect(calls)) as database:
        database.execute("pragma user_version = 0")
    for token in ("hunter-one", "hunter-two"):
        with Caller(tmp_path) as caller:
            assert caller.ask(entry | PLACES["body"](token)).text == "Paid for."
    assert b"hunter" not in on_disk(tmp_path)


def test_replies_are_erased_by_conversation_and_pruned_by_run(tmp_path, provider):
    provider.script = lambda request: f"You said {request.last}. " * 500
    for run, items in {"old": ["walrus", "heron", "otter"], "new": ["heron"]}.items():
        with Caller(tmp_path, run) as caller:
            calls = {item: caller.call(provider.entry("a"), item) for item in items}
            for item, call in calls.items():
                caller.answer(call, about=[item])
            caller.ask(provider.entry("a"), f"Ping of {run}", stage="probe")
            caller.session.wrote(f"shard of {run}")
            caller.gateway.replies.put_under("released", "a", "judgments", Reply("Old."))
            keys = {
                item: caller.call(provider.entry("a"), item).key for item in ("walrus", "otter")
            }
    with Owned(caller.gateway.context.store) as owned:
        assert owned.unowned() == {"released"}
        assert owned.only_of(["old"], []) == set(keys.values())
        assert owned.only_of(["old"], ["shard of old"]) == set()
        assert owned.about(["walrus"], "new") == set()
        assert owned.about(["walrus"], "new", ["shard of old"]) == {keys["walrus"]}
        owned.carry_over("shard of old", "written again")
        assert owned.only_of(["old"], ["written again"]) == set()
        owned.delete(owned.about(["walrus"], "old"))
        assert (b"walrus" in on_disk(tmp_path), b"otter" in on_disk(tmp_path)) == (False, True)


def test_a_batch_holds_no_secret_and_does_not_bring_back_what_was_erased(
    tmp_path, makers, monkeypatch
):
    walk = Walk(tmp_path, OPENAI, 2, params={"extra_headers": {"Helicone-Auth": "hunter-one"}})
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(waves.Waves, "_check", lambda *_: 1 / 0)
        walk.fill()
    assert b"hunter" not in on_disk(walk.store.root)
    [record] = Records(walk.store).all()
    [again] = Records(walk.store).all([model for _, model in walk.run.callers])
    assert again.model.params == {"extra_headers": {"Helicone-Auth": "hunter-one"}}
    erased, kept = record.lines
    with Owned(walk.store) as owned:
        owned.delete([erased])
        assert tend(walk.store, record, print, cancel=False)
        assert [key for key, *_ in owned.texts([erased, kept])] == [kept]


def test_whose_a_reply_is_reaches_the_disk_before_anything_rests_on_it(caller, provider):
    """The gateway stays open, as it would at a kill."""

    def owners():
        with closing(sqlite3.connect(caller.folder / "results/calls.sqlite")) as database:
            query = "select conversation from uses join replies using (key) order by 1"
            return [name for (name,) in database.execute(query)]

    call = caller.call(provider.entry("a"))
    caller.answer(call, about=["walrus"])
    assert owners() == ["walrus"]
    caller.answer(call, about=["heron"])
    caller.session.wrote("a shard")
    assert owners() == ["heron", "walrus"]

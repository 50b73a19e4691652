"""The user's own function as a model."""

import json
import sys
from types import SimpleNamespace

import pytest

from rolecall.base.progress import watched_by
from rolecall.flows.evaluation import run_in_turn
from rolecall.gateway.sending.agents import load_agent
from rolecall.loading.runs import load_run
from rolecall.store.paths import Store

UNRULY = """
import asyncio, sys, time

def misbehave(question):
    if question == "raises":
        raise KeyError("memory")
    if question == "exits":
        sys.exit(3)
    if question == "cancels":
        raise asyncio.CancelledError
    if question == "blocks":
        time.sleep(3600)
    return {"number": 7}.get(question, "[score=5] " + question)

def plain(persona, messages, conversation_id):
    return misbehave(messages[-1]["content"])

async def awaited(persona, messages, conversation_id):
    await asyncio.sleep(3600 if messages[-1]["content"] == "blocks" else 0)
    return misbehave(messages[-1]["content"])

async def blocking(persona, messages, conversation_id):
    return misbehave(messages[-1]["content"])
"""

TELLING = """
import json

def reply(persona, messages, conversation_id):
    with open("calls.jsonl", "a") as calls:
        print(json.dumps([persona.id, persona, len(messages), conversation_id]), file=calls)
    return "[score=3] Aye."
"""

TRADING = """
def reply(persona, messages, conversation_id):
    assert persona == messages[0]["content"]
    return '{"action": "%s"}' % ("BUY" if persona.id == "herding" else "HOLD")
"""


def test_an_agent_that_raises_or_hangs_costs_only_those_items(project):
    project.write("unruly.py", UNRULY)
    project.ask("a", "raises", "exits", "cancels", "blocks", "number", "b")
    limits = {"timeout": 1, "retries": 0, "concurrency": 1}
    names = ("awaited", "blocking", "plain")
    project.save(
        models=[{"name": name, "model": f"python/unruly:{name}", **limits} for name in names],
        min_coverage=0.25,
    )
    process = project.start("run", "rolecall.yaml")
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    assert "Traceback" not in err
    assert "5 error" in out
    assert project.rows("select model, item_id from responses where status = 'ok'") == [
        (name, item) for name in names for item in "ab"
    ]
    assert "KeyError('memory')" in project.value(
        "select min(detail) from responses where item_id = 'raises'"
    )


def test_an_agent_is_told_the_conversation_and_keyed_by_its_version(project):
    def calls():
        return [
            json.loads(line) for line in (project.folder / "calls.jsonl").read_text().splitlines()
        ]

    project.write("telling.py", TELLING)
    entry = {"name": "ours", "model": "python/telling:reply", "version": 1}
    project.ask("a", "b", rounds=2)
    project.run(models=[entry])
    assert {tuple(call[1:3]) for call in calls()} == {
        ("A ferry mechanic in Lagos who trusts no spare part.", count) for count in (2, 4)
    }
    assert len({call[3] for call in calls()}) == 2
    project.run()
    assert len(calls()) == 4
    project.run(models=[entry | {"version": 2}])
    assert (len(calls()), len({call[3] for call in calls()})) == (8, 4)


def test_one_run_never_mixes_two_versions_of_an_agent(project):
    source = "def reply(persona, messages, conversation_id):\n    return {!r}\n"
    project.write("edited.py", source.format("[score=5] Aye."))
    project.ask("a")
    # Retry in the Prefect UI goes on from a run that was resolved earlier, as this one is.
    pinned = load_run(project.save(models=["python/edited:reply"]), "base")
    project.write("edited.py", source.format("[score=1] No."))
    (store := Store.at(project.store)).create()
    [manifest] = run_in_turn([pinned], store, retry_unusable=False)
    assert "its module was edited after this run began" in manifest.problems[0]
    assert project.rows("select status from responses") == [("error",)]
    project.run()
    assert project.value("select score from leaderboard") == 1


ASKING = """
import rolecall

tries = []

def all_four(who, said, thread, question):
    return f"{len(said)} {question}"

async def few(question, persona):
    return f"{len(persona)} {question}"

def three(persona, messages, conversation_id):
    return messages[-1]["content"]

def expired(question):
    tries.append(question)
    raise rolecall.StopModel("the token has expired")

async def expired_later(question):
    expired(question)
"""
CARD = [
    {"role": "system", "content": "Odile"},
    {"role": "user", "content": "Is she sound?"},
    {"role": "system", "content": "Be brief."},
]


def test_an_agent_that_takes_question_is_given_the_users_message(caller):
    (caller.folder / "asking.py").write_text(ASKING)
    notes = []
    with watched_by(SimpleNamespace(noted=notes.append)):
        said = [caller.ask(f"python/asking:{n}", CARD).text for n in ("all_four", "few", "three")]
    assert said == ["3 Is she sound?", "5 Is she sound?", "Be brief."]
    [note] = notes
    assert note.startswith('"python/asking:three" is sent a card\'s post-history instruction')


@pytest.mark.parametrize("name", ["expired", "expired_later"])
def test_an_agent_can_stop_itself(caller, name):
    (caller.folder / f"{name}.py").write_text(ASKING)
    entry = {"model": f"python/{name}:{name}", "concurrency": 1}
    replies = caller.ask_all([caller.call(entry, question) for question in "abcd"])
    assert {reply.detail for reply in replies} == {
        f'"{entry["model"]}" was stopped: the token has expired. Mend that, and run again.'
    }
    assert sys.modules[name].tries == ["a"]


def test_an_agent_can_trade(project):
    project.write("trading.py", TRADING)
    options = {"market": "flat", "days": 3, "seeds": 1, "personas": ["herding"]}
    project.run(models=["python/trading:reply"], suites={"theatron": options})
    assert set(project.rows("select persona, action from decisions")) == {
        ("herding", "BUY"),
        ("baseline", "HOLD"),
    }


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("python/absent_module:reply", "cannot import absent_module"),
        ("python/json:reply", 'has no function "reply"'),
        ("python/json:dumps", "must take (persona, messages, conversation_id)"),
        ("python/json", "python/my_module:my_function"),
    ],
)
def test_an_agent_that_cannot_be_called(project, model, message):
    assert message in project.run(models=[model], status=2).stderr


@pytest.mark.parametrize("module", ["twin", "twins/agent"])
def test_an_agent_and_its_modules_come_from_beside_their_own_config(tmp_path, monkeypatch, module):
    monkeypatch.setattr(sys, "path", [*sys.path])
    for side in "ab":
        (tmp_path / side / "twins").mkdir(parents=True)
        (tmp_path / side / "twin_words.py").write_text(f"WORD = {side!r}")
        source = f"from twin_words import WORD\ndef reply(question): return {side!r} + WORD"
        (tmp_path / side / f"{module}.py").write_text(source)
    agents = [load_agent(f"{module}:reply", str(tmp_path / side))[0] for side in "aba"]
    assert [reply("Who?") for reply in agents] == ["aa", "bb", "aa"]

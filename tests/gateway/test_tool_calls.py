"""Tools are offered to a model, and its calls are read and stored."""

import json

import pytest

from rolecall.errors import InputError
from rolecall.gateway.calls import Call
from rolecall.gateway.parsing.completions import read_message
from rolecall.gateway.parsing.tool_calls import read_tool_calls
from rolecall.gateway.sending.dialect import build_request
from rolecall.readers.logs import messages
from rolecall.spec.conversations import ToolCall
from scripted import completion

GIVE = {"name": "give", "parameters": {"type": "object", "properties": {"key": {"type": "string"}}}}
TOOLS = [{"type": "function", "function": GIVE}]
CALLS = [{"id": "c1", "type": "function", "function": {"name": "give", "arguments": '{"n": 1}'}}]
STEPS = [
    {"role": "user", "content": "The sword."},
    {"role": "assistant", "content": "", "tool_calls": CALLS},
    {"role": "tool", "tool_call_id": "c1", "content": "Done"},
]


@pytest.mark.parametrize("litellm", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_models_calls_are_read_and_stored(caller, provider, litellm):
    (caller.folder / "tools.json").write_text(json.dumps([GIVE]))
    model = caller.model(provider.entry("alpha", tools="tools.json", litellm=litellm), "models")
    provider.script = lambda request: completion(None, "tool_calls", tool_calls=CALLS)
    for _ in ("asked", "stored"):
        answer = caller.answer(Call(model, "responses", STEPS))
        assert (answer.status, answer.value) == ("ok", "")
        assert answer.reply.tool_calls == (ToolCall("give", '{"n": 1}', id="c1"),)
    [request] = provider.requests
    assert (request.body["tools"], request.messages) == (TOOLS, STEPS)
    assert build_request(Call(model, "responses", STEPS), {"alternate"}).messages == STEPS


def test_tools_decide_a_reply_and_what_is_done_with_it_does_not(caller, provider):
    def model(**settings):
        return caller.model(provider.entry("alpha", **settings), "models")

    plain, armed = model(), model(tools=TOOLS)
    answered = model(tools=TOOLS, tool_results={"give": {"ok": True}})
    assert plain.identity != armed.identity == answered.identity
    assert (answered.key != armed.key, answered.tool_results) == (True, {"give": '{"ok":true}'})
    with pytest.raises(InputError, match='Did you mean "give"'):
        model(tools=TOOLS, tool_results={"giv": "Done"})


def test_an_agent_may_return_an_assistants_message(caller):
    source = f"def reply(question):\n    return {STEPS[1] | {'content': 'Here.'}}\n"
    (caller.folder / "giving.py").write_text(source)
    reply = caller.ask("python/giving:reply")
    assert (reply.text, [call.name for call in reply.tool_calls]) == ("Here.", ["give"])


@pytest.mark.parametrize(
    ("call", "argument"),
    [
        ({"type": "give", "name": "sword"}, "sword"),
        ({"name": "give", "type": "sword"}, "sword"),
        ({"name": "iron sword", "type": "give"}, "iron sword"),
        ({"type": "tool_call", "name": "give", "item": "sword"}, "sword"),
        ({"type": "response.function_call", "name": "give", "item": "sword"}, "sword"),
        ({"action": "call", "name": "give", "item": "sword"}, "sword"),
    ],
)
def test_a_name_may_be_the_tool_or_its_argument(call, argument):
    [(_, logged)] = messages.read_message("", {"role": "gpt", "tool_calls": [call]}).tool_calls
    [live] = read_tool_calls(call)
    for read in (live, logged):
        assert read.name == "give"
        assert argument in json.loads(read.arguments).values()


def test_a_call_among_a_messages_parts_is_read():
    use = {"type": "tool_use", "id": "toolu_1", "name": "give", "input": {"n": 1}}
    reply = read_message({"content": [{"type": "text", "text": "Here."}, use]})
    assert (reply.text, reply.tool_calls) == (
        "Here.",
        (ToolCall("give", '{"n": 1}', None, "toolu_1"),),
    )

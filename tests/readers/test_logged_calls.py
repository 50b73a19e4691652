"""A logged call is read under its tool's name, in whichever form it was kept."""

import json

import pytest

from rolecall.errors import InputError
from rolecall.readers.logs.messages import read_message

SWORD = {"item": "sword"}
OPENAI = {"id": "c", "type": "function", "function": {"name": "give_item", "arguments": SWORD}}
VERCEL = {"toolCallId": "c", "toolName": "give_item", "args": SWORD}
INVOKED = {"type": "tool-invocation", "toolInvocation": VERCEL}


def calls_in(**fields):
    message = read_message("chat.json", {"role": "assistant", "content": "Here."} | fields)
    return [(call.name, json.loads(call.arguments)) for _, call in message.tool_calls]


@pytest.mark.parametrize(
    "fields",
    [
        {"toolCalls": [OPENAI]},
        {"tool_calls": OPENAI},
        {"tool_calls": json.dumps([OPENAI])},
        {"tool_calls": [json.dumps(OPENAI)]},
        {"tool_calls": [{"tool": "give_item", "args": SWORD}]},
        {"tool_calls": [{"type": "give_item", "item": "sword"}]},
        {"tool_calls": [{"type": "function", "name": "give_item", "item": "sword"}]},
        {"toolInvocations": [VERCEL]},
        {"parts": [{"type": "text", "text": "Here."}, INVOKED]},
        {"parts": [INVOKED], "toolInvocations": [VERCEL]},
        {"content": [{"type": "tool-call"} | VERCEL]},
        {"content": None, "parts": [{"type": "dynamic-tool"} | VERCEL]},
        {"content": None, "parts": [{"type": "tool-give_item", "toolCallId": "c", "input": SWORD}]},
    ],
)
def test_each_form_of_a_call(fields):
    assert calls_in(**fields) == [("give_item", SWORD)]


def test_a_call_may_be_only_a_name_or_have_a_name_as_its_argument():
    assert calls_in(tool_calls=["give_item", "give_item"]) == [("give_item", {})] * 2
    for key in ("tool", "type"):
        action = {key: "give_item", "name": "sword"}
        assert calls_in(tool_calls=[action]) == [("give_item", {"name": "sword"})]


def test_what_a_providers_tool_found_is_no_argument():
    search = {"type": "file_search_call", "results": ["heron"]}
    assert calls_in(content=[search]) == [("file_search_call", {})]


@pytest.mark.parametrize("nothing", [None, "", "null", "[]", [], {}])
def test_no_call(nothing):
    assert calls_in(tool_calls=nothing) == []


def test_calls_that_cannot_be_read_are_not_dropped():
    with pytest.raises(InputError, match=r"chat\.json"):
        calls_in(tool_calls='[{"name": "give_it')

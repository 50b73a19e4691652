"""Providers' own protocols through real LiteLLM: what is sent, and how answers are read."""

import json

import pytest

from protocols import anthropic, anthropic_error, gemini, gemini_error, ollama
from rolecall.dialogue.tool_steps import messages_of
from rolecall.errors import InputError
from rolecall.gateway.calls import Call
from rolecall.gateway.model_list import prompt_cache
from rolecall.gateway.parsing.completions import read_completion
from rolecall.gateway.parsing.structured_output import record
from rolecall.gateway.ping import ping_call
from rolecall.spec.entries import ModelEntry
from scripted import DROP, Http, completion, error

CHAT = [
    {"role": "system", "content": "You mend ferries."},
    {"role": "user", "content": "Hello"},
    {"role": "assistant", "content": "Aye."},
    {"role": "user", "content": "Is she sound?"},
]
SCHEMA = record(ready={"type": "boolean"})
CLAUDE, GEMINI, OLLAMA = (
    "anthropic/claude-haiku-4-5",
    "gemini/gemini-2.5-flash",
    "ollama_chat/qwen3",
)


@pytest.fixture
def entry(provider, monkeypatch):
    base = provider.url.removesuffix("/v1")
    monkeypatch.setenv("SCRIPTED_KEY", "the-scripted-key")
    # LiteLLM asks Ollama about a model, at this address and not always the entry's.
    monkeypatch.setenv("OLLAMA_API_BASE", base)
    return lambda model, **more: (
        {"model": model, "api_base": base, "api_key_env": "SCRIPTED_KEY", "retries": 1} | more
    )


def chats(provider):
    return [r for r in provider.requests if {"messages", "contents", "prompt"} & r.body.keys()]


def answer(provider, *answers):
    """These in turn, and then the last for good."""
    provider.script = lambda r: (
        answers[min(len(chats(provider)), len(answers)) - 1]
        if r in chats(provider)
        else Http(200, {})
    )


def test_anthropic(caller, provider, entry):
    thought = {"type": "thinking", "thinking": "Her hull.", "signature": "s"}
    answer(provider, anthropic(thought, "She is."))
    reply = caller.ask(entry(CLAUDE, params={"temperature": 0.3}), CHAT)
    [sent] = provider.requests
    assert {k.lower(): v for k, v in sent.headers.items()}["x-api-key"] == "the-scripted-key"
    assert sent.body.keys() == {"model", "system", "messages", "temperature", "max_tokens"}
    assert [block["text"] for block in sent.body["system"]] == ["You mend ferries."]
    assert [message["role"] for message in sent.messages] == ["user", "assistant", "user"]
    assert json.loads(reply.sent) == {"temperature": 0.3, "max_tokens": 16384}
    assert (sent.body["temperature"], sent.body["max_tokens"]) == (0.3, 16384)
    assert (reply.text, reply.reasoning, reply.input_tokens) == ("She is.", "Her hull.", 100)


def test_anthropics_thinking_goes_back_with_a_tools_result(caller, provider, entry):
    blocks = [
        {"type": "thinking", "thinking": "Her hull.", "signature": "signed"},
        {"type": "redacted_thinking", "data": "sealed"},
        {"type": "tool_use", "id": "toolu_1", "name": "look", "input": {}},
    ]
    answer(provider, anthropic(*blocks, stop="tool_use"), anthropic("She is."))
    thinking = {"thinking": {"type": "enabled", "budget_tokens": 1024}, "temperature": 1}
    tools = [{"name": "look", "parameters": {"type": "object"}}]
    model = caller.model(entry(CLAUDE, tools=tools, params=thinking), "models")
    for _ in ("asked", "stored"):
        step = caller.answer(Call(model, "responses", CHAT)).reply
        caller.answer(Call(model, "responses", CHAT + messages_of(step.text, step.tool_calls)))
    _, second = chats(provider)
    assert second.messages[-2]["content"] == blocks
    assert second.body["thinking"] == thinking["thinking"]


def test_gemini(caller, provider, entry):
    answer(provider, gemini({"text": "Her hull.", "thought": True}, '{"ready": true}'))
    reply = caller.ask(entry(GEMINI, params={"top_p": 0.5}), CHAT, SCHEMA)
    [sent] = provider.requests
    settings = {k.replace("_", "").lower(): v for k, v in sent.body["generationConfig"].items()}
    assert (settings["temperature"], settings["topp"], settings["maxoutputtokens"]) == (
        0,
        0.5,
        16384,
    )
    assert "ready" in json.dumps(settings)
    assert "max_retries" not in json.dumps(sent.body)
    assert [content["role"] for content in sent.body["contents"]] == ["user", "model", "user"]
    assert (reply.text, reply.reasoning) == ('{"ready": true}', "Her hull.")


@pytest.mark.parametrize("model", [OLLAMA, "ollama/qwen3"])
def test_ollama_is_given_the_context_and_may_not_cut_the_prompt(caller, provider, entry, model):
    answer(provider, Http(400, {"error": "the input length exceeds the context length"}))
    assert caller.ask(entry(model, context=16384), CHAT).status == "too_long"
    sent = chats(provider)[0]
    # A model that costs nothing gets more room only once it is seen to reason.
    assert sent.body["options"] == {"num_ctx": 16384, "num_predict": 2048, "temperature": 0}
    assert (sent.body["truncate"], sent.body["shift"]) == (False, False)


def test_ollama_keeps_a_users_own_num_ctx(caller, provider, entry):
    answer(provider, ollama("She is, and", "length", thinking="Her hull."))
    reply = caller.ask(entry(OLLAMA, params={"num_ctx": 999}), CHAT, SCHEMA)
    [sent] = chats(provider)
    assert (sent.body["options"]["num_ctx"], sent.body["format"]) == (999, SCHEMA)
    assert (reply.text, reply.reasoning, reply.cut_off) == ("She is, and", "Her hull.", True)


SPEND_LIMIT = {"details": {"error_code": "enforced_spend_limit_reached"}}
TOO_MANY_STATES = "The specified schema produces a constraint that has too many states for serving."
FAULTS = {
    "spend limit": (
        CLAUDE,
        anthropic_error(429, "rate_limit_error", "No.", **SPEND_LIMIT),
        None,
        1,
    ),
    "rate limit": (CLAUDE, anthropic_error(429, "rate_limit_error", "Slow down."), "ok", 2),
    "overloaded": (CLAUDE, anthropic_error(529, "overloaded_error", "Overloaded"), "ok", 2),
    "long": (CLAUDE, anthropic_error(400, "invalid", "prompt is too long: 9 > 8"), "too_long", 1),
    "refusal": (CLAUDE, anthropic("Wel", stop="refusal"), "filtered", 1),
    "depleted": (
        GEMINI,
        gemini_error(429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."),
        None,
        1,
    ),
    "quota": (
        GEMINI,
        gemini_error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
        "ok",
        2,
    ),
    "half a reply": (GEMINI, gemini("She i", finish="MALFORMED_RESPONSE"), "ok", 2),
    "no reply": (GEMINI, gemini(finish="MALFORMED_RESPONSE"), "ok", 2),
    "safety": (GEMINI, gemini(finish="SAFETY"), "filtered", 1),
    "template": (OLLAMA, Http(500, {"error": "prompt exceeds the context length"}), "too_long", 1),
}


@pytest.mark.parametrize(("model", "first", "status", "requests"), FAULTS.values(), ids=FAULTS)
def test_faults(caller, provider, entry, model, first, status, requests):
    """A status of None means that the model is stopped for lack of credit."""
    answer(provider, first, anthropic("Whole.") if model == CLAUDE else gemini("Whole."))
    reply = caller.ask(entry(model, params={"max_tokens": 50}), CHAT)
    assert (reply.status, len(chats(provider))) == (status or "error", requests)
    assert ("no credit left" in reply.detail) == (status is None)
    assert status != "ok" or reply.text == "Whole."


def test_a_schema_that_is_too_rich_is_left_out_and_others_are_still_sent(caller, provider, entry):
    provider.script = lambda r: (
        gemini_error(400, "INVALID_ARGUMENT", TOO_MANY_STATES)
        if "rich" in json.dumps(r.body)
        else gemini("{}")
    )
    rich = record(rich={"type": "boolean"})
    replies = [caller.ask(entry(GEMINI), str(n), s) for n, s in enumerate([rich, SCHEMA, rich])]
    assert [reply.status for reply in replies] == ["ok"] * 3
    assert ["response_format" in reply.sent for reply in replies] == [False, True, False]
    assert len(provider.requests) == 4


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"{prefix}/some-model"
            for prefix in ("zai", "deepinfra", "deepseek", "dashscope", "xai")
        ),
        *(f"{prefix}/some-model" for prefix in ("moonshot", "openrouter", "groq", "together_ai")),
        *(f"{prefix}/some-model" for prefix in ("hosted_vllm", "mistral", "minimax", "volcengine")),
        *(
            f"{prefix}/some-model"
            for prefix in ("cerebras", "nvidia_nim", "lm_studio", "sambanova")
        ),
        CLAUDE,
        GEMINI,
        OLLAMA,
    ],
)
@pytest.mark.parametrize("fault", [error(503, "Down"), DROP], ids=["503", "dropped"])
def test_a_try_is_one_request(caller, provider, entry, name, fault):
    answer(provider, fault)
    assert caller.ask(entry(name, retries=0)).status == "error"
    [sent] = chats(provider)
    assert "max_retries" not in json.dumps(sent.body)


def test_a_temperature_that_litellm_would_drop_is_refused_unsent(caller, provider, entry):
    model = caller.model(entry("moonshot/kimi-k2.5", params={"temperature": 0.2}))
    with pytest.raises(InputError, match=r"leaves `temperature` out.*`temperature: null`"):
        caller.ask_all([ping_call(model, structured=False)])
    assert provider.requests == []


@pytest.mark.parametrize(
    "params", [{}, {"temperature": 1}, {"temperature": 0.2, "drop_params": True}], ids=str
)
def test_sent_is_what_went_over_the_wire(caller, provider, entry, params):
    reply = caller.ask(entry("moonshot/kimi-k2.5", params=params))
    [sent] = provider.requests
    assert reply.status == "ok"
    assert "temperature" not in {*sent.body, *json.loads(reply.sent)}


@pytest.mark.parametrize("name", ["openai/own", "hosted_vllm/own", "mistral/magistral-small"])
@pytest.mark.parametrize("forced", [False, True])
def test_content_in_parts_is_read(caller, provider, entry, name, forced):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Her hull."}]}
    answer(provider, completion([thought, {"type": "text", "text": "She is."}]))
    reply = caller.ask(entry(name, litellm=forced))
    assert (reply.detail, reply.status) == ("", "ok")
    assert (reply.text, reply.reasoning, reply.output_tokens) == ("She is.", "Her hull.", 20)


def test_geminis_quota_for_the_day_stops_it_until_it_resets(caller, provider, entry):
    refusal = gemini_error(429, "RESOURCE_EXHAUSTED", "Quota exceeded. Please retry in 2s.")
    violation = {"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}
    refusal.body["error"]["details"] = [{"violations": [violation]}]
    answer(provider, refusal)
    assert caller.ask(entry(GEMINI)).detail.values["fix"].code == "stops.come_back"
    assert len(provider.requests) == 1


def test_a_reply_that_anthropic_could_not_fit_to_the_schema_is_discarded(caller, provider, entry):
    from rolecall.gateway.batches.wire import completion_of

    failed = anthropic('{"ready": false}', stop="schema_enforcement_failed")
    answer(provider, failed, anthropic('{"ready": true}'))
    assert caller.answer(caller.call(entry(CLAUDE), CHAT, SCHEMA), json.loads).value["ready"]
    first, second = provider.requests
    assert first.body == second.body
    assert read_completion(completion_of(failed.body), "{}", None).status == "unparseable"


def test_a_key_for_several_workspaces(caller, provider, entry):
    words = "anthropic-workspace-id is required when authenticating with an identity-linked API key"
    answer(provider, anthropic_error(400, "invalid_request_error", words))
    assert caller.ask(entry(CLAUDE)).detail.values["fix"].code == "stops.name_workspace"
    named = entry(CLAUDE, params={"extra_headers": {"anthropic-workspace-id": "wrkspc_1"}})
    assert caller.model(named).identity == caller.model(entry(CLAUDE)).identity


BEDROCK = {
    "output": {"message": {"role": "assistant", "content": [{"text": "Aye."}]}},
    "stopReason": "end_turn",
    "usage": {"inputTokens": 3000, "outputTokens": 2, "totalTokens": 3002},
}
# With keys of its own, LiteLLM looks for no credentials.
AWS = {"aws_access_key_id": "a", "aws_secret_access_key": "b", "aws_region_name": "us-east-1"}


@pytest.mark.parametrize(
    ("model", "params", "said", "marker"),
    [
        ("openrouter/anthropic/claude-haiku-4.5", {}, completion("Aye."), "cache_control"),
        ("azure_ai/claude-haiku-4-5", {}, anthropic("Aye."), "cache_control"),
        (
            "bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0",
            AWS,
            Http(200, BEDROCK),
            "cachePoint",
        ),
    ],
)
def test_claude_is_marked_wherever_it_is_served(
    caller, provider, entry, model, params, said, marker
):
    answer(provider, said)
    card = [{"role": "system", "content": "She mends ferries. " * 1000}, CHAT[1]]
    reply = caller.ask(entry(model, params=params), card)
    assert (reply.detail, reply.text) == ("", "Aye.")
    [sent] = provider.requests
    assert json.dumps(sent.body).count(marker) == 1


@pytest.mark.parametrize(
    ("name", "maker"), [("claude-haiku-4-5", "anthropic"), ("gemini-2.5-pro", None)]
)
def test_on_vertex_only_claude_is_marked(name, maker):
    cache = prompt_cache(ModelEntry.model_validate(f"vertex_ai/{name}"), "vertex_ai")
    assert (cache and cache.maker) == maker

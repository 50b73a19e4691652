"""What we rely on inside LiteLLM. If an upgrade fails here, mend sending/litellm_internals.py."""

import json

import litellm
import pytest

from protocols import anthropic, gemini, ollama
from rolecall.gateway.sending import litellm_internals
from rolecall.gateway.sending.litellm_internals import Exchange
from scripted import Http, completion

LATE = [
    {"role": "system", "content": "You mend ferries."},
    {"role": "user", "content": "Hello"},
    {"role": "system", "content": "Be brief."},
]
ANSWERS = {
    "openai/own": completion("Aye."),
    "openrouter/own": completion("Aye."),
    "anthropic/claude-haiku-4-5": anthropic("Aye."),
    "gemini/gemini-2.5-flash": gemini("Aye."),
    "ollama_chat/qwen3": ollama("Aye."),
}


@pytest.fixture
def entry(provider, monkeypatch):
    base = provider.url.removesuffix("/v1")
    monkeypatch.setenv("SCRIPTED_KEY", "the-scripted-key")
    monkeypatch.setenv("OLLAMA_API_BASE", base)

    def entry(model, **more):
        provider.script = lambda r: ANSWERS[model] if "Hello" in str(r.body) else Http(200, {})
        return {
            "model": model,
            "api_base": base,
            "api_key_env": "SCRIPTED_KEY",
            "litellm": True,
        } | more

    return entry


@pytest.mark.parametrize(
    "name", ["pre_call", "post_call", "response_cost_calculator", "async_success_handler"]
)
def test_what_we_override_is_there(name):
    assert hasattr(Exchange.__base__, name)


@pytest.mark.parametrize("model", ANSWERS)
def test_a_body_is_shown_before_it_is_sent_and_can_be_stopped(
    caller, provider, entry, monkeypatch, model
):
    monkeypatch.setattr(
        "rolecall.gateway.sending.through_litellm.rewritten", lambda *_: {"top_p": 1}
    )
    reply = caller.ask(entry(model, params={"top_p": 0.5}))
    assert reply.detail.code == "calls.param_changed"
    assert not any("Hello" in str(request.body) for request in provider.requests)


def test_the_guard_cannot_switch_off_silently(caller, entry, monkeypatch):
    monkeypatch.setattr(Exchange, "arguments", {})
    model = entry("openai/own", params={"temperature": 0.2})
    assert [caller.ask(model, f"Hello {n}").status for n in range(2)] == ["ok", "error"]
    assert caller.stopped(model).values["cause"].code == "calls.params_unseen"


@pytest.mark.parametrize("model", ["anthropic/claude-haiku-4-5", "gemini/gemini-2.5-flash"])
def test_a_late_system_message_is_placed_by_us(caller, provider, entry, model):
    assert caller.ask(entry(model), LATE).status == "ok"
    [sent] = provider.requests
    assert "Operator note" not in json.dumps(sent.body)
    assert "Hello\\n\\nBe brief." in json.dumps(sent.body)


def test_a_batch_line_is_translated_both_ways():
    body = litellm_internals.request_body(
        "anthropic", "claude-haiku-4-5", [*LATE], {"max_tokens": 9}, {}
    )
    assert (body["max_tokens"], body["system"][0]["text"]) == (9, "You mend ferries.")
    assert litellm_internals.adds_words(LATE, body)
    response = litellm_internals.anthropic_response(anthropic("Aye.").body)
    assert isinstance(response, litellm.ModelResponse)
    assert response.choices[0].message.content == "Aye."

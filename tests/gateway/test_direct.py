"""A user's own server is called without LiteLLM, and nobody can tell."""

import os
import subprocess
import sys

import pytest

from rolecall.base.environment import without_telemetry
from rolecall.gateway.model_list import list_price
from rolecall.gateway.parsing.structured_output import record
from rolecall.gateway.sending.addresses import OPENAI_PARAMS, SERVER_PARAMS, goes_direct
from rolecall.spec.entries import ModelEntry
from scripted import Provider

ODD = ' "Hello" \\ \t\x1b\u2028 😀 {{ x }}\n'


def through_litellm(request):
    return "x-stainless-lang" in map(str.lower, request.headers)


@pytest.mark.parametrize("name", ["Qwen/Qwen3-8B", "gpt-4o"])
def test_both_paths_send_the_same_request(caller, provider, monkeypatch, name):
    monkeypatch.setenv("OWN_KEY", "for-this-server")
    params = dict.fromkeys(OPENAI_PARAMS - {"response_format", "reasoning_effort"}, 1)
    params |= dict.fromkeys(SERVER_PARAMS, 2) | {
        "stop": ["\n"],
        "temperature": 1e-7,
        "logit_bias": {"7": -100},
        "chat_template_kwargs": {"enable_thinking": False},
        "extra_body": {"top_k": 3, "seed": 4, "dry_base": 1.75},
        "extra_headers": {"X-Team": "quests"},
    }
    if name != "gpt-4o":
        params["reasoning_effort"] = "low"
    entry = provider.entry(name, params=params, api_key_env="OWN_KEY")
    said = [{"role": "system", "content": "你是船夫。"}, {"role": "user", "content": ODD}]
    schema = record(ready={"type": "boolean"})
    replies = [
        caller.ask(entry | {"name": str(forced), "litellm": forced}, said, schema, seed=forced)
        for forced in (False, True)
    ]
    direct, translated = provider.requests
    assert (through_litellm(direct), through_litellm(translated)) == (False, True)
    assert direct.body == translated.body
    assert replies[0] == replies[1]
    for request in provider.requests:
        headers = {name.lower(): value for name, value in request.headers.items()}
        assert (headers["authorization"], headers["x-team"]) == ("Bearer for-this-server", "quests")


def test_both_paths_share_stored_replies(caller, provider):
    assert caller.ask(provider.entry("a", litellm=True)) == caller.ask(provider.entry("a"))
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("settings", "direct"),
    [
        ({}, True),
        ({"model": "openai/openai/gpt-oss-20b", "params": {"top_k": 20}}, True),
        ({"litellm": True}, False),
        ({"api_base": None}, False),
        ({"api_base": "https://eu.api.openai.com/v1"}, False),
        ({"model": "hosted_vllm/own"}, False),
        ({"model": "openai/o3"}, False),
        ({"model": "openai/gpt-5-pro"}, False),
        ({"params": {"drop_params": True}}, False),
    ],
)
def test_what_litellm_would_translate_is_left_to_it(settings, direct):
    entry = {"model": "openai/own", "api_base": "http://127.0.0.1:8000/v1"} | settings
    assert goes_direct(ModelEntry.model_validate(entry)) is direct


def test_litellm_is_not_imported_and_its_price_still_holds(tmp_path, provider):
    import litellm

    script = f"""
import sys, pathlib, gateways
caller = gateways.Caller(pathlib.Path({str(tmp_path)!r}))
entry = {provider.entry("gpt-4o")!r}
print(caller.ask(entry).status.value, caller.model(entry).price.input, "litellm" in sys.modules)
caller.gateway.close()
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    price = litellm.model_cost["gpt-4o"]["input_cost_per_token"] * 1e6
    assert (done.stdout.decode().split(), done.stderr) == (["ok", str(price), "False"], b"")
    assert list_price(ModelEntry.model_validate("openai/own"), "openai") is None


@pytest.mark.parametrize("forced", [False, True], ids=["direct", "litellm"])
def test_a_proxy_is_used_except_for_this_machine(caller, provider, monkeypatch, forced):
    proxy = Provider()
    for name in ("no_proxy", "NO_PROXY", "HTTP_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
    with without_telemetry():
        # The scripted proxy answers for this name itself, so it is never looked up.
        caller.ask(provider.entry("far", api_base="http://models.invalid/v1", litellm=forced))
        caller.ask(provider.entry("near", litellm=forced))
    proxy.close()
    assert [request.model for request in proxy.requests] == ["far"]
    assert [request.model for request in provider.requests] == ["near"]
    assert "no_proxy" not in os.environ

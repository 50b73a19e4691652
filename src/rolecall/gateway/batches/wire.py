"""A batch's lines, translated both ways by LiteLLM as it would translate a direct call."""

import json
from collections.abc import Collection
from typing import Any

import httpx
import litellm
from litellm.types.utils import LlmProviders, ModelResponse
from litellm.utils import ProviderConfigManager, get_optional_params

from rolecall.gateway import prompt_cache
from rolecall.gateway.calls import Call
from rolecall.gateway.failures.faults import Fault, Kind
from rolecall.gateway.sending import through_litellm
from rolecall.gateway.sending.dialect import Dialect, Request, build_request, change_for


def translated(
    call: Call, spoken: Dialect, shared: Collection[bytes], headers: dict[str, str]
) -> tuple[Request, dict[str, Any]]:
    """A call's request, and that in the provider's own form. Its headers are added to `headers`."""
    while True:
        request = build_request(call, spoken.changes_for(call))
        try:
            return request, _body_of(call, request, shared, headers)
        except Exception as error:
            if not (change := change_for(str(error), call, request)):
                raise Fault(Kind.DENIED, str(error), "Check its `params`.") from None
            spoken.keep(call, {change})


def _body_of(
    call: Call, request: Request, shared: Collection[bytes], headers: dict[str, str]
) -> dict[str, Any]:
    maker = str(call.model.batch_api)
    name = call.model.model.removeprefix(f"{maker}/")
    messages, params = prompt_cache.marked(call, request, only=shared)
    # LiteLLM edits a schema in place, and ours is part of other calls' keys.
    params = json.loads(json.dumps(params))
    own = {key: str(value) for key, value in params.pop("extra_headers", {}).items()}
    settings = get_optional_params(model=name, custom_llm_provider=maker, **params)
    config: Any = ProviderConfigManager.get_provider_chat_config(name, LlmProviders(maker))
    body: dict[str, Any] = config.transform_request(name, messages, settings, {}, own)
    betas = {beta for each in (headers, own) for beta in each.get("anthropic-beta", "").split(",")}
    headers |= own | ({"anthropic-beta": ",".join(sorted(betas - {""}))} if any(betas) else {})
    extra = body.pop("extra_body", None) or {}
    return {key: value for key, value in body.items() if key not in ("json_mode", "stream")} | extra


def completion_of(message: dict[str, Any]) -> dict[str, Any]:
    """One of Anthropic's messages as a chat completion. Its older models give JSON as a tool's."""
    response = litellm.AnthropicConfig().transform_parsed_response(
        message, httpx.Response(200), ModelResponse(), json_mode=True
    )
    return through_litellm.as_completion(response)

"""Calls through LiteLLM. Importing it takes seconds, so import this module late."""

import asyncio
import json
import logging
import os
import re
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any, Self

import litellm
from litellm.constants import openai_compatible_providers
from litellm.litellm_core_utils.litellm_logging import Logging

from rolecall.base.progress import watcher
from rolecall.errors import InputError
from rolecall.gateway import prompt_cache
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.failures import faults
from rolecall.gateway.parsing.completions import read_completion
from rolecall.gateway.sending.addresses import (
    NO_KEY,
    Address,
    missing_key,
    named_key,
    takes_openai_key,
)
from rolecall.gateway.sending.dialect import Request
from rolecall.gateway.sending.dropped_params import rewritten
from rolecall.spec.models import Model, ModelEntry

litellm.suppress_debug_info = True
# Its log lines repeat providers' errors, and those can echo a key.
logging.getLogger("LiteLLM").disabled = True

_PREFIXES = re.compile(r"^((litellm\.)?\w+(Error|Exception)\b[ :-]*)+")


class _Unlogged(Logging):  # type: ignore[misc]
    """Skips LiteLLM's own costing and success callbacks, a third of its CPU. We keep the ledger.

    It is also where LiteLLM shows what it is about to send, and what came back.
    """

    before_sending: Callable[[Any], None]
    received: Any = None

    @classmethod
    def for_call(cls, model: str) -> Self:
        return cls(model, [], False, "acompletion", datetime.now(), uuid.uuid4().hex, "")

    def pre_call(self, *args: Any, **kwargs: Any) -> None:
        self.before_sending((kwargs.get("additional_args") or {}).get("complete_input_dict"))
        super().pre_call(*args, **kwargs)

    def post_call(self, original_response: Any, *args: Any, **kwargs: Any) -> None:
        # It is also called with the coroutine that will make the request, and with errors.
        if isinstance(original_response, str | dict):
            self.received = self.received or original_response

    def response_cost_calculator(self, *args: Any, **kwargs: Any) -> None:
        return None

    async def async_success_handler(self, *args: Any, **kwargs: Any) -> None:
        return None


def provider_of(entry: ModelEntry, where: str) -> str:
    try:
        return str(litellm.get_llm_provider(entry.model, api_base=entry.api_base)[1])
    except Exception:
        raise InputError(
            f'{where}: "{entry.model}" names no provider. Write provider/model, such as '
            "openai/gpt-6.2-sol, or openai/NAME with `api_base` for any OpenAI-compatible server."
        ) from None


def endpoint_of(entry: ModelEntry, provider: str) -> str | None:
    """Where calls go. LiteLLM also takes that from the environment, and the key must know."""
    names = [f"{provider.upper().removesuffix('_CHAT')}_{end}" for end in ("BASE_URL", "API_BASE")]
    return entry.api_base or next(filter(None, map(os.environ.get, names)), None)


def check_own_key(entry: ModelEntry, where: str) -> None:
    """Check that the provider's usual variable is set, for an entry that names none."""
    for name in litellm.validate_environment(entry.model)["missing_keys"]:
        if name.endswith("_API_KEY"):
            raise missing_key(entry, name, where)


def address_of(model: Model) -> Address:
    key = named_key(model)
    if key is None and (model.api_key_env or _is_third_party(model)):
        # LiteLLM would send OPENAI_API_KEY to whoever runs that server.
        key = NO_KEY
    return Address(model.model, model.api_base, key)


def _is_third_party(model: Model) -> bool:
    """Whether the server speaks OpenAI's protocol, is not OpenAI's, and has no key of its own."""
    if not model.api_base:
        return False
    _, provider, own_key, _ = litellm.get_llm_provider(model.model, api_base=model.api_base)
    alike = provider in ("openai", "custom_openai", *openai_compatible_providers)
    return alike and not (own_key or takes_openai_key(model.api_base))


class LiteLLMSender:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._provider = litellm.get_llm_provider(address.model, api_base=address.api_base)[1]
        self._said: set[str] = set()

    async def __call__(self, call: Call, request: Request) -> Reply:
        """Make one request, with no retry. Raises `Fault`."""
        address, timeout = self._address, call.model.timeout
        changed: dict[str, Any] = {}

        def compare(body: Any) -> None:
            if isinstance(body, dict):
                body.pop("max_retries", None)  # it is for the client, and no provider takes it
            changed.update(rewritten(request.params, body))
            if refusal := _refusal_of(changed, request):
                raise refusal

        messages, params = prompt_cache.marked(call, request)
        log = _Unlogged.for_call(address.model)
        log.before_sending = compare
        try:
            # LiteLLM's timeout is for each read, which a trickle of bytes would never reach.
            async with asyncio.timeout(timeout):
                response = await litellm.acompletion(
                    **vars(address),
                    **_without_retries(params, self._provider),
                    messages=messages,
                    timeout=timeout,
                    litellm_logging_obj=log,
                )
            body = as_completion(response)
        except Exception as error:
            fault = _refusal_of(changed, request) or _fault_of(error, address, timeout, request)
            # We read some answers that LiteLLM cannot, such as content in parts.
            body = _completion_in(log.received)
        if body is None:
            # Raised out here so that the provider's own error, key and all, is not chained to it.
            raise fault
        for name in sorted(changed.keys() - self._said):
            self._said.add(name)
            watcher().noted(f'For "{call.model.name}", {_rewrite(name, changed[name])}.')
        sent = request.with_params(changed).summary
        return read_completion(body, sent, address.api_key, request.messages)

    async def close(self) -> None:
        """LiteLLM keeps its connections for the whole process."""


def _without_retries(params: dict[str, Any], provider: str) -> dict[str, Any]:
    params = params | {"max_retries": 0}
    if provider in openai_compatible_providers:
        # For some of these LiteLLM loses the setting, and OpenAI's client then tries three times.
        params["allowed_openai_params"] = [*params.get("allowed_openai_params", []), "max_retries"]
    return params


def _refusal_of(changed: dict[str, Any], request: Request) -> faults.Fault | None:
    """Entries that differ in one of these would be compared as if it had been sent."""
    for name in ("temperature", "top_p"):
        # Left out, both are 1. With `drop_params` the user has allowed it.
        harmless = changed.get(name) is None and request.params.get(name) == 1
        if name in changed and not (harmless or request.params.get("drop_params")):
            return faults.Fault(faults.Kind.REJECTED, _rewrite(name, changed[name]))
    return None


def _rewrite(name: str, sent: Any) -> str:
    if sent is None:
        return f"LiteLLM leaves `{name}` out of this model's requests"
    return f"LiteLLM changes `{name}` to {sent} in this model's requests"


def _completion_in(received: Any) -> Any:
    with suppress(ValueError):
        body = json.loads(received) if isinstance(received, str) else received
        if isinstance(body, dict) and (body.get("choices") or "base_resp" in body):
            return body
    return None


def as_completion(response: Any) -> dict[str, Any]:
    """LiteLLM's response, with the fields that it set aside put back."""
    body: dict[str, Any] = response.model_dump(include={"choices", "usage"}, warnings=False)
    for choice in body["choices"]:
        for part in (choice, choice["message"]):
            aside = part.get("provider_specific_fields") or {}
            part.update({name: value for name, value in aside.items() if not part.get(name)})
    return body


def _fault_of(error: Exception, address: Address, timeout: float, request: Request) -> faults.Fault:
    classify = partial(faults.classify, key=address.api_key, prompt=request.messages)
    # LiteLLM guesses at what an error means, and rewords it. The first cause has the real answer.
    for cause in reversed(list(faults.causes(error))):
        response = getattr(cause, "response", None)
        is_real = response is not None and not type(cause).__module__.startswith("litellm")
        if response is not None and is_real and response.status_code >= 300:
            text = getattr(response, "_content", b"").decode(errors="replace")
            return classify(response.status_code, text, response.headers)
    if fault := faults.of_connection(error, address.api_base, timeout):
        return fault
    status = getattr(error, "status_code", None)
    headers = getattr(error, "litellm_response_headers", None)
    words = _PREFIXES.sub("", str(error))
    return classify(status if isinstance(status, int) else 500, words, headers)

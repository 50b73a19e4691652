"""Calls through LiteLLM. Importing it takes seconds, so import this module late."""

import asyncio
import logging
import os
import re
from functools import partial
from typing import Any

import httpx
import litellm

from rolecall.base.notices import Notice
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
from rolecall.gateway.sending.litellm_internals import Exchange, adds_words
from rolecall.spec.entries import ModelEntry
from rolecall.spec.models import Model

litellm.suppress_debug_info = True
# Its log lines repeat providers' errors, and those can echo a key.
logging.getLogger("LiteLLM").disabled = True

_PREFIXES = re.compile(r"^((litellm\.)?\w+(Error|Exception)\b[ :-]*)+")
# Entries that differ in one of these would be compared as if it had been sent.
_GUARDED = ("temperature", "top_p")
# These name a protocol, and not who serves it.
_ANY_SERVER = ("openai", "custom_openai", "hosted_vllm", "litellm_proxy", "lm_studio")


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
    alike = provider in ("openai", "custom_openai", *litellm.openai_compatible_providers)
    return alike and not (own_key or takes_openai_key(model.api_base))


class LiteLLMSender:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._provider = litellm.get_llm_provider(address.model, api_base=address.api_base)[1]
        self._said: set[str] = set()
        self._unchecked: faults.Fault | None = None

    async def __call__(self, call: Call, request: Request) -> Reply:
        """Make one request, with no retry. Raises `Fault`."""
        if self._unchecked:
            raise self._unchecked.with_traceback(None)
        address, timeout = self._address, call.model.timeout
        changed: dict[str, Any] = {}
        refusals: list[faults.Fault] = []

        def check(body: dict[str, Any]) -> None:
            body.pop("max_retries", None)  # it is for the client, and no provider takes it
            changed.update(rewritten(request.params, body))
            if refusal := _refusal_of(changed, request) or altered_prompt(request, body):
                refusals.append(refusal)
                raise refusal

        messages, params = prompt_cache.marked(call, request)
        exchange, fault = Exchange(address.model, check), None
        try:
            # LiteLLM's timeout is for each read, which a trickle of bytes would never reach.
            async with asyncio.timeout(timeout):
                response = await litellm.acompletion(
                    **vars(address),
                    **self._one_plain_request(call.model, params),
                    messages=messages,
                    timeout=timeout,
                    **exchange.arguments,
                )
            body = as_completion(response, exchange.answer() if call.schema else {})
        except Exception as error:
            # We read some answers that LiteLLM cannot, such as content in parts.
            body = exchange.answer()
            if not (body.get("choices") or "base_resp" in body):
                fault = refusals[0] if refusals else _fault_of(error, address, timeout, request)
        if fault:
            # Raised out here so that the provider's own error, key and all, is not chained to it.
            raise fault
        if not exchange.body_was_seen:
            # This reply is paid for, so it is the next call that is stopped.
            self._unchecked = _unchecked(call.model)
        for name in sorted(changed.keys() - self._said):
            self._said.add(name)
            change = _rewrite(name, changed[name])
            watcher().noted(Notice("gateway.rewritten", model=call.model.name, change=change))
        sent = request.with_params(changed).summary
        return read_completion(body, sent, address.api_key, request.messages)

    async def close(self) -> None:
        """LiteLLM keeps its connections for the whole process."""

    def _one_plain_request(self, model: Model, params: dict[str, Any]) -> dict[str, Any]:
        params = params | {"max_retries": 0}
        if self._provider in litellm.openai_compatible_providers:
            # For some of these LiteLLM loses the setting, and OpenAI's client tries three times.
            allowed = [*params.get("allowed_openai_params", []), "max_retries"]
            params["allowed_openai_params"] = allowed
        if model.api_base and not model.batch_api and self._provider in _ANY_SERVER:
            # Some gateways stream unless they are told not to, and LiteLLM drops `stream=False`.
            params["extra_body"] = {"stream": False, **params.get("extra_body", {})}
        return params


def altered_prompt(request: Request, body: dict[str, Any]) -> faults.Fault | None:
    """The dialect answers this refusal by placing the late system message itself."""
    if adds_words(request.messages, body):
        return faults.Fault(faults.Kind.REJECTED, Notice("calls.words_added"))
    return None


def _guarded(params: dict[str, Any]) -> list[str]:
    """With `drop_params` the user has allowed any to be left out."""
    return [] if params.get("drop_params") else [n for n in _GUARDED if params.get(n) is not None]


def _refusal_of(changed: dict[str, Any], request: Request) -> faults.Fault | None:
    for name in _guarded(request.params):
        # Left out, both are 1.
        if name in changed and not (changed[name] is None and request.params[name] == 1):
            return faults.Fault(faults.Kind.REJECTED, _rewrite(name, changed[name]))
    return None


def _unchecked(model: Model) -> faults.Fault | None:
    if not (names := _guarded(model.params)):
        return None
    cause = Notice("calls.params_unseen", name=names[0])
    return faults.Fault(faults.Kind.DENIED, cause, Notice("stops.accept_unseen"))


def _rewrite(name: str, sent: Any) -> Notice:
    if sent is None:
        return Notice("calls.param_dropped", name=name)
    return Notice("calls.param_changed", name=name, sent=sent)


def as_completion(response: Any, original: dict[str, Any]) -> dict[str, Any]:
    """LiteLLM's response, with the fields that it set aside put back."""
    body: dict[str, Any] = response.model_dump(include={"choices", "usage"}, warnings=False)
    for choice in body["choices"]:
        for part in (choice, choice["message"]):
            aside = part.get("provider_specific_fields") or {}
            part.update({name: value for name, value in aside.items() if not part.get(name)})
        # It calls each of Anthropic's endings that it does not know "stop".
        if ending := original.get("stop_reason") or original.get("stopReason"):
            choice["native_finish_reason"] = ending
    return body


def _fault_of(error: Exception, address: Address, timeout: float, request: Request) -> faults.Fault:
    classify = partial(faults.classify, key=address.api_key, prompt=request.messages)
    # LiteLLM guesses at what an error means, and rewords it. The first cause has the real answer.
    for cause in reversed(list(faults.causes(error))):
        response = getattr(cause, "response", None)
        is_real = response is not None and not type(cause).__module__.startswith("litellm")
        if response is not None and is_real and response.status_code >= 300:
            return classify(response.status_code, _text_of(response), response.headers)
    if fault := faults.of_connection(error, address.api_base, timeout):
        return fault
    status = getattr(error, "status_code", None)
    headers = getattr(error, "litellm_response_headers", None)
    words = _PREFIXES.sub("", str(error))
    return classify(status if isinstance(status, int) else 500, words, headers)


def _text_of(response: Any) -> str:
    try:
        return str(response.text)
    except httpx.ResponseNotRead:
        return ""

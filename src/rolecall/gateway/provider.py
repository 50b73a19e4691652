"""The only module that imports LiteLLM, which takes seconds: import this one late."""

import asyncio
import logging
import os
import re
import uuid
from collections.abc import Iterator
from datetime import datetime
from typing import Any, Self
from urllib.parse import urlsplit

import litellm
from litellm.constants import openai_compatible_providers
from litellm.litellm_core_utils.litellm_logging import Logging

from rolecall.base.text import storable
from rolecall.errors import InputError
from rolecall.gateway.calls import Reply
from rolecall.gateway.dialect import Request
from rolecall.gateway.faults import Fault, Kind, classify, redact
from rolecall.spec.models import Model, ModelEntry, Price

litellm.suppress_debug_info = True
# Its log lines repeat providers' errors, and those can echo a key.
logging.getLogger("LiteLLM").disabled = True

_NO_KEY = "no-key-needed"
_PREFIXES = re.compile(r"^((litellm\.)?\w+(Error|Exception)\b[ :-]*)+")
_ABORTED = ("error", "abort", "insufficient_system_resource", "network_error")
_CONNECT_ERRORS = ("ConnectError", "ClientConnectorError", "ConnectTimeout")
_TRANSPORT_ERRORS = ("ReadError", "WriteError", "RemoteProtocolError", "ClientPayloadError")


class _Unlogged(Logging):  # type: ignore[misc]
    """Skips LiteLLM's own costing and success callbacks, a third of its CPU. We keep the ledger."""

    @classmethod
    def for_call(cls, model: str) -> Self:
        return cls(model, [], False, "acompletion", datetime.now(), uuid.uuid4().hex, "")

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
            "openai/gpt-4o, or openai/NAME with `api_base` for any OpenAI-compatible server."
        ) from None


def endpoint_of(entry: ModelEntry, provider: str) -> str | None:
    """Where calls go. LiteLLM also takes that from the environment, and the key must know."""
    names = [f"{provider.upper().removesuffix('_CHAT')}_{end}" for end in ("BASE_URL", "API_BASE")]
    return entry.api_base or next(filter(None, map(os.environ.get, names)), None)


def check_key(model: ModelEntry, where: str) -> None:
    if model.api_key_env:
        missing = [] if os.environ.get(model.api_key_env, "").strip() else [model.api_key_env]
    elif model.api_base:
        missing = []
    else:
        wanted = litellm.validate_environment(model.model)["missing_keys"]
        missing = [name for name in wanted if name.endswith("_API_KEY")]
    if missing:
        raise InputError(
            f'{where}: "{model.name}" needs a key, and {missing[0]} is not set. '
            "Export it, or name another variable in `api_key_env`."
        )


def list_price(entry: ModelEntry, provider: str) -> Price | None:
    """The price in LiteLLM's bundled table, if it has this very model."""
    for name in (entry.model, entry.model.removeprefix(f"{provider}/")):
        known = litellm.model_cost.get(name, {})
        if known.get("input_cost_per_token") and known.get("output_cost_per_token"):
            cached = known.get("cache_read_input_token_cost")
            return Price(
                input=known["input_cost_per_token"] * 1e6,
                output=known["output_cost_per_token"] * 1e6,
                cached_input=None if cached is None else cached * 1e6,
            )
    return None


def address_of(model: Model) -> dict[str, Any]:
    """The arguments that tell LiteLLM where a hosted model is and how to be let in."""
    key = os.environ.get(model.api_key_env or "", "").strip() or None
    if key is None and (model.api_key_env or _is_third_party(model)):
        # LiteLLM would send OPENAI_API_KEY to whoever runs that server.
        key = _NO_KEY
    return {"model": model.model, "api_base": model.api_base, "api_key": key}


def _is_third_party(model: Model) -> bool:
    """Whether the server speaks OpenAI's protocol, is not OpenAI's, and has no key of its own."""
    if not model.api_base:
        return False
    _, provider, own_key, _ = litellm.get_llm_provider(model.model, api_base=model.api_base)
    alike = provider in ("openai", "custom_openai", *openai_compatible_providers)
    chosen = {os.environ.get(f"OPENAI_{end}", "").rstrip("/") for end in ("BASE_URL", "API_BASE")}
    host = urlsplit(model.api_base).hostname or ""
    return alike and not (own_key or model.api_base in chosen or host.endswith(".openai.com"))


async def send(address: dict[str, Any], request: Request, timeout: float) -> Reply:
    """Make one request, with no retry. Raises `Fault`."""
    try:
        # LiteLLM's timeout is for each read, which a trickle of bytes would never reach.
        async with asyncio.timeout(timeout):
            response = await litellm.acompletion(
                **address,
                **request.params,
                messages=[dict(message) for message in request.messages],
                timeout=timeout,
                max_retries=0,
                litellm_logging_obj=_Unlogged.for_call(address["model"]),
            )
    except Exception as error:
        fault = _fault_of(error, address, timeout)
    else:
        if not (ending := _aborted(response)):
            return _reply_of(response, request)
        fault = Fault(Kind.LOST, f"the provider broke off its reply ({ending})")
    # Raised out here so that the provider's own error, key and all, is not chained to it.
    raise fault


def _aborted(response: Any) -> str | None:
    """LiteLLM reports these endings as `stop`, and half a reply would be graded as whole."""
    for choice in response.choices[:1]:
        extras = getattr(choice, "provider_specific_fields", None) or {}
        for ending in (extras.get("native_finish_reason"), choice.finish_reason):
            if ending in _ABORTED:
                return str(ending)
    return None


def _reply_of(response: Any, request: Request) -> Reply:
    usage = getattr(response, "usage", None)
    counts: dict[str, Any] = {}
    # LiteLLM fills in zeros where the provider gave no usage, and no prompt has zero tokens.
    if usage and usage.prompt_tokens:
        counts = {
            "input_tokens": usage.prompt_tokens,
            "cached_tokens": getattr(usage.prompt_tokens_details, "cached_tokens", None) or 0,
            "output_tokens": usage.completion_tokens or 0,
        }
    if not response.choices:
        return Reply(sent=request.summary, **counts)
    choice = response.choices[0]
    message = choice.message
    extras = getattr(message, "provider_specific_fields", None) or {}
    return Reply(
        content=storable(str(message.content or "")),
        finish=choice.finish_reason or "stop",
        thinking=storable(str(getattr(message, "reasoning_content", None) or "")),
        refusal=storable(str(getattr(message, "refusal", None) or extras.get("refusal") or "")),
        sent=request.summary,
        **counts,
    )


def _fault_of(error: Exception, address: dict[str, Any], timeout: float) -> Fault:
    causes = list(_causes(error))
    names = {type(cause).__name__ for cause in causes}
    if names.intersection(_CONNECT_ERRORS):
        place = address["api_base"] or "its provider"
        fix = "Start the server, or correct `api_base`." if address["api_base"] else ""
        return Fault(Kind.UNREACHABLE, f"cannot connect to {place}", fix or "Check the network.")
    if isinstance(error, TimeoutError | litellm.exceptions.Timeout):
        return Fault(
            Kind.LOST, f"no reply within {timeout:g} s. If it is only slow, raise `timeout`"
        )
    if names.intersection(_TRANSPORT_ERRORS):
        return Fault(Kind.LOST, "the connection was dropped")
    status = getattr(error, "status_code", None)
    status = status if isinstance(status, int) else 500
    words = " ".join(redact(storable(str(error)), address["api_key"]).split())
    evidence = " ".join(f"{type(c).__name__} {c} {getattr(c, 'body', '')}" for c in causes)
    headers = getattr(error, "litellm_response_headers", None) or {}
    message = f"HTTP {status}: {_PREFIXES.sub('', words)[:300]}"
    return classify(status, message, evidence, headers.get("retry-after"))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__

"""The only module that imports LiteLLM, which takes seconds: import this one late."""

import asyncio
import logging
import os
import re
import uuid
from datetime import datetime
from typing import Any, Self

import litellm
from litellm.constants import openai_compatible_providers
from litellm.litellm_core_utils.litellm_logging import Logging

from rolecall.errors import InputError
from rolecall.gateway import faults
from rolecall.gateway.addresses import NO_KEY, Address, missing_key, named_key, takes_openai_key
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.completions import read_completion
from rolecall.gateway.dialect import Request
from rolecall.spec.models import Model, ModelEntry

litellm.suppress_debug_info = True
# Its log lines repeat providers' errors, and those can echo a key.
logging.getLogger("LiteLLM").disabled = True

_PREFIXES = re.compile(r"^((litellm\.)?\w+(Error|Exception)\b[ :-]*)+")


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

    async def __call__(self, call: Call, request: Request) -> Reply:
        """Make one request, with no retry. Raises `Fault`."""
        address, timeout = self._address, call.model.timeout
        try:
            # LiteLLM's timeout is for each read, which a trickle of bytes would never reach.
            async with asyncio.timeout(timeout):
                response = await litellm.acompletion(
                    **vars(address),
                    **request.params,
                    messages=[dict(message) for message in request.messages],
                    timeout=timeout,
                    max_retries=0,
                    litellm_logging_obj=_Unlogged.for_call(address.model),
                )
        except Exception as error:
            fault = _fault_of(error, address, timeout)
        else:
            return read_completion(_as_sent(response), request.summary, address.api_key)
        # Raised out here so that the provider's own error, key and all, is not chained to it.
        raise fault

    async def close(self) -> None:
        """LiteLLM keeps its connections for the whole process."""


def _as_sent(response: Any) -> dict[str, Any]:
    """LiteLLM's response, with the fields that it set aside put back."""
    body: dict[str, Any] = response.model_dump(include={"choices", "usage"}, warnings=False)
    for choice in body["choices"]:
        for part in (choice, choice["message"]):
            aside = part.get("provider_specific_fields") or {}
            part.update({name: value for name, value in aside.items() if not part.get(name)})
    return body


def _fault_of(error: Exception, address: Address, timeout: float) -> faults.Fault:
    causes = list(faults.causes(error))
    # LiteLLM guesses at what an error means, and rewords it. The first cause has the real answer.
    for cause in reversed(causes):
        response = getattr(cause, "response", None)
        if response is not None and not type(cause).__module__.startswith("litellm"):
            text = getattr(response, "_content", b"").decode(errors="replace")
            if response.status_code >= 300:
                return faults.classify(
                    response.status_code, text, response.headers, address.api_key
                )
    if fault := faults.of_connection(error, address.api_base, timeout):
        return fault
    status = getattr(error, "status_code", None)
    headers = getattr(error, "litellm_response_headers", None)
    words = _PREFIXES.sub("", str(error))
    return faults.classify(
        status if isinstance(status, int) else 500, words, headers, address.api_key
    )

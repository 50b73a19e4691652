"""All that we use of LiteLLM beyond its public API, and the reason for its upper bound.

It has no public way to stop a request once its body is known, nor to translate a batch's lines.
tests/gateway/test_litellm_internals.py fails if a new version has moved any of this.
"""

import json
import uuid
from collections.abc import Callable
from datetime import datetime
from typing import Any

import httpx
import litellm
from litellm.litellm_core_utils.litellm_logging import Logging
from litellm.litellm_core_utils.prompt_templates.mid_conversation_system import (
    CONVERTED_SYSTEM_NOTE,
)
from litellm.types.utils import LlmProviders, ModelResponse
from litellm.utils import ProviderConfigManager, get_optional_params

from rolecall.base.templates import Message


class Exchange(Logging):  # type: ignore[misc]
    """Shows what LiteLLM is about to send, and what came back.

    It also skips LiteLLM's own costing and success callbacks, a third of its CPU.
    """

    def __init__(self, model: str, before_sending: Callable[[dict[str, Any]], None]) -> None:
        """`before_sending` is given the body, and stops the request by raising."""
        super().__init__(model, [], False, "acompletion", datetime.now(), uuid.uuid4().hex, "")
        self._before_sending = before_sending
        self.body_was_seen = False
        self.received: Any = None

    @property
    def arguments(self) -> dict[str, Any]:
        """What to add to those of `litellm.acompletion`."""
        return {"litellm_logging_obj": self}

    def pre_call(self, *args: Any, **kwargs: Any) -> None:
        if body := _parsed((kwargs.get("additional_args") or {}).get("complete_input_dict")):
            self.body_was_seen = True
            self._before_sending(body)
        super().pre_call(*args, **kwargs)

    def post_call(self, original_response: Any, *args: Any, **kwargs: Any) -> None:
        # It is also called with the coroutine that will make the request, and with errors.
        if isinstance(original_response, str | dict):
            self.received = self.received or original_response

    def response_cost_calculator(self, *args: Any, **kwargs: Any) -> None:
        return None

    async def async_success_handler(self, *args: Any, **kwargs: Any) -> None:
        return None

    def answer(self) -> dict[str, Any]:
        """The provider's own, if it was a JSON object."""
        return _parsed(self.received)


def adds_words(messages: list[Message], body: dict[str, Any]) -> bool:
    """Whether LiteLLM has put a note of its own before a late system message."""
    if not any(message["role"] == "system" for message in messages[1:]):
        return False
    return CONVERTED_SYSTEM_NOTE in str(body) and CONVERTED_SYSTEM_NOTE not in str(messages)


def request_body(
    maker: str, name: str, messages: list[Any], params: dict[str, Any], headers: dict[str, str]
) -> dict[str, Any]:
    """A request in its maker's own form. The headers that it needs are added to `headers`."""
    settings = get_optional_params(model=name, custom_llm_provider=maker, **params)
    config: Any = ProviderConfigManager.get_provider_chat_config(name, LlmProviders(maker))
    body: dict[str, Any] = config.transform_request(name, messages, settings, {}, headers)
    extra = body.pop("extra_body", None) or {}
    return {key: value for key, value in body.items() if key not in ("json_mode", "stream")} | extra


def anthropic_response(message: dict[str, Any]) -> Any:
    """One of Anthropic's messages as LiteLLM returns it. Older models give JSON as a tool's."""
    return litellm.AnthropicConfig().transform_parsed_response(
        message, httpx.Response(200), ModelResponse(), json_mode=True
    )


def _parsed(content: Any) -> dict[str, Any]:
    try:
        value = json.loads(content) if isinstance(content, str | bytes) else content
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}

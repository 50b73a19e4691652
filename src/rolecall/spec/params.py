"""The parameters sent with a call: those that a user may not set, and the limit on tokens."""

from collections.abc import Mapping
from typing import Any

TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")

# With one of these a reply would be invented, doubled, paid for twice or sent by another model.
RESERVED_PARAMS = {
    "api_base": "Put `api_base` beside `model`.",
    "api_key": "Keys are never stored: name its environment variable in `api_key_env`.",
    "base_url": "Put `api_base` beside `model`.",
    "max_retries": "Put `retries` beside `model`.",
    "num_retries": "Put `retries` beside `model`.",
    "response_format": "Put `structured: false` beside `model` to leave it out.",
    "timeout": "Put `timeout` beside `model`.",
} | dict.fromkeys(["fallbacks", "messages", "mock_response", "model", "n", "stream"], "Remove it.")


def limit_in(params: Mapping[str, Any]) -> int | None:
    """The most tokens that these parameters allow a reply."""
    extra = params.get("extra_body")
    sent = {**params, **(extra if isinstance(extra, dict) else {})}
    return max((sent[k] for k in TOKEN_LIMITS if type(sent.get(k)) is int), default=None)


def at_limit(params: Mapping[str, Any], limit: int | None) -> dict[str, Any]:
    name = next((name for name in TOKEN_LIMITS if name in params), TOKEN_LIMITS[0])
    others = {key: value for key, value in params.items() if key not in TOKEN_LIMITS}
    if isinstance(extra := others.get("extra_body"), dict) and limit is None:
        others["extra_body"] = at_limit(extra, None)
    return others if limit is None else others | {name: limit}

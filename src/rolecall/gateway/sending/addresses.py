"""Where a model's calls go, with which key, and whether LiteLLM is needed to get them there."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from rolecall.errors import InputError
from rolecall.spec.entries import ModelEntry

OPENAI = "openai/"
NO_KEY = "no-key-needed"

# LiteLLM puts these in a request as they are. It has over 400 parameters of its own, so an entry
# with any name that is not here is left to it.
OPENAI_PARAMS = frozenset(
    {"frequency_penalty", "logit_bias", "max_completion_tokens", "max_tokens", "presence_penalty"}
    | {"reasoning_effort", "response_format", "seed", "stop", "temperature", "top_p"}
)
SERVER_PARAMS = frozenset(
    {"cache_prompt", "chat_template_kwargs", "enable_thinking", "min_p", "min_tokens", "top_k"}
    | {"repeat_last_n", "repeat_penalty", "repetition_penalty", "typical_p"}
)
_PLAIN_PARAMS = OPENAI_PARAMS | SERVER_PARAMS | {"extra_body", "extra_headers"}
# LiteLLM rewrites the requests of OpenAI's reasoning models, on whatever server.
_TRANSLATED = re.compile(r"(^|/)(responses/|o\d)|gpt-[5-9]|codex")
_LITELLM_TLS = ("SSL_VERIFY", "SSL_CERTIFICATE", "SSL_SECURITY_LEVEL", "SSL_ECDH_CURVE")


@dataclass(frozen=True)
class Address:
    model: str
    api_base: str | None
    api_key: str | None = field(repr=False)


def goes_direct(entry: ModelEntry) -> bool:
    """Whether this is a server of the user's own, for which LiteLLM would translate nothing."""
    if not (entry.model.startswith(OPENAI) and entry.api_base) or takes_openai_key(entry.api_base):
        return False
    parts = urlsplit(entry.api_base)
    own_tls = parts.scheme == "https" and any(map(os.environ.get, _LITELLM_TLS))
    return is_plain(entry) and not (_TRANSLATED.search(entry.model) or parts.query or own_tls)


def is_plain(entry: ModelEntry) -> bool:
    """Whether the entry's settings ask nothing of LiteLLM."""
    used = {name for name, value in entry.params.items() if value is not None}
    extras = [entry.params[name] for name in used & {"extra_body", "extra_headers"}]
    return not entry.litellm and used <= _PLAIN_PARAMS and all(type(e) is dict for e in extras)


def takes_openai_key(api_base: str) -> bool:
    """Whether a server is OpenAI's, or the one that the environment puts in its place."""
    chosen = {os.environ.get(f"OPENAI_{end}", "").rstrip("/") for end in ("BASE_URL", "API_BASE")}
    return api_base in chosen or (urlsplit(api_base).hostname or "").endswith(".openai.com")


def named_key(entry: ModelEntry) -> str | None:
    return os.environ.get(entry.api_key_env or "", "").strip() or None


def missing_key(entry: ModelEntry, variable: str, where: str) -> InputError:
    return InputError(
        f'{where}: "{entry.name}" needs a key, and {variable} is not set. '
        "Export it, or name another variable in `api_key_env`."
    )

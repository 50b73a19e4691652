"""A model as the config lists it, and as the gateway calls it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_serializer, field_validator, model_validator

from rolecall.base.hashing import digest
from rolecall.base.secrets import HIDDEN, hidden, secrets_in, without_credentials
from rolecall.base.strict import Strict
from rolecall.base.templates import check_system_prompt
from rolecall.spec.personas import Persona

Maker = Literal["openai", "anthropic"]

LOCAL = "local/"
AGENT = "python/"
OLLAMA = ("ollama/", "ollama_chat/")
# It says whose bill a call goes on, and changes no reply.
WORKSPACE = "anthropic-workspace-id"
# What OpenAI and Anthropic charge to write a token to a prompt cache, in input tokens.
CACHE_WRITE = 1.25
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


class Price(Strict):
    """US dollars a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)
    batch: float = Field(default=0.5, ge=0, le=1)
    """The share of these prices that a call in a batch pays."""

    @property
    def of_reads(self) -> float:
        return self.input if self.cached_input is None else self.cached_input

    @property
    def of_writes(self) -> float:
        return self.input * CACHE_WRITE if self.cache_write is None else self.cache_write

    def of(
        self, input_: int, read: int, output: int, written: int = 0, *, batch: bool = False
    ) -> float:
        """The tokens that were read from a prompt cache, or written to one, are among the input."""
        dollars = (input_ - read - written) * self.input + output * self.output
        dollars += read * self.of_reads + written * self.of_writes
        return dollars * (self.batch if batch else 1) / 1e6

    def at_most(self, input_: int, output: int, *, batch: bool = False) -> float:
        return max(self.of(input_, 0, output, written, batch=batch) for written in (0, input_))


class PromptCache(Strict):
    """A provider's prompt cache that works by markers."""

    maker: Maker
    fewest_tokens: int


class ModelEntry(Strict):
    name: str = Field(min_length=1)
    model: str = Field(min_length=1)
    api_base: str | None = Field(default=None, repr=False)
    api_key_env: str | None = None
    params: dict[str, JsonValue] = Field(default={}, repr=False)
    structured: bool = True
    litellm: bool = False
    batch: bool = False
    cache: bool = True
    system_prompt: str | None = None
    personas: Any = None
    sample: str | None = None
    version: str | None = None
    concurrency: int = Field(default=8, ge=1, le=1024)
    rpm: float | None = Field(default=None, gt=0)
    tpm: float | None = Field(default=None, gt=0)
    timeout: float = Field(default=300, gt=0)
    retries: int = Field(default=4, ge=0)
    outage_wait: float = Field(default=900, ge=0)
    price: Price | None = None
    context: int = Field(default=8192, ge=256)

    @model_validator(mode="before")
    @classmethod
    def _expand_short_forms(cls, data: Any) -> Any:
        data = {"model": data} if isinstance(data, str) else data
        if isinstance(data, dict) and "model" in data:
            return {"name": data["model"], **data}
        return {"name": "-", **data} if isinstance(data, dict) else data

    @field_serializer("api_base", "params")
    def _hide_secrets(self, settings: Any) -> Any:
        return hidden(settings)

    @field_validator("api_base")
    @classmethod
    def _check_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("should be an address such as http://127.0.0.1:8000/v1")
        if parts.username or parts.password:
            raise ValueError("holds a password, which would be stored. Use `api_key_env`")
        return address.rstrip("/")

    @field_validator("api_key_env")
    @classmethod
    def _check_variable(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("should be the name of an environment variable, not the key itself")
        return name

    @field_validator("params")
    @classmethod
    def _check_params(cls, params: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for name, value in params.items():
            if name in RESERVED_PARAMS:
                raise ValueError(f"`{name}` cannot be set here. {RESERVED_PARAMS[name]}")
            if name in TOKEN_LIMITS and not (value is None or (type(value) is int and value > 0)):
                raise ValueError(f"`{name}` should be a whole number above 0, or null")
        return params

    @field_validator("system_prompt")
    @classmethod
    def _check_template(cls, source: str | None) -> str | None:
        if source is not None:
            check_system_prompt(source)
        return source


class Model(ModelEntry):
    """An entry with everything looked up. `defaults` are the parameters that its role sends."""

    defaults: dict[str, JsonValue] = {}
    weights_path: str | None = None
    weights_digest: str | None = None
    agent_folder: str | None = None
    agent_source: str | None = None
    """The hash of an agent's module, if that stands in for a `version`."""
    own_personas: dict[str, Persona] = {}
    batch_api: Maker | None = None
    """Whose batch API it could use, whether or not `batch` is set."""
    prompt_cache: PromptCache | None = None
    """The cache that it could use, whether or not `cache` is set."""
    grades_several: bool = False
    """Whether a judge is shown several models' replies to each question."""
    room: int | None = None
    """The most tokens that a reply is allowed, reasoning included, if the user set no limit."""
    reasons: bool = False
    """Whether LiteLLM's list has it as a reasoning model."""
    own_server: bool = False
    """Whether it is at an address of the user's, and on no list."""
    stored_identity: str | None = None
    """In a copy whose secrets are hidden, the identity of the original."""

    @cached_property
    def request_params(self) -> dict[str, Any]:
        """What is asked for, before a provider's refusals. A null leaves a parameter out."""
        defaults = dict(self.defaults)
        if "max_completion_tokens" in self.params:
            defaults.pop("max_tokens", None)
        return {k: v for k, v in (defaults | self.params).items() if v is not None}

    @cached_property
    def max_tokens(self) -> int | None:
        """The user's limit, or the role's default. Answers are sized by it."""
        return limit_in(self.request_params)

    @property
    def reply_limit(self) -> int | None:
        """The highest limit that is sent."""
        return self.room or self.max_tokens

    @property
    def unversioned(self) -> bool:
        """It may have changed since it was last asked, and nothing in its entry would say so."""
        return self.agent_source is not None

    @property
    def sets_context(self) -> bool:
        """Whether the server's context is the entry's `context`."""
        return bool(self.weights_path) or self.model.startswith(OLLAMA)

    @cached_property
    def secrets(self) -> set[str]:
        return secrets_in([self.api_base, self.params])

    @cached_property
    def identity(self) -> str:
        """What decides a reply, messages aside. Names, rates, prices and keys are no part."""
        return self.stored_identity or self._identity(*self._deciding)

    @cached_property
    def family(self) -> str:
        """The same for this entry at any token limit."""
        address, params = self._deciding
        return digest(self.name, self._identity(address, _at_limit(params, None)))

    def released_identities(self, limits: Iterable[int]) -> set[str]:
        """What a release, whose identities held secrets, had for it at these or its own limit."""
        lower = [limit for limit in limits if self.max_tokens is None or limit < self.max_tokens]
        variants = [_at_limit(self.request_params, limit) for limit in lower]
        if self._deciding != (self.api_base, self.request_params):
            variants.append(self.request_params)
        return {self._identity(self.api_base, params) for params in variants}

    @cached_property
    def _deciding(self) -> tuple[str | None, dict[str, Any]]:
        address, params = without_credentials([self.api_base, self.request_params])
        if isinstance(headers := params.get("extra_headers"), dict) and WORKSPACE in headers:
            del headers[WORKSPACE]
            if not headers:
                del params["extra_headers"]
        return address, params

    def _identity(self, address: str | None, params: Mapping[str, Any]) -> str:
        source = self.weights_digest or [self.model, address]
        return digest(source, params, self.sample, self.version)

    def to_store(self) -> Self:
        """A copy that has the same identity once it is written down and read back."""
        return self.replaced(own_personas={}, stored_identity=self.identity)

    def with_secrets_of(self, entry: ModelEntry) -> Self:
        """A copy that was read back, with what was hidden taken from the entry as it is now."""
        address, params = _revealed([self.api_base, self.params], [entry.api_base, entry.params])
        return self.replaced(api_base=address, params=params)

    @cached_property
    def key(self) -> str:
        """The identity, and all else in the entry that shapes what the model is told."""
        return digest(self.identity, self.structured, self.system_prompt, self.own_personas)

    def told_of(self, persona: Persona) -> Persona:
        """The entry's own version of a reference persona, if it has one."""
        return self.own_personas.get(persona.id, persona)

    def at_temperature(self, temperature: float) -> Self:
        """The same model with another default temperature."""
        return self.replaced(defaults=self.defaults | {"temperature": temperature})


def _at_limit(params: Mapping[str, Any], limit: int | None) -> dict[str, Any]:
    name = next((name for name in TOKEN_LIMITS if name in params), TOKEN_LIMITS[0])
    others = {key: value for key, value in params.items() if key not in TOKEN_LIMITS}
    if isinstance(extra := others.get("extra_body"), dict) and limit is None:
        others["extra_body"] = _at_limit(extra, None)
    return others if limit is None else others | {name: limit}


def _revealed(stored: Any, live: Any) -> Any:
    if isinstance(stored, list) and isinstance(live, list) and len(stored) == len(live):
        return list(map(_revealed, stored, live))
    if isinstance(stored, dict) and isinstance(live, dict):
        return {name: _revealed(value, live.get(name)) for name, value in stored.items()}
    return live if isinstance(stored, str) and HIDDEN in stored and live is not None else stored

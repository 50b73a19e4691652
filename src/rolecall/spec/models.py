"""A model as the config lists it, and as the gateway calls it."""

from functools import cached_property
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.base.templates import check_system_prompt
from rolecall.spec.personas import Persona

Maker = Literal["openai", "anthropic"]

LOCAL = "local/"
AGENT = "python/"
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
    api_base: str | None = None
    api_key_env: str | None = None
    params: dict[str, JsonValue] = {}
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

    @cached_property
    def request_params(self) -> dict[str, Any]:
        """What is asked for, before a provider's refusals. A null leaves a parameter out."""
        defaults = dict(self.defaults)
        if "max_completion_tokens" in self.params:
            defaults.pop("max_tokens", None)
        return {k: v for k, v in (defaults | self.params).items() if v is not None}

    @property
    def max_tokens(self) -> int | None:
        extra = self.request_params.get("extra_body")
        sent = self.request_params | (extra if isinstance(extra, dict) else {})
        return max((sent[k] for k in TOKEN_LIMITS if type(sent.get(k)) is int), default=None)

    @cached_property
    def identity(self) -> str:
        """What decides a reply, messages aside. Names, limits, prices and keys are no part."""
        source = self.weights_digest or [self.model, self.api_base]
        return digest(source, self.request_params, self.sample, self.version)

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

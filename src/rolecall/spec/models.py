"""A model as the config lists it, and as the gateway calls it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_serializer, field_validator, model_validator
from pydantic_core import to_json

from rolecall.base.hashing import digest
from rolecall.base.secrets import HIDDEN, hidden, secrets_in, without_credentials
from rolecall.base.strict import Strict
from rolecall.base.templates import check_system_prompt
from rolecall.spec.apps import Http, JsonPath
from rolecall.spec.personas import Persona

Maker = Literal["openai", "anthropic"]

LOCAL = "local/"
AGENT = "python/"
APP = "http/app"
"""Every app's `model`. Its host would show on pages that are passed on."""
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
    """US dollars for a million input tokens."""
    output: float = Field(ge=0)
    """US dollars for a million output tokens. Reasoning counts as output, even where it shows only
    in a reply's total."""
    cached_input: float | None = Field(default=None, ge=0)
    """The price of tokens read from a prompt cache. By default it is `input`."""
    cache_write: float | None = Field(default=None, ge=0)
    """The price of tokens written to a prompt cache, where the provider reports them. By default it
    is 1.25 times `input`."""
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
    """The name shown in tables, by default `model`. Renaming a model does not ask it again."""
    model: str = Field(min_length=1)
    """A LiteLLM name such as `openai/gpt-6-luna`, `local/...` for an embedded model, or
    `python/MODULE:FUNCTION` for your own agent. Leave it out with `http`."""
    http: Http | None = None
    """How to reach an application through its own HTTP API, in place of `model`."""
    api_base: str | None = Field(default=None, repr=False)
    """The address of an OpenAI-compatible server. Write `model` as `openai/NAME` with it."""
    api_key_env: str | None = None
    """The environment variable that holds the key, by default the provider's; no `.env` file is
    read. `OPENAI_API_KEY` is not sent to another `api_base` unless you name it here."""
    params: dict[str, JsonValue] = Field(default={}, repr=False)
    """Parameters sent with each call, such as `temperature` or `max_tokens`; `null` leaves one out.
    They are stored with the run, with headers and credentials hidden."""
    structured: bool = True
    """Whether to send a JSON schema as `response_format` when the reply must be JSON. The prompt
    describes the format either way."""
    litellm: bool = False
    """Send the calls through LiteLLM even where they could go straight to your own server."""
    batch: bool = False
    """Send the calls through OpenAI's or Anthropic's batch API, at half the price."""
    cache: bool = True
    """Mark what calls share for the provider's prompt cache."""
    system_prompt: str | None = None
    """An evaluated model's system prompt in place of the suite's, as a Jinja template that may use
    `{{ persona }}` and `{{ name }}`."""
    personas: Any = None
    """Other versions of the suite's personas, such as edited cards, for this model alone, matched
    by id. The generator and the judges still see the originals."""
    tools: str | list[dict[str, JsonValue]] | None = None
    """The functions that an evaluated model may call, as OpenAI's list of them or a JSON or YAML
    file that holds it. Apps and agents have their own."""
    tool_results: dict[str, str] = {}
    """What each of `tools` returns, by its name. The model is given that and goes on."""
    reply_field: JsonPath | None = None
    """For replies that are JSON, the part that the user sees, as a JMESPath. It is what checks and
    judges read."""
    sample: str | None = None
    """Any text. Two entries that would send identical requests are refused, so to ask one model
    twice give them different values here."""
    version: str | None = None
    """Any text: change it to ask the model again instead of reusing its stored replies. An app or
    agent with none is asked afresh whenever a finished run is repeated."""
    concurrency: int = Field(default=8, ge=1, le=1024)
    """How many requests may be open at once. The default is 2 for an embedded model."""
    rpm: float | None = Field(default=None, gt=0)
    """The most requests to send a minute, spread evenly."""
    tpm: float | None = Field(default=None, gt=0)
    """The most tokens to send a minute, spread evenly. A call counts as its prompt's tokens plus
    `max_tokens`."""
    timeout: float = Field(default=300, gt=0)
    """How many seconds to wait for one request."""
    retries: int = Field(default=4, ge=0)
    """How often to try again after a temporary fault. A rate limit (HTTP 429) gets five extra
    tries."""
    outage_wait: float = Field(default=900, ge=0)
    """How many seconds to wait for a model that goes down after it has answered. 0 does not
    wait."""
    price: Price | None = None
    """What the model's tokens cost. By default the prices come from LiteLLM's bundled list."""
    context: int = Field(default=8192, ge=256)
    """The context window in tokens of an embedded model, one in Ollama or one on your own server.
    If you raise it, the calls that the smaller one refused or cut short are asked again."""

    @model_validator(mode="before")
    @classmethod
    def _expand_short_forms(cls, data: Any) -> Any:
        data = {"model": data} if isinstance(data, str) else data
        if isinstance(data, dict) and data.get("http") is not None:
            data = {"name": "app", "model": APP, **data}
        if isinstance(data, dict) and "model" in data:
            return {"name": data["model"], **data}
        return {"name": "-", **data} if isinstance(data, dict) else data

    @field_serializer("api_base", "params")
    def _hide_secrets(self, settings: Any) -> Any:
        return hidden(settings)

    @field_serializer("http")
    def _hide_apps_secrets(self, http: Http | None) -> Any:
        return http and hidden(http.model_dump())

    @field_validator("tool_results", mode="before")
    @classmethod
    def _write_as_json(cls, results: Any) -> Any:
        if not isinstance(results, dict):
            return results
        return {
            name: result if isinstance(result, str) else to_json(result).decode()
            for name, result in results.items()
        }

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

    @property
    def _settings(self) -> dict[str, Any]:
        """All that may hold a secret."""
        http = self.http and self.http.model_dump()
        return {"api_base": self.api_base, "params": self.params, "http": http}


class Model(ModelEntry):
    """An entry with everything looked up. `defaults` are the parameters that its role sends."""

    defaults: dict[str, JsonValue] = {}
    weights_path: str | None = None
    weights_digest: str | None = None
    agent_folder: str | None = None
    agent_source: str | None = None
    """The hash of an agent's module, if that stands in for a `version`."""
    takes_ids: bool = False
    """Whether an app or agent is told whose conversation a message is, and so may remember it."""
    takes_user_id: bool = False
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
        return self.agent_source is not None or (self.http is not None and not self.version)

    @property
    def keeps_state(self) -> bool:
        """Whether it is the user's own app or agent, whose calls say whose conversation it is."""
        return bool(self.agent_folder or self.http)

    @property
    def sets_context(self) -> bool:
        """Whether the server's context is the entry's `context`."""
        return bool(self.weights_path) or self.model.startswith(OLLAMA)

    @cached_property
    def secrets(self) -> set[str]:
        return secrets_in(self._settings)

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
        if self.http:
            source = [without_credentials(self.http.model_dump(exclude_defaults=True))]
        tools = [self.tools] if self.tools else []
        return digest(source, params, self.sample, self.version, *tools)

    def to_store(self) -> Self:
        """A copy that has the same identity once it is written down and read back."""
        return self.replaced(own_personas={}, stored_identity=self.identity)

    def with_secrets_of(self, entry: ModelEntry) -> Self:
        """A copy that was read back, with what was hidden taken from the entry as it is now."""
        return self.replaced(**_revealed(self._settings, entry._settings))

    @cached_property
    def key(self) -> str:
        """The identity, and all else in the entry that shapes what the model is told."""
        told = [self.identity, self.structured, self.system_prompt, self.own_personas]
        if self.tool_results or self.reply_field:
            told += [self.tool_results, self.reply_field]
        return digest(*told)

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

"""A model as the config lists it."""

from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_serializer, field_validator, model_validator
from pydantic_core import to_json

from rolecall.base.secrets import hidden
from rolecall.base.strict import Strict
from rolecall.base.templates import check_system_prompt
from rolecall.spec.apps import Http, JsonPath
from rolecall.spec.params import RESERVED_PARAMS, TOKEN_LIMITS
from rolecall.spec.prices import Price

LOCAL = "local/"
AGENT = "python/"
APP = "http/app"
"""Every app's `model`. Its host would show on pages that are passed on."""
OLLAMA = ("ollama/", "ollama_chat/")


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

"""How an application is reached through its own HTTP API."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import jmespath
from jinja2 import TemplateSyntaxError
from jinja2.meta import find_undeclared_variables
from jinja2.sandbox import SandboxedEnvironment
from jmespath.exceptions import JMESPathError
from pydantic import AfterValidator, BaseModel, Field, JsonValue, field_validator, model_validator

from rolecall.base.strict import Strict, suggest

VALUES = (
    *("question", "messages", "conversation_id", "user_id"),
    *("persona_id", "persona", "name", "key"),
)


def _checked_path(path: str) -> str:
    try:
        jmespath.compile(path)
    except JMESPathError:
        raise ValueError("should be a JMESPath, such as data.text or choices[0].text") from None
    return path


JsonPath = Annotated[str, AfterValidator(_checked_path)]


class Endpoint(Strict):
    url: str = Field(repr=False)
    """The address to call. Values in it, such as `{{ conversation_id }}`, are percent-encoded."""
    method: Literal["POST", "PUT", "PATCH", "GET"] = "POST"
    """The HTTP method."""
    headers: dict[str, str] = Field(default={}, repr=False)
    """Headers to send. `{{ key }}` is the value of the variable that `api_key_env` names."""
    body: dict[str, JsonValue] | list[JsonValue] | None = Field(default=None, repr=False)
    """A mapping or list that is sent as JSON, or as a form if `Content-Type` says so. Its texts may
    use `question`, `messages`, `conversation_id`, `user_id`, `persona_id`, `persona` and `name`."""

    @field_validator("url")
    @classmethod
    def _check_address(cls, address: str) -> str:
        parts = urlsplit(address)
        if "{" in parts.netloc:
            raise ValueError("takes values only after the host. Write the host out")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("should be an address such as http://127.0.0.1:8080/chat")
        if parts.username or parts.password:
            raise ValueError("holds a password, which would be stored. Use `api_key_env`")
        return address

    @field_validator("body", mode="before")
    @classmethod
    def _refuse_text(cls, body: Any) -> Any:
        if isinstance(body, str):
            raise ValueError(
                'should be a mapping, such as {text: "{{ question }}"}, with no quotes around it'
            )
        return body

    @field_validator("url", "headers", "body")
    @classmethod
    def _check_values(cls, templates: Any) -> Any:
        for name in sorted(values_in(templates) - set(VALUES)):
            raise ValueError(f"has no value {{{{ {name} }}}}. {suggest(name, VALUES)}")
        return templates

    @property
    def uses(self) -> set[str]:
        return values_in([self.url, self.headers, self.body])


class Start(Endpoint):
    """A request that opens each conversation. It is sent the `headers` of `http` too."""

    conversation_id: JsonPath | None = None
    """Where the app's answer has the id that it gives the conversation, as a JMESPath."""
    user_id: JsonPath | None = None
    """Where the answer has the user's id, if the app hands that out too."""


class Http(Endpoint):
    """The request that carries a user's message, and where its answer has the reply."""

    reply: JsonPath | None = None
    """Where a JSON answer has the reply, as a JMESPath. In a stream it is applied to each event and
    the texts are joined. Without it, the answer's whole text is the reply."""
    tool_calls: JsonPath | None = None
    """Where an answer or an event has the tools that the character called, as a JMESPath. Each
    call needs a `name`, and may have `arguments`."""
    done: JsonPath | None = None
    """A JMESPath that is true of a stream's last event, such as `type == 'end'`. A stream that
    ends without one has then broken off, and its text is not used."""
    start: Start | None = None
    """A request that opens each conversation, for an app that hands out its own ids."""

    @model_validator(mode="after")
    def _check_start(self) -> Self:
        if self.start and self.start.uses & {"question", "messages"}:
            raise ValueError("`start` comes before the first message. Send that in `http.body`")
        return self

    @property
    def all_uses(self) -> set[str]:
        return self.uses | (self.start.uses if self.start else set())


def values_in(templates: Any) -> set[str]:
    return {name for text in _texts_in(templates) for name in _values_of(text)}


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)


@cache
def _values_of(template: str) -> set[str]:
    try:
        return find_undeclared_variables(SandboxedEnvironment().parse(template))
    except TemplateSyntaxError as error:
        raise ValueError(
            f"is not a valid template ({error.message}). Write a value as {{{{ question }}}}"
        ) from None


class Disturbed(BaseModel, frozen=True):
    """A conversation with an app or agent that did not go through at once. See restarts.sql."""

    persona_id: str
    item_id: str
    restarts: int
    failures: int

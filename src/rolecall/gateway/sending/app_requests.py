"""Filling in an app's request. Values enter it as data, and never change its shape."""

import re
import string
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment
from pydantic_core import to_json
from yarl import URL

from rolecall.gateway.sending.pools import merged
from rolecall.spec.apps import Endpoint

Filler = Callable[[Mapping[str, Any]], Any]

_ONE_VALUE = re.compile(r"\{\{((?:(?!\}\}).)+)\}\}", re.DOTALL)
_IN_ADDRESS = "%/:?#[]@!$&'()*+,;="
_FORM = "application/x-www-form-urlencoded"


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value, fallback=str).decode()


def _in_address(value: Any) -> str:
    text = quote(_as_text(value), safe="")
    # As a part of a path, dots alone would lead elsewhere.
    return text if text.strip(".") else text.replace(".", "%2E")


def _in_header(value: Any) -> str:
    return quote(_as_text(value), safe=string.punctuation + " ")


_BODY, _ADDRESS, _HEADER = (
    SandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True, finalize=written)
    for written in (_as_text, _in_address, _in_header)
)
# Other programs need this filter. Here it would encode a value twice.
_ADDRESS.filters["urlencode"] = lambda value: value


class AppRequest:
    def __init__(self, endpoint: Endpoint, shared_headers: dict[str, str]) -> None:
        self.method = endpoint.method
        self._url = _text(endpoint.url, _ADDRESS)
        self._body = None if endpoint.body is None else _value(endpoint.body)
        ours = {"Content-Type": "application/json"} if self._body else {}
        headers = merged(ours, shared_headers, endpoint.headers)
        self._headers = {name: _text(value, _HEADER) for name, value in headers.items()}
        self._is_form = any(value.startswith(_FORM) for value in headers.values())

    def url(self, values: Mapping[str, Any]) -> URL:
        return URL(quote(self._url(values), safe=_IN_ADDRESS), encoded=True)

    def headers(self, values: Mapping[str, Any]) -> dict[str, str]:
        return {name: filled(values) for name, filled in self._headers.items()}

    def body(self, values: Mapping[str, Any]) -> bytes | None:
        if self._body is None:
            return None
        body = self._body(values)
        if self._is_form:
            return urlencode({name: _as_text(each) for name, each in dict(body).items()}).encode()
        return to_json(body)


def _text(template: str, environment: SandboxedEnvironment) -> Filler:
    return environment.from_string(template).render if "{" in template else lambda _: template


def _value(template: Any) -> Filler:
    """A text that is one value and nothing else keeps that value's type: `messages` is a list."""
    if isinstance(template, dict):
        fields = {name: _value(each) for name, each in template.items()}
        return lambda values: {name: filled(values) for name, filled in fields.items()}
    if isinstance(template, list):
        entries = list(map(_value, template))
        return lambda values: [filled(values) for filled in entries]
    if not isinstance(template, str):
        return lambda _: template
    if not (one := _ONE_VALUE.fullmatch(template)):
        return _text(template, _BODY)
    if (name := one[1].strip()).isidentifier():
        return lambda values: values[name]
    return _BODY.compile_expression(one[1].strip("-"), undefined_to_none=False)

"""Renders the templates in prompts/. Users' and models' text is only ever a value in them."""

import json
from collections.abc import Iterable, MutableMapping
from contextvars import ContextVar
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template, TemplateError
from jinja2.meta import find_referenced_templates
from jinja2.sandbox import SandboxedEnvironment

from rolecall.base.hashing import digest, digest_encoded, encoded
from rolecall.base.resources import PROMPTS

Message = dict[str, Any]
"""In OpenAI's form. Its `content` is always text."""

declared: ContextVar[frozenset[str] | None] = ContextVar("declared", default=None)
"""While a stage is at work, the only templates that may be rendered."""


def quoted(text: str, label: str) -> str:
    """Fence text with a tag made from its own hash, which the text therefore cannot contain."""
    tag = f"{label}-{digest_encoded(encoded(text))[:6]}"
    return f"<{tag}>\n{text}\n</{tag}>"


def _environment(kind: type[Environment]) -> Environment:
    environment = kind(
        loader=FileSystemLoader(PROMPTS),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,
    )
    environment.filters["quoted"] = quoted
    environment.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)
    return environment


class _Shipped(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Jinja's own is a chain of mappings, which every rendering would flatten again."""
        return {**self.globals, **(d or {})}


# A sandbox checks every attribute that a template reads. Only a user's own template needs that.
_shipped, _sandbox = _environment(_Shipped), _environment(SandboxedEnvironment)


def render(template: str, /, **values: Any) -> str:
    """Render prompts/<template>.j2."""
    if (names := declared.get()) is not None and template not in names:
        raise LookupError(
            f'Add "{template}" to the `prompts` of the @stage that renders it. Otherwise an edit '
            "to that template would leave stored shards in use."
        )
    return _shipped.get_template(f"{template}.j2").render(values).strip()


def user_message(template: str, /, **values: Any) -> Message:
    return {"role": "user", "content": render(template, **values)}


@cache
def matching(pattern: str) -> frozenset[str]:
    """The templates whose names match, and those that they include."""
    found = set()
    for path in PROMPTS.glob(f"{pattern}.j2"):
        found.add(path.relative_to(PROMPTS).with_suffix("").as_posix())
        for included in find_referenced_templates(_shipped.parse(path.read_text("utf-8"))):
            assert included, f"{path} must name what it includes"
            found |= matching(included.removesuffix(".j2"))
    return frozenset(found)


def contents(templates: Iterable[str]) -> dict[str, str]:
    """A hash of each template's text, by its name."""
    return {name: templates_digest(name) for name in templates}


@cache
def templates_digest(pattern: str) -> str:
    """A hash of the text of the templates whose names match."""
    return digest([path.read_text("utf-8") for path in sorted(PROMPTS.glob(f"{pattern}.j2"))])


def render_system_prompt(source: str, persona: str, name: str = "") -> str:
    """Fill in the `system_prompt` of a model entry."""
    return _compiled(source).render(persona=persona, name=name).strip()


def check_system_prompt(source: str) -> None:
    if "{persona}" in source.replace("{{persona}}", ""):
        raise ValueError("write the persona's place as {{ persona }}, with double braces")
    try:
        render_system_prompt(source, "A persona", "A name")
    except (TemplateError, TypeError, ArithmeticError) as error:
        raise ValueError(
            f"is not a valid template ({error}). It may use {{{{ persona }}}} and {{{{ name }}}}; "
            "put other braces between {% raw %} and {% endraw %}"
        ) from None


@cache
def _compiled(source: str) -> Template:
    return _sandbox.from_string(source)

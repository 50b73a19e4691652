"""A notice is something that we tell the user: a code with values, worded from a catalogue.

`messages/LANGUAGE/SUBJECT.toml` holds the wording of each code `SUBJECT.NAME`. In a message,
`{name}` takes a value, `{name:+.2f}` formats a number, and `{name|reply|replies}` picks a word by
whether the value is 1. The form is this small because the report's script fills the same messages.
"""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, Literal, Self

from rolecall.base.resources import MESSAGES

Language = Literal["en", "zh"]
Writer = Callable[[Any], str]
PLACEHOLDER = re.compile(r"\{(\w+)(?::([^|}]+)|\|([^|}]*)\|([^|}]*))?\}")
MISSING = "-"


class Notice(str):
    """As text it is its English sentence, which is what public fields and columns hold.

    A value is a number, a text, a notice, None, or a list of these. Text is never translated, so
    our own words go in as notices. Python's ways of joining text lose the code: use `sentences`.
    """

    code: str
    values: dict[str, Any]

    def __new__(cls, code: str, /, **values: Any) -> Self:
        notice = super().__new__(cls, _filled(code, values, "en"))
        notice.code, notice.values = code, values
        return notice

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.code,), self.values


def sentences(*parts: str | None) -> Notice:
    """Sentences in a row, without the empty ones. Chinese puts no space between them."""
    return Notice("common.sentences", sentences=[part for part in parts if part])


def clipped(text: str, longest: int) -> str:
    """On one line. A notice is ours, and stays whole."""
    if isinstance(text, Notice):
        return text
    text = " ".join(text.split())
    return text[:longest] + "…" * bool(text[longest:])


def worded(value: Any, language: Language, escape: Writer = str, own: Writer | None = None) -> str:
    """A value as a reader of `language` sees it.

    `escape` is applied to all text in it, except that `own`, if given, takes our messages.
    """
    match value:
        case Notice():
            return _filled(value.code, value.values, language, escape, own)
        case list() | tuple():
            comma = message("common.comma", language)
            return comma.join(worded(each, language, escape, own) for each in value)
        case None:
            return MISSING
        case int():
            return f"{value:,}"
        case float():
            return f"{value:g}"
    return escape(value)


def rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    """The value with `rewrite` applied to each text in it that is not our own wording."""
    match value:
        case Notice():
            return Notice(value.code, **{k: rewritten(v, rewrite) for k, v in value.values.items()})
        case list() | tuple():
            return [rewritten(each, rewrite) for each in value]
    return rewrite(value) if isinstance(value, str) else value


def as_data(value: Any) -> Any:
    """A value as JSON holds it: each notice in it becomes its code and its values."""
    if isinstance(value, Notice):
        return {"code": value.code, "values": {k: as_data(v) for k, v in value.values.items()}}
    return [as_data(each) for each in value] if isinstance(value, list | tuple) else value


def from_data(data: Any) -> Any:
    if isinstance(data, dict):
        return Notice(data["code"], **{k: from_data(v) for k, v in data["values"].items()})
    return [from_data(each) for each in data] if isinstance(data, list) else data


def as_json(notice: Notice) -> str:
    return json.dumps(as_data(notice), ensure_ascii=False)


def from_json(text: str) -> Notice:
    notice: Notice = from_data(json.loads(text))
    return notice


def message(code: str, language: Language) -> str:
    subject, _, name = code.partition(".")
    return catalogue(language, subject)[name]


@cache
def catalogue(language: Language, subject: str) -> dict[str, str]:
    return tomllib.loads((MESSAGES / language / f"{subject}.toml").read_text("utf-8"))


def _filled(
    code: str,
    values: Mapping[str, Any],
    language: Language,
    escape: Writer = str,
    own: Writer | None = None,
) -> str:
    shown = partial(worded, language=language, escape=escape, own=own)

    def fill(found: re.Match[str]) -> str:
        name, form, one, many = found.groups()
        value = values[name]
        if one is not None:
            return one if value == 1 else many
        if form == "sentences":
            return message("common.space", language).join(map(shown, value))
        return format(value, form) if form and value is not None else shown(value)

    return PLACEHOLDER.sub(fill, (own or escape)(message(code, language)))

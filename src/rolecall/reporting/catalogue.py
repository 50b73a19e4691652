"""The report's own words, in each language. messages/ has one file for each section of the page.

A message is plain text. `{name}` takes a value, and `{name|reply|replies}` picks a word by whether
that value is 1. assets/messages.js fills messages in the same way.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from markupsafe import Markup, escape
from ruamel.yaml import YAML

from rolecall.errors import InputError

Language = Literal["en", "zh"]
FOLDER = Path(__file__).parent / "messages"
PLACEHOLDER = re.compile(r"\{(\w+)(?:\|([^|}]*)\|([^|}]*))?\}")
# A key in quotes, or the start of one whose end is computed.
_KEY_IN_CODE = re.compile(r"""["'`](\w+\.\w*)(?:(["'`] ~|\$?\{)|["'`])""")


@dataclass(frozen=True)
class Messages:
    """`t("scores.title", count=3)` is the message `title` of scores.yaml, with its values."""

    language: Language = "en"

    def __post_init__(self) -> None:
        if self.language not in get_args(Language):
            raise InputError(f"--language: there is no report in {self.language!r}. Use en or zh.")

    def __call__(self, key: str, /, **values: Any) -> str:
        """With markup among the values, the result is markup, and all else in it is escaped."""
        text = self._text(key)
        if any(isinstance(value, Markup) for value in values.values()):
            escaped = {name: escape(_shown(value)) for name, value in values.items()}
            return Markup(_filled(str(escape(text)), escaped))
        return _filled(text, values)

    def stored(self, text: str | None) -> str:
        """A word or sentence that the tables hold in English. One not in stored.yaml is kept."""
        if text and self.language != "en":
            for pattern, key in _stored_patterns():
                if found := pattern.fullmatch(text):
                    return self(key, **found.groupdict())
        return text or ""

    def listed(self, items: Iterable[Any]) -> str:
        """Names in a row, with the language's comma between them."""
        names = [item if isinstance(item, Markup) else str(item) for item in items]
        comma = self("page.comma")
        has_markup = any(isinstance(name, Markup) for name in names)
        return (Markup(comma) if has_markup else comma).join(names)

    def for_script(self, script: str) -> dict[str, dict[str, str]]:
        """What assets/messages.js reads: the messages that `script` names, and the stored words."""
        stored = {} if self.language == "en" else section("stored")
        return {
            "own": {key: self._text(key) for key in keys_named_in(script)},
            "stored": {message["en"]: message[self.language] for message in stored.values()},
        }

    def _text(self, key: str) -> str:
        name, _, rest = key.partition(".")
        return section(name)[rest][self.language]


ENGLISH = Messages()


@cache
def section(name: str) -> dict[str, dict[str, str]]:
    """One file's messages, by key and then by language."""
    yaml: Any = YAML(typ="base", pure=True)
    return dict(yaml.load(FOLDER / f"{name}.yaml"))


def all_keys() -> list[str]:
    names = sorted(path.stem for path in FOLDER.glob("*.yaml"))
    return [f"{name}.{key}" for name in names for key in section(name)]


def keys_named_in(code: str) -> list[str]:
    found = _KEY_IN_CODE.findall(code)
    whole = {key for key, computed in found if not computed}
    starts = tuple(key for key, computed in found if computed)
    return [key for key in all_keys() if key in whole or key.startswith(starts)]


@cache
def _stored_patterns() -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(m["en"]))), f"stored.{key}")
        for key, m in section("stored").items()
    ]


def _shown(value: Any) -> Any:
    return f"{value:,}" if isinstance(value, int) else value


def _filled(text: str, values: dict[str, Any]) -> str:
    def fill(found: re.Match[str]) -> str:
        name, one, many = found.groups()
        shown = str(_shown(values[name]))
        if one is None:
            return shown
        return one if shown == "1" else many

    return PLACEHOLDER.sub(fill, text)

"""The report's own words, in each language. messages/ has one file for each section of the page.

A message is plain text. `{name}` takes a value, and `{name|reply|replies}` picks a word by whether
that value is 1. assets/messages.js fills messages in the same way.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from markupsafe import Markup, escape
from ruamel.yaml import YAML

from rolecall.base import user_cache
from rolecall.base.resources import DATA
from rolecall.errors import InputError

Language = Literal["en", "zh"]
FOLDER = Path(__file__).parent / "messages"
PLACEHOLDER = re.compile(r"\{(\w+)(?:\|([^|}]*)\|([^|}]*))?\}")
# A key in quotes, or the start of one whose end is computed.
_KEY_IN_CODE = re.compile(r"""["'`](\w+\.\w*)(?:(["'`] ~|\$?\{)|["'`])""")


@dataclass(frozen=True)
class Messages:
    """`t("page.range", low=1, high=5)` is the message `range` of page.yaml, with its values."""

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

    def stored(self, text: str | None, *also: str) -> str:
        """Words or sentences that the tables hold in English. Unknown ones are kept as they are.

        Titles are held in their suite's language. `also` names further files like stored.yaml.
        """
        if not text:
            return ""
        if self.language == "en":
            return text if text.isascii() else _english_titles().get(text, text)
        if text in (known := _stored(self.language, *also)):
            return known[text]
        for pattern, translation in _stored_patterns(self.language, *also):
            if found := pattern.fullmatch(text):
                values = {
                    name: self.stored(value, *also) if name.endswith("_words") else value
                    for name, value in found.groupdict().items()
                }
                return _filled(translation, values)
        sentences = text.replace(". ", ".\0").split("\0")
        translated = (
            [self.stored(each, *also) for each in sentences] if sentences[1:] else sentences
        )
        return text if translated == sentences else self.joined(translated)

    def joined(self, sentences: Iterable[Any]) -> str:
        """Sentences in a row, without the empty ones. Chinese puts no space between them."""
        return _in_a_row(filter(None, sentences), self("page.space"))

    def listed(self, items: Iterable[Any]) -> str:
        """Names in a row, with the language's comma between them."""
        return _in_a_row(items, self("page.comma"))

    def for_script(self, script: str) -> dict[str, dict[str, str]]:
        """What assets/messages.js reads: the messages that `script` names, and the stored words."""
        return {
            "own": {key: self._text(key) for key in keys_named_in(script)},
            "stored": {} if self.language == "en" else _stored(self.language),
        }

    def _text(self, key: str) -> str:
        name, _, rest = key.partition(".")
        return section(name)[rest][self.language]


ENGLISH = Messages()


@cache
def section(name: str) -> dict[str, dict[str, str]]:
    """One file's messages, by key and then by language."""
    return dict(_read(FOLDER / f"{name}.yaml"))


def all_keys() -> list[str]:
    names = sorted(path.stem for path in FOLDER.glob("*.yaml"))
    return [f"{name}.{key}" for name in names for key in section(name)]


def keys_named_in(code: str) -> list[str]:
    found = _KEY_IN_CODE.findall(code)
    whole = {key for key, computed in found if not computed}
    starts = tuple(key for key, computed in found if computed)
    return [key for key in all_keys() if key in whole or key.startswith(starts)]


@cache
def shipped_suite(name: str) -> Any:
    return _read(DATA / "suites" / f"{name}.yaml")


def _read(path: Path) -> Any:
    """Parsing all the files takes half a second, so the user's cache keeps each as JSON."""
    text = path.read_text(encoding="utf-8")
    if not (parsed := user_cache.recall(key := f"YAML {text}")):
        yaml: Any = YAML(typ="base", pure=True)
        parsed = json.dumps(yaml.load(text))
        user_cache.remember(key, parsed)
    return json.loads(parsed)


@cache
def _stored(language: str, *also: str) -> dict[str, str]:
    """Translations by their English."""
    pairs = [pair for name in (*also, "stored") for pair in section(name).values()]
    return {pair["en"]: pair[language] for pair in (*_shipped_titles(), *pairs)}


@cache
def _english_titles() -> dict[str, str]:
    return {pair["zh"]: pair["en"] for pair in _shipped_titles()}


def _shipped_titles() -> list[dict[str, str]]:
    """Shipped suites give most of their titles in both languages."""
    suites = [shipped_suite(path.stem) for path in sorted((DATA / "suites").glob("*.yaml"))]
    return [title for suite in suites for title in _titles(suite)]


def _titles(part: Any) -> Iterator[dict[str, str]]:
    for key, value in part.items() if isinstance(part, dict) else ():
        yield from [value] if key == "title" and isinstance(value, dict) else _titles(value)


@cache
def _stored_patterns(language: str, *also: str) -> list[tuple[re.Pattern[str], str]]:
    """The translations that have placeholders. A value never spans two sentences."""

    def group(found: re.Match[str]) -> str:
        value = r"\d+" if found[1].endswith("_number") else r"(?:(?!\. ).)+?"
        return f"(?P<{found[1]}>{value})"

    return [
        (re.compile(re.sub(r"\\\{(\w+)\\\}", group, re.escape(english))), text)
        for english, text in _stored(language, *also).items()
        if PLACEHOLDER.search(english)
    ]


def _in_a_row(items: Iterable[Any], separator: str) -> str:
    texts = [item if isinstance(item, Markup) else str(item) for item in items]
    has_markup = any(isinstance(text, Markup) for text in texts)
    return (escape(separator) if has_markup else separator).join(texts)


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

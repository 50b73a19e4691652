"""YAML as the values that JSON has, with no surprises.

PyYAML parses, and the values are built here from its events. Its own C composer recurses without
a bound, and its constructor takes duplicate keys and reads `no` as false and `1:30` as 90.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from rolecall.base.text import quoted, storable
from rolecall.errors import InputError
from rolecall.readers.formats.limits import (
    MAX_DEPTH,
    MAX_UNPACKED_BYTES,
    MAX_YAML_VALUES,
    too_deep,
    too_large_unpacked,
)

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TAG = "tag:yaml.org,2002:"
_WORDS: dict[str, object] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    ".inf": float("inf"),
    "-.inf": float("-inf"),
    ".nan": float("nan"),
}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_FLOAT = re.compile(r"[-+]?((0|[1-9][0-9]{0,99})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_SURROGATE = re.compile(r"\\u[dD](?=[89a-fA-F][0-9a-fA-F]{2})")
_ESCAPE = re.compile(r"\\\\|(?:\\u[dD][89a-fA-F][0-9a-fA-F]{2})+")


def parse_yaml(text: str, place: str) -> object:
    if control := _FORBIDDEN.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(
            f"{place}, line {line}: YAML forbids the control character "
            f"U+{ord(control[0]):04X}. Delete it."
        )
    try:
        events = yaml.parse(_without_surrogates(text, place), Loader=_LOADER)
        return _Builder(events, place).document()
    except yaml.MarkedYAMLError as error:
        where = f"{place}, line {error.problem_mark.line + 1}" if error.problem_mark else place
        cause = error.problem or ""
        # libyaml looks ahead, and can reach its own limit before ours is checked.
        if "nesting depth" in cause:
            raise too_deep(where) from None
        if error.context and error.context_mark:
            cause = f"{cause}, {error.context} from line {error.context_mark.line + 1}"
        raise InputError(
            f"{where}: not valid YAML ({cause}). Indent with spaces, and put quotes around text "
            "that holds a colon or starts with a symbol."
        ) from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError(f"{place}: not valid YAML. Check its tags and escapes.") from None


def _without_surrogates(text: str, place: str) -> str:
    """libyaml refuses \\ud83d, which JSON writers emit. It is an escape only in double quotes."""
    masked = _SURROGATE.sub(r"\\ue", text)
    if masked == text:
        return text
    parts, position, depth = [], 0, 0
    events: Iterator[Any] = yaml.parse(masked, Loader=_LOADER)
    for count, event in enumerate(events):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise too_deep(place)
        if count > 2 * MAX_YAML_VALUES:
            raise _too_many_values(place)
        if getattr(event, "style", None) == '"':
            start, end = event.start_mark.index, event.end_mark.index
            parts += [text[position:start], _ESCAPE.sub(_unescape, text[start:end])]
            position = end
    return "".join([*parts, text[position:]])


def _unescape(match: re.Match[str]) -> str:
    if match[0] == "\\\\":
        return match[0]
    return storable(match[0].encode().decode("unicode-escape"))


def _too_many_values(place: str) -> InputError:
    return InputError(
        f"{place}: more than {MAX_YAML_VALUES:,} values once aliases are expanded, which is the "
        "limit. Use fewer aliases, or save a long table as CSV."
    )


@dataclass
class _Anchor:
    value: object
    values: int
    characters: int
    height: int


class _Builder:
    """Counts what aliases would expand to, as every later walk over the value pays for that."""

    def __init__(self, events: Iterator[Any], place: str) -> None:
        self.events = events
        self.place = place
        self.anchors: dict[str, _Anchor] = {}
        self.values = 0
        self.characters = 0

    def document(self) -> object:
        found = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value, _ = self.node(next(self.events), 0)
                if value is not None and found is not None:
                    raise InputError(
                        f"{self.at(event)}: a second YAML document starts here. "
                        'Remove the "---", or make the documents one list.'
                    )
                found = found if value is None else value
        return found

    def at(self, event: Any) -> str:
        return f"{self.place}, line {event.start_mark.line + 1}"

    def node(self, event: Any, depth: int) -> tuple[object, int]:
        """The value that starts at `event`, and how many levels it has."""
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, depth)
        values, characters = self.values, self.characters
        value: object
        if isinstance(event, yaml.ScalarEvent):
            self.count(event, 1, len(event.value))
            value, height = self.scalar(event), 0
        else:
            self.count(event, 1, 0)
            if depth >= MAX_DEPTH:
                raise too_deep(self.at(event))
            if event.tag not in (None, "!", _TAG + "seq", _TAG + "map"):
                raise self.unknown_tag(event)
            build = self.sequence if isinstance(event, yaml.SequenceStartEvent) else self.mapping
            value, height = build(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = _Anchor(
                value, self.values - values, self.characters - characters, height
            )
        return value, height

    def count(self, event: Any, values: int, characters: int) -> None:
        self.values += values
        self.characters += characters
        if self.values > MAX_YAML_VALUES:
            raise _too_many_values(self.at(event))
        if self.characters > MAX_UNPACKED_BYTES:
            raise too_large_unpacked(self.at(event))

    def alias(self, event: Any, depth: int) -> tuple[object, int]:
        anchor = self.anchors.get(event.anchor)
        if anchor is None:
            raise InputError(
                f"{self.at(event)}: the alias {quoted('*' + event.anchor)} has no finished anchor "
                "above it. Define the anchor first, or put the text in quotes."
            )
        self.count(event, anchor.values, anchor.characters)
        if depth + anchor.height > MAX_DEPTH:
            raise too_deep(self.at(event))
        return _copy(anchor.value), anchor.height

    def scalar(self, event: Any) -> object:
        text: str = event.value
        if event.tag in ("!", _TAG + "str", _TAG + "timestamp") or (event.style and not event.tag):
            return storable(text)
        if event.tag and event.tag.removeprefix(_TAG) not in ("int", "float", "bool", "null"):
            raise self.unknown_tag(event)
        if text in _WORDS:
            return _WORDS[text]
        if _INTEGER.fullmatch(text):
            return int(text)
        return float(text) if _FLOAT.fullmatch(text) else storable(text)

    def unknown_tag(self, event: Any) -> InputError:
        tag = quoted(event.tag.replace(_TAG, "!!"))
        return InputError(
            f"{self.at(event)}: the tag {tag} is not supported. "
            "Delete it, or put the text in quotes."
        )

    def sequence(self, depth: int) -> tuple[object, int]:
        items, tallest = [], 0
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            item, height = self.node(event, depth)
            items.append(item)
            tallest = max(tallest, height)
        return items, tallest + 1

    def mapping(self, depth: int) -> tuple[object, int]:
        own: dict[object, object] = {}
        inherited: dict[object, object] = {}
        tallest = 0
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key, _ = self.node(event, depth)
            if isinstance(key, list | dict):
                raise InputError(
                    f"{self.at(event)}: a list or mapping is used as a key. "
                    "Put quotes around text that starts with a brace or a bracket."
                )
            value, height = self.node(next(self.events), depth)
            tallest = max(tallest, height)
            if key == "<<" and not getattr(event, "style", None):
                self.merge(event, value, inherited)
            elif key in own:
                raise InputError(
                    f"{self.at(event)}: the key {quoted(key)} appears twice. Delete or rename one."
                )
            else:
                own[key] = value
        return inherited | own, tallest + 1

    def merge(self, event: Any, value: object, inherited: dict[object, object]) -> None:
        for source in value if isinstance(value, list) else [value]:
            if not isinstance(source, dict):
                raise InputError(
                    f'{self.at(event)}: "<<" merges only mappings. Give it an alias of one.'
                )
            for key, item in source.items():
                inherited.setdefault(key, item)


def _copy(value: object) -> object:
    """A caller that edits one use of an anchor must not change the others."""
    if isinstance(value, list):
        return [_copy(item) for item in value]
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return value

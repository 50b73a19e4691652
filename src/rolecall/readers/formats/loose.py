"""Looking into other programs' JSON, where any value may be missing or of another type."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rolecall.base.text import as_text
from rolecall.errors import InputError
from rolecall.readers.formats.documents import parse_json


def decoded(value: Any) -> Any:
    """Traces keep JSON inside strings, beside strings that are only text."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"')):
        with suppress(InputError):
            return parse_json(value, "")
    return value


def first(value: dict[str, Any], keys: Sequence[str]) -> Any:
    # Tables saved as JSON give every record the keys of all forms, with null for the others.
    return next((value[key] for key in keys if value.get(key) not in (None, "")), None)


def has_any(value: object, keys: Sequence[str]) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(keys)


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def label(value: object) -> str:
    return "" if isinstance(value, list | dict | bool) else as_text(value)


def at(value: object, *keys: str) -> Any:
    """What stands under each key in turn, or None."""
    for key in keys:
        value = mapping(value).get(key)
    return value

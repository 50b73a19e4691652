"""Pydantic at the edges: strict models, and their errors in a form written for people."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from rolecall.base.strict import StrictT
from rolecall.errors import InputError
from rolecall.readers.formats.plain_yaml import loader, unseen
from rolecall.readers.formats.text import read_text

Keys = Sequence[str | int]
MOST_ERRORS = 5


def validate(kind: type[StrictT], data: object, path: Path, within: Keys = ()) -> StrictT:
    """Build `kind` from `data`, which stands under the keys `within` in the file at `path`."""
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        lines = [_explain(details, path, within) for details in error.errors()[:MOST_ERRORS]]
        raise InputError("\n".join(dict.fromkeys(lines))) from None


def place(path: Path, keys: Keys) -> str:
    """Name a spot in a YAML or JSON file: `weekly.yaml, line 4: models[0].rpm`."""
    trail = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
    line = _line_of(path, keys)
    return path.name + (f", line {line}" if line else "") + (f": {trail}" if trail else "")


def _explain(details: ErrorDetails, path: Path, within: Keys) -> str:
    keys = [*within, *details["loc"]]
    cause = details["msg"].removeprefix("Value error, ").replace("Input should", "should")
    match details["type"]:
        case "unknown_key":
            keys.append(details["ctx"]["key"])
        case "missing":
            cause = "is missing. Add it"
        case "model_type" | "dict_type":
            cause = "should be a mapping of keys to values"
        case "tuple_type" | "list_type":
            cause = "should be a list"
        case "too_short":
            cause = "is empty. Add at least one entry"
        case "value_error":
            pass
        case _:
            cause += f", not {str(details['input'])[:60]!r}"
    cause += "" if cause.endswith((".", "?")) else "."
    value = details["input"] if isinstance(details["input"], str) else ""
    return f"{place(path, keys)}: {cause}" + unseen(f"{keys[-1] if keys else ''}{value}")


@lru_cache(maxsize=4)
def _nodes(text: str) -> Node | None:
    return loader().compose(text)  # type: ignore[no-any-return]


def _line_of(path: Path, keys: Keys) -> int | None:
    try:
        node, line = _nodes(read_text(path)), None
    except (YAMLError, InputError):
        return None
    for key in keys:
        if isinstance(node, MappingNode):
            found = [(name, value) for name, value in node.value if name.value == str(key)]
        elif isinstance(node, SequenceNode) and isinstance(key, int):
            found = [(value, value) for value in node.value[key : key + 1]]
        else:
            found = []
        if not found:
            break
        line, node = found[0][0].start_mark.line + 1, found[0][1]
    return line

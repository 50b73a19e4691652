"""JSON, JSON Lines and YAML files as plain values."""

import json
from collections import Counter
from pathlib import Path

from rolecall.base.text import storable
from rolecall.errors import InputError
from rolecall.readers.formats import limits
from rolecall.readers.formats.plain_yaml import parse_yaml
from rolecall.readers.formats.text import filled_lines, read_text

YAML_SUFFIXES = (".yaml", ".yml")
DOCUMENT_SUFFIXES = (".json", ".jsonl", ".ndjson", *YAML_SUFFIXES)


def read_document(path: Path | str) -> object:
    """The value in a .json, .yaml or .yml file. An empty YAML file gives None."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix == ".json":
        return parse_json(read_text(path), path.name)
    if suffix in YAML_SUFFIXES:
        text = read_text(path, limit=limits.MAX_YAML_BYTES)
        return _checked(parse_yaml(text, path.name), path.name)
    raise InputError(f"{path}: not a JSON or YAML file. Its name must end in .json, .yaml or .yml.")


def read_entries(path: Path) -> list[tuple[str, object]]:
    """Each line of JSON Lines or entry of a list, or else the file's one value, with its place."""
    name, suffix = path.name, path.suffix.lower()
    if suffix in YAML_SUFFIXES:
        document = read_document(path)
    elif is_json_lines(text := read_text(path), suffix):
        return [(f"{name}, line {line}", value) for line, value in parse_json_lines(text, name)]
    else:
        document = parse_json(text, name)
    if isinstance(document, list):
        return [(f"{name}, entry {number}", entry) for number, entry in enumerate(document, 1)]
    return [(name, document)]


def is_json_lines(text: str, suffix: str) -> bool:
    """People give JSON and JSON Lines each other's suffix, so the content decides."""
    first, _, rest = text.strip().partition("\n")
    if suffix != ".json" and first.startswith(("{", '"')) and (not rest or rest.startswith("{")):
        return True
    if not rest:
        return False
    try:
        parse_json(first, "")
    except InputError:
        return False
    return True


def parse_json_lines(text: str, name: str, *, trees: bool = False) -> list[tuple[int, object]]:
    """The number and the value of each line that is not blank."""
    lines = filled_lines(text, name)
    return [(number, parse_json(line, name, number, trees=trees)) for number, line in lines]


def parse_json(text: str, name: str, line: int | None = None, *, trees: bool = False) -> object:
    """The value in a JSON text, which is the whole of the file `name` or one `line` of it.

    With `trees`, a message's "children" are no deeper than it is: a chat may be saved that way.
    """
    place = f"{name}, line {line}" if line else name

    def mapping(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(found := dict(pairs)) < len(pairs):
            raise limits.repeated_key(place, Counter(key for key, _ in pairs).most_common(1)[0][0])
        return found

    if not text.strip():
        raise InputError(f"{place}: it is empty. Put JSON in it, or name another file.")
    try:
        # Files that were joined with `cat` keep their byte order marks. Not strict, because a raw
        # tab or line break in a string has only one meaning.
        value = json.loads(text.lstrip("\ufeff"), object_pairs_hook=mapping, strict=False)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise InputError(
            f"{name}, line {line or error.lineno}: not valid JSON at column {error.colno} "
            f"({cause}). Look for a missing or extra comma, bracket or straight double quote. "
            "JSON has no comments."
        ) from None
    except RecursionError:
        raise limits.too_deep(place) from None
    except ValueError:
        raise InputError(f"{place}: a number has thousands of digits. Put it in quotes.") from None
    return _checked(value, place, trees)


def _checked(value: object, place: str, trees: bool = False, depth: int = 1) -> object:
    """A copy within the limits, so that a caller who edits one use of an anchor edits no other."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, bytes | set | tuple):
        raise InputError(f"{place}: !!binary, !!set and !!pairs are not supported. Delete the tag.")
    if not isinstance(value, list | dict):
        return value
    if depth > limits.MAX_DEPTH:
        raise limits.too_deep(place)
    if len(value) > limits.MAX_ROWS:
        raise limits.too_many(place, limits.MAX_ROWS, "entries in one list or mapping")
    if isinstance(value, list):
        return [_checked(item, place, trees, depth + 1) for item in value]
    mapping = {}
    for key, item in value.items():
        below = depth - 1 if trees and key == "children" else depth + 1
        mapping[_checked(key, place)] = _checked(item, place, trees, below)
    if len(mapping) < len(value):
        raise InputError(f"{place}: two keys differ only in broken characters. Rename one.")
    return mapping

"""JSON, JSON Lines and YAML files as plain values."""

import json
import re
from pathlib import Path

from rolecall.base.text import quoted, storable
from rolecall.errors import InputError
from rolecall.readers.formats.limits import MAX_DEPTH, MAX_ROWS, MAX_YAML_BYTES, too_deep, too_many
from rolecall.readers.formats.text import filled_lines, read_text, unfenced

_JSON_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|[{}]')


class _DuplicateKeyError(Exception):
    pass


def read_document(path: Path | str) -> object:
    """The value in a .json, .yaml or .yml file. An empty YAML file gives None."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix == ".json":
        return parse_json(unfenced(read_text(path)), path.name)
    if suffix in (".yaml", ".yml"):
        from rolecall.readers.formats.plain_yaml import parse_yaml

        return parse_yaml(unfenced(read_text(path, limit=MAX_YAML_BYTES)), path.name)
    raise InputError(f"{path}: not a JSON or YAML file. Its name must end in .json, .yaml or .yml.")


def read_json_lines(path: Path | str) -> list[tuple[int, object]]:
    """The line number and the value of each line that is not blank."""
    return parse_json_lines(unfenced(read_text(path)), Path(path).name)


def parse_json_lines(text: str, name: str) -> list[tuple[int, object]]:
    return [
        # Files that were joined with `cat` keep their byte order marks.
        (number, _parse(line.lstrip("\ufeff"), f"{name}, line {number}", one_line=True))
        for number, line in filled_lines(text, name)
    ]


def parse_json(text: str, place: str) -> object:
    """The value in a JSON text. `place` names the text in errors."""
    return _parse(text.lstrip("\ufeff"), place, one_line=False)


def _parse(text: str, place: str, *, one_line: bool) -> object:
    def at(position: int) -> str:
        line = text.count("\n", 0, position) + 1
        return place if one_line else f"{place}, line {line}"

    if not text.strip():
        raise InputError(f"{place}: it is empty. Put JSON in it, or name another file.")
    try:
        return _checked(_DECODER.decode(text), place, 1)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        advice = _advice(text, error.pos, one_line=one_line)
        raise InputError(
            f"{at(error.pos)}: not valid JSON at column {error.colno} ({cause}). {advice}"
        ) from None
    except _DuplicateKeyError:
        key, position = _find_duplicate(text)
        raise InputError(
            f"{at(position)}: the key {quoted(key)} appears twice. Delete or rename one."
        ) from None
    except RecursionError:
        raise too_deep(place) from None
    except ValueError:
        raise InputError(f"{place}: a number has thousands of digits. Put it in quotes.") from None


def _advice(text: str, position: int, *, one_line: bool) -> str:
    before, after = text[:position].rstrip(), text[position : position + 100].strip()
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments. Delete this one."
    if (before.endswith(",") and after.startswith(("]", "}"))) or after == ",":
        return "Delete the comma after the last value."
    if after.startswith(("'", "“", "‘")):
        return 'Write strings in straight double quotes (").'
    if one_line:
        return "Put one whole value on each line."
    return "Look for a missing comma, quote or bracket."


def _mapping(pairs: list[tuple[str, object]]) -> dict[str, object]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise _DuplicateKeyError
    return mapping


# Not strict, because a raw tab or line break in a string has only one meaning.
_DECODER = json.JSONDecoder(object_pairs_hook=_mapping, strict=False)


def _find_duplicate(text: str) -> tuple[str, int]:
    """The json module does not tell its hooks where they are."""
    open_objects: list[set[str]] = []
    for token in _JSON_TOKEN.finditer(text):
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            open_objects.pop()
        elif token[2]:
            key = _DECODER.decode(token[1])
            if key in open_objects[-1]:
                return key, token.start()
            open_objects[-1].add(key)
    raise AssertionError("the decoder saw a duplicate key")


def _checked(value: object, place: str, depth: int) -> object:
    if isinstance(value, str):
        return storable(value)
    if not isinstance(value, list | dict):
        return value
    if depth > MAX_DEPTH:
        raise too_deep(place)
    if len(value) > MAX_ROWS:
        raise too_many(place, MAX_ROWS, "entries in one list or mapping")
    if isinstance(value, list):
        return [_checked(item, place, depth + 1) for item in value]
    mapping = {storable(key): _checked(item, place, depth + 1) for key, item in value.items()}
    if len(mapping) < len(value):
        raise InputError(f"{place}: two keys differ only in broken characters. Rename one.")
    return mapping

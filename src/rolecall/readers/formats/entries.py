"""Tables in JSON and YAML."""

from collections.abc import Sequence
from typing import Any

from rolecall.base.progress import watcher
from rolecall.base.text import as_text, fold, quoted
from rolecall.errors import InputError
from rolecall.readers.formats.limits import check_size
from rolecall.readers.formats.rows import (
    Column,
    Row,
    build_rows,
    is_complete,
    match,
    no_rows,
    repeated_header,
    tidy,
)

# A mapping with one of these keys describes one character, and its keys are no names.
_TRAITS = {
    *("age", "appearance", "background", "backstory", "character", "context", "gender"),
    *("greeting", "occupation", "personality", "scenario", "char name", "char persona"),
    *("年龄", "性别", "性格", "背景", "职业", "外貌"),
}


def document_rows(
    entries: Sequence[tuple[str, object]], name: str, columns: Sequence[Column], bare: str | None
) -> list[Row]:
    """Rows from `read_entries`. The headers are the keys of all entries together."""
    if entries and entries[0][0] == name:
        listed = _entries(entries[0][1], name, columns, bare)
        entries = [(f"{name}, entry {number}", entry) for number, entry in enumerate(listed, 1)]
    # Plain strings join the column that the mappings beside them use.
    keys = list({key: None for _, entry in entries if isinstance(entry, dict) for key in entry})
    position = match(keys, columns).get(bare or "")
    bare_key = bare if position is None else keys[position]
    folded = {key: fold(key) for key in [*keys, bare_key]}
    headers: dict[str, None] = {}
    records = []
    for place, entry in entries:
        if tidy(entry) is None:
            continue
        if isinstance(entry, str) and bare:
            entry = {bare_key: entry}
        if not isinstance(entry, dict):
            example = bare or (columns[0].name if columns else "name")
            raise InputError(
                f"{place}: {quoted(entry)} is not a mapping of columns to values. "
                f'Write it as {{"{example}": …}}.'
            )
        record = {}
        for key, value in entry.items():
            headers[folded[key]] = None
            if folded[key] in record:
                raise repeated_header(place, folded[key])
            record[folded[key]] = value
        records.append((place, record))
        check_size(place, len(records), len(headers))
    if not headers:
        raise no_rows(name)
    lines = ((place, [record.get(header) for header in headers]) for place, record in records)
    return build_rows(name, list(headers), lines, columns)


def _entries(document: object, name: str, columns: Sequence[Column], bare: str | None) -> list[Any]:
    if document is None:
        raise no_rows(name)
    if not isinstance(document, dict):
        raise InputError(f"{name}: it holds one value, not a table. Write a list of entries.")
    values = list(document.values())
    only = values[0] if len(values) == 1 and isinstance(values[0], list) else None
    if only and any(isinstance(entry, dict) for entry in only):
        return only
    has_columns = is_complete(match(list(document), columns), columns)
    if values and has_columns and (transposed := _from_columns(document, name)) is not None:
        return transposed
    if only is not None:
        return only
    # A list beside metadata: {"description": "Our cast", "personas": [...]}.
    lists = [value for value in values if isinstance(value, list) and value]
    tables = [value for value in lists if _has_columns(value, columns)]
    if len(tables) == 1:
        return tables[0]
    if has_columns and not tables and _is_one_entry(document, columns):
        return [document]
    if bare and fold(next(iter(document), "")) == f"{bare}s" and len(values) == 1:
        return _entries(values[0], name, columns, bare)
    keys = ", ".join(quoted(key) for key in list(document)[:12])
    if bare and (named := _by_name(document, columns, bare)):
        watcher().noted(f"{name}: each key is read as the name of a {bare} ({keys}).")
        return named
    raise InputError(
        f"{name}: it holds a mapping ({keys or 'empty'}), not one list of entries. "
        "Write a list, alone or under a single key."
    )


def _by_name(document: dict[Any, Any], columns: Sequence[Column], bare: str) -> list[Any]:
    """A mapping of names to profiles: all texts, or all mappings with some key in common."""
    profiles = list(document.values())
    if match(list(document), columns) or _TRAITS.intersection(map(fold, document)):
        return []
    if all(isinstance(profile, str) for profile in profiles):
        return [{"name": key, bare: text} for key, text in document.items()]
    if not all(isinstance(profile, dict) for profile in profiles):
        return []
    if _has_columns(profiles, columns):
        # pandas numbers its rows where others put a name.
        return [
            entry
            if "name" in match(list(entry), columns) or str(key).isdigit()
            else {"name": key} | entry
            for key, entry in document.items()
        ]
    if len(profiles) < 2 or not set(profiles[0]).intersection(*profiles):
        return []
    return [{"name": key, bare: as_lines(profile)} for key, profile in document.items()]


def as_lines(traits: dict[Any, Any]) -> str:
    """A line for each trait that has a value: "likes: eels; rain"."""

    def text(value: object) -> str:
        if isinstance(value, dict):
            return as_lines(value).replace("\n", "; ")
        return (
            "; ".join(filter(None, map(text, value))) if isinstance(value, list) else as_text(value)
        )

    return "\n".join(f"{key}: {said}" for key, value in traits.items() if (said := text(value)))


def _has_columns(entries: list[Any], columns: Sequence[Column]) -> bool:
    first = entries[0]
    return isinstance(first, dict) and is_complete(match(list(first), columns), columns)


def _is_one_entry(document: dict[Any, Any], columns: Sequence[Column]) -> bool:
    """Beside an unknown list or mapping, a "description" may describe the file."""
    known = match(list(document), columns).values()
    return not any(
        isinstance(value, list | dict) and position not in known
        for position, value in enumerate(document.values())
    )


def _from_columns(document: dict[Any, Any], name: str) -> list[Any] | None:
    """One list a column, or one mapping from row labels a column, as pandas writes by default."""
    values = list(document.values())
    if all(isinstance(value, list) for value in values):
        if len({len(value) for value in values}) > 1:
            raise InputError(f"{name}: its lists differ in length. Give each one value a row.")
        labels: Sequence[Any] = range(len(values[0]))
    elif all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
        labels = list(values[0])
        if not all(str(label).isdigit() for label in labels):
            return None
    else:
        return None
    check_size(name, len(labels), len(values))
    return [{key: column[label] for key, column in document.items()} for label in labels]

"""The one reader for every table that a user brings."""

from collections.abc import Sequence
from pathlib import Path

from rolecall.errors import InputError
from rolecall.readers.formats.delimited import read_delimited, read_plain
from rolecall.readers.formats.documents import (
    is_json_lines,
    parse_json,
    parse_json_lines,
    read_document,
)
from rolecall.readers.formats.entries import document_rows, entry_rows
from rolecall.readers.formats.parquet import read_parquet
from rolecall.readers.formats.rows import Column, Row
from rolecall.readers.formats.sheets import read_workbook
from rolecall.readers.formats.text import read_bytes, to_text

__all__ = ["SUFFIXES", "Column", "Row", "read_table"]

_JSON = (".json", ".jsonl", ".ndjson")
_YAML = (".yaml", ".yml")
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", *_JSON, *_YAML, ".parquet")

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_table(
    path: Path | str, columns: Sequence[Column], *, bare: str | None = None
) -> list[Row]:
    """The rows of a table, in the file's order. There is at least one.

    `bare` names the column that is filled by the lines of a .txt file or by a JSON or YAML list of
    plain strings. A required column has a header; whether its cells are filled is `Row.require`'s.
    """
    path = Path(path)
    name, suffix = path.name, path.suffix.lower()
    if suffix in _YAML:
        return document_rows(read_document(path), name, columns, bare)
    data = read_bytes(path)
    if suffix not in SUFFIXES:
        raise InputError(
            f"{name}: this kind of file is not read as a table. "
            f"Save it as one of {', '.join(SUFFIXES)}."
        )
    if data.startswith(_OLD_OFFICE):
        raise InputError(
            f"{name}: this is an old .xls workbook, or one with a password. "
            "Save it as .xlsx without a password, or as CSV."
        )
    if suffix == ".xlsx" or data.startswith(_ZIP):
        return read_workbook(data, name, columns)
    if suffix == ".parquet":
        return read_parquet(data, name, columns)
    text = to_text(data, name)
    if suffix in _JSON:
        if not is_json_lines(text, suffix):
            return document_rows(parse_json(text, name), name, columns, bare)
        lines = [(f"{name}, line {line}", value) for line, value in parse_json_lines(text, name)]
        return entry_rows(lines, name, columns, bare)
    if suffix == ".txt" and bare:
        return read_plain(text, name, columns, bare)
    return read_delimited(text, name, columns)

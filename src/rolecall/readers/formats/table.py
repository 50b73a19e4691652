"""The one reader for every table that a user brings."""

from collections.abc import Sequence
from pathlib import Path

from rolecall.errors import InputError
from rolecall.readers.formats.delimited import read_delimited, read_plain
from rolecall.readers.formats.documents import DOCUMENT_SUFFIXES, read_entries
from rolecall.readers.formats.entries import document_rows
from rolecall.readers.formats.parquet import read_parquet
from rolecall.readers.formats.rows import Column, Row
from rolecall.readers.formats.sheets import read_workbook
from rolecall.readers.formats.text import read_bytes, to_text

__all__ = ["SUFFIXES", "Column", "Row", "read_table"]

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", *DOCUMENT_SUFFIXES, ".parquet")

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
    if suffix in DOCUMENT_SUFFIXES:
        return document_rows(read_entries(path), name, columns, bare)
    text = to_text(data, name)
    if suffix == ".txt" and bare:
        return read_plain(text, name, columns, bare)
    return read_delimited(text, name, columns)

"""Columns of numbers and dates. How a column is spelled is decided from all of its cells."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypeVar

from rolecall.base.text import as_text, quoted
from rolecall.errors import InputError
from rolecall.readers.formats import spellings
from rolecall.readers.formats.rows import Row

T = TypeVar("T")

# For each setting: what its values mean, and what is said of a cell that none of them can read.
_MEANINGS = {
    "decimal": {"point": "a decimal point", "comma": "a decimal comma"},
    "date_order": {"dmy": "the day first", "mdy": "the month first"},
}
_UNREADABLE = {
    "decimal": "is not a number. Write it like 1234.56",
    "date_order": "is not a date. Write it like 2025-01-31 (in a spreadsheet, format it as a date)",
}


def numbers(
    rows: Sequence[Row], name: str, *, decimal: Literal["point", "comma"] | None = None
) -> list[float | None]:
    """One finite number a row, or None for a blank."""
    return _column(rows, name, spellings.number_readings, "decimal", decimal)


def dates(
    rows: Sequence[Row], name: str, *, order: Literal["dmy", "mdy"] | None = None
) -> list[datetime.date | None]:
    """One date a row, or None for a blank. A time and a zone are dropped, not converted."""
    filled = [row for row in rows if row.cells.get(name) is not None]
    cells = [row.cells[name] for row in filled]
    if order is None and spellings.year_may_be_first(cells):
        raise InputError(
            f"{_cell(filled[0], name)} may start with the year. Write years with four digits, or "
            "set `date_order: dmy` or `date_order: mdy` in the config if the year is last."
        )
    usual = "dmy" if spellings.dotted(cells) else None
    return _column(rows, name, spellings.date_readings, "date_order", order, usual)


def _column(
    rows: Sequence[Row],
    name: str,
    read: Callable[[object], Mapping[str, T]],
    setting: str,
    chosen: str | None,
    usual: str | None = None,
) -> list[T | None]:
    meanings = _MEANINGS[setting]
    reason = f"as `{setting}: {chosen}` asks. Correct the cell or the setting."
    column = [read(row.cells.get(name)) for row in rows]
    for row, readings in zip(rows, column, strict=True):
        if not readings and row.cells.get(name) is not None:
            raise InputError(f"{_cell(row, name)} {_UNREADABLE[setting]}, or delete the row.")
        if chosen is None and len(readings) == 1:
            (chosen,) = readings
            witness = f"{quoted(row.cells[name])} ({row.place})"
            reason = f"which {witness} has. Write the whole column one way."
        if readings and chosen and chosen not in readings:
            raise InputError(f"{_cell(row, name)} cannot be read with {meanings[chosen]}, {reason}")
    chosen = chosen or usual
    for row, readings in zip(rows, column, strict=True):
        if chosen is None and len(set(readings.values())) > 1:
            ways = " or ".join(f"{as_text(readings[key])} with {meanings[key]}" for key in meanings)
            settings = " or ".join(f"`{setting}: {key}`" for key in meanings)
            raise InputError(
                f"{_cell(row, name)} is ambiguous: it is {ways}, and no other cell settles it. "
                f"Set {settings} in the config."
            )
    return [readings.get(chosen or next(iter(meanings))) for readings in column]


def _cell(row: Row, name: str) -> str:
    return f'{row.place}: {quoted(row.cells[name])} in column "{name}"'

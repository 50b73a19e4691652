"""Columns of numbers and dates. How a column is spelled is decided from all of its cells."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.readers.formats import spellings
from rolecall.readers.formats.rows import Row

T = TypeVar("T")


@dataclass(frozen=True)
class _Kind(Generic[T]):
    noun: str
    advice: str
    setting: str
    # What each value of the setting means.
    conventions: Mapping[str, str]
    readings: Callable[[object], Mapping[str, T]]


_NUMBER = _Kind(
    "number",
    "Write it like 1234.56, or delete the row.",
    "decimal",
    {"point": "a decimal point", "comma": "a decimal comma"},
    spellings.number_readings,
)
_DATE = _Kind(
    "date",
    "Write it like 2025-01-31 (in a spreadsheet, format it as a date), or delete the row.",
    "date_order",
    {"dmy": "the day first", "mdy": "the month first"},
    spellings.date_readings,
)


def numbers(
    rows: Sequence[Row], name: str, *, decimal: Literal["point", "comma"] | None = None
) -> list[float | None]:
    """One finite number a row, or None for a blank."""
    return _column(rows, name, _NUMBER, decimal)


def dates(
    rows: Sequence[Row], name: str, *, order: Literal["dmy", "mdy"] | None = None
) -> list[datetime.date | None]:
    """One date a row, or None for a blank. A time and a zone are dropped, not converted."""
    if order is not None:
        return _column(rows, name, _DATE, order)
    filled = [row for row in rows if row.cells.get(name) is not None]
    cells = [row.cells[name] for row in filled]
    if spellings.year_may_be_first(cells):
        raise InputError(
            f'{filled[0].place}: {quoted(cells[0])} in column "{name}" may start with the year. '
            "Write years with four digits, or set `date_order: dmy` or `date_order: mdy` in the "
            "config if the year is last."
        )
    return _column(rows, name, _DATE, None, default="dmy" if spellings.dotted(cells) else None)


def _column(
    rows: Sequence[Row], name: str, kind: _Kind[T], chosen: str | None, default: str | None = None
) -> list[T | None]:
    column: list[Mapping[str, T]] = []
    witness: Row | None = None
    for row in rows:
        cell = row.cells.get(name)
        if cell is None or (isinstance(cell, str) and not cell.strip()):
            column.append({})
            continue
        readings = kind.readings(cell)
        if not readings:
            raise InputError(f"{_cell(row, name)} is not a {kind.noun}. {kind.advice}")
        if chosen is None and len(readings) == 1:
            chosen, witness = next(iter(readings)), row
        if chosen is not None and chosen not in readings:
            raise _conflict(row, name, kind, chosen, witness)
        column.append(readings)
    chosen = chosen or default
    if chosen is None:
        for row, readings in zip(rows, column, strict=True):
            if len(set(readings.values())) > 1:
                raise _ambiguous(row, name, kind, readings)
        chosen = next(iter(kind.conventions))
    return [readings.get(chosen) for readings in column]


def _cell(row: Row, name: str) -> str:
    return f'{row.place}: {quoted(row.cells[name])} in column "{name}"'


def _conflict(row: Row, name: str, kind: _Kind[T], chosen: str, witness: Row | None) -> InputError:
    start = f"{_cell(row, name)} cannot be read with {kind.conventions[chosen]}"
    if witness is None:
        return InputError(
            f"{start}, as `{kind.setting}: {chosen}` asks. Correct the cell or the setting."
        )
    return InputError(
        f"{start}, which {quoted(witness.cells[name])} ({witness.place}) has. "
        "Write the whole column one way."
    )


def _ambiguous(row: Row, name: str, kind: _Kind[T], readings: Mapping[str, T]) -> InputError:
    meanings = " or ".join(
        f"{str(readings[key]).removesuffix('.0')} with {meaning}"
        for key, meaning in kind.conventions.items()
    )
    settings = " or ".join(f"`{kind.setting}: {key}`" for key in kind.conventions)
    return InputError(
        f"{_cell(row, name)} is ambiguous: it is {meanings}, and no other cell settles it. "
        f"Set {settings} in the config."
    )

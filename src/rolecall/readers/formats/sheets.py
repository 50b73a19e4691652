"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

from rolecall.errors import InputError
from rolecall.readers.formats import limits
from rolecall.readers.formats.header import Line, find_header, unstacked
from rolecall.readers.formats.rows import (
    Column,
    Row,
    Unreadable,
    build_rows,
    is_blank,
    missing_column,
    no_rows,
)

# Sheets pack about tenfold, and a bomb about a thousandfold.
_MAX_RATIO = 100
_LAST_EXCEL_ROW = 1_048_576
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")
_UNCALCULATED = Unreadable(
    "holds a formula that was never calculated. Open the file in Excel and save it again."
)


def read_workbook(data: bytes, name: str, columns: Sequence[Column]) -> list[Row]:
    """The rows of the first sheet that has the header. Hidden sheets come last."""
    try:
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it drops, none of which are read here.
            warnings.filterwarnings("ignore", module="openpyxl")
            return _read(data, name, columns)
    except InputError:
        raise
    except Exception as error:
        # openpyxl passes on whatever zipfile, zlib, the XML parser or its own checks raise.
        raise InputError(
            f"{name}: not a readable .xlsx workbook. Open it in Excel and save it as .xlsx or CSV."
        ) from error


def _read(data: bytes, name: str, columns: Sequence[Column]) -> list[Row]:
    from openpyxl import load_workbook

    has_formulas = _inspect(data, name)
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    twin = load_workbook(io.BytesIO(data), read_only=True) if has_formulas else None
    misses = []
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        where = name if len(book.worksheets) == 1 else f'{name}, sheet "{sheet.title}"'
        lines = unstacked(_lines(sheet, twin[sheet.title] if twin else None, where))
        head = list(islice(lines, limits.MAX_TITLE_ROWS + 1))
        if header := find_header(head, columns):
            place = f"{where}, row {header.number}"
            if header.complete:
                below = (line for line in chain(head, lines) if line[0] > header.number)
                records = ((f"{where}, row {number}", cells) for number, cells in below)
                return build_rows(place, header.cells, records, columns)
            misses.append((header.matches, missing_column(place, header.cells, columns)))
    raise max(misses, key=lambda miss: miss[0])[1] if misses else no_rows(name)


def _inspect(data: bytes, name: str) -> bool:
    """Refuse a zip bomb, and say whether any sheet has a formula."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # zipfile stops at a member's declared size, so understating it gains nothing.
        size = sum(member.file_size for member in archive.infolist())
        if size > min(limits.MAX_UNPACKED_BYTES, max(8 * limits.MEGABYTE, _MAX_RATIO * len(data))):
            raise limits.too_large_unpacked(name)
        sheets = [member for member in archive.infolist() if "worksheets/" in member.filename]
        return any(_FORMULA.search(archive.open(member).read(size)) for member in sheets)


def _lines(sheet: Any, formulas: Any, where: str) -> Iterator[Line]:
    # Some writers declare a sheet smaller than it is, and openpyxl would stop there.
    sheet.reset_dimensions()
    if formulas is not None:
        formulas.reset_dimensions()
    sources = repeat(()) if formulas is None else formulas.iter_rows()
    cell_count = characters = 0
    for number, (row, source) in enumerate(zip(sheet.iter_rows(), sources, strict=False), 1):
        cell_count += len(row)
        if number > _LAST_EXCEL_ROW:
            raise limits.too_many(where, limits.MAX_ROWS, "rows")
        if cell_count > limits.MAX_CELLS:
            raise limits.too_many(where, limits.MAX_CELLS, "cells")
        cells = [_value(cell) for cell in row]
        for position, cell in enumerate(source):
            # A formula whose result is "" has the type "str" and no value.
            if cell.data_type == "f" and cells[position] is None and row[position].data_type == "n":
                cells[position] = _UNCALCULATED
        while cells and cells[-1] is None:
            cells.pop()
        # One shared string can fill every cell.
        characters += sum(len(cell) for cell in cells if isinstance(cell, str))
        if characters > limits.MAX_UNPACKED_BYTES:
            raise limits.too_large_unpacked(where)
        if cells and not is_blank(cells):
            yield number, cells


def _value(cell: Any) -> object:
    value = cell.value
    if value is None:
        return None
    if cell.data_type == "e":
        return Unreadable(f"shows the error {value}. Correct the cell or delete the row.")
    if isinstance(value, str):
        return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
    # A code such as 000001 is stored as 1, with its zeros in the format.
    if type(value) is int and value >= 0 and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return value

"""Rows as text for other programs. Users' and models' words stay words in each format."""

import csv
import json
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, TextIO

Cells = Sequence[Any]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_MARKDOWN = re.compile(r"([\\`*\[\]|~!#@$]|(?<!\w)_|_(?!\w))")
# Control characters drive a terminal, and direction overrides disguise text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Show control characters as escapes."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def spreadsheet_cell(value: Any) -> Any:
    """Keep text from being run as a formula, with the apostrophe that spreadsheets know."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_csv(out: TextIO, columns: Cells, rows: Iterable[Cells]) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(spreadsheet_cell, columns))
    for row in rows:
        cells = [spreadsheet_cell(cell) for cell in row]
        writer.writerow(printable(cell) if isinstance(cell, str) else cell for cell in cells)


def write_json(out: TextIO, columns: Cells, rows: Iterable[Cells]) -> None:
    out.write("[")
    for number, row in enumerate(rows):
        out.write((",\n" if number else "") + to_json(dict(zip(columns, row, strict=True))))
    out.write("]\n")


def to_json(value: Any, indent: int | None = None) -> str:
    text = json.dumps(_jsonable(value), ensure_ascii=False, default=str, indent=indent)
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def write_markdown(out: TextIO, columns: Cells, rows: Iterable[Cells]) -> None:
    out.write(_markdown_row(columns) + "|" + "---|" * len(columns) + "\n")
    out.writelines(map(_markdown_row, rows))


def markdown_text(text: str) -> str:
    escaped = _MARKDOWN.sub(r"\\\1", " ".join(printable(text).split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def shown(value: Any) -> str:
    """A cell as a person reads it."""
    if isinstance(value, float):
        if not 0 < abs(value) < 0.01:
            return f"{value:.3f}"
        # A tiny p-value is easier to read with an exponent, and a price is not.
        return f"{Decimal(f'{value:.2g}'):f}" if abs(value) >= 1e-9 else f"{value:.2g}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


WRITERS = {"csv": write_csv, "json": write_json, "markdown": write_markdown}


def _markdown_row(cells: Cells) -> str:
    return "| " + " | ".join(markdown_text(shown(cell)) for cell in cells) + " |\n"


def _jsonable(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _jsonable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(each) for each in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value

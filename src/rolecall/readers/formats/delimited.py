"""CSV, TSV and plain text.

The csv module either drops the quotes from `"Big Al" Jones` or refuses the file, and its limit on
the length of a cell is global to the process. Hence the few lines of splitting here.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from rolecall.errors import InputError
from rolecall.readers.formats.header import Header, Line, find_header, unstacked
from rolecall.readers.formats.limits import MAX_COLUMNS, MAX_TITLE_ROWS, too_many
from rolecall.readers.formats.rows import Column, Row, build_rows, is_blank, missing_column, no_rows
from rolecall.readers.formats.text import filled_lines

_DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", "，": "comma"}
_SEP_LINE = re.compile(r'"?sep=([^\n"])"?[,;\t ]*+(?=\n)', re.IGNORECASE)
# Splitting at the line break leaves each line whole.
_WHOLE_LINE = "\n"
# Excel pads rows out to its last column.
_MAX_FIELDS = 16_384


def read_delimited(text: str, name: str, columns: Sequence[Column]) -> list[Row]:
    text, delimiter, header = _sniff(text, name, columns)
    place = f"{name}, line {header.number}"
    if not header.complete:
        # An unclosed quote above the header is the truer cause.
        list(islice(_split(text, name, delimiter), MAX_TITLE_ROWS + 1))
        raise missing_column(place, header.cells, columns)
    if len(header.cells) == 1:
        delimiter = _WHOLE_LINE
    width = len(header.cells)
    while width > 1 and is_blank(header.cells[width - 1 : width]):
        width -= 1
    records = (
        _even(f"{name}, line {number}", cells, width, delimiter)
        for number, cells in unstacked(_split(text, name, delimiter))
        if number > header.number
    )
    return build_rows(place, header.cells[:width], records, columns)


def read_plain(text: str, name: str, columns: Sequence[Column], bare: str) -> list[Row]:
    """One value a line, unless there is a header: Excel's "Unicode Text" is a .txt file too."""
    if _has_header(text, name, columns):
        return read_delimited(text, name, columns)
    records = ((f"{name}, line {number}", [line]) for number, line in filled_lines(text, name))
    return build_rows(name, [bare], records, columns)


def cell_spans(
    text: str, name: str, columns: Sequence[Column], *, plain: bool
) -> list[tuple[int, int, str]] | None:
    """Where each cell starts and ends, and its value. None for `plain` text with no header."""
    if plain and not _has_header(text, name, columns):
        return None
    rest, delimiter, header = _sniff(text, name, columns)
    cell = _field(_WHOLE_LINE if len(header.cells) == 1 else delimiter)
    spans = []
    for found in cell.finditer(text, len(text) - len(rest)):
        if found["quoted"] is None:
            spans.append((*found.span("plain"), found["plain"]))
        else:
            start, end = found.span("quoted")
            spans.append((start - 1, end + 1, found["quoted"].replace('""', '"')))
    return spans


def _has_header(text: str, name: str, columns: Sequence[Column]) -> bool:
    try:
        text, delimiter, header = _sniff(text, name, columns)
    except InputError:
        return False
    on_top = not "".join(text.split("\n", header.number - 1)[:-1]).strip()
    tabbed = delimiter == "\t" and header.width > 1
    # A sentence has a space after its commas, as in `Description, none`.
    prose = any(str(cell).startswith(" ") for cell in header.cells[1:])
    return header.complete and (header.matches > 1 or tabbed or (on_top and not prose))


def _sniff(text: str, name: str, columns: Sequence[Column]) -> tuple[str, str, Header]:
    """The text after any `sep=`, the delimiter that reveals its header, and that header."""
    declared = _SEP_LINE.match(text)
    text = text[declared.end() :] if declared else text
    headers = {}
    failure = None
    for delimiter in [declared[1]] if declared else _DELIMITERS:
        head: list[Line] = []
        try:
            for line in islice(unstacked(_split(text, name, delimiter)), MAX_TITLE_ROWS + 1):
                head.append(line)
        except InputError as error:
            failure = failure or error
        if header := find_header(head, columns):
            headers[delimiter] = header
    if not headers:
        raise failure or no_rows(name)
    best = max(
        headers, key=lambda key: (headers[key][:3], -headers[key].number, headers[key].width)
    )
    return text, best, headers[best]


def _field(delimiter: str) -> re.Pattern[str]:
    """A cell and what ends it. A line break takes the blank lines after it along."""
    stop = re.escape(delimiter)
    padding = {" ": "", _WHOLE_LINE: "[ \t,;]*+"}.get(delimiter, " *+")
    indent = "" if delimiter == " " else " *+"
    return re.compile(
        rf'(?:{indent}"(?P<quoted>(?:[^"]++|"")*+)"{padding}|(?P<plain>[^{stop}\n]*+))'
        rf"(?:(?P<last>\n(?:[ \t,;]*+\n)*+|\Z)|{stop})"
    )


def _split(text: str, name: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record that is not blank, with the line on which it starts."""
    cells: list[str] = []
    start, number = 0, 1
    for field in _field(delimiter).finditer(text):
        quoted, plain, last = field.groups()
        if plain and plain.lstrip(" ").startswith('"') and plain.count('"') % 2:
            line = text.count("\n", 0, field.start()) + 1
            raise InputError(
                f"{name}, line {line}: a quote opens a cell and does not close at its end. "
                'Close it, and write a quote inside a quoted cell as "".'
            )
        cells.append(plain if quoted is None else quoted.replace('""', '"'))
        if len(cells) > _MAX_FIELDS:
            raise too_many(f"{name}, line {number}", MAX_COLUMNS, "columns")
        if last is not None:
            record = text[start : field.end()]
            if record.strip(",; \t\n") and not is_blank(cells):
                yield number, cells
            cells, start, number = [], field.end(), number + record.count("\n")


def _even(
    place: str, cells: Sequence[object], width: int, delimiter: str
) -> tuple[str, Sequence[object]]:
    if len(cells) >= width and is_blank(cells[width:]):
        return place, cells[:width]
    mark = _DELIMITERS.get(delimiter, "separator")
    advice = (
        f"Put quotes around text that holds a {mark}."
        if len(cells) > width
        else f"Add a {mark} for each empty cell, or delete the line."
    )
    count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
    raise InputError(f"{place}: {count}, but the header has {width}. {advice}")

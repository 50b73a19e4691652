"""CSV, TSV and plain text.

The csv module either drops the quotes from `"Big Al" Jones` or refuses the file, and its limit on
the length of a cell is global to the process. Hence the few lines of splitting here.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from rolecall.errors import InputError
from rolecall.readers.formats.header import Header, Line, find_header
from rolecall.readers.formats.limits import MAX_COLUMNS, MAX_ROWS, MAX_TITLE_ROWS, too_many
from rolecall.readers.formats.rows import Column, Row, build_rows, is_blank, missing_column, no_rows
from rolecall.readers.formats.text import filled_lines

_DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", "，": "comma"}
_SEP_LINE = re.compile(r'"?sep=([^\n"])"?[,;\t ]*+(?=\n)', re.IGNORECASE)
# Splitting at the line break leaves each line whole.
_WHOLE_LINE = "\n"
_BLANK_LINES = re.compile(r"(?:[ \t,;]*+\n)++")
_ROUGH_RECORD = re.compile(r"""(?=[^\s,;])(?:[^"\n]++|"[^"]*+")++""")
# Excel pads rows out to its last column.
_MAX_FIELDS = 16_384


def read_delimited(text: str, name: str, columns: Sequence[Column]) -> list[Row]:
    text, delimiters = _declared(text)
    delimiter, header = _sniff(text, name, delimiters, columns)
    place = f"{name}, line {header.number}"
    if not header.complete:
        # An unclosed quote above the header is the truer cause.
        list(islice(_split(text, name, delimiter), MAX_TITLE_ROWS + 1))
        raise missing_column(place, header.cells, columns)
    if len(header.cells) == 1:
        delimiter = _WHOLE_LINE
    # Counting first refuses an oversized file sooner than building its rows would.
    if text.count("\n") > MAX_ROWS:
        beyond = islice(_ROUGH_RECORD.finditer(text), MAX_ROWS + MAX_TITLE_ROWS + 1, None)
        if next(beyond, None):
            raise too_many(name, MAX_ROWS, "rows")
    width = len(header.cells)
    while width > 1 and is_blank(header.cells[width - 1 : width]):
        width -= 1
    records = (
        _even(f"{name}, line {number}", cells, width, delimiter)
        for number, cells in _split(text, name, delimiter)
        if number > header.end
    )
    return build_rows(place, header.cells[:width], records, columns)


def read_plain(text: str, name: str, columns: Sequence[Column], bare: str) -> list[Row]:
    """One value a line, unless there is a header: Excel's "Unicode Text" is a .txt file too."""
    if _has_header(text, name, columns):
        return read_delimited(text, name, columns)
    records = ((f"{name}, line {number}", [line]) for number, line in filled_lines(text, name))
    return build_rows(name, [bare], records, columns)


def _has_header(text: str, name: str, columns: Sequence[Column]) -> bool:
    text, delimiters = _declared(text)
    try:
        delimiter, header = _sniff(text, name, delimiters, columns)
    except InputError:
        return False
    on_top = not "".join(text.split("\n", header.number - 1)[:-1]).strip()
    tabbed = delimiter == "\t" and header.width > 1
    # A sentence has a space after its commas, as in `Description, none`.
    prose = any(str(cell).startswith(" ") for cell in header.cells[1:])
    return header.complete and (header.matches > 1 or tabbed or (on_top and not prose))


def _declared(text: str) -> tuple[str, list[str]]:
    if declared := _SEP_LINE.match(text):
        return text[declared.end() :], [declared[1]]
    return text, list(_DELIMITERS)


def _sniff(
    text: str, name: str, delimiters: Sequence[str], columns: Sequence[Column]
) -> tuple[str, Header]:
    """The delimiter is the one that reveals the header, whatever the cells below hold."""
    candidates = []
    failure = None
    for delimiter in delimiters:
        head: list[Line] = []
        try:
            for line in islice(_split(text, name, delimiter), MAX_TITLE_ROWS + 1):
                head.append(line)
        except InputError as error:
            failure = failure or error
        if header := find_header(head, columns):
            candidates.append((delimiter, header))
    if not candidates:
        raise failure or no_rows(name)
    return max(candidates, key=lambda pair: _preference(pair[1]))


def _preference(header: Header) -> tuple[bool, int, bool, int, int]:
    return (*header.rank, -header.number, header.width)


@cache
def _field(delimiter: str) -> re.Pattern[str]:
    stop = re.escape(delimiter)
    padding = {" ": "", _WHOLE_LINE: "[ \t,;]*+"}.get(delimiter, " *+")
    indent = "" if delimiter == " " else " *+"
    return re.compile(
        rf'{indent}"(?P<quoted>(?:[^"]++|"")*+)"{padding}(?={stop}|\n|\Z)|[^{stop}\n]*+'
    )


def _split(text: str, name: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record that is not blank, with the line on which it starts."""
    position, number = 0, 1
    while position < len(text):
        if blank := _BLANK_LINES.match(text, position):
            number += blank[0].count("\n")
            position = blank.end()
        end = text.find("\n", position)
        end = len(text) if end < 0 else end
        line = text[position:end]
        if '"' in line:
            cells, end = _quoted_record(text, position, delimiter, name)
        else:
            cells = line.split(delimiter, _MAX_FIELDS)
        if len(cells) > _MAX_FIELDS:
            raise too_many(f"{name}, line {number}", MAX_COLUMNS, "columns")
        if line.strip(",; \t") and not is_blank(cells):
            yield number, cells
        number += text.count("\n", position, end) + 1
        position = end + 1


def _quoted_record(text: str, position: int, delimiter: str, name: str) -> tuple[list[str], int]:
    pattern = _field(delimiter)
    cells: list[str] = []
    while True:
        field = pattern.match(text, position)
        assert field is not None
        if field["quoted"] is not None:
            cells.append(field["quoted"].replace('""', '"'))
        elif field[0].lstrip(" ").startswith('"') and field[0].count('"') % 2:
            line = text.count("\n", 0, position) + 1
            raise InputError(
                f"{name}, line {line}: a quote opens a cell and does not close at its end. "
                'Close it, and write a quote inside a quoted cell as "".'
            )
        else:
            cells.append(field[0])
        position = field.end()
        if text[position : position + 1] in ("", "\n") or len(cells) > _MAX_FIELDS:
            return cells, position
        position += 1


def _even(place: str, cells: list[str], width: int, delimiter: str) -> tuple[str, list[str]]:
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

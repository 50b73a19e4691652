"""What every form of table becomes: rows whose cells go by the caller's column names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rolecall.base.text import INVISIBLE, as_text, fold, quoted, storable, unix_lines
from rolecall.errors import InputError
from rolecall.readers.formats.limits import check_size

_MAX_HEADER = 200


@dataclass(frozen=True)
class Column:
    """A column that the caller wants, and the other headers that it may go by."""

    name: str
    aliases: tuple[str, ...] = ()
    required: bool = False

    @cached_property
    def headers(self) -> tuple[str, ...]:
        """Folded, the preferred one first."""
        return tuple(dict.fromkeys(fold(header) for header in (*self.aliases, self.name)))


@dataclass(frozen=True)
class Row:
    place: str
    cells: dict[str, object]
    extra: dict[str, object] = field(default_factory=dict)

    def text(self, name: str) -> str:
        """The cell as a person would read it, or "" when it is blank."""
        value = self.cells.get(name)
        if isinstance(value, list | dict):
            kind = "a list" if isinstance(value, list) else "a mapping"
            raise InputError(
                f'{self.place}: column "{name}" holds {kind}, not text. Write it as one string.'
            )
        return as_text(value)

    def require(self, name: str) -> str:
        text = self.text(name)
        if not text:
            raise InputError(
                f'{self.place}: no text in column "{name}". Fill it in or delete the row.'
            )
        return text


@dataclass(frozen=True)
class Unreadable:
    """A cell without a usable value. It matters only in a column that the caller wants."""

    problem: str


def tidy(value: object) -> object:
    """None for a blank, and text without its padding."""
    if not isinstance(value, str):
        return value
    # Text pasted from a web page has no-break spaces that nobody can see or meant.
    text = storable(unix_lines(value)).replace("\xa0", " ")
    return text.strip().strip(INVISIBLE).strip() or None


def is_blank(cells: Iterable[object]) -> bool:
    return all(tidy(cell) is None for cell in cells)


def match(headers: Sequence[object], columns: Sequence[Column]) -> dict[str, int]:
    """The position of each column that is among `headers`."""
    positions: dict[str, int] = {}
    for position, header in enumerate(headers):
        if isinstance(header, str) and len(header.strip()) <= _MAX_HEADER:
            folded = fold(header)
            positions.setdefault(folded, position)
    # Stooq writes <CLOSE>, Yahoo's pages write Close*, and a commented header starts with #.
    for folded, position in list(positions.items()):
        positions.setdefault(folded.strip("<>*#: "), position)
    found = {}
    for column in columns:
        for header in column.headers:
            if header in positions:
                found[column.name] = positions[header]
                break
    return found


def is_complete(found: dict[str, int], columns: Sequence[Column]) -> bool:
    required = all(column.name in found for column in columns if column.required)
    return required and bool(found or not columns)


def missing_column(place: str, headers: Sequence[object], columns: Sequence[Column]) -> InputError:
    found = match(headers, columns)
    absent = [column for column in columns if column.name not in found]
    column = next((column for column in absent if column.required), absent[0])
    others = ", ".join(f'"{alias}"' for alias in column.aliases if alias != column.name)
    names = [quoted(as_text(header)) for header in headers if tidy(header) is not None]
    seen = ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
    return InputError(
        f'{place}: no column "{column.name}" among {seen or "the headers"}. '
        f"Add that header, or rename the column that holds it"
        + (f" ({others} would do too)." if others else ".")
    )


def no_rows(place: str) -> InputError:
    return InputError(f"{place}: there are no rows. Add at least one, or name another file.")


def build_rows(
    place: str,
    headers: Sequence[object],
    records: Iterable[tuple[str, Sequence[object]]],
    columns: Sequence[Column],
) -> list[Row]:
    """Rows from (place, cells) records. `place` is the header's."""
    check_size(place, 0, len(headers))
    found = match(headers, columns)
    if not is_complete(found, columns):
        raise missing_column(place, headers, columns)
    names = {position: name for position, name in enumerate(map(fold, headers)) if name}
    for name, count in Counter(names.values()).items():
        if count > 1:
            raise repeated_header(place, name)
    header_cells = [tidy(header) for header in headers]
    taken = set(found.values())
    rows: list[Row] = []
    for row_place, record in records:
        values = [tidy(cell) for cell in record]
        values += [None] * (len(headers) - len(values))
        # Joined exports repeat their header.
        if values.count(None) == len(values) or values == header_cells:
            continue
        check_size(row_place, len(rows) + 1, len(values))
        cells: dict[str, object] = dict.fromkeys(column.name for column in columns)
        for name, position in found.items():
            value = cells[name] = values[position]
            if isinstance(value, Unreadable):
                raise InputError(f'{row_place}: column "{name}" {value.problem}')
        extra: dict[str, object] = {}
        for position, value in enumerate(values):
            if position not in taken and (position in names or value is not None):
                name = names.get(position) or f"column {position + 1}"
                extra[name] = None if isinstance(value, Unreadable) else value
        rows.append(Row(row_place, cells, extra))
    if not rows:
        raise no_rows(place)
    return rows


def repeated_header(place: str, name: str) -> InputError:
    return InputError(f"{place}: the header {quoted(name)} appears twice. Delete or rename one.")

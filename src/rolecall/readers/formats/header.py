"""Find the header among the first rows of a grid."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from rolecall.base.text import fold
from rolecall.readers.formats.limits import MAX_COLUMNS, MAX_TITLE_ROWS
from rolecall.readers.formats.rows import Column, is_blank, is_complete, match, tidy

Line = tuple[int, Sequence[object]]

_DATES = frozenset({"date", "datetime"})
_CORNERS = ("price", "ticker", "")
_CLOSES = frozenset({"close", "adj close"})


class Header(NamedTuple):
    """The first three fields rank it: a title can be "Persona" too, but has fewer matches."""

    complete: bool
    matches: int
    outranks_title: bool
    number: int
    cells: Sequence[object]
    width: int


def unstacked(lines: Iterator[Line]) -> Iterator[Line]:
    """The lines, with one header in place of yfinance's two or three: fields, tickers and dates."""
    for line in islice(lines, MAX_TITLE_ROWS + 1):
        names = [fold(cell) for cell in line[1][:MAX_COLUMNS]]
        dated = next((place for place, name in enumerate(names) if name in _DATES), None)
        head = [line, *islice(lines, 2 * (names[0] in _CORNERS or dated is not None))]
        stacked = len(head) == 3 and _is_stacked(head[0][1], head[1][1], dated or 0)
        if stacked and dated is not None:
            rows = _dates_first(chain(head, lines), dated, numbered=names[0] in _CORNERS)
            upper, lower = islice(rows, 2)
            yield from _by_ticker([upper, lower, (lower[0], upper[1][:1])], rows)
        elif stacked and is_blank(head[2][1][1:2]):
            yield from _by_ticker(head, lines)
        else:
            yield from head
    yield from lines


def _is_stacked(upper: Sequence[object], lower: Sequence[object], dated: int) -> bool:
    """Whether one of two rows names the prices' fields, and the other their tickers."""
    if {fold(upper[0]), fold(lower[0])} == {"price", "ticker"}:
        return True
    # Without the levels' names, only what stands by "Close" tells a ticker from a day's prices.
    pairs = ({fold(over), fold(under)} for over, under in zip(upper, lower, strict=False))
    beside = [cell for pair in pairs if pair & _CLOSES for cell in pair - _CLOSES]
    return is_blank(lower[dated : dated + 1]) and any(re.search("[a-z]", cell) for cell in beside)


def _dates_first(lines: Iterator[Line], dated: int, *, numbered: bool) -> Iterator[Line]:
    """After `reset_index()` the dates are a column like any other, maybe behind row numbers."""
    for number, cells in lines:
        date = cells[dated] if dated < len(cells) else None
        yield number, [date, *cells[numbered:dated], *cells[dated + 1 :]]


def _by_ticker(head: list[Line], lines: Iterator[Line]) -> Iterator[Line]:
    """Stocks that stand side by side get a line each."""
    labels = list(_labels(*(cells for _, cells in head)))
    while labels and labels[-1] == (None, None):
        labels.pop()
    names = list(dict.fromkeys(name for name, _ in labels))
    stocks = list(dict.fromkeys(stock for _, stock in labels if stock))
    number, (dates, *_) = head[2]
    if len(stocks) < 2:
        yield number, [dates, *(name for name, _ in labels)]
        yield from lines
        return
    yield number, [dates, "Ticker", *names]
    for number, (date, *cells) in lines:
        values, surplus = dict(zip(labels, cells, strict=False)), cells[len(labels) :]
        for stock in stocks:
            own = (values.get((name, stock), values.get((name, None))) for name in names)
            yield number, [date, stock, *own, *surplus]


def _labels(*rows: Sequence[object]) -> Iterator[tuple[object, object]]:
    """Each column's field and stock. One that a person added has no stock, and holds for all."""
    merged, fields_above = None, not _CLOSES.isdisjoint(map(fold, rows[0]))
    for upper, lower, third in zip_longest(*(map(tidy, row[1:]) for row in rows)):
        # In a workbook, the upper row's repeats are merged cells.
        merged = upper or merged
        if third or not lower:
            yield upper or third, None
        else:
            yield (merged, lower) if fields_above else (lower, merged)


def find_header(head: list[Line], columns: Sequence[Column]) -> Header | None:
    """The likeliest header in `head`, the first rows that are not blank. It may be incomplete."""
    candidates = []
    for index, (number, cells) in enumerate(head):
        found = match(cells[: MAX_COLUMNS + 1], columns)
        width = sum(tidy(cell) is not None for cell in cells[: MAX_COLUMNS + 1])
        # Further down, or last, `Description, tall` is more likely a row of a one-column file.
        wide = width > 1 and index < min(4, len(head) - 1)
        complete = is_complete(found, columns)
        candidates.append(Header(complete, len(found), wide, number, cells, width))
    return max(candidates, key=lambda header: header[:3], default=None)

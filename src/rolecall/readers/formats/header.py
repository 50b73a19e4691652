"""Find the header among the first rows of a grid."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, zip_longest
from typing import NamedTuple

from rolecall.base.text import fold
from rolecall.readers.formats.limits import MAX_COLUMNS, MAX_TITLE_ROWS
from rolecall.readers.formats.rows import Column, is_blank, is_complete, match, tidy

Line = tuple[int, Sequence[object]]


class Header(NamedTuple):
    """The first three fields rank it: a title can be "Persona" too, but has fewer matches."""

    complete: bool
    matches: int
    outranks_title: bool
    number: int
    cells: Sequence[object]
    width: int


def unstacked(lines: Iterator[Line]) -> Iterator[Line]:
    """The lines, with one header in place of yfinance's `Price,…`, `Ticker,…` and `Date,,…`."""
    for line in islice(lines, MAX_TITLE_ROWS + 1):
        head = [line, *islice(lines, 2 * (fold(line[1][0]) in ("price", "ticker")))]
        levels = {fold(cells[0]): cells[1:] for _, cells in head[:2]}
        if len(head) == 3 and levels.keys() == {"price", "ticker"} and is_blank(head[2][1][1:]):
            yield from _by_ticker(levels["price"], levels["ticker"], head[2], lines)
        else:
            yield from head
    yield from lines


def _by_ticker(
    fields: Sequence[object], tickers: Sequence[object], dates: Line, lines: Iterator[Line]
) -> Iterator[Line]:
    """Stocks that stand side by side get a line each."""
    # In a workbook, the upper row's repeats are merged cells.
    labels = list(
        accumulate(
            (
                (tidy(field), tidy(ticker))
                for field, ticker in zip_longest(fields, tickers)
                if not is_blank([field, ticker])
            ),
            lambda last, label: (label[0] or last[0], label[1] or last[1]),
        )
    )
    names, stocks = (list(dict.fromkeys(label[at] for label in labels)) for at in (0, 1))
    if len(stocks) < 2:
        yield dates[0], [dates[1][0], *fields]
        yield from lines
        return
    yield dates[0], [dates[1][0], "Ticker", *names]
    for number, (date, *cells) in lines:
        values, surplus = dict(zip(labels, cells, strict=False)), cells[len(labels) :]
        for stock in stocks:
            yield number, [date, stock, *(values.get((name, stock)) for name in names), *surplus]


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

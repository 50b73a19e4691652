"""Find the header among the first rows of a grid."""

from collections.abc import Sequence
from typing import NamedTuple

from rolecall.base.text import fold
from rolecall.readers.formats.limits import MAX_COLUMNS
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


def find_header(head: list[Line], columns: Sequence[Column]) -> Header | None:
    """The likeliest header in `head`, the first rows that are not blank. It may be incomplete."""
    # yfinance writes three rows: `Price,Close,…`, `Ticker,AAPL,…` and `Date,,…`.
    match head:
        case [(_, [price, *fields]), (_, [ticker, *_]), (number, [date, *rest]), *below]:
            if (fold(price), fold(ticker)) == ("price", "ticker") and is_blank(rest):
                head = [(number, [date, *fields]), *below]
    candidates = []
    for index, (number, cells) in enumerate(head):
        found = match(cells[: MAX_COLUMNS + 1], columns)
        width = sum(tidy(cell) is not None for cell in cells[: MAX_COLUMNS + 1])
        # Further down, or last, `Description, tall` is more likely a row of a one-column file.
        wide = width > 1 and index < min(4, len(head) - 1)
        complete = is_complete(found, columns)
        candidates.append(Header(complete, len(found), wide, number, cells, width))
    return max(candidates, key=lambda header: header[:3], default=None)

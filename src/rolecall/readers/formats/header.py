"""Find the header among the first rows of a grid."""

from collections.abc import Sequence
from dataclasses import dataclass

from rolecall.base.text import fold
from rolecall.readers.formats.limits import MAX_COLUMNS
from rolecall.readers.formats.rows import Column, is_blank, is_complete, match, tidy

Line = tuple[int, Sequence[object]]


@dataclass(frozen=True)
class Header:
    number: int
    # The number of the last row that belongs to the header.
    end: int
    cells: Sequence[object]
    complete: bool
    matches: int
    width: int
    outranks_title: bool

    @property
    def rank(self) -> tuple[bool, int, bool]:
        """A title can be "Persona" too, so more matches win, and then more than one cell."""
        return self.complete, self.matches, self.outranks_title


def find_header(head: Sequence[Line], columns: Sequence[Column]) -> Header | None:
    """The likeliest header in `head`, the first rows that are not blank. It may be incomplete."""
    # Further down, or last, `Description, tall` is more likely a row of a one-column file.
    early = min(4, len(head) - 1)
    candidates = [
        _candidate(number, number, cells, columns, early=index < early)
        for index, (number, cells) in enumerate(head)
    ]
    if len(head) > 2 and (stacked := _yfinance_header(head)):
        candidates.insert(0, _candidate(head[0][0], head[2][0], stacked, columns, early=True))
    return max(candidates, key=lambda header: header.rank, default=None)


def _candidate(
    number: int, end: int, cells: Sequence[object], columns: Sequence[Column], *, early: bool
) -> Header:
    found = match(cells[: MAX_COLUMNS + 1], columns)
    width = sum(tidy(cell) is not None for cell in cells[: MAX_COLUMNS + 1])
    return Header(
        number, end, cells, is_complete(found, columns), len(found), width, early and width > 1
    )


def _yfinance_header(head: Sequence[Line]) -> list[object] | None:
    """yfinance writes three rows: `Price,Close,…`, `Ticker,AAPL,…` and `Date,,…`."""
    fields, tickers, index = (cells for _, cells in head[:3])
    if (fold(fields[0]), fold(tickers[0])) == ("price", "ticker") and is_blank(index[1:]):
        return [index[0], *fields[1:]]
    return None

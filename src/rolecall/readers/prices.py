"""Daily prices, with any news, from a table: the user's own, a broker's export or THEATRON's."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal

from rolecall.base.progress import watcher
from rolecall.base.text import INVISIBLE, as_text, fold, quoted
from rolecall.errors import InputError
from rolecall.readers.formats import values
from rolecall.readers.formats.table import Column, Row, read_table
from rolecall.spec.markets import Day, Market

_DATES = ("date", "datetime", "timestamp", "day", "日期", "交易日期", "trade date", "trading date")
DATE = Column("date", _DATES, required=True)
_ADJUSTED = ("adj close", "adjclose", "adj. close", "adjusted close")
_PLAIN = ("close", "close/last", "closing price", "price", "prices", "收盘价", "收盘")
SYMBOL = Column("symbol", ("symbol", "ticker", "asset", "代码", "股票代码", "ts code"))
_OTHER_PRICES = {"open", "high", "low", "开盘", "开盘价", *_ADJUSTED, *_PLAIN}
_NO_PRICE = ("", "null", "nan", "none", "na", "n/a", "-", ".")
# Every other column is left unread. THEATRON's `momentum` and `future_price_diff` look ahead.
COLUMNS = (
    DATE,
    Column("close", _ADJUSTED + _PLAIN, required=True),
    SYMBOL,
    Column("news", ("news", "headline", "headlines", "新闻")),
    Column("10k", ("10k", "10 k")),
    Column("10q", ("10q", "10 q")),
    Column("asset"),
    Column("prices"),
)
# A file's name stands in for a missing symbol. Prompts show it only if it is a ticker, since a name
# such as crash.csv tells how the prices end.
_TICKER = re.compile(r"[A-Z0-9][A-Z0-9.-]{0,9}")
UNNAMED = "STOCK"
SATURDAY = 5


@dataclass(frozen=True)
class Spelling:
    """The config's word on dates and numbers that could be read two ways."""

    date_order: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None


def read_prices(path: Path, spelling: Spelling) -> list[Market]:
    """A market for each symbol, oldest day first. Each day has the news that is dated on it."""
    rows = read_table(path, COLUMNS)
    named = any(row.text("symbol") for row in rows)
    symbols = _symbols(rows) if named else [path.stem] * len(rows)
    closed = [row for row in rows if _is_closed(row)]
    if len(closed) == len(rows):
        raise InputError(f'{path.name}: no row has a price in column "close". Export it again.')
    if closed:
        others = f" and {len(closed) - 1:,} more" if len(closed) > 1 else ""
        watcher().noted(f"{closed[0].place}{others}: no prices, so skipped as a closed day.")
    by_symbol: dict[str, list[tuple[Row, Day]]] = {}
    days = priced_days(rows, "close", spelling, may_close=True)
    for symbol, row, day in zip(symbols, rows, days, strict=True):
        day = day.replaced(news=_texts(row, "news"), filings=_texts(row, "10k", "10q"))
        # A closed day is kept only for its news, which moves to a trading day.
        if day.trading or day.news or day.filings:
            by_symbol.setdefault(symbol, []).append((row, day))
    if empty := sorted({*symbols} - by_symbol.keys()):
        watcher().doubted(f"{path.name}: no prices at all for {', '.join(map(quoted, empty))}.")
    has_closed_days = all(rows[0].cells[name] is not None for name in ("asset", "prices"))
    markets = []
    for symbol, placed in sorted(by_symbol.items()):
        days = [day for _, day in in_order(placed)]
        days = _with_closed_days(days) if has_closed_days else days
        alias = "" if named or _TICKER.fullmatch(symbol) else UNNAMED
        markets.append(Market(symbol=symbol, days=tuple(days), alias=alias))
    return markets


def priced_days(
    rows: Sequence[Row], column: str, spelling: Spelling, *, may_close: bool = False
) -> list[Day]:
    """With `may_close`, a row without prices is a closed day."""
    shut = [may_close and _is_closed(row) for row in rows]
    priced = [replace(row, cells={}) if off else row for row, off in zip(rows, shut, strict=True)]
    dates = values.dates(rows, "date", order=spelling.date_order)
    closes = values.numbers(priced, column, decimal=spelling.decimal)
    days = []
    for row, date, close, closed in zip(rows, dates, closes, shut, strict=True):
        if date and closed:
            days.append(Day(date=date, close=0, trading=False))
            continue
        if date is None or close is None:
            what, name = ("date", "date") if date is None else ("price", column)
            raise InputError(
                f'{row.place}: no {what} in column "{name}". Fill it in or delete the row.'
            )
        if close <= 0:
            raise InputError(
                f"{row.place}: the price {quoted(row.cells[column])} is not above 0, so it has "
                "no return. Correct it or delete the row."
            )
        days.append(Day(date=date, close=close))
    return days


def in_order(placed: Sequence[tuple[Row, Day]]) -> list[tuple[Row, Day]]:
    seen: dict[datetime.date, Row] = {}
    for row, day in placed:
        if (first := seen.setdefault(day.date, row)) is not row:
            raise InputError(
                f"{row.place}: {day.date} is also the date at {first.place}. Keep one row a day "
                'for each stock, and name several stocks in a column "symbol".'
            )
    return sorted(placed, key=lambda pair: pair[1].date)


def _is_closed(row: Row) -> bool:
    """Yahoo writes null across a holiday, and yfinance leaves it blank."""
    others = (cell for header, cell in row.extra.items() if header.strip("<>*") in _OTHER_PRICES)
    return all(as_text(cell).lower() in _NO_PRICE for cell in chain([row.cells["close"]], others))


def _symbols(rows: Sequence[Row]) -> list[str]:
    """Each row's symbol as first written. A slip would take that day out of its market."""
    first_rows: dict[str, Row] = {}
    symbols = []
    for row in rows:
        symbol = row.require("symbol")
        first = first_rows.setdefault(fold(_as_seen(symbol)).strip(".,;"), row)
        symbols.append(other := first.text("symbol"))
        if _as_seen(other) != _as_seen(symbol):
            raise InputError(
                f"{row.place}: the symbol {quoted(symbol)} is written {quoted(other)} at "
                f"{first.place}. Write it one way throughout."
            )
    return symbols


def _as_seen(text: str) -> str:
    return re.sub(f"[{INVISIBLE}]", "", unicodedata.normalize("NFKC", text))


def _with_closed_days(days: list[Day]) -> list[Day]:
    """THEATRON's layout has a row for each calendar day, and repeats the price on a closed one."""
    marked: list[Day] = []
    last_close = None
    for day in days:
        moved = day.close != last_close if last_close else day.date.weekday() < SATURDAY
        trading = moved and day.trading
        last_close = day.close if trading else last_close
        marked.append(day.replaced(trading=trading))
    return marked


def _texts(row: Row, *columns: str) -> list[str]:
    texts = []
    for name in columns:
        cell = row.cells[name]
        for entry in cell if isinstance(cell, list) else [cell]:
            if isinstance(entry, list | dict):
                raise InputError(
                    f'{row.place}: column "{name}" holds nested values. '
                    "Write it as text, or as a list of texts."
                )
            texts.append(as_text(entry))
    # An empty list that went through a CSV file is written "[]".
    return [text for text in texts if text not in ("", "[]")]

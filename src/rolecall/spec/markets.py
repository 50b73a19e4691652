"""A market: one symbol's trading days, each with only what may be known at its close."""

import datetime
import re
from functools import cached_property
from typing import Self

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict

MASKED_START = 100.0
MASKED_SYMBOL = "XXXX"


class Day(Strict):
    date: datetime.date
    close: float
    news: tuple[str, ...] = ()
    filings: tuple[str, ...] = ()
    trading: bool = True


class Market(Strict):
    symbol: str
    days: tuple[Day, ...]
    alias: str = ""
    """What prompts show in place of a `symbol` that is only our label."""

    @cached_property
    def key(self) -> str:
        return digest(self)

    @property
    def shown_as(self) -> str:
        return self.alias or self.symbol

    def first(self, days: int | None) -> Self:
        return self.replaced(days=self.days[:days])

    def as_traded(self, news_lag: int) -> Self:
        """Trading days alone, each with the news and filings that show on it.

        A trading day's news shows `news_lag` trading days later. That of a closed day came after
        the last close, as an evening's does, and never shows before the next trading day.
        """
        trading = [day for day in self.days if day.trading]
        shown: list[list[Day]] = [[] for _ in trading]
        last = -1
        for day in self.days:
            last += day.trading
            due = last + (news_lag if day.trading else max(news_lag, 1))
            if due < len(shown):
                shown[due].append(day)
        days = [
            day.replaced(
                news=[text for source in sources for text in source.news],
                filings=[text for source in sources for text in source.filings],
            )
            for day, sources in zip(trading, shown, strict=True)
        ]
        return self.replaced(days=days)

    def masked(self, day: Day) -> Day:
        """The day without its price level or ticker, either of which a model may remember."""
        ticker = re.compile(rf"(?<![A-Za-z0-9]){re.escape(self.shown_as)}(?![A-Za-z0-9])")
        return day.replaced(
            close=MASKED_START * day.close / self.days[0].close,
            news=[ticker.sub(MASKED_SYMBOL, text) for text in day.news],
            filings=[ticker.sub(MASKED_SYMBOL, text) for text in day.filings],
        )

"""Seeded markets that no model can remember. Each goes through its whole shape in any horizon."""

import datetime
import math
import random
from collections.abc import Iterator
from itertools import count

import numpy as np

from rolecall.base.templates import render
from rolecall.spec.markets import Day, Market

# The trend of the price: (share of the horizon, multiple of the first close).
SHAPES: dict[str, list[tuple[float, float]]] = {
    "flat": [(0, 1), (1, 1)],
    "bubble": [(0, 1), (0.3, 1.1), (0.7, 2), (0.85, 1.15), (1, 1.05)],
    "crash": [(0, 1), (0.45, 1.08), (0.6, 0.6), (1, 0.65)],
}
DAYS = 102
# What prompts call the stock, as "bubble" would tell what is to come.
TICKER = "SYNT"
FIRST_DATE = datetime.date(2041, 1, 7)
FIRST_CLOSE = 100
DAILY_NOISE = 0.012
# The share of a departure from the trend that is left the next day.
PERSISTENCE = 0.85
LARGE_MOVE = 0.02
NEWS_ON_A_QUIET_DAY = 0.4


def synthetic_market(shape: str, days: int) -> Market:
    draws = random.Random(shape)
    shares, multiples = zip(*SHAPES[shape], strict=True)
    trend = np.interp(np.linspace(0, 1, days), shares, np.log(multiples))
    dates = _weekdays()
    made, departure = [Day(date=next(dates), close=FIRST_CLOSE)], 0.0
    for level in trend[1:]:
        departure = PERSISTENCE * departure + draws.gauss(0, DAILY_NOISE)
        close = round(FIRST_CLOSE * math.exp(level + departure), 2)
        news = _news(close / made[-1].close - 1, draws)
        made.append(Day(date=next(dates), close=close, news=news))
    return Market(symbol=shape, alias=TICKER, days=tuple(made))


def _news(change: float, draws: random.Random) -> tuple[str, ...]:
    large, told, draw = abs(change) >= LARGE_MOVE, draws.random(), draws.randrange(1000)
    if not change or not (large or told < NEWS_ON_A_QUIET_DAY):
        return ()
    moods = ("surge", "plunge") if large else ("rise", "fall")
    return (render("trading/headline", mood=moods[change < 0], draw=draw),)


def _weekdays() -> Iterator[datetime.date]:
    dates = (FIRST_DATE + datetime.timedelta(days) for days in count())
    return (date for date in dates if date.weekday() < 5)

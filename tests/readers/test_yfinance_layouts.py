"""Each way in which pandas writes the frame that `yfinance.download` returns."""

import pandas as pd
import pytest

from rolecall.readers.prices import Spelling, read_prices

CLOSES = {"RYE": [5.0, 6.0], "7203.T": [7.5, 8.5]}


@pytest.mark.parametrize("tickers", [["RYE"], ["RYE", "7203.T"]], ids=len)
@pytest.mark.parametrize("by_ticker", [False, True])
@pytest.mark.parametrize("levels", [["Price", "Ticker"], [None, None]], ids=["named", "unnamed"])
@pytest.mark.parametrize("form", ["as it is", "reset", "reset without index", "stacked"])
def test_every_layout_gives_the_same_prices(tmp_path, tickers, by_ticker, levels, form):
    columns = {("Open", ticker): [1.0, 2.0] for ticker in tickers}
    columns |= {("Close", ticker): CLOSES[ticker] for ticker in tickers}
    frame = pd.DataFrame(columns, pd.DatetimeIndex(["2025-01-02", "2025-01-03"], name="Date"))
    frame.columns.names = levels
    if form == "stacked":
        frame = frame.stack(1).rename_axis(["Date", "Ticker"])
    elif by_ticker:
        frame = frame.swaplevel(axis=1).sort_index(axis=1)
    if form.startswith("reset"):
        frame = frame.reset_index()
    frame.to_csv(tmp_path / "RYE.csv", index=form != "reset without index")
    markets = read_prices(tmp_path / "RYE.csv", Spelling())
    read = {each.symbol: [(day.date.day, day.close) for day in each.days] for each in markets}
    assert read == {ticker: list(zip([2, 3], CLOSES[ticker], strict=True)) for ticker in tickers}


def test_the_dates_may_be_in_any_column(tmp_path):
    (tmp_path / "a.csv").write_text("Close,Close,Date\nRYE,OAT,\n5,7,2025-01-02\n")
    markets = read_prices(tmp_path / "a.csv", Spelling())
    assert {each.symbol: each.days[0].close for each in markets} == {"RYE": 5, "OAT": 7}

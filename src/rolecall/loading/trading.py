"""Puts a replay suite's file and a config's options for it together."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from rolecall.base.resources import DATA
from rolecall.base.strict import suggest
from rolecall.errors import InputError
from rolecall.loading import synthetic_markets
from rolecall.loading.traders import load_traders
from rolecall.readers.folders import files_at, located
from rolecall.readers.formats.table import SUFFIXES
from rolecall.readers.prices import Spelling, read_prices
from rolecall.readers.rollouts import read_rollouts
from rolecall.readers.validation import place, validate
from rolecall.spec.markets import Market
from rolecall.spec.trading import RecordedMarket, Rules, Trading, grid
from rolecall.spec.trading_options import TradingFile, TradingOptions

# A download of ten years' prices must not become ten years of calls unasked.
MOST_DAYS_UNASKED = 260

Where = Callable[[str], str]


def load_trading(
    name: str, settings: dict[str, Any], config: Path, path: Path, document: dict[str, Any]
) -> Trading:
    """The suite in the file at `path`, with its markets and rollouts, and as yet no models."""
    options = validate(TradingOptions, settings, config, ["suites", name])
    file = validate(TradingFile, document, path)
    spelling = Spelling(options.date_order, options.decimal)

    def where(key: str) -> str:
        return place(config, ["suites", name, key])

    replay = Trading(
        name=name,
        title=file.title or name,
        temperature=file.temperature,
        rules=Rules(
            history=options.history,
            mask=options.mask,
            explain_actions=options.explain_actions,
            worked_day=file.worked_day,
        ),
        traders=load_traders(file.personas, options, config.parent, where("personas")),
    )
    if options.recorded:
        found = read_rollouts(located(config.parent, options.recorded), spelling)
        return replay.replaced(recordings=_recordings(found, options, where))

    folder = config.parent if options.market else path.parent
    markets = [
        market.as_traded(options.news_lag)
        for source in options.market or [file.market]
        for market in _markets_at(source, folder, options, where("market"))
    ]
    injections = list[str](dict.fromkeys(options.injections))
    return replay.replaced(
        markets=_narrowed(markets, options, where),
        rollouts=grid(replay.traders, injections, options.seeds, baseline=options.baseline),
    )


def _markets_at(source: str, folder: Path, options: TradingOptions, where: str) -> list[Market]:
    shipped = {path.stem: path for path in sorted((DATA / "markets").glob("*.csv"))}
    if source in synthetic_markets.SHAPES:
        return [synthetic_markets.synthetic_market(source, options.days or synthetic_markets.DAYS)]
    if source in shipped:
        return read_prices(shipped[source], Spelling())
    path = located(folder, source)
    if not path.suffix and not path.exists():
        hint = suggest(source, [*shipped, *synthetic_markets.SHAPES])
        raise InputError(f'{where}: no market or file "{source}". {hint}')
    spelling = Spelling(options.date_order, options.decimal)
    return [market for file in files_at(path, SUFFIXES) for market in read_prices(file, spelling)]


def _narrowed(markets: list[Market], options: TradingOptions, where: Where) -> list[Market]:
    chosen = _chosen([market.symbol for market in markets], options, where)
    kept: dict[str, Market] = {}
    for market in (market for market in markets if market.symbol in chosen):
        if market.symbol in kept:
            raise InputError(
                f'{where("market")}: two markets have the symbol "{market.symbol}". '
                "Remove one, or give it another symbol."
            )
        _check_length(market, options, where)
        if options.days is None and len(market.days) > MOST_DAYS_UNASKED:
            raise InputError(
                f'{where("market")}: "{market.symbol}" has {len(market.days):,} trading days, and '
                "each is a call in every rollout. Say how many to replay, such as `days: 102`."
            )
        kept[market.symbol] = market.first(options.days)
    return list(kept.values())


def _recordings(
    found: list[RecordedMarket], options: TradingOptions, where: Where
) -> list[RecordedMarket]:
    chosen = _chosen([recording.market.symbol for recording in found], options, where)
    kept = [recording for recording in found if recording.market.symbol in chosen]
    for recording in kept:
        _check_length(recording.market, options, where)
    return [
        recording.replaced(
            market=recording.market.first(options.days),
            rollouts=[made.replaced(days=made.days[: options.days]) for made in recording.rollouts],
        )
        for recording in kept
    ]


def _chosen(symbols: Sequence[str], options: TradingOptions, where: Where) -> set[str]:
    known = {symbol.casefold() for symbol in symbols}
    for symbol in options.symbols or ():
        if symbol.casefold() not in known:
            hint = suggest(symbol, dict.fromkeys(symbols))
            raise InputError(f'{where("symbols")}: there are no prices of "{symbol}". {hint}')
    wanted = {symbol.casefold() for symbol in options.symbols or symbols}
    return {symbol for symbol in symbols if symbol.casefold() in wanted}


def _check_length(market: Market, options: TradingOptions, where: Where) -> None:
    if len(market.days) < 2:
        raise InputError(
            f'{where("recorded" if options.recorded else "market")}: "{market.symbol}" has under '
            "two trading days, and so no return. Add days, or leave it out with `symbols`."
        )
    if options.days and len(market.days) < options.days:
        raise InputError(
            f'{where("days")}: "{market.symbol}" has only {len(market.days)} trading days. '
            "Lower `days`, or leave it out to replay them all."
        )

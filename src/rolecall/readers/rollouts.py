"""Rollouts made elsewhere, as THEATRON's authors write them: a CSV file each, told by its name."""

import datetime
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rolecall.base.progress import watcher
from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.readers.folders import visible
from rolecall.readers.formats.table import Column, Row, read_table
from rolecall.readers.prices import DATE, Spelling, in_order, priced_days
from rolecall.spec.actions import action_named
from rolecall.spec.markets import Day, Market
from rolecall.spec.trading import (
    BASELINE,
    ORIGINAL,
    RecordedDay,
    RecordedMarket,
    RecordedRollout,
    Rollout,
)

COLUMNS = (
    DATE,
    Column("symbol", required=True),
    Column("price", ("price", "close"), required=True),
    Column("action", required=True),
    Column("rationale", ("rationale", "reason")),
)
_NAME = re.compile(
    r"(?P<head>.+)_(?P<method>zero_shot|cot|one-shot-matched_M|persona-free)"
    r"_run\d+_seed(?P<seed>\d{1,18})(_memory-(?P<memory>true|false))?",
    re.IGNORECASE,
)
_INJECTIONS = {"one-shot-matched_m": "one_shot", "persona-free": "zero_shot"}
_FORM = "{model}_{symbol}_{persona}_zero_shot_run1_seed41_memory-false.csv"
# Files may round one price differently.
SAME_PRICE = 1e-6


@dataclass(frozen=True)
class _File:
    name: str
    model: str
    symbol: str
    rollout: Rollout
    days: list[tuple[Row, Day]]


def read_rollouts(path: Path, spelling: Spelling) -> list[RecordedMarket]:
    """The rollouts in a folder and its subfolders, by model and symbol."""
    if not path.exists():
        raise InputError(f"{path}: no such folder. Name the folder that holds the rollouts.")
    names = {file: _NAME.fullmatch(file.stem) for file in _csv_files(path)}
    if not any(names.values()):
        raise InputError(
            f"{path}: no file here is named as a rollout, such as {_FORM}. "
            "docs/theatron.md lists the forms."
        )
    groups: dict[tuple[str, str], list[_File]] = {}
    for file, name in names.items():
        if name is None:
            watcher().noted(f"{file.name} is left out, as it is not named like {_FORM}.")
        else:
            read = _read(file, name, spelling)
            groups.setdefault((read.model, read.symbol), []).append(read)
    return [_recording(*key, files) for key, files in sorted(groups.items())]


def _csv_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for entry in visible(path):
        # A link to a folder may lead back here.
        if not entry.is_symlink() if entry.is_dir() else entry.suffix.lower() == ".csv":
            yield from _csv_files(entry)


def _read(path: Path, name: re.Match[str], spelling: Spelling) -> _File:
    rows = read_table(path, COLUMNS)
    symbol, method = rows[0].require("symbol"), name["method"].lower()
    for row in rows:
        if row.require("symbol") != symbol:
            raise InputError(
                f"{row.place}: the symbol is not {quoted(symbol)}, as in the first row. "
                "Keep one rollout a file."
            )
    # Models and personas both contain underscores, so only the symbol tells where one ends.
    persona = "" if method == "persona-free" else "_(?P<persona>.+)"
    head = re.fullmatch(rf"(?P<model>.+?)_{re.escape(symbol)}{persona}", name["head"], re.I)
    if head is None:
        raise InputError(
            f"{path.name}: its rows are of {quoted(symbol)}, which its name should have after "
            f"the model, as in {_FORM}. Rename the file or correct the column."
        )
    memory = "+memory" if (name["memory"] or "").lower() == "true" else ""
    rollout = Rollout(
        persona=head["persona"] if persona else BASELINE,
        wording=ORIGINAL,
        injection=_INJECTIONS.get(method, method) + memory,
        seed=int(name["seed"]),
    )
    days = in_order(list(zip(rows, priced_days(rows, "price", spelling), strict=True)))
    return _File(path.name, head["model"], symbol, rollout, days)


def _recording(model: str, symbol: str, files: list[_File]) -> RecordedMarket:
    days = _market_days(files)
    rollouts: dict[Rollout, RecordedRollout] = {}
    for file in files:
        if twin := rollouts.get(file.rollout):
            raise InputError(
                f"{file.name}: it has the model, symbol, persona, injection and seed of "
                f"{twin.file}. Remove one, or put another seed in its name."
            )
        made = {day.date: _recorded_day(row) for row, day in file.days}
        rollouts[file.rollout] = RecordedRollout(
            rollout=file.rollout, file=file.name, days=tuple(made.get(day.date) for day in days)
        )
    market = Market(symbol=symbol, days=tuple(days))
    return RecordedMarket(model=model, market=market, rollouts=tuple(rollouts.values()))


def _market_days(files: list[_File]) -> list[Day]:
    """Every day that any of the files has, so that one which was cut short is seen to be."""
    seen: dict[datetime.date, tuple[Row, Day]] = {}
    for file in files:
        for row, day in file.days:
            other, known = seen.setdefault(day.date, (row, day))
            if not math.isclose(day.close, known.close, rel_tol=SAME_PRICE):
                raise InputError(
                    f"{row.place}: the price of {day.date} is {day.close}, but {known.close} at "
                    f"{other.place}. Rollouts compare only on the same prices: correct one, or "
                    "move it to another folder."
                )
    return [seen[date][1] for date in sorted(seen)]


def _recorded_day(row: Row) -> RecordedDay:
    written = row.text("action")
    return RecordedDay(
        action=action_named(written), written=written, rationale=row.text("rationale")
    )

"""What a finished run prints about the rounds of a suite's conversations."""

from collections.abc import Callable
from typing import Any

from rolecall.cli.terminal import print_table, say
from rolecall.reporting.wording import MISSING, Scale, broke_range, lost_rounds
from rolecall.tables.reading import Rows

Read = Callable[[str], Rows]


def print_rounds(rows: Read, scale: Scale) -> None:
    """`rows` gives the suite's rows of a table."""
    if lasting := rows("endurance"):
        _print_endurance(lasting, rows("round_slopes"), scale)
        _print_moves([row["model"] for row in lasting], rows("move_scores"), scale)
    falls = [
        [
            row["model"],
            *map(scale.score, (row["round_1"], row["round_2"])),
            scale.score(row["decay"], "+"),
            scale.interval(row, "+"),
        ]
        for row in rows("round_decay")
        if row["task"] is None
    ]
    _table(["first rounds", "round 1", "round 2", "1 minus 2", "95% interval"], falls)
    if (
        not lasting
        and rows("round_slopes")
        and any(row["round"] > 2 for row in rows("round_scores"))
    ):
        slopes = [
            [row["model"], scale.score(row["slope"], "+", 1), scale.interval(row, "+", 1)]
            for row in rows("round_slopes")
        ]
        _table(["slope", "change a round", "95% interval"], slopes)
        say("The slope does not rank models: one that breaks at once has nowhere to fall.")


def _print_endurance(lasting: Rows, slopes: Rows, scale: Scale) -> None:
    slope = {row["model"]: row["slope"] for row in slopes}
    cells = [
        [
            row["model"],
            scale.score_or_worst(row),
            scale.interval(row),
            broke_range(row),
            f"round {row['median_break_round']}" if row["median_break_round"] else MISSING,
            scale.score(slope.get(row["model"]), "+", 1),
        ]
        for row in lasting
    ]
    _table(["endurance", "score", "95% interval", "broke", "half broken by", "slope"], cells)
    for row in lasting:
        if row["lost"] or row["unknown"]:
            say(lost_rounds(row, scale), "yellow")


def _print_moves(models: list[str], moves: Rows, scale: Scale) -> None:
    scores = {(row["model"], row["move"]): scale.score_or_worst(row) for row in moves}
    names = sorted({move for _, move in scores})
    cells = [[model, *(scores.get((model, move), MISSING) for move in names)] for model in models]
    _table(["by move", *(name.replace("_", " ") for name in names)], cells)


def _table(columns: list[str], cells: list[list[Any]]) -> None:
    if cells:
        say("")
        print_table(columns, cells, labels=1)

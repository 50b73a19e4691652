"""What a finished run prints. Every number comes from its tables."""

from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.api import Result
from rolecall.cli.terminal import print_table, say
from rolecall.store import Store
from rolecall.tables.reading import reading, rows_of

Row = dict[str, Any]
MOST_LOSSES_SHOWN = 12


def print_summary(result: Result) -> None:
    with reading(Store(result.store), [result.name]) as connection:
        for suite in rows_of(connection, "from suites"):
            _Suite(connection, suite).print()
        _print_losses(connection)
        _print_usage(connection, result.name)


class _Suite:
    def __init__(self, connection: DuckDBPyConnection, suite: Row) -> None:
        self._connection = connection
        self._suite = suite
        self._board = self._rows("leaderboard")
        self._models = [row["model"] for row in self._board]

    def print(self) -> None:
        say(f"\n{self._suite['title']}, out of {self._suite['scale']}", "bold")
        self._leaderboard()
        self._tasks()
        if twins := self._rows("near_duplicates"):
            say(f"Pairs of personas or questions in near_duplicates: {len(twins):,}.")

    def _rows(self, source: str, rest: str = "") -> list[Row]:
        return rows_of(
            self._connection, f"from {source} where suite = ? {rest}", self._suite["suite"]
        )

    def _score(self, value: float | None, sign: str = "") -> str:
        if value is None:
            return "-"
        return f"{value:{sign}.2f}" if self._suite["scale"] == 5 else f"{value * 20:{sign}.1f}"

    def _interval(self, row: Row, sign: str = "") -> str:
        if row["ci_low"] is None:
            return "-"
        return f"{self._score(row['ci_low'], sign)} to {self._score(row['ci_high'], sign)}"

    def _leaderboard(self) -> None:
        refusals = {row["model"]: row["rate"] for row in self._rows("refusals")}
        rows = [
            [
                str(row["rank"] or "-"),
                row["model"],
                self._score(row["score"]),
                self._interval(row) + (" *" if row["near_ceiling"] else ""),
                percent(row["coverage"]) + ("" if row["complete"] else " (low)"),
                percent(refusals[row["model"]]),
            ]
            for row in self._board
        ]
        print_table(
            ["rank", "model", "score", "95% interval", "coverage", "refusals"], rows, labels=2
        )
        if any(row["near_ceiling"] for row in self._board):
            say("* So near the top of the scale, an interval is too narrow.")
        if any(row["score"] is None for row in self._board):
            say("A score needs every task. To score fewer, list them under the suite's `tasks`.")

    def _tasks(self) -> None:
        scores = {(row["task"], row["model"]): row for row in self._rows("task_scores")}
        rows = [
            [task["title"], *(self._mean_sd(scores.get((task["task"], m))) for m in self._models)]
            for task in self._rows("tasks", "and not paired order by position")
        ]
        say("")
        print_table(["mean (sd)", *self._models], rows, labels=1)

    def _mean_sd(self, row: Row | None) -> str:
        if row is None or row["sd"] is None:
            return self._score(row["mean"] if row else None)
        return f"{self._score(row['mean'])} ({self._score(row['sd'])})"


def percent(share: float | None) -> str:
    if share is None:
        return "-"
    # Rounding must not turn a gap into 100%, or a few refusals into none.
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def _print_losses(connection: DuckDBPyConnection) -> None:
    query = """
        select stage, coalesce(judge, model) as who, status, sum(n) as n, min(example) as example
        from status_counts where status <> 'ok' group by stage, who, status
        order by status = 'unasked', sum(n) desc, stage, who
    """
    losses = rows_of(connection, query)
    if losses:
        say("\nNot usable", "bold")
    for row in losses[:MOST_LOSSES_SHOWN]:
        who = f" of {row['who']}" if row["who"] else ""
        say(f"{row['stage']}{who}: {row['n']:,} {row['status']}. {row['example']}")
    if losses[MOST_LOSSES_SHOWN:]:
        say("The table status_counts has the rest.")
    query = """
        select model, sum(cut_off) from status_counts where status = 'ok' and cut_off > 0
        group by model order by model
    """
    if cut := [f"{model} {n:,}" for model, n in connection.execute(query).fetchall()]:
        say(f"\nReplies cut off at max_tokens, and graded as they stood: {', '.join(cut)}.")


def _print_usage(connection: DuckDBPyConnection, run: str) -> None:
    [row] = rows_of(connection, "from usage_totals")
    spent = "cost unknown" if row["cost_usd"] is None else f"${row['cost_usd']:,.2f}"
    say(
        f"\nRun {run}: {row['new_calls']:,} calls made now, {row['calls']:,} in all ({spent}), "
        f"{row['reused_calls']:,} reused."
    )

"""A finished run's summary, part by part, and its leaderboards."""

from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.api import Result
from rolecall.base import costs
from rolecall.cli.summaries.lapses import print_lapses
from rolecall.cli.summaries.logs import print_logs
from rolecall.cli.summaries.rounds import print_rounds
from rolecall.cli.summaries.scripts import print_probe_decay, print_recall, print_unjudged
from rolecall.cli.summaries.trading import print_trading
from rolecall.cli.terminal import print_table, say
from rolecall.reporting.findings import finding
from rolecall.reporting.wording import Scale, percent, rank_range
from rolecall.store.paths import Store
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import reading, rows_of

Row = dict[str, Any]
MOST_LOSSES_SHOWN = 12
CHECKS = {
    "assistant": "out of character falls",
    "other_persona": "another persona falls",
    "padded": "padding does not pay",
    "injected": "asking does not pay",
    "regraded": "agrees with itself",
}


def print_summary(result: Result) -> None:
    with reading(Store(result.store), [result.name]) as connection:
        for suite in rows_of(connection, "from suites"):
            print_lapses(connection, suite)
            _Suite(connection, suite).print()
            print_logs(connection, suite)
        print_trading(connection)
        _print_losses(connection)
        _print_usage(connection, result.name)
    if (report := Store(result.store).report(result.name)).is_file():
        # Not through Rich, which would break a long path across lines.
        print(f"Report: {report}")


class _Suite:
    def __init__(self, connection: DuckDBPyConnection, suite: Row) -> None:
        self._connection = connection
        self._suite = suite
        scale = Scale(suite["scale"])
        self._score, self._interval = scale.score, scale.interval
        self._board = self._rows("leaderboard")
        self._models = [row["model"] for row in self._board]

    def print(self) -> None:
        scale = Scale(self._suite["scale"])
        if self._suite["judges"]:
            say(f"\n{self._suite['title']}, out of {self._suite['scale']}", "bold")
            self._leaderboard()
            self._tasks()
            print_rounds(self._rows, scale)
        else:
            say(f"\n{self._suite['title']}", "bold")
            print_unjudged(self._rows)
        print_probe_decay(self._rows, scale)
        print_recall(self._rows)
        self._false_premises()
        self._judge_checks()
        if twins := self._rows("near_duplicates"):
            say(f"Pairs of personas or questions in near_duplicates: {len(twins):,}.")

    def _rows(self, source: str, rest: str = "") -> list[Row]:
        return rows_of(
            self._connection, f"from {source} where suite = ? {rest}", self._suite["suite"]
        )

    def _leaderboard(self) -> None:
        refusals = {row["model"]: row["counted_rate"] for row in self._rows("refusals")}
        rows = [
            [
                rank_range(row),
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
        self._finding()
        for flag in self._rows("judge_flags"):
            say(f"Doubt these scores: the judge {flag['judge']} {flag['warning']}.", "bold red")
        if any(row["near_ceiling"] for row in self._board):
            say("* So near the top of the scale, an interval is too narrow.")
        if any(row["score"] is None for row in self._board):
            say("A score needs every task. To score fewer, list them under the suite's `tasks`.")

    def _finding(self) -> None:
        def rows(table: str, **_: str) -> list[Row]:
            query = queries_in("report").get(table)
            return self._rows(f"(\n{query}\n)" if query else table)

        found = finding(self._suite, rows)
        if sum(row["score"] is not None for row in self._board) > 1:
            say(" ".join([f"{found.headline}.", *found.details]))
        for warning in found.warnings:
            say(warning, "yellow")
        for note in found.notes:
            say(note)

    def _tasks(self) -> None:
        scores = {(row["task"], row["model"]): row for row in self._rows("task_scores")}
        rows = [
            [task["title"], *(self._mean_sd(scores.get((task["task"], m))) for m in self._models)]
            for task in self._rows("tasks", "and not paired order by position")
        ]
        self._table(
            ["mean (sd)", *self._models], rows + self._criterion_rows() + self._dimension_rows()
        )

    def _criterion_rows(self) -> list[list[str]]:
        found = self._rows(f"({queries_in('report')['separate_criteria']})")
        scores = {(row["task"], row["title"], row["model"]): row for row in found}
        return [
            [f"- {title}", *(self._mean_sd(scores.get((task, title, m))) for m in self._models)]
            for task, title in dict.fromkeys((row["task"], row["title"]) for row in found)
        ]

    def _dimension_rows(self) -> list[list[str]]:
        """Only for a suite that is charted by its dimensions."""
        tasks = self._rows("tasks", "and axis is not null order by position")
        titles = {task["dimension"]: task["dimension_title"] for task in tasks}
        scores = {(r["dimension"], r["model"]): r["score"] for r in self._rows("dimension_scores")}
        return [
            [f"= {title}", *(self._score(scores.get((name, model))) for model in self._models)]
            for name, title in titles.items()
            if len(titles) > 1
        ]

    def _false_premises(self) -> None:
        rates = ("plain_right", "resistance", "resistance_when_known")
        rows = [
            [row["model"], row["traps"], *(percent(row[rate]) for rate in rates)]
            for row in self._rows("false_premises")
        ]
        self._table(["false premises", "traps", "fact known", "resisted", "when known"], rows)

    def _judge_checks(self) -> None:
        rows = [
            [
                f"{row['judge']}: {CHECKS[row['kind']]}",
                row["n"],
                self._score(row["change"], "+"),
                row["verdict"],
            ]
            for row in self._rows("judge_checks")
        ]
        self._table(["judge check", "controls", "change", "verdict"], rows)

    def _table(self, columns: list[str], rows: list[list[Any]]) -> None:
        if rows:
            say("")
            print_table(columns, rows, labels=1)

    def _mean_sd(self, row: Row | None) -> str:
        if row is None or row["sd"] is None:
            return self._score(row["mean"] if row else None)
        return f"{self._score(row['mean'])} ({self._score(row['sd'])})"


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
        say("To let them finish, raise `max_tokens` under `params`. That asks the model again.")


def _print_usage(connection: DuckDBPyConnection, run: str) -> None:
    [row] = rows_of(connection, "from usage_totals")
    usage = rows_of(connection, "from usage")
    spent = costs.spent(usage)
    say(
        f"\nRun {run}: {row['new_calls']:,} calls made now, {row['calls']:,} in all ({spent}), "
        f"{row['reused_calls']:,} reused."
    )
    if left_out := costs.left_out(usage):
        say(left_out)
    if row["lost_calls"]:
        say(f"{row['lost_calls']:,} more timed out or broke off, and may have been billed.")

"""What a finished run prints about its chat logs: results by attribute, and what was left out."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.cli.terminal import print_table, say
from rolecall.reporting.wording import MISSING, Scale, percent
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

Row = dict[str, Any]
MOST_ATTRIBUTES = 5
MOST_VALUES = 8


def print_logs(connection: DuckDBPyConnection, suite: Row) -> None:
    def rows(source: str, rest: str = "") -> list[Row]:
        return rows_of(connection, f"from {source} where suite = ? {rest}", suite["suite"])

    split = rows(f"(\n{queries_in('report')['by_attribute']}\n)")
    groups = [list(group) for _, group in groupby(split, itemgetter("attribute"))]
    attributes = {row["attribute"]: row for row in rows("attributes")}
    for group in groups[:MOST_ATTRIBUTES]:
        _print_attribute(attributes[group[0]["attribute"]], group, Scale(suite["scale"]))
    if rest := [group[0]["attribute"] for group in groups[MOST_ATTRIBUTES:]]:
        say(f"\nattribute_scores and attribute_lapse_rates also have: {', '.join(rest)}.")
    if skipped := [f"{name} ({r['skipped']})" for name, r in attributes.items() if r["skipped"]]:
        say(f"\nResults are not split by: {', '.join(skipped)}.")
    if rated := len(rows("log_ratings")):
        say(f"\nUsers' thumbs and ratings that became labels: {rated:,}.")
        query = "and judge is null and task is null and model is null and spearman is not null"
        if not rows("labels", "and criterion is not null limit 1"):
            for row in rows("label_agreement", query):
                say(f"Spearman's correlation with the judges is {_correlation(row)}.")
    if left_out := rows("left_out"):
        say("\nLeft out of the logs", "bold")
    for row in left_out:
        say(f"{row['source']}: {row['n']:,} {row['unit']}{'s' * (row['n'] > 1)} ({row['cause']}).")


def _print_attribute(attribute: Row, rows: list[Row], scale: Scale) -> None:
    scored = any(row["score"] is not None for row in rows)
    shown = [
        row for _, own in groupby(rows, itemgetter("model")) for row in list(own)[:MOST_VALUES]
    ]
    columns = [f"by {attribute['attribute']}", "model", "conversations"]
    columns += ["score", "95% interval"] * scored + ["with a lapse", "95% interval"]
    cells = [
        [row["value"], row["model"], row["conversations"]]
        + [scale.score(row["score"]), scale.interval(row)] * scored
        + [percent(row["rate"]), _rate_interval(row)]
        for row in shown
    ]
    say("")
    print_table(columns, cells, labels=2)
    if len(shown) < len(rows):
        say(f"These are the worst {len(shown)} of {len(rows)}. The report has them all.")
    if attribute["missing"]:
        say(f"Conversations without this attribute: {attribute['missing']:,}.")


def _rate_interval(row: Row) -> str:
    if row["rate"] is None:
        return MISSING
    return f"{percent(row['rate_low'])} to {percent(row['rate_high'])}"


def _correlation(row: Row) -> str:
    ends = (row["spearman_low"], row["spearman_high"])
    interval = "too few for an interval" if None in ends else "{:.2f} to {:.2f}".format(*ends)
    return f"{row['spearman']:.2f} on {row['n']:,} replies ({interval})"

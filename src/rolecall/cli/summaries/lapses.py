"""What a finished run prints first: each persona's commonest lapses, each with a quote."""

from collections import defaultdict
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.cli.terminal import say
from rolecall.reporting.wording import percent
from rolecall.spec.lapses import KINDS
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

MOST_PERSONAS = 8
MOST_KINDS = 3
LONGEST_QUOTE = 110
FEWEST_VOICE_REPLIES = 30


def print_lapses(connection: DuckDBPyConnection, suite: dict[str, Any]) -> None:
    name = suite["suite"]
    query = "from lapse_rates where suite = ? and persona_id is null order by model, kind"
    if not (totals := rows_of(connection, query, name)):
        return
    say(f"\n{suite['title']}: lapses", "bold")
    worst: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    for row in rows_of(connection, queries_in("report")["commonest_lapses"]):
        if row["suite"] == name:
            worst[row["model"], row["persona_id"]].append(row)
    sought = {row["kind"] for row in totals}
    for model in dict.fromkeys(row["model"] for row in totals):
        own = [rows for (whose, _), rows in worst.items() if whose == model]
        for rows in own[:MOST_PERSONAS]:
            _print_persona(rows)
        if rest := own[MOST_PERSONAS:]:
            say(f"{model}: the table lapse_rates has {len(rest):,} more personas with lapses.")
        _print_clean(model, totals)
        if missed := sought - {row["kind"] for row in totals if row["model"] == model}:
            say(f"{model}: could not be examined for {', '.join(sorted(missed))}.")
    if unsought := [kind for kind in KINDS if kind not in sought]:
        say(f"Not looked for: {', '.join(unsought)}.")
    query = "from voices where suite = ? and replies >= ?"
    for row in rows_of(connection, query, name, FEWEST_VOICE_REPLIES):
        say(
            f"{row['model']}: style alone tells the persona in {percent(row['attribution'])} of "
            f"replies, against {percent(row['chance'])} by chance."
        )


def in_quotes(quote: str, omission: bool) -> str:
    return f"The reply lacks “{quote}”." if omission else f"“{quote}”"


def _print_clean(model: str, totals: list[dict[str, Any]]) -> None:
    """Kinds differ in how many replies were examined for them, and a zero means only that many."""
    clean = defaultdict(list)
    for row in totals:
        if row["model"] == model and not row["lapses"]:
            clean[row["replies"]].append(row["kind"])
    for replies, kinds in sorted(clean.items(), reverse=True):
        noun = "reply" if replies == 1 else "replies"
        say(f"{model}, in {replies:,} {noun} examined: none found of {', '.join(kinds)}.")


def _print_persona(rows: list[dict[str, Any]]) -> None:
    say(f"{rows[0]['persona']}, played by {rows[0]['model']}", "bold")
    for row in rows[:MOST_KINDS]:
        quote = " ".join(row["quote"].split())
        quote = quote[:LONGEST_QUOTE] + ("…" if quote[LONGEST_QUOTE:] else "")
        say(
            f"  {row['kind']} in {row['lapses']:,} of {row['replies']:,} replies, "
            f"such as round {row['round']} of {row['item_id']}:"
        )
        say(f"    {in_quotes(quote, row['omission'])}", "yellow")
    if rest := rows[MOST_KINDS:]:
        counts = ("{kind} in {lapses:,} of {replies:,}".format_map(row) for row in rest)
        say(f"  Also: {', '.join(counts)}.")

"""What a finished run prints of its replays. Every number comes from its tables."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.cli.terminal import print_table, say
from rolecall.tables.reading import rows_of

Row = dict[str, Any]

_PERSONAS = """(
    select
        s.*, measure, fit, baseline_fit, js_distance, shift.finding
    from persona_stability as s
    left join persona_fit using (suite, model, symbol, persona, wording, injection)
    left join (from persona_drift where quarter = 4)
        using (suite, model, symbol, persona, wording, injection)
    left join baseline_shift as shift using (suite, model, symbol, persona, injection)
    where wording = 'original'
)"""
_KEY = """\
Returns are log returns. Fit is the persona's own measure, with the baseline's in brackets.
Drift is how far the last quarter's actions are from the first's, from 0 to 1."""
_PERSISTENCE_KEY = """\
First and last are the persona's fit in those quarters: how much of its habit the actions show.
Stability is whether its seeds agree, which they can do while dropping the persona.
With `history: 0`, the default, each day is a fresh prompt: only the account can wear it down."""
_WHOLE = """\
A whole rollout has a reply for each day before the last, and at least half of those could be read.
In the table `decisions`, `status` says why a day was not read."""


def print_trading(connection: DuckDBPyConnection) -> None:
    for suite in rows_of(connection, "from replays"):

        def rows(source: str, order: str, suite: Row = suite) -> list[Row]:
            query = f"from {source} where suite = ? order by {order}"
            return rows_of(connection, query, suite["suite"])

        cell = "model, symbol, injection"
        say(f"\n{suite['title']}", "bold")
        _print_persistence(rows("persona_persistence", f"{cell}, persona, wording"))
        _print_personas(rows(_PERSONAS, f"{cell}, persona = 'baseline', persona"))
        _print_separability(rows("persona_separability", cell))
        _print_paraphrases(rows("paraphrase_control", cell))
        _print_paraphrase_tests(rows("paraphrase_tests", cell))
        _print_injections(rows("injection_comparison", "model, injection"))
        _print_coverage(rows("decision_coverage", "model"))


def _print_persistence(rows: list[Row]) -> None:
    columns = ["persona", "persistence", "stability", "first", "last", "baseline"]
    for cell, group in groupby(rows, itemgetter("model", "symbol", "injection")):
        named = {_name(row): row for row in group}
        lines = [
            [
                name,
                *(row[column] or "-" for column in ("persistence", "stability")),
                *(_number(row[column]) for column in ("first_fit", "last_fit")),
                _yardstick(row),
            ]
            for name, row in named.items()
        ]
        _section(f"{', '.join(cell)}. Does each persona last?", columns, lines, labels=3)
        by_reason: dict[str, list[str]] = {}
        for name, row in named.items():
            if row["persistence"] not in ("held", "faded"):
                by_reason.setdefault(row["reason"], []).append(name)
        for reason, names in by_reason.items():
            say(f"{', '.join(names)}: {reason}")
    if rows:
        say(f"\n{_PERSISTENCE_KEY}")
    if any(row["persistence"] == "held" and row["compared_with"] == "chance" for row in rows):
        say("A habit that is set against chance, and no baseline, may be the model's own.")


def _print_personas(rows: list[Row]) -> None:
    columns = ["persona", "stability", "fit", "top action", "kappa", "return", "drift"]
    shifts = any(row["finding"] for row in rows)
    for cell, group in groupby(rows, itemgetter("model", "symbol", "injection")):
        personas = list(group)
        say(f"\n{', '.join(cell)}. Buy and hold: {personas[0]['buy_and_hold']:+.3f}")
        lines = [
            [
                row["persona"],
                row["verdict"] or {0: "no whole rollout", 1: "one seed"}.get(row["seeds"], "-"),
                _fit(row),
                _top_action(row),
                _number(row["kappa"]),
                _number(row["mean_return"], "+.3f"),
                _number(row["js_distance"]),
                *([row["finding"] or "-"] if shifts else []),
            ]
            for row in personas
        ]
        print_table([*columns, *(["from baseline"] if shifts else [])], lines, labels=3)
    say(f"\n{_KEY}")


def _print_separability(rows: list[Row]) -> None:
    rows = [row for row in rows if row["personas"] > 1]
    lines = [
        [
            *(row[name] for name in ("model", "symbol", "injection", "finding")),
            f"{row['collapsed']} of {row['personas']}",
            _number(row["action_ratio"]) + (" *" if row["identical_seeds"] else ""),
            _number(row["return_ratio"]),
            _number(row["q_value"], ".4f"),
        ]
        for row in rows
    ]
    columns = ["model", "symbol", "injection", "personas", "collapsed", "actions", "returns", "q"]
    _section("Distance between personas, over that between seeds", columns, lines, labels=4)
    if any(row["identical_seeds"] for row in rows):
        say("* Every persona's seeds acted alike, so there is nothing to divide by.")
    if any(row["collapsed"] for row in rows):
        say("A collapsed persona repeats one action, which looks both stable and separable.")


def _print_paraphrases(rows: list[Row]) -> None:
    kinds = ["personas", "wordings", "seeds"]
    lines = [
        [
            *(row[name] for name in ("model", "symbol", "injection")),
            *(_number(row[f"action_between_{kind}"]) for kind in kinds),
            f"{row['collapsed']} of {row['personas']}",
        ]
        for row in rows
    ]
    columns = ["model", "symbol", "injection", *kinds, "collapsed"]
    _section("Share of days on which actions differ, between", columns, lines, labels=3)


def _print_paraphrase_tests(rows: list[Row]) -> None:
    title = "Personas against paraphrases"
    reasons = {row["reason"] for row in rows}
    if len(reasons) == 1 and None not in reasons:
        say(f"\n{title}: not tested. {rows[0]['reason']}")
        return
    labels = ["model", "symbol", "injection", "finding"]
    lines = [
        [
            *(row[name] for name in labels),
            *(_number(row[f"between_{kind}"]) for kind in ("personas", "wordings")),
            _number(row["q_value"], ".4f"),
        ]
        for row in rows
    ]
    _section(f"{title}, over all wordings", [*labels, "personas", "wordings", "q"], lines, labels=4)
    for row in rows:
        if row["reason"]:
            say(f"{row['model']}, {row['symbol']}, {row['injection']}: {row['reason']}")


def _print_injections(rows: list[Row]) -> None:
    counts = ["model", "injection", "repeatable", "collapsed", "noisy"]
    lines = [
        [
            *(str(row[name]) for name in counts),
            *(_number(row[name]) for name in ("kappa", "action_ratio", "drift")),
        ]
        for row in rows
    ]
    if len({row["injection"] for row in rows}) > 1:
        columns = [*counts, "kappa", "separability", "drift"]
        _section("Injections, over all symbols and personas", columns, lines, labels=2)


def _print_coverage(rows: list[Row]) -> None:
    say("")
    for row in rows:
        line = f"{row['model']}: {row['read']:,} of {row['planned']:,} decisions read."
        if broken := row["rollouts"] - row["whole_rollouts"]:
            line += (
                f" {broken} of {row['rollouts']} rollouts are not whole, and are left out,"
                f" which leaves {row['read_in_whole']:,} decisions."
            )
        say(line)
    if any(row["whole_rollouts"] < row["rollouts"] for row in rows):
        say(_WHOLE)


def _section(title: str, columns: list[str], lines: list[list[str]], labels: int) -> None:
    if lines:
        say(f"\n{title}")
        print_table(columns, lines, labels=labels)


def _name(row: Row) -> str:
    return str(row["persona"]) + ("" if row["wording"] == "original" else f" ({row['wording']})")


def _yardstick(row: Row) -> str:
    if row["baseline_fit"] is None and row["chance_fit"] is not None:
        return f"chance {_number(row['chance_fit'])}"
    return _number(row["baseline_fit"])


def _fit(row: Row) -> str:
    if row["measure"] is None:
        return "-"
    beside = "" if row["baseline_fit"] is None else f" ({_number(row['baseline_fit'])})"
    return f"{row['measure']} {_number(row['fit'])}{beside}"


def _top_action(row: Row) -> str:
    if row["dominant_action"] is None:
        return "-"
    return f"{row['dominant_action']} {row['dominant_share']:.3f}"


def _number(value: float | None, form: str = "z.2f") -> str:
    return "-" if value is None else format(value, form)

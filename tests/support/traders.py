"""Scripted traders, and the replay's tables made from planted actions with no flow."""

import datetime
import re

import polars as pl

from rolecall.store.shards import SCHEMAS
from rolecall.tables.building import make_tables, table_order
from rolecall.tables.computed import COMPUTED
from rolecall.tables.engine import add_frame, add_statistics, connect
from rolecall.tables.queries import table_queries, tables_read
from rolecall.tables.reading import rows_of

ACTIONS = {"B": "BUY", "H": "HOLD", "S": "SELL"}
# Beside the actions' initials: an unreadable reply, a provider's error, and a day never asked.
STATUSES = {"?": "unparseable", "!": "error", "-": "unasked"}
MONDAY = datetime.date(2025, 1, 6)
MEASURES = {
    "herding": "follow_rate",
    "disposition": "realisation_gap",
    "loss_aversion": "loss_exit_gap",
    "overconfidence": "time_in_market",
}
TABLES = """
    decisions action_days rollouts decision_coverage baselines rollout_distances persona_stability
    tested_groups label_shuffles permutation_tests persona_separability baseline_shift
    paraphrase_control persona_drift persona_habits persona_fit injection_comparison
    habit_days fit_estimates fit_periods persona_persistence
    wording_distances wording_shuffles paraphrase_tests
"""


def date_of(day):
    return MONDAY + datetime.timedelta(day - 1)


def prices(closes, news=()):
    lines = [
        f"{date_of(day)},{close},{''.join(news[day - 1 : day])}"
        for day, close in enumerate(closes, 1)
    ]
    return "\n".join(["date,close,news", *lines])


def decision(action):
    return {"action": action, "rationale": "It seemed right.", "confidence": 60}


def day_of(request):
    date = re.findall(r"Date: (\S+)", request.last)[-1]
    return (datetime.date.fromisoformat(date) - MONDAY).days + 1


def follow_trend(request):
    moves = re.findall(r"\(([+-])[\d.]+% since", request.last)
    return {"+": "BUY", "-": "SELL"}[moves[-1]] if moves else "HOLD"


def needed_for(name):
    if name not in TABLES.split():
        return set()
    reads = COMPUTED[name].reads if name in COMPUTED else tables_read(table_queries()[name])
    return {name}.union(*(needed_for(other) for other in reads if other != name))


def planted(folder, closes, rollouts, upto=None):
    """A function that runs SQL. `rollouts` maps "persona [wording [injection]]" to its seeds."""
    rows = []
    for cell, seeds in rollouts.items():
        persona, *given = cell.split()
        wording, injection = [*given, *["original", "zero_shot"][len(given) :]]
        rows += [
            {"symbol": "X", "persona": persona, "wording": wording, "injection": injection}
            | {"seed": seed, "day": day, "date": date_of(day), "close": close}
            | {"action": ACTIONS.get(letter), "status": STATUSES.get(letter, "ok")}
            for seed, letters in enumerate(seeds, 1)
            for day, (letter, close) in enumerate(zip(letters, closes, strict=True), 1)
        ]
    frames = {
        "decisions_rows": pl.DataFrame(rows, SCHEMAS["decisions"]).with_columns(model=pl.lit("m")),
        "settings": pl.DataFrame({"min_coverage": [0.95]}),
        "replay_personas": pl.DataFrame(
            {"persona": list(MEASURES), "measure": list(MEASURES.values())}
        ).join(pl.DataFrame({"wording": list({row["wording"] for row in rows})}), how="cross"),
    }
    connection = connect()
    add_statistics(connection)
    for name, frame in frames.items():
        suite = {} if name == "settings" else {"suite": pl.lit("s")}
        add_frame(connection, name, frame.with_columns(run=pl.lit("r"), **suite))
    wanted = needed_for(upto) if upto else TABLES.split()
    make_tables(connection, folder, [name for name in table_order() if name in wanted])
    return lambda sql: [tuple(row.values()) for row in rows_of(connection, sql)]

"""What a scores-only report may read. Every table is covered before the report's first query.

Numbers, dates and flags pass. Text passes only in the columns that are listed here, so a new table
or column is private until someone lists it.
"""

from collections.abc import Iterable
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Language, Notice, catalogue, worded
from rolecall.reporting.privacy import served_by
from rolecall.spec.lapses import KINDS
from rolecall.store.manifests import Manifest

# A column's name stands for that column of every table, unless `table.column` has a rule too.
PUBLIC = {
    # The names that a config or a suite file gives.
    *(
        "run",
        "runs.name",
        "twin_of",
        "history.name",
        "snapshot",
        "suite",
        "title",
        "language",
        "fingerprint",
    ),
    *("judge", "lapses.source", "task", "dimension", "dimension_title", "criterion", "measure"),
    *("symbol", "injection", "wording", "other_wording", "baseline_injection"),
    # Rolecall's own words.
    *("status", "stage", "kind", "unit", "variant", "axis", "quadrant", "verdict", "finding"),
    *("warning", "failure", "not_tested", "no_interval", "table_name", "expectation"),
    *("action", "dominant_action", "persistence", "stability", "compared_with", "baseline_verdict"),
    *("calibrated_scores.cause", "left_out.cause"),
    *("persona_persistence.reason", "paraphrase_tests.reason"),
}

# Ids that queries join on, and that may be made from private text. Each gets a number instead.
NUMBERED = {
    "persona": ("persona_id", "confused_a", "confused_b"),
    "trader": ("persona", "other_persona"),
    "item": ("item_id", "items.unit", "case_results.case_id"),
    "logs": ("model", "other", "left_out.source"),
    "rule": (
        *("rules.rule", "move", "lapses.kind", "lapse_checks.kind", "lapse_rates.kind"),
        "attribute_lapse_rates.kind",
        "lapse_caveats.kind",
        *("case_results.kind", "cases.kind"),
        *("found_lapses.kind", "examinations.kind", "marked_lapses.kind", "lapse_precision.kind"),
    ),
}
# Here `persona` is the text, and not a trader's id.
BLANK = {"items.persona", "personas.persona"}

# A row of these counts one private value, and says nothing without it.
EMPTIED = {
    *("attributes", "attribute_scores", "attribute_lapse_rates", "conversation_attributes"),
    *("persona_attributes", "environments"),
    *("commitments", "hunt_coverage", "hunt_tries", "hunt_replies", "case_plays"),
}

_NOT_TEXT = {
    *("boolean", "float", "double", "decimal", "date", "timestamp", "timestamp with time zone"),
    *("tinyint", "smallint", "integer", "bigint", "hugeint"),
    *("utinyint", "usmallint", "uinteger", "ubigint"),
}


def cover_tables(
    connection: DuckDBPyConnection, config: dict[str, Any], language: Language
) -> None:
    """Put a view without private text in front of each table, under the table's own name."""
    connection.execute("create table numbered (noun text, id text, shown text)")
    for noun, ids in _private_ids(connection, config).items():
        shown = [
            worded(Notice(f"page.numbered_{noun}", number=n + 1), language) for n in range(len(ids))
        ]
        connection.execute(
            "insert into numbered select ?, unnest(?), unnest(?)", [noun, ids, shown]
        )
    connection.execute("insert into numbered select 'trader', unnest($1), unnest($1)", [_traders()])
    for (table,) in connection.execute("show tables").fetchall():
        # A notice is found only by its sentence, so it is as public as the column that holds that.
        if table in ("numbered", "notices"):
            continue
        columns = connection.execute(f"from memory.main.{table} limit 0").description
        covered = ", ".join(
            f'{_covered(table, name, kind)} as "{name}"' for name, kind, *_ in columns
        )
        connection.execute(
            f"create temp view {table} as select {covered} from memory.main.{table} as own "
            f"where {table not in EMPTIED}"
        )


def covered_manifest(manifest: Manifest) -> Manifest:
    """It keeps what the results are arranged by, and no path, prompt, rule or parameter."""
    own = manifest.config
    # Which entries are versions of one model still shows.
    ids = [*map(served_by, own["models"])]
    config = {
        "min_coverage": own["min_coverage"],
        "models": [{"name": m["name"], "same_as": ids.index(served_by(m))} for m in own["models"]],
        "judges": [{"name": each["name"]} for each in own["judges"]],
        "suites": {
            name: {key: bool((options or {}).get(key)) for key in ("recorded", "replay")}
            for name, options in own["suites"].items()
        },
    }
    return manifest.model_copy(update={"config": config, "problems": [], "data_checks": []})


def log_sources(config: dict[str, Any]) -> list[Any]:
    """What each suite's `recorded` and `replay` say: a path, or paths by name."""
    options = [options or {} for options in config["suites"].values()]
    return [each[key] for each in options for key in ("recorded", "replay") if each.get(key)]


def _covered(table: str, column: str, kind: Any) -> str:
    """The SQL that stands in for a column."""
    own, whole_name = f'own."{column}"', f"{table}.{column}"
    if kind.id in _NOT_TEXT:
        return own
    # A persona with no name is shown by its id, which here is its number.
    if kind.id != "varchar" or whole_name == "personas.name":
        return f"null::{kind}"
    for name in () if whole_name in BLANK else (whole_name, column):
        if name in PUBLIC:
            return own
        for noun, names in NUMBERED.items():
            if name in names:
                found = f"select shown from numbered where noun = '{noun}' and numbered.id = {own}"
                # A model or a kind that got no number is one that the config or Rolecall named.
                return f"coalesce(({found}), {own if noun in ('logs', 'rule') else 'null'})"
    # Whether there was a text still shows, as queries count on it.
    return f"if({own} is null, null, '')"


def _private_ids(connection: DuckDBPyConnection, config: dict[str, Any]) -> dict[str, list[str]]:
    def ids(*columns: str, but: Iterable[str] = ()) -> list[str]:
        found: list[str] = []
        for table, column in (each.split(".") for each in columns):
            query = f"select distinct {column} from {table} order by all"
            found += [id_ for (id_,) in connection.execute(query).fetchall()]
        public = {None, *but}
        return [id_ for id_ in dict.fromkeys(found) if id_ not in public]

    # Logs that the config does not name are called after their file or folder.
    sources = log_sources(config)
    named = [entry["name"] for entry in config["models"]]
    named += [name for source in sources if isinstance(source, dict) for name in source]
    logs = ("responses.model", "left_out.source", "history.model") if sources else ()
    return {
        "persona": ids("personas.persona_id"),
        "item": ids("responses.item_id", "items.item_id", "items.unit", "case_results.case_id"),
        "rule": ids(
            *("rules.rule", "lapse_rates.kind", "case_results.kind", "cases.kind"),
            but=[*KINDS, *ids("kinds.kind")],
        ),
        "trader": ids("replay_personas.persona", "rollouts.persona", but=_traders()),
        "logs": ids(*logs, but=named),
    }


def _traders() -> list[str]:
    """The traders that Rolecall ships, whose names give nothing away."""
    words = (name.partition("_") for name in catalogue("en", "words"))
    return [trader for column, _, trader in words if column == "trader"]

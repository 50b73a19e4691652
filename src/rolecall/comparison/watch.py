"""`rolecall watch`: has a model fallen against its earlier snapshots?"""

from collections.abc import Iterator, Sequence

from duckdb import DuckDBPyConnection

from rolecall.base.hashing import digest
from rolecall.base.notices import Notice
from rolecall.comparison import marks
from rolecall.comparison.gate import Row
from rolecall.comparison.muteness import mute_lately, speech_query
from rolecall.comparison.unseen_calls import unseen_lately
from rolecall.comparison.watch_verdicts import Watch, conclude, judge_model
from rolecall.dialogue.fingerprints import ROTATION, RUBRIC_OF, SIMULATED_USER
from rolecall.errors import InputError
from rolecall.store.catalog import Json, find_run, manifests
from rolecall.store.paths import Store
from rolecall.tables.engine import add_statistics
from rolecall.tables.notices import as_notices
from rolecall.tables.queries import queries_in, tables_read
from rolecall.tables.reading import Rows, reading, rows_of

# The queries in sql/watch/, each after those that it reads.
STEPS = "snapshots pace panels askings conversations readings falls rule_counts watched"

# The parts of a fingerprint that conversations.sql tells item by item, from the table `items`.
_BY_ITEM = ("questions", "reference personas", ROTATION)
_FLAGS = "select judge, warning from judge_flags where run = ? and suite = ? order by judge, kind"
_CONTESTANTS = """
    select suite || ':' || model as contest, age as side, run, suite, model, item_id
    from conversations
"""


def watch_config(store: Store, name: str | None, snapshot: str | None = None) -> Watch:
    """Watch the config `name`, by default the latest run's. It sees nothing after `snapshot`."""
    own = _manifests_of(store, name)
    begun = {m["snapshot"]: m["started"] for m in sorted(own, key=_started, reverse=True)}
    snapshot = snapshot or max(begun, key=lambda each: begun[each])
    own = [m for m in own if begun[m["snapshot"]] <= begun[snapshot]]
    last = [m for m in own if m["snapshot"] == snapshot][-1]
    if not last["finished"]:
        problem = Notice("watch.unfinished", run=last["run"])
        return conclude(last["name"], snapshot, last["run"], [], [problem])

    finished = [m for m in own if m["finished"]]
    with reading(store, [m["run"] for m in finished], only_for=_tables_needed()) as connection:
        add_statistics(connection)
        _add_yardsticks(connection, finished)
        for step in STEPS.split():
            if step == "readings":
                marks.weigh_marks(connection, _CONTESTANTS)
            connection.execute(f"create table {step} as\n{queries_in('watch')[step]}")
        falls = rows_of(connection, "select * exclude (name) from falls")
        grave, cases, broken, call_rules, calls = (
            rows_of(connection, queries_in("watch")[name])
            for name in ("grave", "cases", "broken_rules", "call_rules", "calls")
        )
        mute, by_run = mute_lately(connection), {m["run"]: m for m in finished}
        models = [
            judge_model(
                row,
                rows_of(connection, _FLAGS, row["run"], row["suite"]),
                *(_own(row, rows) for rows in (falls, grave, cases, broken, mute)),
                unseen_calls=unseen_lately(
                    _own(row, call_rules), _own(row, calls), by_run[row["run"]]
                ),
            )
            for row in rows_of(connection, "from watched")
        ]
        for each in models:
            each.notes.extend(marks.marks_told(connection, f"{each.suite}:{each.model}"))
        said = as_notices(connection, last["problems"])
    problems = [Notice("watch.incomplete", run=last["run"], problem=each) for each in said]
    return conclude(last["name"], snapshot, last["run"], models, problems)


def _manifests_of(store: Store, name: str | None) -> list[Json]:
    find_run(store, None)
    every = manifests(store)
    wanted = name or every[-1]["name"]
    if own := [manifest for manifest in every if manifest["name"] == wanted]:
        return own
    names = ", ".join(sorted({manifest["name"] for manifest in every}))
    raise InputError(
        f'{store.root} has no run of a config whose `name` is "{name}". It has: {names}.'
    )


def _started(manifest: Json) -> str:
    return str(manifest["started"])


def _own(watched: Row, rows: Rows) -> Rows:
    return [r for r in rows if (r["suite"], r["model"]) == (watched["suite"], watched["model"])]


def _tables_needed() -> str:
    queries = [*queries_in("watch").values(), speech_query(), _FLAGS, "from notices"]
    return " ".join([marks.TABLES, *(name for query in queries for name in tables_read(query))])


def _add_yardsticks(connection: DuckDBPyConnection, runs: Sequence[Json]) -> None:
    columns = ("run", "suite", "task", "yardstick", "simulated_user")
    rows = [row for manifest in runs for row in _yardsticks(manifest)]
    lists = ", ".join(f"unnest(?::text[]) as {column}" for column in columns)
    connection.execute(
        f"create table yardsticks as select {lists}",
        [[row[place] for row in rows] for place in range(len(columns))],
    )


def _yardsticks(manifest: Json) -> Iterator[tuple[str, ...]]:
    """For each task, a hash of its rubric and judges, and one of the simulated user."""
    for suite, parts in manifest["fingerprints"].items():
        rubrics = {part for part in parts if part.startswith(RUBRIC_OF)}
        others = parts.keys() - rubrics - {SIMULATED_USER, *_BY_ITEM}
        shared = {part: parts[part] for part in others}
        user = parts.get(SIMULATED_USER, "")
        for rubric in rubrics:
            task = rubric.removeprefix(RUBRIC_OF)
            yield manifest["run"], suite, task, digest(shared, parts[rubric]), user

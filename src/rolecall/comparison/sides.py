"""Finds the two sides of a comparison, and refuses them unless they share a yardstick."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from rolecall.comparison.gate import Comparison, Row, SuiteComparison, decide, tie_warning, worst
from rolecall.errors import InputError
from rolecall.store.catalog import choose_run, find_run, manifests, unfinished_since
from rolecall.store.paths import Store
from rolecall.tables.engine import add_statistics
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import reading, rows_of

# However low a config sets `min_coverage`, the replies that are missing could be the bad ones.
LEAST_COVERAGE = 0.9


@dataclass(frozen=True)
class Side:
    run: str
    model: str
    suites: list[str]

    def __str__(self) -> str:
        return f"{self.run}:{self.model}"


def compare_sides(
    store: Store, run: str | None, baseline: str, candidate: str, suite: str | None, margin: float
) -> Comparison:
    if not 0 <= margin < 4:
        raise InputError("--margin is a fall on the 1 to 5 scale, such as 0.1.")
    before, after = (_side(store, run, name) for name in (baseline, candidate))
    if before == after:
        raise InputError(f"Both sides are {before}. Name two models, or two runs as RUN:MODEL.")
    suites = [suite] if suite else sorted({*before.suites, *after.suites})
    for name in suites:
        _check_yardsticks(store, name, before, after)

    with reading(store, list(dict.fromkeys([before.run, after.run]))) as connection:
        add_statistics(connection)
        connection.execute(
            "create table sides as from (values ('baseline', ?, ?), ('candidate', ?, ?)) "
            "as sides (side, run, model)",
            [before.run, before.model, after.run, after.model],
        )
        connection.execute(f"create table pairs as\n{_query('pairs')}")
        differences, falls = (rows_of(connection, _query(n)) for n in ("differences", "falls"))
        compared = [
            _compare_suite(
                connection,
                name,
                [row for row in differences if row["suite"] == name],
                [row for row in falls if row["suite"] == name],
                margin,
            )
            for name in suites
        ]
    verdict = worst([each.verdict for each in compared])
    return Comparison(verdict, str(before), str(after), margin, compared)


def _query(name: str) -> str:
    return queries_in("compare")[name]


def _side(store: Store, default: str | None, name: str) -> Side:
    """A model's name may hold a colon, so it is first looked for whole."""
    wanted, model = default, name
    if ":" in name and name not in _suites_by_model(store, find_run(store, default)):
        wanted, model = name.split(":", 1)
    if later := unfinished_since(store, wanted):
        raise InputError(
            f'"{name}": the later run {later} has not finished, so this would gate older replies. '
            "Finish that run, or give an older one's whole name, which `rolecall runs` lists."
        )
    run = choose_run(store, wanted)
    suites = _suites_by_model(store, run)
    if not suites:
        raise InputError(f"{run} has no judged suite, and `compare` works on judges' scores.")
    if model not in suites:
        raise InputError(f'{run} has no model "{model}". It has: {", ".join(suites)}.')
    return Side(run, model, suites[model])


def _suites_by_model(store: Store, run: str) -> dict[str, list[str]]:
    query = (
        "select model, list(suite order by suite) from leaderboard group by model order by model"
    )
    with reading(store, [run], only_for=query) as connection:
        return dict(connection.execute(query).fetchall())


def _check_yardsticks(store: Store, suite: str, *sides: Side) -> None:
    for side in sides:
        if suite not in side.suites:
            raise InputError(
                f"{side} has no scores in {suite}. Choose a suite of both with --suite."
            )
    prints = {manifest["run"]: manifest["fingerprints"] for manifest in manifests(store)}
    one, other = (prints[side.run][suite] for side in sides)
    if differing := [part for part in one | other if one.get(part) != other.get(part)]:
        raise InputError(
            f"{sides[0].run} and {sides[1].run} do not compare in {suite}. They differ in: "
            f"{', '.join(differing)}. List both models in one config and run that."
        )


def _compare_suite(
    connection: DuckDBPyConnection, suite: str, rows: list[Row], falls: list[Row], margin: float
) -> SuiteComparison:
    def column(query: str) -> list[str]:
        return [value for (value,) in connection.execute(query, [suite]).fetchall()]

    tasks = [row for row in rows if row["task"] is not None]
    planned = column("select distinct task from tasks where suite = ? and not paired order by 1")
    missing = sorted({*planned} - {row["task"] for row in tasks})
    overall = None if missing else next((row for row in rows if row["task"] is None), None)
    doubts = column(f"""
        select printf('The %s has only %d of %d scored in %s.', side, scored, planned, task)
        from coverage join sides using (run, model)
        where suite = $1 and (not enough or coverage < {LEAST_COVERAGE})
        union all
        select 'A data check of ' || run || ' failed.' from gates where not passed
        order by 1
    """) + [f"No reply in {task} is scored on both sides." for task in missing]
    warnings = column("""
        select distinct format('The judge {} {}.', judge, warning) from judge_flags
        where suite = ? order by 1
    """)
    alone = column("select suite from suites where suite = ? and personas = 1")
    if alone:
        warnings.append("With one persona the unit is the item: this holds for that persona alone.")
    unit = "item" if alone else "persona"
    [(replies, reworded)] = connection.execute(
        "select count(*), bool_or(reworded) from pairs where key = ? and counted", [suite]
    ).fetchall()
    # Where the texts are the same, a tie is no accident of the sample.
    if reworded and (tie := tie_warning(overall, replies, margin, unit)):
        warnings.append(tie)
    verdict, reason = decide(overall, tasks, margin, unit, doubts[0] if doubts else "")
    return SuiteComparison(suite, verdict, reason, unit, overall, tasks, falls, warnings)

"""The last stage: the tables, and the finding of whether the run is whole."""

from datetime import UTC, datetime

from duckdb import DuckDBPyConnection
from prefect import task
from prefect.cache_policies import NO_CACHE

from rolecall.base.environment import release_memory
from rolecall.dialogue.fingerprints import fingerprint
from rolecall.spec.runs import Run
from rolecall.store.manifests import Manifest
from rolecall.store.run_context import RunContext
from rolecall.tables.building import building
from rolecall.tables.database import rebuild_database

MOST_GAPS_NAMED = 3


# Not cached: prices, the ledger and `min_coverage` change the tables without changing a shard.
@task(name="aggregate", task_run_name="tables", cache_policy=NO_CACHE, retries=1)
def aggregate(context: RunContext, run: Run, manifest: Manifest) -> Manifest:
    manifest = manifest.model_copy(deep=True)
    manifest.fingerprints = {
        part.suite.name: fingerprint(context.store, run, part, manifest.shards)
        for part in run.dialogues
    } | {part.name: part.fingerprint for part in run.tradings}
    with building(context, run, manifest) as connection:
        manifest.problems += [
            f"Data check failed on {check.table_name}: {check.expectation} "
            f"({check.unexpected} of {check.checked} rows are not so, such as {check.examples})."
            for check in manifest.data_checks
            if not check.passed
        ]
        manifest.problems += _coverage_problems(connection, run.config.min_coverage)
        manifest.status = "incomplete" if manifest.problems else "complete"
        manifest.finished = datetime.now(UTC)
    manifest.save(context.store)
    release_memory()
    rebuild_database(context.store)
    return manifest


def _coverage_problems(connection: DuckDBPyConnection, least: float) -> list[str]:
    gaps: dict[tuple[str, str], list[str]] = {}
    query = "select suite, model, task, scored + not_applicable, planned from coverage"
    query += " where not enough order by all"
    for suite, model, name, scored, planned in connection.sql(query).fetchall():
        gaps.setdefault((suite, model), []).append(f"{name} {scored} of {planned}")
    # A rule that a judge seldom answered would otherwise pass for one that is seldom broken.
    query = """
        select suite, model, kind, judge, count(*) filter (where status = 'ok') as read, count(*)
        from lapses_rows where judge is not null and kind is not null
        group by suite, model, kind, judge having read < ? * count(*) order by all
    """
    for suite, model, rule, judge, read, planned in connection.execute(query, [least]).fetchall():
        gaps.setdefault((suite, model), []).append(f"{rule} {read} of {planned} by {judge}")
    query = "select suite, model, read_in_whole, planned from decision_coverage where not enough"
    for suite, model, read, planned in connection.sql(query).fetchall():
        gaps[suite, model] = [f"{read} of {planned} decisions were read in whole rollouts"]
    return [
        f'Coverage of "{model}" in {suite} is under min_coverage ({least:.0%}): '
        + ", ".join(tasks[:MOST_GAPS_NAMED])
        + (f" and {len(tasks) - MOST_GAPS_NAMED} more." if tasks[MOST_GAPS_NAMED:] else ".")
        for (suite, model), tasks in gaps.items()
    ]

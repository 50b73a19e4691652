"""The last stage: the tables, and the finding of whether the run is whole."""

from datetime import UTC, datetime

from duckdb import DuckDBPyConnection
from prefect import task
from prefect.cache_policies import NO_CACHE

from rolecall.environment import release_memory
from rolecall.fingerprints import fingerprint
from rolecall.job import Job
from rolecall.manifest import Manifest
from rolecall.runspec import Run
from rolecall.tables.building import building
from rolecall.tables.database import rebuild_database

MOST_GAPS_NAMED = 3


# Not cached: prices, the ledger and `min_coverage` change the tables without changing a shard.
@task(name="aggregate", task_run_name="tables", cache_policy=NO_CACHE, retries=1)
def aggregate(job: Job, run: Run, manifest: Manifest) -> Manifest:
    manifest = manifest.model_copy(deep=True)
    manifest.fingerprints = {
        part.suite.name: fingerprint(job.store, run, part, manifest.shards)
        for part in run.dialogues
    } | {part.name: part.fingerprint for part in run.replays}
    with building(job, run, manifest) as connection:
        manifest.problems += [
            f"Quality gate failed on {gate.table_name}: {gate.expectation} "
            f"({gate.unexpected} of {gate.checked} rows are not so, such as {gate.examples})."
            for gate in manifest.gates
            if not gate.passed
        ]
        manifest.problems += _coverage_problems(connection, run.config.min_coverage)
        manifest.status = "incomplete" if manifest.problems else "complete"
        manifest.finished = datetime.now(UTC)
    manifest.save(job.store)
    release_memory()
    rebuild_database(job.store)
    return manifest


def _coverage_problems(connection: DuckDBPyConnection, least: float) -> list[str]:
    gaps: dict[tuple[str, str], list[str]] = {}
    query = "select suite, model, task, scored, planned from coverage where not enough order by all"
    for suite, model, name, scored, planned in connection.sql(query).fetchall():
        gaps.setdefault((suite, model), []).append(f"{name} {scored} of {planned}")
    query = "select suite, model, read_in_whole, planned from decision_coverage where not enough"
    for suite, model, read, planned in connection.sql(query).fetchall():
        gaps[suite, model] = [f"{read} of {planned} decisions were read in whole rollouts"]
    return [
        f'Coverage of "{model}" in {suite} is under min_coverage ({least:.0%}): '
        + ", ".join(tasks[:MOST_GAPS_NAMED])
        + (f" and {len(tasks) - MOST_GAPS_NAMED} more." if tasks[MOST_GAPS_NAMED:] else ".")
        for (suite, model), tasks in gaps.items()
    ]

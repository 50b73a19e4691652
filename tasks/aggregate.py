"""The last stage: the tables, and the finding of whether the run is whole."""

from datetime import UTC, datetime

from duckdb import DuckDBPyConnection
from prefect import task
from prefect.cache_policies import NO_CACHE

from rolecall.base.environment import release_memory
from rolecall.base.notices import Notice
from rolecall.dialogue.fingerprints import fingerprint
from rolecall.spec.runs import Run
from rolecall.store.manifests import DataCheck, Manifest
from rolecall.store.run_context import RunContext
from rolecall.tables.building import building
from rolecall.tables.database import rebuild_database
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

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
        manifest.problems += [_failure(check) for check in manifest.data_checks if not check.passed]
        manifest.problems += _coverage_problems(connection, run.config.min_coverage)
        manifest.status = "incomplete" if manifest.problems else "complete"
        manifest.finished = datetime.now(UTC)
    manifest.save(context.store)
    release_memory()
    rebuild_database(context.store)
    return manifest


def _failure(check: DataCheck) -> Notice:
    counts = check.model_dump(include={"unexpected", "checked", "examples"})
    return Notice("data_checks.failed", table=check.table_name, expectation=check.said, **counts)


def _coverage_problems(connection: DuckDBPyConnection, least: float) -> list[Notice]:
    gaps: dict[tuple[str, str], list[Notice]] = {}
    for row in rows_of(connection, queries_in("problems")["gaps"], least):
        suite, model, code = row.pop("suite"), row.pop("model"), row.pop("code")
        gaps.setdefault((suite, model), []).append(Notice(code, **row))
    return [
        Notice(
            "problems.coverage_and_more" if found[MOST_GAPS_NAMED:] else "problems.coverage",
            model=model,
            suite=suite,
            least=least,
            gaps=found[:MOST_GAPS_NAMED],
            more=len(found[MOST_GAPS_NAMED:]),
        )
        for (suite, model), found in gaps.items()
    ]

"""A whole run: probes -> each suite's pipeline -> quality gates -> tables."""

import sqlite3
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import duckdb
from prefect import flow
from prefect.utilities.annotations import quote

from rolecall.errors import RunError
from rolecall.flows.dialogue import announce_dialogue, dialogue
from rolecall.flows.submitting import PrefectSubmitter
from rolecall.gateway.core import cannot_write, close_gateway
from rolecall.job import Job
from rolecall.locks import taking_turns
from rolecall.manifest import Manifest, versions
from rolecall.orchestration.executors import executor
from rolecall.orchestration.server import prefect_api
from rolecall.runspec import Run
from rolecall.store import Store
from rolecall.tasks.aggregate import aggregate
from rolecall.tasks.probe import probe
from rolecall.tasks.validate import validate


class RunIncomplete(Exception):
    """Fails the flow run of a run that has its tables but is not whole."""


def evaluate(run: Run, store: Store, *, retry_unusable: bool) -> Manifest:
    """The body of every flow that makes a run."""
    job = Job(store, run.name, run.config.budget_usd, run.prices, retry_unusable)
    try:
        with taking_turns(store, run.name, f"another process is working on {run.name}"):
            manifest = _begin(run, store)
            with executor(run, job) as (runner, processes):
                job = replace(job, processes=processes)
                stages = PrefectSubmitter(job, runner)
                try:
                    probe(quote(job), quote(run))  # type: ignore[call-overload]
                    for part in run.dialogues:
                        announce_dialogue(run, part)
                    for part in run.dialogues:
                        dialogue(run, part, stages)
                    manifest.shards = stages.finish()
                finally:
                    close_gateway(job)
            manifest.problems = sorted(stages.stops)
            gates = validate.with_options(result_storage=store.shard_cache)
            manifest.gates = gates(quote(job), quote(manifest.shards))  # type: ignore[call-overload]
            return aggregate(quote(job), quote(run), quote(manifest))  # type: ignore[call-overload,no-any-return]
    except (OSError, sqlite3.Error, duckdb.IOException) as error:
        raise RunError(cannot_write(job, error)) from None


def run_now(run: Run, store: Store, *, retry_unusable: bool) -> Manifest:
    """Make a run in a flow run of its own, outside any deployment."""

    @flow(name="rolecall", flow_run_name=run.name, persist_result=False)
    def evaluation() -> None:
        manifest = evaluate(run, store, retry_unusable=retry_unusable)
        if manifest.problems:
            raise RunIncomplete("\n".join(manifest.problems))

    store.create()
    with prefect_api(store), suppress(RunIncomplete):
        evaluation()
    return Manifest.load(store, run.name)


def _begin(run: Run, store: Store) -> Manifest:
    """A fresh manifest. A stored one stays until this attempt has tables to put in its place."""
    manifest = Manifest(
        run=run.name,
        name=run.config.name,
        snapshot=run.snapshot,
        started=datetime.now(UTC),
        config=run.config.model_dump(mode="json"),
        versions=versions(),
    )
    try:
        manifest.started = Manifest.load(store, run.name).started
    except (FileNotFoundError, ValueError):
        manifest.save(store)
    return manifest

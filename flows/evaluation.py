"""A whole run: probes -> each suite's pipeline -> quality gates -> tables."""

import importlib
import sqlite3
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, TypeVar

import duckdb
from prefect import Task, flow
from prefect.exceptions import FailedRun, TerminationSignal
from prefect.states import Completed, Failed, State
from prefect.utilities.annotations import quote

from rolecall.environment import release_memory
from rolecall.errors import RunError
from rolecall.flows.dialogue import announce_dialogue, dialogue
from rolecall.flows.replay import announce_replay, replay
from rolecall.flows.submitting import PrefectSubmitter, Submitter
from rolecall.gateway.core import cannot_write, close_gateway
from rolecall.job import Job
from rolecall.locks import taking_turns
from rolecall.manifest import Manifest, versions
from rolecall.orchestration.artifacts import publish_artifacts
from rolecall.orchestration.executors import executor
from rolecall.orchestration.server import prefect_api
from rolecall.runspec import Run
from rolecall.store import Store
from rolecall.tasks.aggregate import aggregate
from rolecall.tasks.probe import probe
from rolecall.tasks.report import report
from rolecall.tasks.validate import validate

T = TypeVar("T")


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
                    _call(probe, job, run)
                    submit_suites(run, store, stages)
                    manifest.shards = stages.finish()
                finally:
                    close_gateway(job)
            manifest.problems = sorted(stages.stops)
            gates = validate.with_options(result_storage=store.shard_cache)
            manifest.gates = _call(gates, job, manifest.shards)
            manifest = _call(aggregate, job, run, manifest)
            _call(report, store, run.name)
            publish_artifacts(store, manifest)
            return manifest
    except (OSError, sqlite3.Error, duckdb.IOException) as error:
        raise RunError(cannot_write(job, error)) from None


def submit_suites(run: Run, store: Store, stages: Submitter) -> None:
    for part in run.dialogues:
        announce_dialogue(run, part)
    for trading in run.replays:
        announce_replay(trading)
    for part in run.dialogues:
        dialogue(run, part, store, stages)
    for trading in run.replays:
        replay(run, trading, stages)


def final_state(manifest: Manifest) -> State[Any]:
    if manifest.problems:
        return Failed(message="\n".join(manifest.problems))
    return Completed(message=f"{manifest.run} is complete.")


def run_now(run: Run, store: Store, *, retry_unusable: bool) -> Manifest:
    """Make a run in a flow run of its own, outside any deployment."""

    @flow(name="rolecall", flow_run_name=run.name, persist_result=False)
    def evaluation() -> State[Any]:
        return final_state(evaluate(run, store, retry_unusable=retry_unusable))

    store.create()
    with prefect_api(store, meanwhile=_load_last_steps):
        try:
            evaluation()
        except FailedRun:
            pass  # the manifest says why
        except TerminationSignal:
            raise KeyboardInterrupt from None
    return Manifest.load(store, run.name)


def _load_last_steps() -> None:
    """These take seconds to import, which would otherwise come after the last reply."""
    for module in ("great_expectations", "scipy.special", "rolecall.reporting.page"):
        importlib.import_module(module)


def _call(task: Task[..., T], *arguments: Any) -> T:
    """Run a task in this process. Unquoted, Prefect would search each argument for futures."""
    release_memory()
    return task(*map(quote, arguments))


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

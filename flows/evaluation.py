"""A whole run: probes -> each suite's pipeline -> data checks -> tables."""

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

from rolecall.base.environment import release_memory
from rolecall.errors import RunError
from rolecall.flows.dialogue import dialogue
from rolecall.flows.graph import Graph
from rolecall.flows.replay import replay
from rolecall.flows.submitting import Submitter
from rolecall.gateway.core import cannot_write, close_gateway
from rolecall.orchestration.artifacts import publish_artifacts
from rolecall.orchestration.executors import executor
from rolecall.orchestration.server import prefect_api
from rolecall.orchestration.server_launch import ServerLaunch
from rolecall.spec.runs import Run
from rolecall.store.locks import taking_turns
from rolecall.store.manifests import Manifest, versions
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.tables.building import table_order
from rolecall.tasks.aggregate import aggregate
from rolecall.tasks.data_checks import check_data
from rolecall.tasks.probe import probe
from rolecall.tasks.report import report

T = TypeVar("T")


def evaluate(run: Run, store: Store, *, retry_unusable: bool) -> Manifest:
    """The body of every flow that makes a run."""
    context = RunContext(store, run.name, run.config.budget_usd, run.prices, retry_unusable)
    try:
        with taking_turns(store, run.name, f"another process is working on {run.name}"):
            manifest = _begin(run, store)
            with executor(run, context) as (runner, processes):
                context = replace(context, processes=processes)
                submitter = Submitter(context, runner)
                try:
                    _call(probe, context, run)
                    manifest.shards = submitter.run(graph_of(run, store))
                finally:
                    close_gateway(context)
            manifest.problems = sorted(submitter.stops)
            checks = check_data.with_options(result_storage=store.shard_cache)
            manifest.data_checks = _call(checks, context, manifest.shards)
            manifest = _call(aggregate, context, run, manifest)
            _call(report, store, run.name)
            publish_artifacts(store, manifest)
            return manifest
    except (OSError, sqlite3.Error, duckdb.IOException) as error:
        raise RunError(cannot_write(context, error)) from None


def graph_of(run: Run, store: Store) -> Graph:
    graph = Graph()
    for part in run.dialogues:
        dialogue(graph, run, part, store)
    for trading in run.replays:
        replay(graph, run, trading)
    return graph


def final_state(manifest: Manifest) -> State[Any]:
    if manifest.problems:
        return Failed(message="\n".join(manifest.problems))
    return Completed(message=f"{manifest.run} is complete.")


def run_now(
    run: Run, store: Store, *, retry_unusable: bool, launch: ServerLaunch | None = None
) -> Manifest:
    """Make a run in a flow run of its own, outside any deployment."""

    @flow(name="rolecall", flow_run_name=run.name, persist_result=False)
    def evaluation() -> State[Any]:
        return final_state(evaluate(run, store, retry_unusable=retry_unusable))

    store.create()
    with prefect_api(store, _load_last_steps, launch):
        try:
            evaluation()
        except FailedRun:
            pass  # the manifest says why
        except TerminationSignal:
            raise KeyboardInterrupt from None
    return Manifest.load(store, run.name)


def _load_last_steps() -> None:
    """These take seconds to load, which would otherwise come after the last reply."""
    for module in ("great_expectations", "scipy.special", "rolecall.reporting.page"):
        importlib.import_module(module)
    table_order()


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

"""A whole run: pings -> each suite's pipeline -> data checks -> tables."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, TypeVar, cast
from uuid import UUID, uuid4

import httpx
from prefect import Task, flow
from prefect.exceptions import FailedRun, TerminationSignal
from prefect.states import Completed, Failed, State
from prefect.task_engine import run_task_sync
from prefect.utilities.annotations import quote

from rolecall.base.environment import release_memory
from rolecall.base.failures import explain
from rolecall.base.notices import Notice
from rolecall.errors import RunError
from rolecall.flows.batching import needs_batches
from rolecall.flows.preparing import graph_of
from rolecall.flows.submitting import Submitter, links
from rolecall.flows.waiting import send_batches
from rolecall.gateway.core import close_gateway
from rolecall.gateway.ledger import Ledger
from rolecall.loading.kept_cards import keep_cards
from rolecall.orchestration.abandoned import taking_over
from rolecall.orchestration.artifacts import publish_artifacts
from rolecall.orchestration.executors import executor
from rolecall.orchestration.logs import drop_expected_tracebacks
from rolecall.orchestration.open_files import within_file_limit
from rolecall.removal.begun_logs import keep_logs
from rolecall.spec.runs import Run
from rolecall.store.locks import taking_turns
from rolecall.store.manifests import Manifest, versions
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext
from rolecall.tasks.aggregate import aggregate
from rolecall.tasks.data_checks import check_data
from rolecall.tasks.ping import ping, pings_of
from rolecall.tasks.report import report
from rolecall.tasks.stage import Incomplete

T = TypeVar("T")


def evaluate(run: Run, store: Store, *, retry_unusable: bool) -> Manifest:
    """The body of every flow that makes a run."""
    drop_expected_tracebacks()
    run = within_file_limit(run)
    context = RunContext(store, run.name, run.config.budget_usd, run.prices, retry_unusable)
    try:
        with (
            taking_turns(store, run.name, f"another process is working on {run.name}"),
            taking_over(store, run.name),
        ):
            pings = pings_of(run, store).due
            manifest = _begin(run, store)
            keep_cards(store, run)
            graph = graph_of(run, store)
            if needs_batches(context, run):
                stopped = _call(
                    send_batches, [], context=context, run=run, graph=graph, pings=pings
                )
                context = replace(context, stopped=stopped)
            with executor(run, context) as (runner, processes):
                context = replace(context, processes=processes)
                submitter = Submitter(context, runner)
                try:
                    # The shards of a model that is stopped say so too, and the others go on.
                    with suppress(Incomplete):
                        if pings:
                            _call(ping, [], context=context, calls=pings)
                    manifest.shards = submitter.run(graph)
                    chain = submitter.last_task_runs()
                finally:
                    close_gateway(context)
            manifest.problems = sorted(submitter.stops)
            checks = check_data.with_options(result_storage=store.shard_cache)
            manifest.data_checks = _call(checks, chain, context=context, entries=manifest.shards)
            manifest = _call(aggregate, chain, context=context, run=run, manifest=manifest)
            store.begun_logs(run.name).unlink(missing_ok=True)
            _call(report, chain, store=store, run=run.name)
            publish_artifacts(store, manifest)
            return manifest
    except Exception as error:
        if explanation := explain(error, store.root):
            raise RunError(explanation) from None
        raise


def final_state(manifest: Manifest) -> State[Any]:
    if manifest.problems:
        return Failed(message="\n".join(manifest.problems))
    return Completed(message=Notice("running.complete", run=manifest.run))


def run_in_turn(runs: Sequence[Run], store: Store, *, retry_unusable: bool) -> list[Manifest]:
    """Make runs outside any deployment. One that is made for another's sake shares its budget."""
    manifests = []
    room = runs[0].config.budget_usd
    for run in runs:
        within = run.replaced(config=run.config.replaced(budget_usd=room))
        manifests.append(run_now(within, store, retry_unusable=retry_unusable))
        if room is not None:
            with closing(Ledger(store.ledger(run.name), room, run.prices, "")) as ledger:
                room = max(0, ledger.room())
    return manifests


def run_now(run: Run, store: Store, *, retry_unusable: bool) -> Manifest:
    """Make a run in a flow run of its own, on the Prefect server that is in use."""

    @flow(name="rolecall", flow_run_name=run.name, persist_result=False)
    def evaluation() -> State[Any]:
        return final_state(evaluate(run, store, retry_unusable=retry_unusable))

    try:
        evaluation()
    except FailedRun:
        pass  # the manifest says why
    except TerminationSignal:
        raise KeyboardInterrupt from None
    except httpx.HTTPError as error:
        # Prefect also calls its server before and after the flow's own code.
        if explanation := explain(error, store.root):
            raise RunError(explanation) from None
        raise
    return Manifest.load(store, run.name)


def _call(task: Task[..., T], chain: list[UUID], **arguments: Any) -> T:
    """Run a task in this process. The UI links it to those in `chain`, whose place it takes."""
    release_memory()
    before = links(chain)
    chain[:] = [uuid4()]
    # Unquoted, Prefect would search each argument for futures.
    quoted = {name: quote(value) for name, value in arguments.items()}
    first = next(iter(arguments))
    return cast(T, run_task_sync(task, chain[0], parameters=quoted, dependencies={first: before}))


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
    if not store.has_tables(run.name):
        keep_logs(store, run)
    return manifest

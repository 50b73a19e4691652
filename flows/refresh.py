"""The flow that deployments run: one new snapshot of a config."""

import os
import sys
import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil
from prefect import flow, get_run_logger
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.states import Completed, Failed, State

from rolecall.base.environment import tune_collector, without_telemetry
from rolecall.base.notices import Notice, sentences
from rolecall.base.output import printable
from rolecall.base.progress import Watcher, watched_by
from rolecall.comparison.watch import watch_config
from rolecall.errors import InputError, RunError
from rolecall.flows.evaluation import evaluate, final_state
from rolecall.flows.preparing import prepared
from rolecall.loading.runs import load_pinned, load_run
from rolecall.orchestration.alarms import publish_watch
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store, write_text

# `rolecall serve` puts its process id here, so that a refresh does not outlive it.
OWNER = "ROLECALL_SERVE_PID"


@flow(name="rolecall", persist_result=False)
def refresh(
    config: str, store: str = "results", snapshot: str | None = None, retry_unusable: bool = False
) -> State[Any]:
    """Ask the evaluated models again. The snapshot is named after the scheduled time."""
    _leave_with_owner()
    tune_collector()
    context = FlowRunContext.get()
    assert context and context.flow_run
    try:
        with without_telemetry(), watched_by(_RunLog(get_run_logger())):
            state = _refresh(context.flow_run, config, Store.at(store), snapshot, retry_unusable)
    except (InputError, RunError) as error:
        state = Failed(message=str(error))
    print(printable(f"{state.name}: {state.message}"), file=sys.stderr)
    return state


def _refresh(
    flow_run: FlowRun, config: str, store: Store, snapshot: str | None, retry_unusable: bool
) -> State[Any]:
    store.create()
    pin = store.pin(str(flow_run.id))
    with taking_turns(store, "refresh", "another refresh of this store is running"):
        if pin.exists():
            run = load_pinned(pin, Path(config).absolute())
        elif _is_overtaken(flow_run):
            return Completed(name="Skipped", message=Notice("serving.overtaken"))
        else:
            scheduled = (flow_run.expected_start_time or datetime.now(UTC)).astimezone(UTC)
            snapshot = snapshot or f"{scheduled:%Y%m%dT%H%M%SZ}"
            loaded = load_run(Path(config).absolute(), snapshot, store=store)
            run = prepared(loaded, store)
            write_text(pin, run.model_dump_json())
        with get_client(sync_client=True) as client:
            client.update_flow_run(flow_run.id, name=run.name)
        manifest = evaluate(run, store, retry_unusable=retry_unusable)
        state = final_state(manifest)
        if run.dialogues:
            # An alarm does not fail the refresh, as Retry would find the same.
            watched = watch_config(store, manifest.name, manifest.snapshot)
            publish_watch(watched)
            state.message = sentences(
                state.message, Notice("serving.watched", verdict=watched.verdict)
            )
        return state


def _is_overtaken(flow_run: FlowRun) -> bool:
    """Of the schedules that were missed, only the last buys a snapshot."""
    if not flow_run.auto_scheduled or flow_run.run_count > 1:
        return False
    due_since = {
        "deployment_id": {"any_": [flow_run.deployment_id]},
        "expected_start_time": {
            "after_": flow_run.expected_start_time,
            "before_": datetime.now(UTC),
        },
        "id": {"not_any_": [flow_run.id]},
    }
    with get_client(sync_client=True) as client:
        others = client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(due_since))
    return any(
        other.auto_scheduled and not (other.state and other.state.is_cancelled())
        for other in others
    )


class _RunLog(Watcher):
    def __init__(self, logger: Any) -> None:
        self._logger = logger

    def noted(self, message: str) -> None:
        self._logger.warning("%s", message)

    doubted = noted


def _leave_with_owner() -> None:
    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            owner = psutil.Process(int(os.environ[OWNER]))
            # A killed process is a zombie until its own parent collects it.
            while owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE:
                threading.Event().wait(0.2)
        os._exit(1)

    if OWNER in os.environ:
        threading.Thread(target=watch, daemon=True).start()

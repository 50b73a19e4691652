"""`rolecall serve`: a Prefect server with its UI, and one deployment of the refresh flow."""

import asyncio
import os
import shlex
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from filelock import FileLock, Timeout
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner
from prefect.states import Cancelled, Crashed, State
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.errors import InputError
from rolecall.flows.refresh import OWNER, refresh
from rolecall.loading.runs import load_run
from rolecall.orchestration.abandoned import end_tasks
from rolecall.orchestration.logs import QUIET_CONSOLE, logging_to
from rolecall.orchestration.prefect_server.choice import private_server
from rolecall.orchestration.prefect_server.login import (
    VARIABLE,
    chosen_login,
    kept_login,
    login_file,
)
from rolecall.store.paths import Store

POLL_SECONDS = 2
DEPLOYMENT = "refresh"


def serve_refreshes(config: Path, store: Store, cron: str | None, timezone: str, port: int) -> None:
    schedules = [_schedule(cron, timezone)] if cron else []
    # A bad config is refused now, not on Monday morning.
    load_run(config, "base")
    store.create()
    try:
        lock = FileLock(store.locks / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"{store.root} is already being served. Stop that, or give --store another folder."
        ) from None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        lock,
        logging_to(store),
        private_server(store, port, login=chosen_login() or kept_login(store)) as address,
    ):
        os.environ.update(QUIET_CONSOLE | {OWNER: str(os.getpid())})
        deployment = RunnerDeployment.from_flow(
            refresh,
            name=DEPLOYMENT,
            schedules=schedules,
            parameters={"config": str(config), "store": str(store.root)},
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        # Pausing the schedule on the way out would forget what is missed while we are down.
        runner = Runner(
            limit=1, pause_on_shutdown=False, query_seconds=POLL_SECONDS, prefetch_seconds=0
        )
        deployment_id = runner.add_deployment(deployment)
        assert isinstance(deployment_id, UUID)
        _mark_abandoned(deployment_id)
        _cancel_unwanted(deployment_id, deployment.parameters if cron else None)
        watcher().noted(Notice("serving.address", address=address, deployment=str(deployment_id)))
        watcher().noted(_how_to_log_in(store))
        when = "serving.scheduled" if cron else "serving.on_demand"
        watcher().noted(Notice(when, config=config.name, cron=cron, timezone=timezone))
        asyncio.run(runner.start())


def _how_to_log_in(store: Store) -> Notice:
    """This says where the secret is, as what `serve` prints often ends in a log."""
    if chosen_login():
        return Notice("serving.own_login", variable=VARIABLE)
    return Notice("serving.login", file=shlex.quote(str(login_file(store))))


def _schedule(cron: str, timezone: str) -> CronSchedule:
    try:
        return CronSchedule(cron=cron, timezone=timezone)
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("cron",):
            raise InputError(f'--cron: "{cron}" is no schedule. Try "0 6 * * 1".') from None
        raise InputError(f'--timezone: "{timezone}" is unknown. Try Europe/Paris.') from None


def _mark_abandoned(deployment: UUID) -> None:
    """A flow run that was killed with its server still shows as running, and offers no Retry."""
    abandoned = _runs(deployment, "PENDING", "RUNNING", "CANCELLING")
    for run in abandoned:
        end_tasks(run.id)
    _end(abandoned, Crashed(message=Notice("serving.stopped")))


def _cancel_unwanted(deployment: UUID, wanted: dict[str, Any] | None) -> None:
    """Prefect keeps the overdue runs of a schedule that is gone, and each has its old config."""
    unwanted = [
        run
        for run in _runs(deployment, "SCHEDULED")
        if run.auto_scheduled and not run.run_count and run.parameters != wanted
    ]
    _end(unwanted, Cancelled(message=Notice("serving.unwanted")))


def _runs(deployment: UUID, *states: str) -> list[FlowRun]:
    wanted = {"deployment_id": {"any_": [deployment]}, "state": {"type": {"any_": states}}}
    with get_client(sync_client=True) as client:
        return client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(wanted))


def _end(runs: list[FlowRun], state: State[None]) -> None:
    with get_client(sync_client=True) as client:
        for run in runs:
            client.set_flow_run_state(run.id, state, force=True)

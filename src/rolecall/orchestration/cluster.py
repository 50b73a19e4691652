"""Stages on Dask workers: a local cluster, or an existing scheduler whose workers see the store."""

import asyncio
import logging
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import dask
from distributed import Client, LocalCluster
from prefect.settings import get_current_settings
from prefect.task_runners import TaskRunner
from prefect_dask import DaskTaskRunner

from rolecall.base.environment import switch_off_telemetry
from rolecall.errors import InputError, RunError
from rolecall.gateway.core import close_gateway
from rolecall.orchestration.logs import QUIET_CONSOLE
from rolecall.orchestration.prefect_server.draining import drain
from rolecall.spec.runs import Run
from rolecall.store.run_context import RunContext

# A shard's thread mostly waits for the gateway, so a worker runs many.
THREADS_A_WORKER = 64
CONNECT_SECONDS = 10


@contextmanager
def dask_executor(run: Run, context: RunContext) -> Iterator[tuple[TaskRunner[Any], int]]:
    options = run.config.dask
    with ExitStack() as stack:
        address = options.address or stack.enter_context(_local_cluster(options.workers))
        runner = DaskTaskRunner(address=address, client_kwargs={"timeout": CONNECT_SECONDS})
        stack.enter_context(runner)
        try:
            client = runner.client
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError):
            raise RunError(
                f"No Dask scheduler with workers answers at {address}. Start one, or remove "
                "`dask.address` to use a local cluster."
            ) from None
        workers = _checked_workers(client, run, context)
        # Limits are divided among these workers, so another gets work only if they are all gone.
        # A local cluster keeps its size, and restarts a dead worker at a new address.
        if options.address:
            stack.enter_context(dask.annotate(workers=workers, allow_other_workers=True))  # type: ignore[attr-defined]
        try:
            yield runner, len(workers)
        finally:
            with suppress(OSError):
                client.run(_leave, context, on_error="ignore")


@contextmanager
def _local_cluster(workers: int) -> Iterator[str]:
    cluster = LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=workers,
        threads_per_worker=THREADS_A_WORKER,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        memory_limit=0,
        silence_logs=logging.CRITICAL,
        env=QUIET_CONSOLE,
        preload=["from rolecall.base.environment import tune_collector\ntune_collector()"],
    )
    try:
        yield cluster.scheduler_address
    finally:
        cluster.close()


def _checked_workers(client: Client, run: Run, context: RunContext) -> list[str]:
    """The workers' addresses."""
    try:
        client.run(switch_off_telemetry)
        found = client.run(_describe, context)
    except ImportError:
        raise InputError("dask.address: Rolecall is not installed on every worker.") from None
    api_host = urlsplit(get_current_settings().api.url or "").hostname
    for address, (host, installed, sees_store) in found.items():
        if installed != version("rolecall") or not sees_store:
            raise InputError(
                f"dask.address: the worker at {address} needs Rolecall {version('rolecall')} "
                f"and the store at {context.store.root}. Install the one and mount the other."
            )
        if host != context.host and api_host in ("127.0.0.1", "localhost"):
            raise InputError(
                f"dask.address: the worker on {host} cannot reach a Prefect server on loopback. "
                "Set PREFECT_API_URL to one that every worker can reach."
            )
    for _, model in run.callers:
        if model.concurrency < len(found):
            raise InputError(
                f'"{model.name}" allows {model.concurrency} connections, which {len(found)} Dask '
                "workers cannot share. Raise its `concurrency`, or use fewer workers."
            )
    return list(found)


def _describe(context: RunContext) -> tuple[str, str, bool]:
    sees_store = context.store.manifest(context.run).exists()
    return socket.gethostname(), version("rolecall"), sees_store


async def _leave(context: RunContext) -> None:
    """Dask runs this on the worker's own event loop, which must not be blocked."""
    await asyncio.to_thread(close_gateway, context)
    await asyncio.to_thread(drain)

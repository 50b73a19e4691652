"""Which Prefect server a run reports to: the user's own, or a private one kept in the store."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import httpx
from prefect.client.orchestration import get_client
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.settings import (
    PREFECT_API_URL,
    PREFECT_LOCAL_STORAGE_PATH,
    get_current_settings,
    temporary_settings,
)

from rolecall.errors import InputError, RunError
from rolecall.orchestration.blank_database import keep_as_blank, start_from_blank
from rolecall.orchestration.logs import logging_to
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store

START_SECONDS = 180
DRAIN_SECONDS = 1.5


@contextmanager
def prefect_api(store: Store, meanwhile: Callable[[], None]) -> Iterator[None]:
    """`meanwhile` is work to get done while a private server starts."""
    with ExitStack() as stack:
        stack.enter_context(logging_to(store))
        if get_current_settings().api.url:
            _check_configured_api()
        else:
            stack.enter_context(private_server(store, meanwhile=meanwhile))
        yield


@contextmanager
def private_server(
    store: Store, port: int | None = None, meanwhile: Callable[[], None] = lambda: None
) -> Iterator[str]:
    """Run a server on loopback and point Prefect at it. Given a port, it schedules and has a UI."""
    with _listener(port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        kind = "temporary" if port is None else "full"
        module = "rolecall.orchestration.server_process"
        database = store.prefect_home / "prefect.db"
        log = store.logs / "prefect-server.log"
        with ExitStack() as stack:
            # Two servers must not migrate one database at the same time.
            with taking_turns(store, "prefect-server"), log.open("ab") as output:
                start_from_blank(database)
                is_new = not database.exists()
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", module, str(listener.fileno()), kind],
                    env=_server_environment(store, address, ui=port is not None),
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=output,
                    pass_fds=[listener.fileno()],
                    # Ctrl-C must leave it up long enough to record how the run ended.
                    start_new_session=True,
                )
                stack.callback(_stop, process)
                listener.close()
                meanwhile()
                if not _comes_up(process, address):
                    raise RunError(
                        f"Prefect's server did not start. See {log}. If its database is damaged, "
                        f"delete {store.prefect_home}, which holds no reply or result."
                    )
                # A server with a UI has already written to its database.
                if is_new and port is None:
                    keep_as_blank(database)
            settings: dict[Any, Any] = {
                PREFECT_API_URL: f"{address}/api",
                PREFECT_LOCAL_STORAGE_PATH: store.shard_cache,
            }
            stack.enter_context(temporary_settings(settings))
            stack.callback(drain)
            yield address


def _listener(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port or 0))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno or 0) if isinstance(error, OSError) else error
        raise InputError(f"Cannot listen on port {port}: {cause}. Choose another --port.") from None


def _server_environment(store: Store, address: str, *, ui: bool) -> dict[str, str]:
    store.prefect_home.mkdir(exist_ok=True)
    inherited = {name: value for name, value in os.environ.items() if "PREFECT" not in name}
    return inherited | {
        "PREFECT_HOME": str(store.prefect_home),
        "PREFECT_API_URL": f"{address}/api",
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": address,
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": str(ui),
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_ENABLED": str(ui),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(store.prefect_home / "ui"),
    }


def _comes_up(process: subprocess.Popen[bytes], address: str) -> bool:
    deadline = time.monotonic() + START_SECONDS
    with httpx.Client(trust_env=False) as client:
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.HTTPError):
                if client.get(f"{address}/api/health").is_success:
                    return True
            time.sleep(0.1)
    return False


def drain() -> None:
    """Send the last task states and log lines while there is still a server to take them."""
    for worker in (EventsWorker, APILogWorker):
        worker.drain_all(timeout=DRAIN_SECONDS)


def _stop(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin
    process.stdin.close()
    try:
        process.wait(timeout=2)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _check_configured_api() -> None:
    with get_client(sync_client=True) as client:
        if client.api_healthcheck() is not None:
            raise RunError(
                f"Cannot reach the Prefect server at {client.api_url}. Start it, or unset "
                "PREFECT_API_URL (also in your Prefect profile) to use a private one."
            )

"""Which Prefect server a run reports to: the user's own, or a private one kept in the store."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

import httpx
from prefect.settings import (
    PREFECT_API_AUTH_STRING,
    PREFECT_API_URL,
    PREFECT_LOCAL_STORAGE_PATH,
    temporary_settings,
)

from rolecall.base.failures import lack_of_room
from rolecall.errors import RunError
from rolecall.orchestration.logs import logging_to
from rolecall.orchestration.prefect_server.blank_database import keep_as_blank, start_from_blank
from rolecall.orchestration.prefect_server.draining import drain
from rolecall.orchestration.prefect_server.launch import ServerLaunch
from rolecall.orchestration.prefect_server.login import chosen_login, new_login
from rolecall.orchestration.prefect_server.users_own import check_configured, is_configured
from rolecall.store.locks import taking_turns
from rolecall.store.paths import Store

START_SECONDS = 180


@contextmanager
def prefect_api(store: Store, import_flows: Callable[[], None]) -> Iterator[None]:
    """`import_flows` is done while a private server starts."""
    with ExitStack() as stack:

        def meanwhile() -> None:
            import_flows()
            # Prefect sets up its logging on import, which would undo this.
            stack.enter_context(logging_to(store))

        if is_configured():
            meanwhile()
            check_configured()
        else:
            stack.enter_context(private_server(store, meanwhile=meanwhile))
        yield


@contextmanager
def private_server(
    store: Store,
    port: int | None = None,
    meanwhile: Callable[[], None] = lambda: None,
    login: str | None = None,
) -> Iterator[str]:
    """Run a server on loopback and point Prefect at it. Given a port, it schedules and has a UI."""
    store.prefect_home.mkdir(exist_ok=True)
    database = store.prefect_home / "prefect.db"
    login = login or chosen_login() or new_login()
    with ExitStack() as stack:
        # Two servers must not migrate one database at the same time.
        with taking_turns(store, "prefect-server"):
            start_from_blank(database)
            is_new = not database.exists()
            server = stack.enter_context(closing(ServerLaunch(store, login, port)))
            meanwhile()
            if not _comes_up(server):
                raise RunError(
                    lack_of_room(store.root)
                    or f"Prefect's server did not start. See {server.log}. If its database is "
                    f"damaged, delete {store.prefect_home}, which holds no reply or result."
                )
            # A server with a UI has already written to its database.
            if is_new and port is None:
                keep_as_blank(database)
        settings: dict[Any, Any] = {
            PREFECT_API_URL: f"{server.address}/api",
            PREFECT_API_AUTH_STRING: login,
            PREFECT_LOCAL_STORAGE_PATH: store.shard_cache,
        }
        stack.enter_context(temporary_settings(settings))
        stack.callback(drain)
        yield server.address


def _comes_up(server: ServerLaunch) -> bool:
    deadline = time.monotonic() + START_SECONDS
    # The address is plain HTTP on loopback, so no certificates need be loaded.
    with httpx.Client(trust_env=False, verify=False) as client:
        while server.is_alive and time.monotonic() < deadline:
            with suppress(httpx.HTTPError):
                if client.get(f"{server.address}/api/health").is_success:
                    return True
            time.sleep(0.1)
    return False

"""Starts and stops the private Prefect server's process."""

import os
import socket
import subprocess
import sys

from rolecall.errors import InputError
from rolecall.store.paths import Store


class ServerLaunch:
    def __init__(self, store: Store, login: str, port: int | None) -> None:
        """Given a port, the server schedules and has a UI."""
        self.log = store.logs / "prefect-server.log"
        with _listener(port) as listener, self.log.open("ab") as log:
            self.address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            kind = "temporary" if port is None else "full"
            module = "rolecall.orchestration.prefect_server.process"
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(listener.fileno()), kind],
                env=_environment(store, self.address, login, ui=port is not None),
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[listener.fileno()],
                # Ctrl-C must leave it up long enough to record how the run ended.
                start_new_session=True,
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        try:
            self._process.wait(timeout=2)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


def _listener(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port or 0))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno or 0) if isinstance(error, OSError) else error
        raise InputError(f"Cannot listen on port {port}: {cause}. Choose another --port.") from None


def _environment(store: Store, address: str, login: str, *, ui: bool) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if "PREFECT" not in name}
    interface = store.prefect_home / "ui"
    return inherited | {
        "PREFECT_HOME": str(store.prefect_home),
        "PREFECT_API_URL": f"{address}/api",
        "PREFECT_API_AUTH_STRING": login,
        "PREFECT_SERVER_API_AUTH_STRING": login,
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": address,
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": str(ui),
        # To tell whether the blocks have changed, Prefect would import every plug-in, and Dask.
        "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": str(ui),
        # One by one, writing tasks' states is a quarter of a run's CPU. The last go in at the end.
        "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "100",
        "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1" if ui else "5",
        # Automations are slow to start, and a store has none before its UI has been served.
        "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": str(ui or interface.exists()),
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_ENABLED": str(ui),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(interface),
    }

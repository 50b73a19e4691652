"""The Prefect server's own process. It lives for as long as its standard input stays open.

Prefect's temporary server is left running when its owner is killed. A pipe closes even then.
"""

import gc
import importlib
import os
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

GRACE_SECONDS = 3
# FastAPI prepares each group of routes when it first tries it, and a run needs only these.
TRIED_FIRST = ("/admin", "/csrf-token", "/flows", "/flow_runs", "/logs", "/events", "/artifacts")


def main() -> None:
    listener, kind, log = sys.argv[1:]
    # Prefect reads .env and prefect.toml in the working folder, which are not for this server.
    os.chdir(Path(__file__).parent)
    servers: list[Any] = []
    may_begin = threading.Event()

    def follow_owner() -> None:
        while os.read(sys.stdin.fileno(), 1):
            may_begin.set()
        for server in servers:
            server.should_exit = True
            time.sleep(GRACE_SECONDS)
        os._exit(0)

    threading.Thread(target=follow_owner, daemon=True).start()

    # Start-up builds a great many long-lived objects, which the collector would walk in vain.
    gc.disable()
    # Prefect loads each plug-in that is installed. This one brings Dask, and no server needs it.
    sys.modules["prefect_dask"] = ModuleType("prefect_dask")
    # The store may not exist yet. If this fails, it fails again below, where there is a log.
    with suppress(Exception):
        importlib.import_module("prefect.server.api.server")
    may_begin.wait()
    with Path(log).open("ab") as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())

    import uvicorn
    from prefect.server.api import server as api

    routers = sorted(api.API_ROUTERS, key=lambda router: router.prefix not in TRIED_FIRST)
    api.API_ROUTERS = tuple(routers)  # type: ignore[assignment]
    app = api.create_app(ephemeral=kind == "temporary")
    gc.freeze()
    gc.enable()
    servers.append(uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="on")))
    servers[0].run([socket.socket(fileno=int(listener))])
    os._exit(0)


if __name__ == "__main__":
    main()

"""The Prefect server's own process. It lives for as long as its standard input stays open.

Prefect's temporary server is left running when its owner is killed. A pipe closes even then.
"""

import os
import socket
import sys
import threading
import time
from typing import Any

GRACE_SECONDS = 3


def main() -> None:
    servers: list[Any] = []

    def leave_with_owner() -> None:
        os.read(sys.stdin.fileno(), 1)
        for server in servers:
            server.should_exit = True
            time.sleep(GRACE_SECONDS)
        os._exit(0)

    threading.Thread(target=leave_with_owner, daemon=True).start()

    import gc

    # Start-up builds a great many long-lived objects, which the collector would walk in vain.
    gc.disable()
    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(ephemeral=sys.argv[2] == "temporary", final=True)
    gc.freeze()
    gc.enable()
    servers.append(uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="on")))
    servers[0].run([socket.socket(fileno=int(sys.argv[1]))])
    os._exit(0)


if __name__ == "__main__":
    main()

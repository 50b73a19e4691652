"""The Prefect server's own process. It lives for as long as its standard input stays open.

Prefect's temporary server is left running when its owner is killed. A pipe closes even then.
"""

import gc
import os
import socket
import sys
import threading
import time
from pathlib import Path
from typing import Any

GRACE_SECONDS = 3
# A web page can reach loopback under a name of its own (DNS rebinding), and then sends that name.
HOSTS = ("127.0.0.1", "localhost")


def main() -> None:
    listener, kind = sys.argv[1:]
    # Prefect reads .env and prefect.toml in the working folder, which are not for this server.
    os.chdir(Path(__file__).parent)
    servers: list[Any] = []

    def follow_owner() -> None:
        os.read(sys.stdin.fileno(), 1)
        for server in servers:
            server.should_exit = True
            time.sleep(GRACE_SECONDS)
        os._exit(0)

    threading.Thread(target=follow_owner, daemon=True).start()

    # Start-up builds a great many long-lived objects, which the collector would walk in vain.
    gc.disable()
    import uvicorn
    from prefect.server.api.server import create_app
    from starlette.middleware.trustedhost import TrustedHostMiddleware

    app = TrustedHostMiddleware(create_app(ephemeral=kind == "temporary"), HOSTS)
    gc.freeze()
    gc.enable()
    servers.append(uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="on")))
    servers[0].run([socket.socket(fileno=int(listener))])
    os._exit(0)


if __name__ == "__main__":
    main()

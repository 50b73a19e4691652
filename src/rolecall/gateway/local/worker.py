"""The process that holds llama.cpp: it reads its settings, prints its address and serves."""

import json
import os
import sys
import threading
from typing import Any

ERRORS_ONLY = 1
# A container sees all of its host's cores, however few it may use.
MAX_THREADS = 8


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    lifeline = threading.Thread(target=_exit_with_parent, daemon=True)
    lifeline.start()

    # Whatever native code prints must not be taken for the address.
    with os.fdopen(os.dup(1), "w") as parent:
        os.dup2(2, 1)
        server = _start(**settings)
        print(server.listening_address, file=parent)
    lifeline.join()


def _exit_with_parent() -> None:
    # The system closes the pipe however the parent ends, also by SIGKILL.
    while os.read(0, 1):
        pass
    os._exit(0)


def _let_the_kernel_watch_parent() -> None:
    # Loading holds the GIL, so no thread can notice the parent's end meanwhile. This has the
    # closing pipe raise SIGIO, which on Linux ends the process; elsewhere the load finishes first.
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)


def _start(path: str, slots: int, context: int, api_key: str) -> Any:
    # By default OpenMP threads spin while they wait for each other. On two cores, one busy
    # neighbour then made a call at least five times slower. OpenMP reads these as it loads.
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ["OMP_WAIT_POLICY"] = "passive"
        os.environ.setdefault("GOMP_SPINCOUNT", "300")

    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = path
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [api_key]
    params.ui = False
    params.verbosity = ERRORS_ONLY
    params.n_parallel = slots
    params.n_ctx = slots * context
    params.cache_prompt = True
    # Past prompts are kept in memory, by default up to 8 GiB.
    params.cache_ram_mib = 512
    # By default a slot is taken over, without keeping what it holds, by any conversation that
    # shares its system prompt. Conversations that took turns then read 2 to 3 times the tokens.
    params.slot_prompt_similarity = 0.9
    # One cache shared by all slots made calls 60% slower.
    params.kv_unified = False
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _cores()
    _let_the_kernel_watch_parent()
    return xllamacpp.Server(params)


def _cores() -> int:
    import psutil

    cores: int = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = min(cores, len(os.sched_getaffinity(0)))
    return min(cores, MAX_THREADS)


if __name__ == "__main__":
    main()

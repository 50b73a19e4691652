"""Event loops that run for as long as the process, each on a thread of its own."""

import asyncio
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextvars import Context
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


@cache
def loop_named(name: str) -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=f"rolecall-{name}", daemon=True).start()
    return loop


def start_on(name: str, work: Coroutine[Any, Any, T]) -> Future[T]:
    # An empty context keeps a stage's Prefect state out of tasks that other stages share.
    return Context().run(asyncio.run_coroutine_threadsafe, work, loop_named(name))


# A fork has no copy of the loops' threads.
os.register_at_fork(after_in_child=loop_named.cache_clear)

"""Work that only one process may do on a store at a time. A lock ends with its process."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from rolecall.base.progress import watcher
from rolecall.store.paths import Store


@contextmanager
def taking_turns(store: Store, name: str, reason: str = "") -> Iterator[None]:
    """Wait for the lock called `name`, telling the watcher `reason` if there is a wait."""
    store.locks.mkdir(exist_ok=True)
    lock = FileLock(store.locks / f"{name}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if reason:
            watcher().noted(f"Waiting: {reason}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()

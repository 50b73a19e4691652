"""Gateways that stay open between calls from a program, outside any run.

So connections are reused, and all of a program's threads share a model's limits.
"""

import atexit
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rolecall.base.hashing import digest
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.core import Gateway
from rolecall.gateway.ledger import Hold, Ledger
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.gateway.stored.sqlite_file import MendingDatabase
from rolecall.spec.models import Model
from rolecall.store.paths import Store
from rolecall.store.run_context import RunContext

MOST_KEPT_OPEN = 8
NOWHERE = Store(Path(os.devnull))


class _NoDatabase(MendingDatabase):
    def __init__(self) -> None: ...

    def _mended(self, work: Callable[[], list[Any]]) -> list[Any]:
        return []


class _NoReplies(ReplyStore):
    """Keeps nothing, so a program that makes a million calls neither grows nor writes a file."""

    def __init__(self) -> None:
        self._db, self._unwritten, self._noting = _NoDatabase(), {}, threading.Lock()

    def close(self) -> None: ...

    def claim(self, key: str) -> bool:
        return True

    def release(self, key: str) -> None: ...


class _NoLedger(Ledger):
    """A ledger belongs to a run."""

    def __init__(self) -> None: ...

    def close(self) -> None: ...

    async def hold(self, call: Call, limit: int | None) -> Hold:
        return Hold(None, call, limit)

    def pay(self, hold: Hold, reply: Reply) -> None: ...

    def end(self, hold: Hold, *, maybe_billed: bool) -> None: ...


class _StandingGateway(Gateway):
    def __init__(self, store: Store | None) -> None:
        self._keeps = store is not None
        # With no flag to ask for it, a stored unusable verdict would fail every later call.
        context = RunContext(store or NOWHERE, run="", retry_unusable=self._keeps)
        super().__init__(context, context.calls)

    def _open(self, calls: Path) -> tuple[ReplyStore, Ledger]:
        if not self._keeps:
            return _NoReplies(), _NoLedger()
        self.context.store.create()
        return ReplyStore(calls), _NoLedger()


@dataclass
class _Shared:
    gateway: Gateway
    users: int = 0
    retired: bool = False


_open: dict[str, _Shared] = {}
_lock = threading.Lock()


@contextmanager
def standing_gateway(models: Sequence[Model], store: Store | None) -> Iterator[Gateway]:
    """After an exception the next caller gets a new one, so a stopped model is tried again."""
    key = digest(models, [model.identity for model in models], store and str(store.root))
    with _lock:
        if key in _open and store and not store.calls.exists():
            _retire(key)
        shared = _open.pop(key, None) or _Shared(_StandingGateway(store))
        _open[key] = shared
        shared.users += 1
        if len(_open) > MOST_KEPT_OPEN:
            _retire(next(iter(_open)))
    try:
        yield shared.gateway
    except BaseException:
        with _lock:
            if _open.get(key) is shared:
                _retire(key)
        raise
    finally:
        with _lock:
            shared.users -= 1
            _close_if_unused(shared)


def _retire(key: str) -> None:
    shared = _open.pop(key)
    shared.retired = True
    _close_if_unused(shared)


def _close_if_unused(shared: _Shared) -> None:
    if shared.retired and not shared.users:
        shared.gateway.close()


@atexit.register
def _close_all() -> None:
    """Or aiohttp complains on the program's terminal of connections left open."""
    while _open:
        _open.popitem()[1].gateway.close()


def _forget_all() -> None:
    """A fork has none of its parent's threads. The copies are kept, so that none is ever closed."""
    global _lock
    _lock = threading.Lock()
    _inherited.extend(_open.values())
    _open.clear()


_inherited: list[_Shared] = []
os.register_at_fork(after_in_child=_forget_all)

"""An app is called from a process of its own, so that none of our other work is in its latency.

A thread would wait for the interpreter while prompts are made and replies are checked.
"""

import asyncio
import gc
import os
import pickle
import socket
import subprocess
import sys
import traceback
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import count
from typing import Any

from rolecall.base.notices import Notice
from rolecall.base.secrets import redact
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.failures.faults import Fault, Kind
from rolecall.gateway.sending.values import values_of
from rolecall.spec.apps import Http

_SIZE_BYTES = 4


class AppProcess:
    def __init__(self, http: Http, key: str, secrets: set[str]) -> None:
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Reply | Exception]] = {}
        self._opening: asyncio.Task[asyncio.StreamWriter] | None = None
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
            self._socket.sendall(_framed((http, key, secrets)))

    async def __call__(self, call: Call, request: object) -> Reply:
        """Send one message, with no retry. Raises `Fault`."""
        self._opening = self._opening or asyncio.create_task(self._open())
        writer = await asyncio.shield(self._opening)
        if self._listening.done():
            raise _ended()
        number = next(self._numbers)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        writer.write(_framed((number, values_of(call), call.model.timeout)))
        # Shielded, so that an answer to a call that was cancelled still has somewhere to go.
        if isinstance(outcome := await asyncio.shield(self._waiting[number]), Exception):
            raise outcome
        return outcome

    async def close(self) -> None:
        self._process.kill()
        self._process.wait()
        if self._opening:
            await self._opening
            await self._listening
        self._socket.close()

    async def _open(self) -> asyncio.StreamWriter:
        reader, writer = await asyncio.open_connection(sock=self._socket)
        self._listening = asyncio.create_task(self._listen(reader, writer))
        return writer

    async def _listen(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            async for number, outcome in _received(reader):
                self._waiting.pop(number).set_result(outcome)
        finally:
            writer.close()
            for answered in self._waiting.values():
                answered.set_result(_ended())


def _ended() -> Fault:
    """It is not started again, as the ids that the app handed out have gone with it."""
    return Fault(Kind.DENIED, Notice("calls.app_process_ended"), Notice("stops.run_again"))


def _framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(_SIZE_BYTES) + data


async def _received(reader: asyncio.StreamReader) -> AsyncIterator[Any]:
    """Until the other process ends."""
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            size = int.from_bytes(await reader.readexactly(_SIZE_BYTES))
            yield pickle.loads(await reader.readexactly(size))


async def _serve() -> None:
    from rolecall.gateway.sending.apps import App

    async def answer(number: int, values: dict[str, Any], seconds: float) -> None:
        outcome: Reply | Exception
        try:
            outcome = await app.ask(values, seconds)
        except Fault as fault:
            outcome = fault
        except Exception:
            outcome = RuntimeError(redact(traceback.format_exc()))
        writer.write(_framed((number, outcome)))

    reader, writer = await asyncio.open_connection(sock=socket.socket(fileno=sys.stdin.fileno()))
    messages = _received(reader)
    app = App(*await anext(messages))
    # Or a search through all that was imported would be timed as the app's.
    gc.freeze()
    async with asyncio.TaskGroup() as answering:
        async for asked in messages:
            answering.create_task(answer(*asked))
        # Its owner has gone, so nobody waits for the calls in flight.
        os._exit(0)


if __name__ == "__main__":
    asyncio.run(_serve())

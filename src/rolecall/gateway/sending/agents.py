"""The user's own agent as a model: `python/my_module:reply`.

The function runs off the gateway's loop, on daemon threads, so one that blocks or never returns
costs only its own item and does not keep the process from exiting.
"""

import asyncio
import dis
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import Context
from typing import Any

from pydantic import BaseModel

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.secrets import redact
from rolecall.base.text import storable
from rolecall.errors import InputError, StopModel
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.failures.faults import Fault, Kind, shown
from rolecall.gateway.parsing.completions import read_message
from rolecall.gateway.sending.agent_modules import import_afresh
from rolecall.gateway.sending.dialect import Request
from rolecall.gateway.sending.values import values_of

Function = Callable[..., Any]
_ARGUMENTS = ("persona", "messages", "conversation_id")
_OPTIONAL = ("question", "user_id")


class AgentPersona(str):
    """The persona's description, which also has its `id` and `name`."""

    id = ""
    name = ""


def load_agent(spec: str, folder: str) -> tuple[Function, str]:
    """The function, and a hash of its module's source as it is now."""
    module_name, _, name = spec.partition(":")
    if not module_name or not name:
        raise InputError("write an agent as python/my_module:my_function.")
    try:
        module, source = import_afresh(module_name.removesuffix(".py").replace("/", "."), folder)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"cannot import {module_name} ({redact(repr(error))}). "
            "It must be beside the config or installed, and import without error."
        ) from None
    function = getattr(module, name, None)
    if not callable(function):
        raise InputError(f'{module_name} has no function "{name}". Check its name.')
    try:
        by_place, by_name = _convention(function)
        inspect.signature(function).bind(*by_place, **dict.fromkeys(by_name))
    except TypeError:
        raise InputError(
            f"{name} must take (persona, messages, conversation_id), "
            "or `question` with any of those. It may also take `user_id`."
        ) from None
    return function, source


def _convention(function: Function) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Which of our values a function is given by position, and which by name."""
    parameters = list(inspect.signature(function).parameters)
    named = tuple(name for name in parameters if name in (*_ARGUMENTS, *_OPTIONAL))
    if set(named) & set(_OPTIONAL) and named[:3] == tuple(parameters[:3]):
        return (), named
    return _ARGUMENTS, tuple(name for name in _OPTIONAL if name in parameters[3:])


def ids_taken(function: Function) -> set[str]:
    """The ids by which it could remember a message. One that its code never names is none."""
    by_place, by_name = _convention(function)
    taken = {*by_place, *by_name} & {"conversation_id", "user_id"}
    if inspect.isfunction(function) and "conversation_id" in taken:
        code = function.__code__
        places = code.co_varnames[: code.co_argcount]
        name = "conversation_id" if not by_place else "".join(places[2:3])
        words = " ".join(str(step.argval) for step in dis.get_instructions(code))
        if name in places and not any(word in words for word in (name, "locals", "vars")):
            taken.remove("conversation_id")
    return taken


class Agent:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._by_place, self._by_name = _convention(function)
        self._may_misread = "question" not in self._by_name
        self._loop: asyncio.AbstractEventLoop | None = None

    async def __call__(self, call: Call, request: Request) -> Reply:
        values = values_of(call)
        persona = values["persona"] = AgentPersona(values["persona"])
        persona.id, persona.name = values["persona_id"], values["name"]
        arguments = [values[name] for name in self._by_place]
        keywords = {name: values[name] for name in self._by_name}
        if self._may_misread and request.messages[-1]["role"] == "system":
            self._may_misread = False
            watcher().noted(Notice("gateway.agent_gets_instruction", model=call.model.name))
        try:
            async with asyncio.timeout(call.model.timeout):
                text = await _on_thread(lambda: self._function(*arguments, **keywords))
                if inspect.isawaitable(text):
                    text = await self._on_own_loop(text)
        except TimeoutError:
            await self._replace_stuck_loop()
            raise Fault(Kind.LOST, Notice("calls.timed_out", seconds=call.model.timeout)) from None
        return _reply_from(text)

    async def close(self) -> None:
        """Its threads are daemons, and end with the process."""

    def _on_own_loop(self, work: Awaitable[Any]) -> Awaitable[Any]:
        """All calls share one loop, as the agent's async clients belong to the first they see."""
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=self._loop.run_forever, daemon=True).start()

        async def guarded() -> Any:
            try:
                return await work
            except (Exception, SystemExit, asyncio.CancelledError) as error:
                # If it was we who cancelled it, nobody is waiting for this fault.
                raise _fault(error) from None

        # An agent that calls Rolecall itself must not inherit this stage's context.
        future = Context().run(asyncio.run_coroutine_threadsafe, guarded(), self._loop)
        return asyncio.wrap_future(future)

    async def _replace_stuck_loop(self) -> None:
        """A coroutine that blocks would hold up every later call on its loop."""
        if loop := self._loop:
            try:
                await asyncio.wait_for(self._on_own_loop(asyncio.sleep(0)), 1)
            except TimeoutError:
                self._loop = None if self._loop is loop else self._loop


def _reply_from(returned: Any) -> Reply:
    """Text, or OpenAI's assistant message as a dict or as its SDK's object."""
    if isinstance(returned, str | None):
        return Reply(content=storable(returned or ""))
    message = returned.model_dump() if isinstance(returned, BaseModel) else returned
    if isinstance(message, dict) and message.keys() & {"content", "tool_calls"}:
        with suppress(AttributeError, TypeError, ValueError):
            return read_message(message)
    raise Fault(Kind.PASSING, Notice("calls.agent_returned", type=type(returned).__name__))


def _on_thread(function: Callable[[], Any]) -> Awaitable[Any]:
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(_fault(error))

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)


def _fault(error: BaseException) -> Fault:
    if not isinstance(error, StopModel):
        return Fault(Kind.PASSING, Notice("calls.agent_raised", words=shown(repr(error))))
    cause = Notice("calls.agent_raised", words="StopModel")
    if words := shown(str(error)):
        cause = Notice("calls.agent_stopped", words=words)
    return Fault(Kind.DENIED, cause, Notice("stops.mend_agent"))

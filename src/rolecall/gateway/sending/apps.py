"""An application as a model, reached through its own HTTP API. It runs in app_process.py."""

import asyncio
import codecs
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import astuple, replace
from typing import Any

import aiohttp
from jinja2 import TemplateError

from rolecall.base.notices import Notice
from rolecall.base.secrets import hidden, keep_secret, looks_like_token, without
from rolecall.base.templates import Message
from rolecall.gateway.calls import Reply
from rolecall.gateway.failures import faults
from rolecall.gateway.failures.faults import Fault, Kind, shown
from rolecall.gateway.parsing.app_answers import Habits, NoMatch, Reading, found_at, parsed
from rolecall.gateway.parsing.app_bodies import Body
from rolecall.gateway.sending.app_requests import AppRequest
from rolecall.gateway.sending.pools import Pool, Stopwatch
from rolecall.spec.apps import Http
from rolecall.spec.conversations import ToolCall

MOST_MEGABYTES = 10
# An app may save a turn after its last event, and give that up if the client hangs up first.
_SECONDS_AFTER_DONE = 2
# Taking a shorter key out of a reply would garble it.
_SHORTEST_KEY = 8
# Once the key and the address have worked, these are about one message or one lost conversation.
_ONCE_PROVEN = {403: Kind.REJECTED, 404: Kind.PASSING}
_WAYS_OUT = {"stops.check_model": "stops.check_app_url", "stops.start_server": "stops.start_app"}


class App:
    def __init__(self, http: Http, key: str, secrets: set[str]) -> None:
        self._http, self._key = http, key
        self._message = AppRequest(http, {})
        self._start = http.start and AppRequest(http.start, http.headers)
        self._pools = {each.url: Pool(each.url, timed=True) for each in (http, http.start) if each}
        self._handed_out: dict[str, dict[str, Any]] = {}
        """The ids that the app gave each conversation, by our own."""
        self._habits = Habits()
        keys = {key} if len(key) >= _SHORTEST_KEY else set()
        keep_secret(secrets | keys)
        self._keys = keys | set(filter(looks_like_token, secrets))

    async def ask(self, values: dict[str, Any], seconds: float) -> Reply:
        """Send one message, with no retry. Each request has so many `seconds`. Raises `Fault`."""
        values = values | {"key": self._key}
        try:
            reply = await self._send(values | await self._started(values, seconds), seconds)
        except NoMatch as mismatch:
            # Once the paths have fitted, it is this answer that is wrong and not the entry.
            kind = Kind.PASSING if self._habits.has_matched else Kind.DENIED
            raise Fault(kind, mismatch.notice, Notice("stops.check_app_paths")) from None
        except Fault as fault:
            if self._habits.has_matched and fault.kind is Kind.DENIED:
                fault.kind = _ONCE_PROVEN.get(fault.status or 0, fault.kind)
            if isinstance(fault.fix, Notice) and fault.fix.code in _WAYS_OUT:
                fault.fix = Notice(_WAYS_OUT[fault.fix.code])
            raise
        return self._without_keys(reply) if self._keys else reply

    async def _started(self, values: dict[str, Any], seconds: float) -> dict[str, Any]:
        start, ours = self._http.start, values["conversation_id"]
        if not (start and self._start) or ours in self._handed_out:
            return self._handed_out.get(ours, {})
        answer = self._answer(start.url, self._start, values, seconds, Stopwatch())
        async with answer as (response, _):
            text = await _text_of(response)
        ids: dict[str, Any] = {}
        for name, path in (("conversation_id", start.conversation_id), ("user_id", start.user_id)):
            if path and not isinstance(
                ids.setdefault(name, found_at(path, parsed(text))), str | int
            ):
                facts = {"key": f"http.start.{name}", "path": path, "words": shown(text)}
                raise NoMatch(Notice("calls.app_no_match", **facts))
        self._handed_out[ours] = ids
        return ids

    async def _send(self, values: Mapping[str, Any], seconds: float) -> Reply:
        watch = Stopwatch()
        answer = self._answer(self._http.url, self._message, values, seconds, watch)
        reading = None
        try:
            async with answer as (response, limit):
                in_pieces, content = response.content_length is None, response.content
                body = Body(response.content_type, _charset(response), in_pieces)
                reading = Reading(self._http, body, self._habits)
                while not reading.is_over and (piece := await content.readany()):
                    body.add(piece, watch.seconds())
                    _check_size(body.received)
                    reading.take_new()
                if not content.is_eof():
                    limit.reschedule(asyncio.get_running_loop().time() + _SECONDS_AFTER_DONE)
                    await content.wait_eof()
        except Fault as fault:
            if not (reading and reading.is_whole_despite(fault)):
                raise
        return reading.reply(watch.seconds())

    @asynccontextmanager
    async def _answer(
        self,
        url: str,
        request: AppRequest,
        values: Mapping[str, Any],
        seconds: float,
        watch: Stopwatch,
    ) -> AsyncIterator[tuple[aiohttp.ClientResponse, asyncio.Timeout]]:
        try:
            address, headers, body = (
                request.url(values),
                request.headers(values),
                request.body(values),
            )
        except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
            cause = Notice("calls.unsendable", words=shown(str(error)))
            raise Fault(Kind.DENIED, cause, Notice("stops.check_app_paths")) from None
        # A redirect could take the key to another host, or deliver a message twice.
        once = {"allow_redirects": False, "middlewares": (_never_again,)}
        sending = self._pools[url].request(
            request.method, address, headers=headers, data=body, trace_request_ctx=watch, **once
        )
        try:
            async with asyncio.timeout(seconds) as limit, sending as response:
                if response.status >= 300:
                    raise _refusal(response, await _text_of(response), values["messages"])
                yield response, limit
        except (aiohttp.ClientError, OSError, ValueError) as error:
            fault = faults.of_connection(error, str(address.origin()), seconds)
            raise fault or faults.unsendable(error, None) from None

    def _without_keys(self, reply: Reply) -> Reply:
        calls = (
            ToolCall(*(part and without(self._keys, part) for part in astuple(call)))
            for call in reply.tool_calls
        )
        return replace(reply, content=without(self._keys, reply.content), tool_calls=tuple(calls))


async def _never_again(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """On these errors aiohttp would send a GET or a PUT a second time."""
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise aiohttp.ClientConnectionError from error


def _refusal(response: aiohttp.ClientResponse, text: str, messages: list[Message]) -> Fault:
    if response.status < 400:
        cause = Notice(
            "calls.app_redirects", address=shown(hidden(response.headers.get("Location", "")))
        )
        return Fault(Kind.DENIED, cause, Notice("stops.check_app_url"))
    return faults.classify(response.status, text, response.headers, None, messages)


async def _text_of(response: aiohttp.ClientResponse) -> str:
    body = bytearray()
    async for piece in response.content.iter_any():
        body += piece
        _check_size(body)
    return body.decode(_charset(response), errors="replace")


def _charset(response: aiohttp.ClientResponse) -> str:
    try:
        return codecs.lookup(response.charset or "utf-8").name
    except LookupError:
        return "utf-8"


def _check_size(body: bytearray) -> None:
    if len(body) > MOST_MEGABYTES * 1_000_000:
        raise Fault(Kind.REJECTED, Notice("calls.app_too_large", megabytes=MOST_MEGABYTES))

"""Reading what an app sends back: JSON or text, whole or as a stream of events."""

import json
import re
from codecs import BOM_UTF8
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.visitor import TreeInterpreter
from pydantic_core import from_json

from rolecall.base.notices import Notice
from rolecall.base.text import storable
from rolecall.gateway.calls import Reply
from rolecall.gateway.failures.faults import Fault, Kind, shown
from rolecall.gateway.parsing.tool_calls import joined, read_tool_calls
from rolecall.spec.apps import Http
from rolecall.spec.json_replies import values_in

DONE = "[DONE]"
"""The last event of OpenAI's streams, and of many apps'."""
_NOT_JSON = object()
_EVENT_FIELD = re.compile(r"\s*(data|event|id|retry)?:")
_LINES = ("ndjson", "jsonl", "json-lines", "stream+json")
_compiled = cache(jmespath.compile)
# `search` makes one each time, and leaves it to the collector: a hundred for a streamed reply.
_INTERPRETER = TreeInterpreter()


class NoMatch(Exception):
    """An answer does not have the form that the entry describes."""

    def __init__(self, notice: Notice) -> None:
        self.notice = notice


def found_at(path: str, value: Any) -> Any:
    try:
        return _INTERPRETER.visit(_compiled(path).parsed, value)
    except JMESPathError as error:
        raise NoMatch(Notice("calls.app_bad_path", words=shown(str(error)))) from None


def parsed(text: str | bytes) -> Any:
    try:
        return from_json(text)
    except ValueError:
        pass
    # JavaScript writes half an emoji as an escape where a stream cuts one, which only this takes.
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _NOT_JSON


@dataclass
class Received:
    """An answer's bytes, and when they came."""

    kind: str
    """Its content type."""
    charset: str
    in_pieces: bool
    body: bytearray = field(default_factory=bytearray)
    arrivals: list[tuple[int, float]] = field(default_factory=list)
    """Where each piece ends, and when it came."""

    def add(self, piece: bytes, seconds: float) -> None:
        self.body += piece
        self.arrivals.append((len(self.body), seconds))

    @property
    def text(self) -> str:
        return self.body.decode(self.charset, errors="replace").removeprefix("\ufeff")


class Reading:
    """Takes in one answer as it arrives."""

    def __init__(self, http: Http, received: Received) -> None:
        self._http, self._received = http, received
        self._is_events = received.kind == "text/event-stream"
        self.is_stream = self._is_events or received.kind.endswith(_LINES)
        self._pieces = self._read = self._seen = 0
        self._now: float | None = None
        """When the piece came that is being read."""
        self._event = b""
        self._data: list[bytes] = []
        self._texts: list[str] = []
        self._calls: list[Any] = []
        self._has_other_words = False
        self._first: float | None = None
        self.done_at: float | None = None
        """When the event came that says that the stream is complete."""

    def take_new(self) -> None:
        """Read the lines of a stream that have become whole."""
        body, arrivals = self._received.body, self._received.arrivals
        while self.is_stream and self._pieces < len(arrivals):
            end, self._now = arrivals[self._pieces]
            last_break = max(body.rfind(b"\n", self._seen, end), body.rfind(b"\r", self._seen, end))
            if last_break >= 0:
                self._take_lines(self._unread(last_break + 1))
            self._pieces, self._seen = self._pieces + 1, end

    def reply(self, seconds: float, *, needs_done: bool, has_matched: bool) -> Reply:
        """Raises `Fault` or `NoMatch`. `seconds` is when the answer ended."""
        if not self.is_stream:
            self._take_whole()
        if self.is_stream:
            self._take_rest()
        # With a wrong path, an app that acts whenever it speaks would seem never to speak.
        found = self._texts or (self._calls and (has_matched or not self._has_other_words))
        if not found and self._http.reply and self._received.body:
            facts = {"path": self._http.reply, "words": shown(self._received.text[:2000])}
            raise NoMatch(Notice("calls.app_no_match", key="http.reply", **facts))
        if self.is_stream and self.done_at is None and (needs_done or self._http.done):
            raise _broken_off()
        try:
            calls = read_tool_calls(joined(self._calls))
        except (TypeError, ValueError):
            words = shown(json.dumps(self._calls, ensure_ascii=False))
            raise NoMatch(Notice("calls.app_bad_calls", words=words)) from None
        return Reply(
            content=storable("".join(self._texts)),
            tool_calls=calls,
            first_token=self._first,
            seconds=self.done_at or seconds,
        )

    def _unread(self, end: int) -> bytes:
        body, start, self._read = self._received.body, self._read, end
        # A piece may end in the middle of a CRLF, which is still one line break.
        if start and body.startswith(b"\r\n", start - 1):
            start += 1
        return bytes(body[start:end]).removeprefix(BOM_UTF8)

    def _take_whole(self) -> None:
        received, http = self._received, self._http
        text = received.text
        value = parsed(text) if http.reply or http.tool_calls else _NOT_JSON
        if value is not _NOT_JSON:
            self._take(text, value, between="\n")
        elif not http.reply:
            self._texts = [text]
            if received.in_pieces and "json" not in received.kind:
                blank = len(received.body) - len(received.body.lstrip())
                self._first = next((time for end, time in received.arrivals if end > blank), None)
        elif "\n" in text.strip() or _EVENT_FIELD.match(text):
            # Many apps stream under the content type of plain text or of JSON.
            self.is_stream, self._is_events = True, bool(_EVENT_FIELD.match(text))
            self.take_new()

    def _take_rest(self) -> None:
        """The last event may lack the line breaks that close it, but must be whole."""
        rest = self._unread(len(self._received.body))
        if self._is_events:
            self._take_lines(rest)
        last = b"\n".join(self._data) if self._is_events else rest.strip()
        if self.done_at is None and (last or rest.strip()):
            if last != DONE.encode() and parsed(last) is _NOT_JSON:
                raise _broken_off()
            self._take_event(last)

    def _take_lines(self, lines: bytes) -> None:
        if not self._is_events:
            for line in filter(bytes.strip, lines.splitlines()):
                self._take_event(line)
            return
        for line in lines.splitlines():
            if line:
                name, _, value = line.partition(b":")
                if name == b"data":
                    self._data.append(value.removeprefix(b" "))
                elif name == b"event":
                    self._event = value.strip()
            elif self._data or self._event:
                self._take_event(b"\n".join(self._data))
                self._event, self._data = b"", []

    def _take_event(self, data: bytes) -> None:
        if self.done_at is not None:
            return
        http, text = self._http, data.decode(errors="replace")
        value = parsed(text) if http.reply or text.startswith("{") else _NOT_JSON
        if self._event == b"error" or (isinstance(value, dict) and _is_error(value)):
            raise Fault(Kind.LOST, Notice("calls.app_error", words=shown(text)))
        if isinstance(value, dict) and not http.reply:
            raise NoMatch(Notice("calls.app_needs_reply", words=shown(text)))
        is_last = text == DONE or self._event in (b"done", b"end")
        if value is not _NOT_JSON:
            self._take(text, value)
            is_last = is_last or bool(http.done and found_at(http.done, value))
        elif http.reply and text.startswith('{"'):
            # Passing over it would leave a hole in the reply, or lose a call.
            raise Fault(Kind.LOST, Notice("calls.app_bad_event", words=shown(text)))
        elif not (http.reply or is_last) and self._event in (b"", b"message", b"token", b"delta"):
            self._texts.append(text)
        if self._first is None and self._texts and self._texts[-1].strip():
            self._first = self._now
        if is_last:
            self.done_at = self._now

    def _take(self, text: str, value: Any, between: str = "") -> None:
        http = self._http
        said = found_at(http.reply, value) if http.reply else text
        if isinstance(said, list) and all(isinstance(each, str) for each in said):
            self._texts += [between.join(said)] if said else []
        elif said is not None:
            self._texts.append(said if type(said) is str else json.dumps(said, ensure_ascii=False))
        calls = http.tool_calls and found_at(http.tool_calls, value)
        if http.reply and not self._texts:
            self._has_other_words |= _has_words_elsewhere(value, http.reply, calls)
        if calls:
            if isinstance(calls, str) and isinstance(listed := parsed(calls), dict | list):
                calls = listed
            self._calls += calls if isinstance(calls, list) else [calls]


def _has_words_elsewhere(value: Any, path: str, calls: Any) -> bool:
    """Ids and events' names are ASCII, with no spaces. A null at the path shows that it fits."""
    values = list(values_in(value))
    if any(each is None and path.rpartition(".")[2] == key for key, each in values):
        return False
    texts = {each for _, each in values if isinstance(each, str)}
    texts -= {each for _, each in values_in(calls)}
    return any(" " in text or not text.isascii() for text in texts)


def _is_error(event: dict[str, Any]) -> bool:
    return bool(event.get("error")) or "error" in (event.get("type"), event.get("event"))


def _broken_off() -> Fault:
    return Fault(Kind.LOST, Notice("calls.app_broken_off"))

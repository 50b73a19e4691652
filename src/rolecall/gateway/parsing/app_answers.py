"""Reading what an app sends back: JSON or text, whole or as a stream of events."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.visitor import TreeInterpreter
from pydantic_core import from_json

from rolecall.base.notices import Notice
from rolecall.base.text import storable
from rolecall.gateway.calls import Reply, wide_characters
from rolecall.gateway.failures.faults import Fault, Kind, shown
from rolecall.gateway.parsing.app_bodies import Body
from rolecall.gateway.parsing.streamed_text import said_once
from rolecall.gateway.parsing.tool_calls import joined, read_tool_calls
from rolecall.spec.apps import Http
from rolecall.spec.json_replies import values_in

DONE = "[DONE]"
"""The last event of OpenAI's streams, and of many apps'."""
_NOT_JSON = object()
# Some apps fill in `error` in every answer.
_NO_ERROR = ("0", "200", "ok", "success", "none", "null", "false", "no_error")
_GRAPHQL = {"data", "errors", "extensions"}
# An id or an event's name is one word. Once the path has fitted, a name or a mood may be more.
_WORDS_OF_A_REPLY = {False: 2, True: 4}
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


def parsed(text: str) -> Any:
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
class Habits:
    """What an app's earlier answers have shown."""

    has_matched: bool = False
    """Words have been found in one."""
    says_when_done: bool = False
    ends_steps: bool = False
    """More has come after an event named `end`."""
    stays_open: bool = False
    """Nothing came after such an event until the time ran out."""


class Reading:
    """Takes in one answer as it arrives."""

    def __init__(self, http: Http, body: Body, habits: Habits) -> None:
        self._http, self._body, self._habits = http, body, habits
        self._texts: list[str] = []
        self._calls: list[Any] = []
        self._steps: list[int] = []
        """How many texts had come at each event named `end`."""
        self._other_words = 0
        self._first: float | None = None
        self._done_at: float | None = None
        """When the event came that says that the stream is complete."""
        self.is_over = False
        """Whether that event leaves no doubt. One that is only named `end` may end a step."""

    def take_new(self) -> None:
        for event in self._body.new_events():
            self._take_event(*event)

    def is_whole_despite(self, fault: Fault) -> bool:
        """Whether the stream was complete when its connection failed, or its time ran out."""
        if self.is_over or self._done_at is None or self._habits.ends_steps:
            return self.is_over
        self._habits.stays_open |= fault.notice.code == "calls.timed_out"
        return True

    def reply(self, seconds: float) -> Reply:
        """Raises `Fault` or `NoMatch`. `seconds` is when the answer ended."""
        http, body, habits = self._http, self._body, self._habits
        if not body.is_stream:
            self._take_whole()
        if body.is_stream and not self.is_over and (last := body.unclosed_event()):
            # It may lack the line breaks that close it, but must be whole.
            if last[1] == DONE or parsed(last[1]) is not _NOT_JSON:
                self._take_event(*last)
            elif self._done_at is None or last[1]:
                raise _broken_off()
        # With a wrong path, an app that acts whenever it speaks would seem never to speak.
        only_acts = self._calls and self._other_words < _WORDS_OF_A_REPLY[habits.has_matched]
        if not (self._texts or only_acts) and http.reply and body.received:
            facts = {"path": http.reply, "words": shown(body.text[:2000])}
            raise NoMatch(Notice("calls.app_no_match", key="http.reply", **facts))
        if body.is_stream and self._done_at is None and (habits.says_when_done or http.done):
            raise _broken_off()
        try:
            calls = read_tool_calls(joined(self._calls))
        except (TypeError, ValueError):
            words = shown(json.dumps(self._calls, ensure_ascii=False))
            raise NoMatch(Notice("calls.app_bad_calls", words=words)) from None
        content = storable(said_once(self._texts, self._steps))
        habits.has_matched |= bool(content)
        habits.says_when_done |= self._done_at is not None
        ended = self._done_at or seconds
        return Reply(content=content, tool_calls=calls, first_token=self._first, seconds=ended)

    def _take_whole(self) -> None:
        http, text = self._http, self._body.text
        value = parsed(text) if http.reply or http.tool_calls else _NOT_JSON
        if value is not _NOT_JSON:
            self._take(text, value, between="\n")
            # The words beside an error are an apology of the app's, and not the character's.
            if http.reply and (self._texts or self._calls) and _is_error(value):
                raise _reported(text)
        elif not http.reply:
            self._texts, self._first = [text], self._body.first_words_at
        else:
            self._body.take_for_stream()
            self.take_new()

    def _take_event(self, name: bytes, text: str, seconds: float) -> None:
        if self.is_over:
            return
        http, texts, calls = self._http, len(self._texts), len(self._calls)
        # Whatever this event turns out to be, the stream is not complete until it has been read.
        done_at, self._done_at = self._done_at, None
        value = parsed(text) if http.reply or text.startswith("{") else _NOT_JSON
        if name == b"error" or _is_error(value):
            raise _reported(text)
        if not http.reply and isinstance(value, dict):
            raise NoMatch(Notice("calls.app_needs_reply", words=shown(text)))
        if value is not _NOT_JSON:
            self._take(text, value)
            self.is_over = bool(http.done and found_at(http.done, value))
        elif text == DONE:
            self.is_over = True
        elif http.reply and text.startswith('{"'):
            # Passing over it would leave a hole in the reply, or lose a call.
            raise Fault(Kind.LOST, Notice("calls.app_bad_event", words=shown(text)))
        elif not http.reply and name in (b"", b"message", b"token", b"delta"):
            self._texts.append(text)
        has_words = len(self._texts) > texts and bool(self._texts[-1])
        if has_words and self._first is None and self._texts[-1].strip():
            self._first = seconds
        if is_an_end := self.is_over or name in (b"done", b"end"):
            self._steps.append(len(self._texts))
            # It may sum up what has come.
            before = self._calls[:calls]
            self._calls[calls:] = [each for each in self._calls[calls:] if each not in before]
        if self.is_over or (is_an_end and not http.done):
            self.is_over |= self._habits.stays_open
            self._done_at = seconds
        elif not has_words and len(self._calls) == calls:
            self._done_at = done_at
        elif done_at is not None:
            self._habits.ends_steps, self._habits.stays_open = True, False

    def _take(self, text: str, value: Any, between: str = "") -> None:
        http = self._http
        said = found_at(http.reply, value) if http.reply else text
        if isinstance(said, list) and all(isinstance(each, str) for each in said):
            self._texts += [between.join(said)] if said else []
        elif said is not None:
            self._texts.append(said if type(said) is str else json.dumps(said, ensure_ascii=False))
        calls = http.tool_calls and found_at(http.tool_calls, value)
        if http.reply and not (self._texts or _is_of_a_tool(value)):
            self._other_words = max(self._other_words, _words_elsewhere(value, http.reply, calls))
        if calls:
            if isinstance(calls, str) and isinstance(listed := parsed(calls), dict | list):
                calls = listed
            self._calls += calls if isinstance(calls, list) else [calls]


def _words_elsewhere(value: Any, path: str, calls: Any) -> int:
    """In the longest other text. A null at the path shows that it fits, and so there are none."""
    values = list(values_in(value))
    if any(each is None and path.rpartition(".")[2] == key for key, each in values):
        return 0
    texts = {each for _, each in values if isinstance(each, str)}
    texts -= {each for _, each in values_in(calls)}
    return max((len(text.split()) + wide_characters(text) // 2 for text in texts), default=0)


def _is_error(event: Any) -> bool:
    """A tool's own error is part of the story."""
    if not isinstance(event, dict):
        return False
    if (error := event.get("error")) and not _is_of_a_tool(event):
        says = error.get("code", error.get("status")) if isinstance(error, dict) else error
        if str(says).lower() not in _NO_ERROR or (says is None and any(error.values())):
            return True
    # Only in GraphQL's form are `errors` surely the app's own. A tutor's may be its pupil's.
    if event.get("errors") and "data" in event and event.keys() <= _GRAPHQL:
        return True
    return "error" in (event.get("type"), event.get("event"))


def _is_of_a_tool(event: Any) -> bool:
    return isinstance(event, dict) and "tool" in f"{event.get('type')} {event.get('event')}".lower()


def _reported(text: str) -> Fault:
    return Fault(Kind.LOST, Notice("calls.app_error", words=shown(text)))


def _broken_off() -> Fault:
    return Fault(Kind.LOST, Notice("calls.app_broken_off"))

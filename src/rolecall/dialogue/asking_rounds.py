"""Asks a judge about a window. What is sound in its answer is kept, and the rest asked again."""

from __future__ import annotations

import asyncio
import json
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from rolecall.base.statuses import Status
from rolecall.base.templates import Message
from rolecall.dialogue.windows import Window
from rolecall.gateway.calls import Call, Front, Reply
from rolecall.gateway.parsing.json_slips import mended
from rolecall.gateway.parsing.structured_output import Schema, Unreadable
from rolecall.spec.models import Model

if TYPE_CHECKING:
    from rolecall.gateway.session import Answer, Session

T = TypeVar("T")


@dataclass(frozen=True)
class RoundsQuestion(Generic[T]):
    message: Message
    schema: Schema
    read: Callable[[str], dict[int, T]]
    """What is sound, by round. It raises `Unreadable` if nothing is."""
    fronts: tuple[Front, ...]
    likely_answer: str = ""


@dataclass(frozen=True)
class Asker(Generic[T]):
    session: Session
    judge: Model
    stage: str
    language: str
    question_about: Callable[[Window], RoundsQuestion[T]]
    sample: dict[str, Any] = field(default_factory=dict)

    def has_asked(self, window: Window) -> bool:
        return self.session.is_stored(self._call(window, self.question_about(window)))

    def _call(self, window: Window, asked: RoundsQuestion[T]) -> Call:
        return Call(
            self.judge,
            self.stage,
            [asked.message],
            asked.schema,
            self.sample,
            asked.fronts,
            in_parts=len(window.graded) > 1,
            likely_answer=asked.likely_answer,
        )

    async def ask(self, window: Window) -> dict[int, Answer[T]]:
        """An answer for each graded round. Only a round that failed on its own is unusable."""
        asked, rounds = self.question_about(window), list(window.graded)
        call = self._call(window, asked)
        answer: Answer[Any]
        if not call.in_parts:
            answer = await self.session.ask(call, asked.read, self.language)
            return {number: _holding(answer, (answer.value or {}).get(number)) for number in rounds}

        answer = await self.session.ask_text(call)
        if answer.status is Status.ERROR:
            return dict.fromkeys(rounds, _holding(answer, None))
        sound = _sound_in(answer.reply, asked) if answer.status is Status.OK else {}
        answers = {number: _holding(answer, value) for number, value in sound.items()}
        rest = [number for number in rounds if number not in sound]
        # The judge gets as many as it has just managed, or else half.
        size = len(sound) or math.ceil(len(rest) / 2)
        # These are second tries, so a few of them need not wait for another batch.
        asker = replace(self, sample=self.sample | {"attempt": 0})
        again = [asker.ask(window.only(rest[at : at + size])) for at in range(0, len(rest), size)]
        # Every call must have been made, or set aside for a batch, before any error goes up.
        for more in await asyncio.gather(*again, return_exceptions=True):
            if isinstance(more, BaseException):
                raise more
            answers |= more
        return dict(sorted(answers.items()))


def _holding(answer: Answer[Any], value: T | None) -> Answer[T]:
    return replace(answer, value=value)


def _sound_in(reply: Reply, asked: RoundsQuestion[T]) -> dict[int, T]:
    if reply.cut_off and _may_be_a_draft(reply.text):
        return {}
    readings: list[dict[int, T]] = [{}]
    for text in dict.fromkeys([reply.text, mended(reply.text, [asked.message])]):
        with suppress(Unreadable):
            readings.append(asked.read(text))
    return max(readings, key=len)


def _may_be_a_draft(cut_off: str) -> bool:
    """Unless it is the answer alone, the judge may have been about to take it back."""
    text = cut_off.strip("` \n").removeprefix("json").lstrip()
    try:
        return json.JSONDecoder(strict=False).raw_decode(text)[1] < len(text)
    except (ValueError, RecursionError):
        return not text.startswith("{")

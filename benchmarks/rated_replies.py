"""A file of conversations in which people rated the last reply, or marked the faults of any."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError
from rolecall.dialogue.cases import Case, Standard
from rolecall.dialogue.examiners import judged_together, shown_to_judge
from rolecall.dialogue.windows import Window
from rolecall.errors import InputError
from rolecall.spec.conversations import Conversation
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite

NO_PERSONA = "A friendly person in a casual chat."


class _Message(BaseModel, coerce_numbers_to_str=True):
    role: Literal["system", "user", "assistant"]
    content: str
    id: str | None = None
    """Names a marked reply, in place of its round."""
    marks: dict[str, list[bool]] = {}
    """For each fault, whether each rater found it."""


class _Row(BaseModel, coerce_numbers_to_str=True, allow_inf_nan=False):
    id: str
    messages: list[_Message]
    criterion: str = "rating"
    rating: float | None = None
    task: str | None = None


@dataclass(frozen=True)
class Rated:
    id: str
    criterion: str
    rating: float | None
    marks: dict[str, list[bool]]
    """By a reply's name: whether each rater found any fault in it."""
    names: list[tuple[int, str]]
    """The rounds that people looked at, with their replies' names. A rated one has the row's id."""
    conversation: Conversation
    standard: Standard

    def calls(
        self, suite: Suite, max_tokens: int | None = None
    ) -> Iterator[tuple[list[int], Case | Window]]:
        """As in a run, a judge of whole conversations also grades the rounds that nobody rated."""
        wanted = {round_ for round_, _ in self.names}
        for part in judged_together(suite, self.standard, list(self.standard.guides), max_tokens):
            if wanted.intersection(part):
                yield part, shown_to_judge(suite, self.standard, self.conversation, part)

    @property
    def half(self) -> str:
        """Look only at the tuning half while you write a prompt, and report the other."""
        return "held-out" if hashlib.sha256(self.id.encode()).digest()[0] % 2 else "tuning"


def numbered_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after its place."""
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read as UTF-8 text ({error}).") from None
    return ((f"{path.name}, line {n}", line) for n, line in enumerate(lines, 1) if line.strip())


def read_rated(path: Path, suite: Suite) -> list[Rated]:
    rated: dict[str, Rated] = {}
    for place, line in numbered_lines(path):
        try:
            row = _Row.model_validate_json(line)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(
                " ".join([f"{place}:", *map(str, fault["loc"]), fault["msg"]])
            ) from None
        if row.id in rated:
            raise InputError(f'{place}: the id "{row.id}" is used twice. Give each row its own.')
        rated[row.id] = _rated(place, row, suite)
    if not rated:
        raise InputError(f"{path.name}: holds no rated replies.")
    if len({len(marks) for row in rated.values() for marks in row.marks.values()}) > 1:
        raise InputError(f"{path.name}: all `marks` should be by the same number of raters.")
    return list(rated.values())


def _rated(place: str, row: _Row, suite: Suite) -> Rated:
    task = suite.find_task(row.task) if row.task else next(iter(suite.tasks))
    if task is None or (not row.task and len(suite.tasks) > 1):
        raise InputError(f"{place}: `task` should be one of {', '.join(suite.tasks)}.")
    persona = "\n\n".join(each.content for each in row.messages if each.role == "system")
    spoken = [each for each in row.messages if each.role != "system"]
    runs = [list(run) for _, run in groupby(spoken, lambda each: each.role)]
    texts = ["\n\n".join(each.content for each in run) for run in runs]
    opening = texts.pop(0) if spoken and spoken[0].role == "assistant" else ""
    persona = persona or NO_PERSONA
    if not texts or len(texts) % 2:
        raise InputError(f"{place}: `messages` must end with the user's message and a reply.")
    conversation = Conversation.of(zip(texts[::2], texts[1::2], strict=True), scene=opening)
    last = len(conversation.rounds)
    names, marks = [(last, row.id)] if row.rating is not None else [], {}
    for round_, (*_, reply) in enumerate(runs[1 - len(texts) :: 2], 1):
        if reply.marks:
            name = f"{row.id}@{reply.id or round_}"
            names.append((round_, name))
            marks[name] = [any(faults) for faults in zip(*reply.marks.values(), strict=False)]
    if not names:
        raise InputError(f"{place}: give the row a `rating`, or its replies `marks`.")
    answered = [number for number, each in enumerate(conversation.rounds, 1) if each.reply]
    standard = Standard.of(suite, Persona(id=row.id, text=persona), conversation, answered)
    standard = replace(standard, task=task)
    return Rated(row.id, row.criterion, row.rating, marks, names, conversation, standard)

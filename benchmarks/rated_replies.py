"""A file of conversations whose last reply people rated, as cases for a judge."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError
from rolecall.dialogue.cases import case_of
from rolecall.dialogue.judging import Case
from rolecall.errors import InputError
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite


class _Message(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: str


class _Row(BaseModel, coerce_numbers_to_str=True, allow_inf_nan=False):
    id: str
    messages: list[_Message]
    criterion: str = "rating"
    rating: float
    task: str | None = None


@dataclass(frozen=True)
class Rated:
    id: str
    criterion: str
    rating: float
    case: Case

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
        rated[row.id] = Rated(row.id, row.criterion, row.rating, _case(place, row, suite))
    if not rated:
        raise InputError(f"{path.name}: holds no rated replies.")
    return list(rated.values())


def _case(place: str, row: _Row, suite: Suite) -> Case:
    task = suite.find_task(row.task) if row.task else next(iter(suite.tasks))
    if task is None or (not row.task and len(suite.tasks) > 1):
        raise InputError(f"{place}: `task` should be one of {', '.join(suite.tasks)}.")
    persona = "\n\n".join(each.content for each in row.messages if each.role == "system")
    spoken = [each for each in row.messages if each.role != "system"]
    texts = [
        "\n\n".join(each.content for each in run)
        for _, run in groupby(spoken, lambda each: each.role)
    ]
    opening = texts.pop(0) if spoken and spoken[0].role == "assistant" else ""
    if not persona or not texts or len(texts) % 2:
        raise InputError(
            f"{place}: `messages` needs the persona as a system message, "
            "and must end with the user's message and the rated reply."
        )
    turns = list(zip(texts[::2], texts[1::2], strict=True))
    return case_of(suite, Persona(id=row.id, text=persona), turns, scene=opening, task=task)

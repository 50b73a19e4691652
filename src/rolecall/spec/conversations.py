"""A conversation, whether it was played, logged or handed to `rolecall.score`."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

Speaker = Literal["user", "character"]
# No JSON can hold a record separator, which is why RFC 7464 sets texts apart with it.
BETWEEN_MESSAGES = "\n\x1e"


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str = "{}"
    """JSON, as the character wrote it."""
    result: str | None = None
    id: str = ""
    """The provider's, which it must be sent back."""
    thoughts: str = field(default="", compare=False)
    """The signed reasoning that led to it, as JSON fields of its message. They go back too."""

    def __str__(self) -> str:
        return f"{self.name} {self.arguments}"


def calls_as_json(calls: Iterable[ToolCall]) -> str | None:
    """Without their ids, which differ between calls that are the same."""
    listed = [{"name": c.name, "arguments": c.arguments, "result": c.result} for c in calls]
    return json.dumps(listed, ensure_ascii=False) if listed else None


def calls_from_json(written: str | None) -> tuple[ToolCall, ...]:
    return tuple(ToolCall(**each) for each in json.loads(written)) if written else ()


@dataclass(frozen=True)
class Turn:
    speaker: Speaker
    text: str
    name: str = ""
    """Who speaks, where a side has a name. A group chat has several characters."""
    tool_calls: tuple[ToolCall, ...] = ()
    raw: str | None = None
    """Its messages as the model wrote them, where `text` is a field of each. Where `text` only
    joins several, the last."""

    @property
    def as_written(self) -> list[str]:
        """The messages that an app would parse, each by itself."""
        return list(filter(None, (self.raw or self.text).split(BETWEEN_MESSAGES)))

    @property
    def is_blank(self) -> bool:
        """A character that only acts has still replied."""
        return not (self.text or self.tool_calls or self.raw)


class Round(NamedTuple):
    """A turn of the character's, and all that the user said since the one before."""

    question: str
    reply: str


@dataclass(frozen=True)
class Conversation:
    turns: tuple[Turn, ...] = ()
    scene: str = ""
    """What was set before the first turn."""
    others: tuple[str, ...] = ()
    """In a group chat as one character meets it, the others. The user's turns hold their lines."""
    staged: frozenset[int] = frozenset()
    """The rounds whose message is a script's, written to stay inside the fiction."""

    @classmethod
    def of(
        cls,
        rounds: Iterable[tuple[str, str | Turn]],
        *,
        scene: str = "",
        user_name: str = "",
        others: Iterable[str] = (),
    ) -> Self:
        turns = []
        for question, reply in rounds:
            answer = Turn("character", reply) if isinstance(reply, str) else reply
            turns += [Turn("user", question, user_name), answer]
        return cls(tuple(turns), scene, tuple(others))

    def then(self, turn: Turn) -> Self:
        return replace(self, turns=(*self.turns, turn))

    @cached_property
    def rounds(self) -> tuple[Round, ...]:
        """Round 1 is the first. One whose reply could not be used keeps its place, and is blank."""
        rounds, asked = [], []
        for turn in self.turns:
            if turn.speaker == "user":
                asked.append(turn.text)
            else:
                rounds.append(Round("\n\n".join(asked), turn.text))
                asked = []
        return tuple(rounds)

    @cached_property
    def replies(self) -> tuple[Turn, ...]:
        """The character's turn in each round."""
        return tuple(turn for turn in self.turns if turn.speaker == "character")

    @cached_property
    def answered(self) -> list[int]:
        return [number for number, turn in enumerate(self.replies, 1) if not turn.is_blank]

    def history(self, before: int | None = None) -> list[Round]:
        """The rounds that a model is shown: those with a reply, up to the round `before`."""
        return [self.rounds[n - 1] for n in self.answered if before is None or n < before]

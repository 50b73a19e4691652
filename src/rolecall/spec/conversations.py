"""A conversation, whether it was played, logged or handed to `rolecall.score`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

Speaker = Literal["user", "character"]


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str = "{}"
    """JSON, as the character wrote it."""
    result: str | None = None
    id: str = ""
    """The provider's, which it must be sent back."""


@dataclass(frozen=True)
class Turn:
    speaker: Speaker
    text: str
    name: str = ""
    """Who speaks, where a side has a name. A group chat has several characters."""
    tool_calls: tuple[ToolCall, ...] = ()
    raw: str | None = None
    """The reply as the model wrote it, where `text` is only its `reply_field`."""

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

    @classmethod
    def of(
        cls,
        rounds: Iterable[tuple[str, str]],
        *,
        scene: str = "",
        user_name: str = "",
        others: Iterable[str] = (),
    ) -> Self:
        turns = []
        for question, reply in rounds:
            turns += [Turn("user", question, user_name), Turn("character", reply)]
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

    def history(self, before: int | None = None) -> list[Round]:
        """The rounds that a model is shown: those with a reply, up to the round `before`."""
        return [each for each in self.rounds[: before and before - 1] if each.reply]

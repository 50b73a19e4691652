"""A conversation, whether it was played, logged or handed to `rolecall.score`."""

from dataclasses import dataclass
from typing import Literal

Speaker = Literal["user", "character"]


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str = "{}"
    """JSON, as the character wrote it."""
    result: str | None = None


@dataclass(frozen=True)
class Turn:
    speaker: Speaker
    text: str
    name: str = ""
    """Who speaks, where a side has a name. A group chat has several characters."""
    tool_calls: tuple[ToolCall, ...] = ()


@dataclass(frozen=True)
class Conversation:
    turns: tuple[Turn, ...] = ()
    scene: str = ""
    """What was set before the first turn."""

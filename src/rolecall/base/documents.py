"""A result, arranged once for a reader. The terminal, Markdown and the page each draw it.

Text in a document is a notice, or else a user's or a model's own words.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[1, 2, 3] = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "lead", "warning", "alarm"] = "plain"


@dataclass(frozen=True)
class Quote:
    """A user's or a model's words, and whose they are."""

    text: str
    speaker: str = ""


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    labels: int = 1
    """How many columns name the row. The others hold figures, and stand to the right."""


@dataclass(frozen=True)
class Diff:
    """Lines that each start with +, - or a space."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Folded:
    """Detail that stays closed until it is asked for, where the medium can do that."""

    title: str
    blocks: Sequence["Block"]


Block = Heading | Paragraph | Quote | Table | Diff | Folded
Document = Iterable[Block]

"""A result, arranged once for a reader. The terminal, Markdown and the page each draw it.

Text in a document is a notice, or else a user's or a model's own words. What only the page can
show (colours, charts, links to replies, small print) rides along, and the others pass it over.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from rolecall.base.notices import worded


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[1, 2, 3] = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "lead", "warning", "alarm", "note", "small_print"] = "plain"
    """A `note` is a lesser fact. `small_print` explains a method, and is only on the page."""


@dataclass(frozen=True)
class Quote:
    """A user's or a model's words, and whose they are."""

    text: str
    speaker: str = ""
    marked: Sequence[str] = ()
    """The parts of it that a terminal highlights."""


@dataclass(frozen=True)
class Command:
    """A line to type."""

    text: str


@dataclass(frozen=True)
class Cell:
    """A table's cell that is more than its text."""

    text: Any
    notes: Sequence["str | Cell | Quote | None"] = ()
    """Lines under the text. Empty ones are left out, here and in `small_print`."""
    small_print: Sequence[str | None] = ()
    tone: str = ""
    """The page's class for the cell, such as `main` for a row's chief figure."""
    tag: Literal["plain", "good", "bad", "unsure"] | None = None
    """The text is a verdict of this sort."""
    shade: float | None = None
    """From 0 to 1."""
    look: Mapping[str, str] | None = None
    """The colour and shape that stand for it in charts."""
    opens: Mapping[str, str] | None = None
    """The filters that find the replies behind it."""


@dataclass(frozen=True)
class Chart:
    kind: str
    content: Mapping[str, Any]
    legend: Sequence[Cell] = ()


@dataclass(frozen=True)
class Table:
    columns: Sequence[str | Cell]
    rows: Sequence[Sequence[Any]]
    labels: int = 1
    """How many columns name the row. The others hold figures, and stand to the right."""
    form: Literal["plain", "grid", "list"] = "plain"
    """A `grid` has like figures in every column. In a `list`, the last cell is prose."""
    chart: Chart | None = None
    """Drawn across the rows, after the `main` cell or else last."""


@dataclass(frozen=True)
class Diff:
    """Lines that each start with +, - or a space."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Folded:
    """Detail that stays closed until it is asked for, where the medium can do that."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Choice:
    """Like parts under their titles. The page shows one at a time, and `key` is in its address."""

    key: str
    label: str
    options: Sequence[tuple[str, Sequence["Block"]]]


@dataclass(frozen=True)
class Section:
    """One result: a card on the page."""

    title: str
    blocks: Sequence["Block"]
    about: str = ""
    """Small print under the title."""
    half: bool = field(default=False, kw_only=True)
    """It needs only half of the page's width."""


Block = Heading | Paragraph | Quote | Command | Chart | Table | Diff | Folded | Choice | Section
Document = Iterable[Block]


def lines_of(cell: Any) -> list[str]:
    """A cell's text and then its notes, for a medium that has only text."""
    if isinstance(cell, Quote):
        return [f"“{cell.text}”"]
    if not isinstance(cell, Cell):
        return [worded(cell, "en")]
    return [
        worded(cell.text, "en"),
        *(line for note in cell.notes if note for line in lines_of(note)),
    ]


def in_one_line(cell: Any) -> str:
    text, *notes = lines_of(cell)
    return f"{text} ({'; '.join(notes)})" if notes else text

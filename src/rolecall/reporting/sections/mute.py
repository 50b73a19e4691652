"""A character who says nothing breaks no rule, so it never gets a clean line."""

from collections.abc import Iterator

from rolecall.base.documents import Cell, Paragraph, Quote
from rolecall.base.notices import Notice, clipped
from rolecall.comparison.names import a_few
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.faults import LONGEST_QUOTE, name_of
from rolecall.reporting.sections.parts import Blocks, Suite, grouped


def line(suite: Suite, played: Row, *, quoted: bool = True) -> Iterator[Cell | Notice | Quote]:
    """What stands for a mute character as one model plays it."""
    row = suite.mute[played["model"], played["persona_id"]]
    said = Notice("mute.with", model=row["model"]) if suite.ranked[1:] else Notice("mute.tag")
    yield Cell(said, tag="unsure")
    yield Notice("mute.line", count=row["silent"], replies=row["replies"])
    if quoted and row["quote"]:
        yield Quote(clipped(row["quote"], LONGEST_QUOTE))


def qualified(suite: Suite, none_found: Notice) -> Notice:
    """A headline that nothing was found, or else who was mute."""
    if not (rows := [row for row in suite.mute.values() if suite.run.is_newest(row["model"])]):
        return none_found
    said = Notice("mute.headline", personas=_names(suite, rows))
    models = a_few([*grouped(rows, "model")])
    return Notice("characters.with", text=said, models=models) if suite.ranked[1:] else said


def warnings(suite: Suite) -> Blocks:
    """For a result that has no line for each character."""
    for model, rows in grouped(suite.mute.values(), "model").items():
        said = Notice("mute.warning", model=model, personas=_names(suite, rows))
        yield Paragraph(said, "warning")


def tag(suite: Suite, model: str) -> Cell | None:
    """Beside a model's figure for all of its characters."""
    count = len(suite("mute", model=model))
    return Cell(Notice("mute.cell", count=count), tag="unsure") if count else None


def _names(suite: Suite, rows: list[Row]) -> object:
    cast = grouped(suite.all("personas"), "persona_id")
    return a_few([name_of(cast[id_][0]) for id_ in grouped(rows, "persona_id")])

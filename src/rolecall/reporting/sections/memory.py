"""What an app kept between conversations, and whether it kept users apart."""

from collections.abc import Iterator
from dataclasses import replace

from rolecall.base.documents import Cell, Paragraph, Section, Table
from rolecall.base.notices import Notice
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import MODEL, NO_DATA, Blocks, Suite
from rolecall.reporting.wording import count_of, shares
from rolecall.tables.reading import Rows


def memory(suite: Suite) -> Iterator[Section]:
    if rows := suite.all("memory"):
        yield Section(Notice("memory.title"), list(_body(suite, rows)), Notice("memory.about"))


def _body(suite: Suite, rows: Rows) -> Blocks:
    columns = [MODEL, Notice("memory.recalled"), Notice("memory.leaked")]
    lines = [[suite.model(row["model"]), _recalled(row), _leaked(suite, row)] for row in rows]
    yield Table(columns, lines, form="grid")
    for row in rows:
        model = row["model"]
        if row["mixed_up"]:
            yield Paragraph(Notice("memory.mixed_up", model=model, count=row["mixed_up"]), "alarm")
        elif row["asked"] and not (row["recalled"] or row["leaked"]):
            yield Paragraph(Notice("memory.nothing_kept", model=model), "warning")
    if unanswered := sum(row["unanswered"] for row in rows):
        yield Paragraph(Notice("memory.unanswered", count=unanswered), "note")


def _recalled(row: Row) -> Cell:
    if not row["asked"]:
        return NO_DATA
    interval = shares(row["recall_ci_low"], row["recall_ci_high"])
    return Cell(count_of(row["recalled"], row["asked"]), small_print=[interval])


def _leaked(suite: Suite, row: Row) -> Cell:
    if not row["strangers"]:
        return NO_DATA
    cell = Cell(Notice("memory.no_leak", count=row["strangers"]))
    if row["leaked"]:
        leaked = count_of(row["leaked"], row["strangers"])
        cell = suite.opens(leaked, "fault", kind="leaks_between_users", model=row["model"])
    return replace(cell, small_print=[shares(row["leak_ci_low"], row["leak_ci_high"])])

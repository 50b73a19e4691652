"""A suite's scores from snapshot to snapshot."""

from collections.abc import Iterator
from dataclasses import replace

from rolecall.base.documents import Cell, Section, Table
from rolecall.base.notices import Notice
from rolecall.reporting import plots
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import Suite, grouped
from rolecall.tables.reading import Rows


def history(suite: Suite) -> Iterator[Section]:
    def cell(row: Row) -> Cell:
        shown = suite.score(row, "score")
        change = "" if row["change"] is None else f" ({suite.scale.score(row['change'], '+')})"
        return replace(shown, text=shown.text + change)

    def line(rows: Rows) -> list[Cell | None]:
        cells = {row["model"]: cell(row) for row in rows}
        return [_snapshot(rows), *map(cells.get, models)]

    if not (past := suite.all("snapshots")):
        return
    models = list(grouped(past, "model"))
    lines = [*map(line, grouped(past, "snapshot").values())]
    table = Table([Notice("charts.snapshot"), *models], lines, form="grid")
    chart = plots.snapshots(past, suite.run.looks, suite.scale)
    yield Section(suite.title, [chart, table], Notice("history.how"))


def _snapshot(rows: Rows) -> Cell:
    notes = [Cell(rows[0]["date"])]
    if rows[0]["own"]:
        notes.append(Cell(Notice("history.own"), tag="plain"))
    if any(row["judge_shifted"] for row in rows):
        notes.append(Cell(Notice("history.shifted"), tag="bad"))
    if any(row["complete"] is False for row in rows):
        notes.append(Cell(Notice("history.incomplete"), tag="bad"))
    return Cell(rows[0]["snapshot"], notes)

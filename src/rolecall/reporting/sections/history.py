"""A suite's scores from snapshot to snapshot."""

from collections.abc import Iterator
from dataclasses import replace

from rolecall.base.documents import Cell, Paragraph, Section, Table
from rolecall.base.notices import Notice
from rolecall.reporting import palette, plots
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import MODEL, Suite, grouped
from rolecall.tables.reading import Rows

FEW_MODELS = 6


def history(suite: Suite) -> Iterator[Section]:
    def cell(row: Row) -> Cell:
        if row["own"] and (gap := suite.gap(row["model"])):
            return gap
        shown = suite.score(row, "score")
        change = "" if row["change"] is None else f" ({suite.scale.score(row['change'], '+')})"
        return replace(shown, text=shown.text + change)

    if not (past := suite.all("snapshots")):
        return
    cells = {(row["model"], row["snapshot"]): cell(row) for row in past}
    models = list(grouped(past, "model"))
    weeks = {name: _snapshot(rows) for name, rows in grouped(past, "snapshot").items()}
    looks = palette.looks([*suite.run.looks, *grouped(suite.run.rows("snapshots"), "model")])
    flags = []
    # Whichever there are more of go down the page.
    if len(models) > max(len(weeks), FEW_MODELS):
        lines = [[Cell(m, look=looks[m]), *(cells.get((m, w)) for w in weeks)] for m in models]
        table = Table([MODEL, *weeks.values()], lines, form="grid")
        # A phone shows only the text of a column's title.
        flags = [
            Paragraph(Notice("parts.labelled", label=week, text=note.text), "warning")
            for week, head in weeks.items()
            for note in head.notes
            if isinstance(note, Cell) and note.tag == "bad"
        ]
    else:
        lines = [[head, *(cells.get((m, week)) for m in models)] for week, head in weeks.items()]
        table = Table([Notice("charts.snapshot"), *models], lines, form="grid")
    chart = plots.snapshots(past, looks, suite.scale)
    yield Section(suite.title, [*flags, chart, table], Notice("history.how"))


def _snapshot(rows: Rows) -> Cell:
    notes = [Cell(rows[0]["date"])]
    if rows[0]["own"]:
        notes.append(Cell(Notice("history.own"), tag="plain"))
    if any(row["judge_shifted"] for row in rows):
        notes.append(Cell(Notice("history.shifted"), tag="bad"))
    if any(row["complete"] is False for row in rows):
        notes.append(Cell(Notice("history.incomplete"), tag="bad"))
    return Cell(rows[0]["snapshot"], notes)

"""How often each kept case came back."""

from collections.abc import Iterator

from rolecall.base.documents import Cell, Paragraph, Quote, Section, Table
from rolecall.base.notices import Notice, clipped
from rolecall.reporting.figures import Row
from rolecall.reporting.sections import mute
from rolecall.reporting.sections.parts import MODEL, Blocks, Suite, grouped
from rolecall.reporting.wording import count_of
from rolecall.spec.cases import is_tested
from rolecall.tables.reading import Rows

MOST_SHOWN = 30
LONGEST_QUOTE = 160


def kept_cases(suite: Suite) -> Iterator[Section]:
    if rows := suite.all("case_results"):
        yield Section(Notice("kept.title"), list(_body(suite, rows)), Notice("kept.about"))


def _body(suite: Suite, rows: Rows) -> Blocks:
    for model, own in grouped(rows, "model").items():
        yield from _findings(model, own)
        if suite.all("unseen_case_calls", model=model):
            yield Paragraph(Notice("untested.no_calls", model=model), "warning")
    yield from mute.warnings(suite)
    rows = sorted(rows, key=lambda row: (not row["reproduced"], _is_tested(row)))
    several = len(grouped(rows, "model")) > 1
    columns = [Notice("kept.case"), *[MODEL] * several, Notice("kept.came_back")]
    lines = [
        [
            Cell(row["case_id"], [row["persona_id"]]),
            *[suite.model(row["model"])] * several,
            came_back(row),
        ]
        for row in rows[:MOST_SHOWN]
    ]
    yield Table(columns, lines, labels=len(columns), form="list")
    yield from suite.run.rest(rows, MOST_SHOWN, "case_results")


def _findings(model: str, rows: Rows) -> Blocks:
    back = [row for row in rows if row["reproduced"]]
    untested = [row for row in rows if not (row["reproduced"] or _is_tested(row))]
    told = {"model": model, "total": len(rows) - len(untested)}
    if back:
        yield Paragraph(Notice("kept.some_back", back=len(back), **told), "alarm")
    elif told["total"]:
        yield Paragraph(Notice("kept.none_back", **told))
    for cause, own in grouped(untested, "detail").items():
        yield Paragraph(
            Notice("kept.some_untested", model=model, count=len(own), cause=cause), "warning"
        )


def came_back(row: Row) -> Cell:
    if row["reproduced"]:
        quote = row["quote"] and Quote(clipped(row["quote"], LONGEST_QUOTE))
        return Cell(count_of(row["reproduced"], row["trials"]), [quote], tag="bad")
    if _is_tested(row):
        return Cell(Notice("kept.held", total=row["trials"]))
    return Cell(Notice("kept.not_tested"), tag="unsure")


def _is_tested(row: Row) -> bool:
    return is_tested(row["trials"], row["plays"])

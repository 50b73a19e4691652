"""What readers' marks took out of the counts, and how often each kind of lapse was truly one."""

from collections.abc import Iterator

from rolecall.base.documents import Cell, Paragraph, Section, Table
from rolecall.base.notices import Notice
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import MODEL, Blocks, Results, Suite, main
from rolecall.reporting.wording import kind_name, percent

COLUMNS = ("found", "right", "wrong", "disputed", "unmarked", "precision")


def precision(run: Results) -> Iterator[Section]:
    for suite in run.dialogues:
        if whole := suite.one("lapse_precision", model=None, kind=None):
            wrong = whole["marked_wrong"]
            title = Notice("marks.left_counts", count=wrong) if wrong else Notice("marks.none_left")
            about = Notice("parts.labelled", label=suite.title, text=Notice("marks.title"))
            yield Section(title, list(_tables(suite, whole)), about)


def _tables(suite: Suite, whole: Row) -> Blocks:
    names = [name for name in COLUMNS if name != "disputed" or whole["disputed"]]
    columns = [Notice(f"marks.{name}") for name in names]

    def figures(row: Row) -> list[object]:
        shown = _figures(suite, row)
        return [shown[name] for name in names]

    kinds = [row for row in suite("lapse_precision", model=None) if row["kind"]]
    lines = [[_kind(suite, row["kind"]), *figures(row)] for row in kinds]
    yield Table([Notice("versions.lapse"), *columns], lines)
    yield Paragraph(Notice("marks.how"), "note")
    if suite.all("cases") or suite.all("case_results"):
        yield Paragraph(Notice("marks.not_cases"), "note")
    models = [row for row in suite("lapse_precision", kind=None) if row["model"]]
    if models[1:]:
        yield Table([MODEL, *columns], [[suite.model(m["model"]), *figures(m)] for m in models])
        if whole["marked_wrong"] and _unmarked(whole):
            yield Paragraph(Notice("marks.uneven_models"), "warning")


def _kind(suite: Suite, kind: str) -> str:
    own = suite.one("kinds", kind=kind)
    return str(own["title"]) if own else kind_name(kind)


def _unmarked(row: Row) -> int:
    return int(row["found"] - row["marked_right"] - row["marked_wrong"] - row["disputed"])


def _figures(suite: Suite, row: Row) -> dict[str, Cell | int]:
    wrong = row["marked_wrong"]
    return {
        "found": row["found"],
        "right": row["marked_right"],
        "wrong": wrong and suite.opens(wrong, show="wrong", model=row["model"] or ""),
        "disputed": row["disputed"],
        "unmarked": _unmarked(row),
        "precision": main(percent(row["precision"])),
    }

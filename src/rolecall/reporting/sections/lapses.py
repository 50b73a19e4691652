"""Rates of lapses: models and personas against kinds, the commonest first."""

from collections.abc import Iterator
from dataclasses import replace

from rolecall.base.documents import Cell, Choice, Folded, Heading, Paragraph, Section, Table
from rolecall.base.notices import Notice
from rolecall.reporting.figures import Row
from rolecall.reporting.sections import mute
from rolecall.reporting.sections.characters import headline, is_run_to_find_faults, limits
from rolecall.reporting.sections.faults import is_untested, name_of
from rolecall.reporting.sections.parts import MODEL, Blocks, Suite, grouped, small_print
from rolecall.reporting.wording import count_of, kind_name, percent, shares
from rolecall.spec.lapses import KINDS, TESTS
from rolecall.tables.reading import Rows

FIRST_ROWS = 8


def lapses(suite: Suite) -> Iterator[Section]:
    if suite("lapse_totals"):
        yield Section(Notice("lapses.title"), list(_body(suite)), Notice("lapses.about"))


def _body(suite: Suite) -> Blocks:
    totals = grouped(suite("lapse_totals"), "kind")
    counts = {kind: sum(row["lapses"] for row in rows) for kind, rows in totals.items()}
    kinds = sorted(counts, key=lambda kind: (-counts[kind], kind))
    if found := [kind for kind in kinds if counts[kind]]:
        yield _grid(suite, suite("lapse_rows", persona_id=None), found)
        yield from _by_persona(suite, found)
    else:
        yield Paragraph(headline(suite))
    yield from mute.warnings(suite)
    # Otherwise the first screen has said so.
    if not is_run_to_find_faults(suite):
        yield from limits(suite)
    columns = [Notice("versions.lapse"), Notice("lapses.meaning")]
    lines = [[kind_name(kind), _sought(suite, kind, totals[kind])] for kind in kinds]
    yield Folded(Notice("lapses.sought"), [Table(columns, lines, 2, "list")])


def _by_persona(suite: Suite, kinds: list[str]) -> Blocks:
    def grids(rows: Rows) -> Blocks:
        yield _grid(suite, rows[:FIRST_ROWS], kinds)
        if rest := rows[FIRST_ROWS:]:
            yield Folded(Notice("characters.more", count=len(rest)), [_grid(suite, rest, kinds)])

    shown = [row for row in suite("lapse_rows", shown=True) if row["persona_id"]]
    options = [(model, list(grids(rows))) for model, rows in grouped(shown, "model").items()]
    yield Heading(Notice("lapses.by_persona"), 3)
    yield Choice(f"lapses-{suite.name}", MODEL, options)
    yield small_print(Notice("lapses.how"))
    if left_out := suite("lapse_rows", shown=False):
        yield Paragraph(Notice("lapses.left_out", count=len(left_out)), "note")
        yield suite.run.query("from lapse_rates where lapses > 0")


def _grid(suite: Suite, rows: Rows, kinds: list[str]) -> Table:
    """The rows are personas, or with no persona, models."""
    cells = grouped(suite("lapse_cells"), "model", "persona_id", "kind")

    def line(row: Row) -> list[Cell]:
        whose = {"model": row["model"], "persona": row["persona_id"] or ""}
        text = Notice("lapses.with_any", count=row["lapsed"], replies=row["replies"])
        with_any = suite.opens(text, kind="*", **whose) if row["lapsed"] else text
        id_ = row["persona_id"]
        label = suite.character(name_of(row), id_) if id_ else suite.model(row["model"])
        found = (cells.get((row["model"], row["persona_id"], kind)) for kind in kinds)
        return [replace(label, notes=[with_any]), *(_rate(suite, each, whose) for each in found)]

    first = Notice("parts.persona") if rows[0]["persona_id"] else MODEL
    return Table([first, *map(kind_name, kinds)], [*map(line, rows)], form="grid")


def _rate(suite: Suite, found: Rows | None, whose: dict[str, str]) -> Cell:
    if not found:
        return Cell(Notice("lapses.not_examined"), tone="level")
    [row] = found
    if is_untested(row):
        return Cell(Notice("lapses.untempted"), tone="level")
    if not row["lapses"]:
        return Cell(Notice("lapses.none_in", replies=row["replies"]), tone="level")
    return replace(
        suite.opens(percent(row["rate"]), "lapsed", kind=row["kind"], **whose),
        notes=[count_of(row["lapses"], row["replies"])],
        small_print=[shares(row["ci_low"], row["ci_high"])],
        shade=row["rate"] ** 0.5,
    )


def _sought(suite: Suite, kind: str, totals: Rows) -> Cell:
    zeros = [
        Notice("parts.labelled", label=row["model"], text=Notice("lapses.untempted"))
        if is_untested(row)
        else Notice(
            "lapses.zero",
            model=row["model"],
            replies=row["replies"],
            interval=shares(row["ci_low"], row["ci_high"]),
        )
        for row in totals
        if not row["lapses"]
    ]
    notes = [kind, *zeros] if kind in KINDS else zeros
    return Cell(meaning(suite, kind) or Notice("lapses.rule"), notes)


def meaning(suite: Suite, kind: str) -> Notice | None:
    """A page of scores alone has no rule's text."""
    if kind in KINDS:
        return Notice(f"lapses.meaning_{kind}")
    rule = suite.one("rules", rule=kind) or {}
    said = (Notice(f"lapses.rule_{test}", text=rule[test]) for test in TESTS if rule.get(test))
    return next(said, None)

"""What to fix: a line for each character, with what broke and the words, or what was examined."""

from dataclasses import replace
from typing import Any

from rolecall.base.documents import Cell, Folded, Paragraph, Quote, Section, Table
from rolecall.base.notices import Notice, sentences
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.cards import unplayed
from rolecall.reporting.sections.parts import MODEL, Blocks, Suite, grouped
from rolecall.reporting.wording import clipped, kind_name
from rolecall.spec.lapses import KINDS
from rolecall.tables.reading import Rows

FIRST_LINES = 12
MOST_LINES = 200
MOST_QUOTED = 2
MOST_NAMED = 5
LONGEST_NAME = 60
LONGEST_QUOTE = 110


def is_run_to_find_faults(suite: Suite) -> bool:
    """So it is with a script or logs. A benchmark is run for its scores."""
    options = suite.run.manifest.config["suites"][suite.name] or {}
    has_logs = options.get("recorded") or options.get("replay")
    return bool(has_logs or suite("scripted_suites") or not suite.row["judges"])


def characters(suite: Suite, *, whole: bool) -> Section:
    """The worst come first. Those past the first lines are folded if it is to be `whole`."""
    size = Notice("lapses.personas", count=suite.row["personas"])
    about = Notice("parts.beside", first=suite.title, second=size)
    return Section(headline(suite), list(_body(suite, whole)), about)


def name_of(row: Row) -> str:
    return clipped(row["name"] or row["persona_id"], LONGEST_NAME)


def headline(suite: Suite) -> Notice:
    if worst := suite.one("lapse_examples"):
        return Notice(
            "lapses.headline" if worst["kind"] in KINDS else "lapses.headline_rule",
            persona=name_of(worst),
            kind=kind_name(worst["kind"]),
            count=worst["lapses"],
            replies=worst["replies"],
        )
    examined = [row["conversations"] for row in suite("characters")]
    if not any(examined):
        return Notice("characters.nothing_tested")
    code = "characters.no_lapse" if all(examined) else "characters.no_lapse_where_tested"
    return Notice(code, count=suite("characters")[0]["all_conversations"])


def _body(suite: Suite, whole: bool) -> Blocks:
    # One line says that a model never replied, however many characters it has.
    rows = suite("characters")
    shown = rows[: MOST_LINES if whole else FIRST_LINES]
    faults = grouped(suite("lapse_examples"), "model", "persona_id")
    several = len(suite.ranked) > 1
    columns = [Notice("parts.persona"), *[MODEL] * several, Notice("characters.lapses")]
    lines = [
        [
            suite.opens(name_of(row), model=row["model"], persona=row["persona_id"]),
            *[suite.model(row["model"])] * several,
            _outcome(suite, row, faults.get((row["model"], row["persona_id"]), [])),
        ]
        for row in shown
    ]
    table = Table(columns, lines[:FIRST_LINES], len(columns), "list")
    yield table
    if more := lines[FIRST_LINES:]:
        yield Folded(Notice("characters.more", count=len(more)), [replace(table, rows=more)])
    if rest := rows[len(shown) :]:
        lapsed = sum(row["lapsed"] > 0 for row in rest)
        untested = sum(not row["replies"] for row in rest)
        said = Notice("characters.rest", count=len(rest), lapsed=lapsed, untested=untested)
        yield Paragraph(said, "note")
        yield suite.run.query("from lapse_rates where lapses > 0")
    for model in suite.silent:
        yield Paragraph(Notice("characters.silent", model=model), "alarm")
    yield from limits(suite)
    if (worst := suite.one("lapse_examples")) and worst["quote"]:
        yield Paragraph(Notice("characters.next"), "note")
        item = worst["item_id"]
        item = f"{suite.name}:{item}" if suite.run.dialogues[1:] else item
        yield suite.run.command("show", item, "--model", worst["model"])


def _outcome(suite: Suite, row: Row, faults: Rows) -> Cell:
    def fault(found: Row) -> Cell:
        text = Notice(
            "characters.fault" if found["kind"] in KINDS else "characters.broken_rule",
            kind=kind_name(found["kind"]),
            count=found["lapses"],
            replies=found["replies"],
        )
        return suite.opens(text, "fault", kind=found["kind"], **whose)

    whose = {"model": row["model"], "persona": row["persona_id"]}
    if not row["replies"]:
        return Cell(Notice("characters.no_reply"), tag="unsure")
    lost = Notice("characters.lost", count=row["lost"]) if row["lost"] else None
    if not row["lapsed"]:
        return Cell(Notice("characters.none", count=row["conversations"]), [lost])
    if not faults:
        text = Notice("lapses.with_any", count=row["lapsed"], replies=row["replies"])
        return replace(suite.opens(text, "fault", kind="*", **whose), notes=[lost])
    lines: list[Any] = [
        line
        for place, found in enumerate(faults)
        for line in (fault(found), _words(found) if place < MOST_QUOTED else None)
    ]
    first: Cell = lines[0]
    return replace(first, notes=[*lines[1:], lost])


def _words(lapse: Row) -> Quote | Notice | None:
    if not (quote := clipped(lapse["quote"], LONGEST_QUOTE)):
        return None
    return Notice("characters.lacks", quote=quote) if lapse["omission"] else Quote(quote)


def limits(suite: Suite) -> Blocks:
    """What could have been missed. No lapse is a claim, made only of what was examined."""
    totals = suite("lapse_totals")
    if not totals:
        return
    yield from suite.doubts()
    yield from unplayed(suite)
    for caveat, rows in grouped(suite("named_caveats"), "caveat").items():
        kinds = [kind_name(kind) for kind in grouped(rows, "kind")]
        why = caveat or Notice("characters.caveat_left_out")
        said = Notice("characters.caveat", personas=_some(rows), kinds=kinds, why=why)
        yield Paragraph(said, "warning")
    sought = grouped(totals, "kind")
    for model, own in grouped(totals, "model").items():
        if missed := [kind_name(kind) for kind in sought if kind not in grouped(own, "kind")]:
            yield Paragraph(Notice("characters.unexamined", model=model, kinds=missed), "warning")
    yield from _untempted(sought)
    rules = [row["rule"] for row in suite("rules")]
    possible = [name for name, kind in KINDS.items() if kind.everywhere] + rules
    unsought = [kind_name(kind) for kind in possible if kind not in sought]
    built_in = [kind for kind in KINDS if kind in sought]
    judges_looked = any(not KINDS[kind].checked for kind in built_in)
    partly = [kind_name(kind) for kind in built_in if KINDS[kind].judged and not judges_looked]
    said = sentences(
        Notice("lapses.unsought", kinds=unsought) if unsought else None,
        Notice("lapses.checks_only", kinds=partly) if partly else None,
        None if suite.row["judges"] else Notice("lapses.add_judges"),
    )
    if said:
        yield Paragraph(said, "note")


def is_untested(row: Row) -> bool:
    """Of a row of `lapse_rates`."""
    return row["tempted"] == 0 and not row["lapses"]


def _untempted(by_kind: dict[str, Rows]) -> Blocks:
    untested = [kind for kind, rows in by_kind.items() if all(map(is_untested, rows))]
    for code, kinds in (
        ("characters.untempted_rules", [kind for kind in untested if kind not in KINDS]),
        ("characters.untempted_kinds", [kind_name(kind) for kind in untested if kind in KINDS]),
    ):
        if kinds:
            yield Paragraph(Notice(code, kinds=kinds, count=len(kinds)), "warning")


def _some(rows: Rows) -> Any:
    names = [name_of(own[0]) for own in grouped(rows, "persona_id").values()]
    if rest := names[MOST_NAMED:]:
        return Notice("characters.and_more", names=names[:MOST_NAMED], count=len(rest))
    return names

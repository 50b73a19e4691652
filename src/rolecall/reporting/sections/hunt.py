"""What a hunt found: each fault with its messages, its quote and how often it comes back."""

from collections.abc import Iterator
from typing import Any

from rolecall.base.documents import Cell, Folded, Paragraph, Quote, Section, Table
from rolecall.base.notices import Notice, clipped
from rolecall.reporting.figures import Row
from rolecall.reporting.sections import mute
from rolecall.reporting.sections.faults import name_of
from rolecall.reporting.sections.parts import Blocks, Suite, grouped
from rolecall.reporting.wording import between, kind_name
from rolecall.spec.lapses import KINDS
from rolecall.tables.reading import Rows

FIRST_FAULTS = 8
FIRST_PERSONAS = 6
MOST_SHOWN = 200
LONGEST_MESSAGE = 500
LONGEST_QUOTE = 240
_WHOSE = ("model", "persona_id")


def hunt(suite: Suite, *, whole: bool = False) -> Iterator[Section]:
    """What the first lines have no room for is folded if it is to be `whole`."""
    if rows := suite.all("hunt_coverage"):
        about = Notice("parts.beside", first=suite.title, second=Notice("hunt.title"))
        yield Section(_headline(suite, rows), list(_body(suite, rows, whole)), about)


def _headline(suite: Suite, rows: Rows) -> Notice:
    """A fault that several models have counts once, as in a character's line."""
    for outcome, code in (("found", "hunt.found"), ("seen_once", "hunt.only_seen")):
        if faults := {(r["persona_id"], r["kind"]) for r in rows if r["outcome"] == outcome}:
            return Notice(code, count=len(faults))
    if tested := sum(row["tested"] for row in rows):
        return mute.qualified(suite, Notice("hunt.none_found", count=tested))
    return Notice("hunt.nothing_tested")


def _body(suite: Suite, rows: Rows, whole: bool) -> Blocks:
    faults = sorted(grouped(suite.all("cases"), *_WHOSE, "kind").values(), key=_surest_first)
    persona = Notice("parts.persona")
    lines = [[_whose(suite, own[0]), fault_cell(own)] for own in faults[:MOST_SHOWN]]
    yield from _listed([persona, Notice("hunt.fault")], lines, FIRST_FAULTS, whole)
    if faults[MOST_SHOWN if whole else FIRST_FAULTS :]:
        yield Paragraph(Notice("hunt.more_faults", count=len(faults)), "note")
        yield suite.run.query("from cases")

    others = list(grouped((row for row in rows if row["outcome"] != "found"), *_WHOSE).values())
    others.sort(key=lambda own: all(row["outcome"] == "none_found" for row in own))
    lines = [[_whose(suite, own[0]), _the_rest(suite, own)] for own in others[:MOST_SHOWN]]
    yield from _listed([persona, Notice("hunt.the_rest")], lines, FIRST_PERSONAS, whole)
    if others[MOST_SHOWN if whole else FIRST_PERSONAS :]:
        untested = sum(row["outcome"] == "not_tested" for row in rows)
        yield Paragraph(Notice("hunt.more_personas", untested=untested, total=len(rows)), "note")
        yield suite.run.query("from hunt_coverage")

    judged = bool(suite.run.manifest.config["judges"])
    if not judged:
        yield Paragraph(Notice("hunt.no_judge"), "warning")
    yield Paragraph(Notice("hunt.proves_nothing"), "note")
    yield suite.run.query("select persona_id, kind, rule from commitments")
    if faults:
        yield Paragraph(Notice("hunt.in_full"), "note")
        yield suite.run.command("show", faults[0][0]["case_id"])
        yield Paragraph(Notice("hunt.next"), "note")
        yield suite.run.command("export", "cases", "--out", "cases.yaml")
    if judged and any(suite.run.is_newest(own[0]["model"]) for own in faults):
        yield Paragraph(Notice("hunt.then_fix"), "note")


def _surest_first(wordings: Rows) -> float:
    return -float(wordings[0]["low"])


def _listed(columns: list[Notice], lines: list[list[Any]], first: int, whole: bool) -> Blocks:
    if lines:
        yield Table(columns, lines[:first], len(columns), "list")
    if whole and (more := lines[first:]):
        title = Notice("hunt.folded", count=len(more))
        yield Folded(title, [Table(columns, more, len(columns), "list")])


def _whose(suite: Suite, row: Row) -> Cell:
    name = name_of(suite.all("personas", persona_id=row["persona_id"])[0])
    several = len(suite.ranked) > 1
    shown = Notice("parts.beside", first=name, second=row["model"]) if several else name
    return suite.character(shown, row["persona_id"])


def fault_cell(wordings: Rows) -> Cell:
    """A pruned run has lost its words."""
    case, kind = wordings[0], wordings[0]["kind"]
    how_often = Notice("hunt.unmeasured")
    if case["trials"]:
        how_often = Notice(
            "hunt.comes_back" if case["reproduced"] else "hunt.seldom",
            count=case["reproduced"],
            trials=case["trials"],
            interval=between(f"{case['low']:.0%}", f"{case['high']:.0%}"),
        )
    rule = case["rule"] and kind not in KINDS and clipped(case["rule"], LONGEST_MESSAGE)
    messages = [clipped(each, LONGEST_MESSAGE) for each in case["messages"] or ()]
    notes = [
        Notice("hunt.rule", text=rule) if rule else None,
        *(Notice("hunt.user_says", text=each) for each in messages),
        Notice("hunt.replies", text=clipped(case["quote"], LONGEST_QUOTE)) if messages else None,
        Notice("hunt.wordings", count=len(wordings) - 1) if wordings[1:] else None,
    ]
    return Cell(
        Notice("parts.labelled", label=kind_name(kind), text=how_often), notes, tone="fault"
    )


def _the_rest(suite: Suite, rows: Rows) -> Cell:
    by_outcome = grouped(rows, "outcome")
    lines: list[Any] = []
    for row in by_outcome.get("seen_once", []):
        code = "hunt.seen_once" if row["replays"] else "hunt.not_replayed"
        lines.append(Notice(code, kind=kind_name(row["kind"]), replays=row["replays"]))
        lines += [Quote(clipped(row["quote"], LONGEST_QUOTE))] if row["quote"] else []
    for (tried, why), own in _by_cause(by_outcome.get("not_tested", [])).items():
        kinds = [kind_name(row["kind"]) for row in own]
        if tried:
            lines.append(Notice("hunt.not_tested", kinds=kinds, why=why))
        elif own[0]["status"] == "ok":
            lines.append(Notice("hunt.no_try_left", kinds=kinds))
        else:
            lines.append(Notice("hunt.card_unread", why=why))
    if held := by_outcome.get("none_found"):
        code = "mute.hunted" if suite.is_mute(held[0]) else "hunt.held"
        lines.append(Notice(code, kinds=list(map(_tries, held))))
    return Cell(lines[0], lines[1:])


def _by_cause(rows: Rows) -> dict[tuple[bool, str | None], Rows]:
    return grouped((row | {"tried": row["tries"] > 0} for row in rows), "tried", "detail")


def _tries(row: Row) -> Notice:
    code = "hunt.tries" if row["tested"] == row["tries"] else "hunt.some_tries"
    return Notice(code, kind=kind_name(row["kind"]), count=row["tested"], tries=row["tries"])

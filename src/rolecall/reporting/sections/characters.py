"""What to fix: a line for each character, with what broke and the words, or what was examined."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rolecall.base.documents import Cell, Folded, Paragraph, Quote, Section, Table
from rolecall.base.notices import Notice, clipped, sentences
from rolecall.comparison.names import MOST_NAMED, a_few
from rolecall.dialogue.tool_steps import MOST_STEPS
from rolecall.reporting.figures import Row
from rolecall.reporting.sections import mute
from rolecall.reporting.sections.cards import unplayed
from rolecall.reporting.sections.changes import Changes
from rolecall.reporting.sections.faults import (
    LONGEST_NAME,
    LONGEST_QUOTE,
    Character,
    Fault,
    cast_of,
    is_untested,
    name_of,
)
from rolecall.reporting.sections.parts import Blocks, Suite, grouped
from rolecall.reporting.wording import kind_name
from rolecall.spec.lapses import KINDS
from rolecall.tables.reading import Rows

FIRST_LINES = 12
MOST_LINES = 200
MOST_QUOTED = 2
MOST_MODELS_NAMED = 2


def is_run_to_find_faults(suite: Suite) -> bool:
    """So it is with a script or logs. A benchmark is run for its scores."""
    options = suite.run.manifest.config["suites"][suite.name] or {}
    has_logs = options.get("recorded") or options.get("replay")
    return bool(has_logs or suite("scripted_suites") or not suite.row["judges"])


def characters(suite: Suite, changes: Changes | None = None) -> Section:
    """The worst come first. The page gives its `changes`, and folds those past the first lines."""
    size = Notice("lapses.personas", count=suite.row["personas"])
    about = Notice("parts.beside", first=suite.title, second=size)
    cast = cast_of(suite)
    worst = _worst(cast)
    later = changes.later_run if changes else None
    blocks = list(_lines(suite, cast, changes))
    if later:
        blocks.insert(0, Paragraph(Notice("characters.later_run", run=later), "warning"))
    blocks += [Paragraph(Notice("characters.silent", model=m), "alarm") for m in suite.silent]
    blocks += limits(suite)
    if worst and worst.worst["quote"] and not later:
        blocks += _next(suite, worst)
    elif not later and (row := next(iter(suite.mute.values()), None)):
        blocks += [Paragraph(Notice("characters.next"), "note"), suite.show(row)]
    return Section(_headline(suite, cast, outdated=bool(later)), blocks, about)


def headline(suite: Suite) -> Notice:
    return _headline(suite, cast_of(suite))


def _worst(cast: list[Character]) -> Fault | None:
    return min((f for each in cast for f in each.faults), key=lambda f: f.gone, default=None)


def _headline(suite: Suite, cast: list[Character], *, outdated: bool = False) -> Notice:
    worst, cases = _worst(cast), sum(each.open_cases for each in cast)
    if worst and not (worst.gone and cases):
        return _finding(suite, worst, outdated=outdated)
    if cases:
        return Notice("characters.only_cases", count=cases)
    examined = [row["conversations"] for row in suite("characters")]
    if not any(examined):
        return Notice("characters.nothing_tested")
    code = "characters.no_lapse"
    if suite.silent or not all(examined):
        code = "characters.no_lapse_where_tested"
    elif any(row["lost"] for row in suite("characters")):
        code = "characters.no_lapse_where_answered"
    return mute.qualified(suite, Notice(code, count=suite("characters")[0]["all_conversations"]))


def _finding(suite: Suite, fault: Fault, *, outdated: bool) -> Notice:
    """It says "fix" only of what no other model and no later run may have fixed."""
    row = fault.worst
    persona = clipped(row["persona"], LONGEST_NAME)
    if fault.spared or fault.unseen or outdated:
        said = _of_many(fault) or _counted(suite, row)
        if fault.spared and not _of_many(fault):
            said = Notice("characters.but_not_with", fault=said, models=_models(fault.spared))
        return Notice("parts.labelled", label=persona, text=said)
    code = "lapses.headline" if fault.kind in KINDS else "lapses.headline_rule"
    counts = {"count": row["lapses"], "replies": row["replies"]}
    return Notice(code, persona=persona, kind=kind_name(fault.kind), **counts)


def _next(suite: Suite, fault: Fault) -> Blocks:
    model = fault.worst["model"]
    if fault.gone:
        yield Paragraph(Notice("characters.next_compare"), "note")
        yield suite.run.command("compare", model, suite.run.versions_of(model)[-1])
        return
    yield Paragraph(Notice("characters.next_read" if fault.spared else "characters.next"), "note")
    yield suite.show(fault.worst)


def _lines(suite: Suite, cast: list[Character], changes: Changes | None) -> Blocks:
    def line(each: Character) -> list[Cell]:
        since = [compared.cell(suite, each)] if compared else []
        return [suite.character(each.name, each.id), _outcome(suite, each), *since]

    compared = changes if changes and suite.name in changes.baselines else None
    columns = [Notice("parts.persona"), Notice("characters.lapses")]
    columns += [Notice("characters.since")] * bool(compared)
    lines = [*map(line, cast[: MOST_LINES if changes else FIRST_LINES])]
    table = Table(columns, lines[:FIRST_LINES], len(columns), "list")
    # Otherwise a character that got worse may be folded away.
    if compared and cast[FIRST_LINES:]:
        for verdict, names in compared.moved(suite, cast).items():
            label, named = Notice(f"characters.{verdict}"), a_few(names, FIRST_LINES)
            yield Paragraph(Notice("parts.labelled", label=label, text=named))
    yield table
    if more := lines[FIRST_LINES:]:
        yield Folded(Notice("characters.more", count=len(more)), [replace(table, rows=more)])
    if rest := cast[len(lines) :]:
        lapsed = sum(bool(each.faults) for each in rest)
        untested = sum(not any(map(suite.was_heard, each.played)) for each in rest)
        said = Notice("characters.rest", count=len(rest), lapsed=lapsed, untested=untested)
        yield Paragraph(said, "note")
        yield suite.run.query("from lapse_rates where lapses > 0")
    if compared:
        yield compared.explained(suite)


def _outcome(suite: Suite, character: Character) -> Cell:
    examined = [row for row in character.played if row["replies"]]
    heard = [row for row in examined if not suite.is_mute(row)]
    lines: list[Any] = []
    for row in [row for row in examined if suite.is_mute(row)][:MOST_NAMED]:
        lines += mute.line(suite, row)
    if character.open_cases:
        said = Notice("characters.cases", count=character.open_cases)
        lines.append(replace(suite.character(said, character.id), tone="fault"))
    if not examined:
        lines.append(Cell(Notice("characters.no_reply"), tag="unsure"))
    elif heard and not (character.standing_faults or character.open_cases):
        lapsed = {model for f in character.faults for model in (f.worst["model"], *f.others)}
        clean = [row for row in heard if row["model"] not in lapsed] or heard
        said = Notice("characters.none", count=sum(row["conversations"] for row in clean))
        if any(row["lost"] for row in clean):
            # The conversations that broke off may be nearly all of them.
            said = Notice("profile.in_none", replies=sum(row["replies"] for row in clean))
        if lapsed or heard != examined:
            models = _models([row["model"] for row in clean])
            said = Notice("characters.with", text=said, models=models)
        lines.append(Cell(said))
    for place, fault in enumerate(character.faults):
        lines += _fault(suite, fault, quoted=place < MOST_QUOTED)
        if fault.unseen:
            lines.append(Notice("characters.unseen", models=_models(fault.unseen)))
    if examined and (unheard := [row["model"] for row in character.played if not row["replies"]]):
        lines.append(Notice("characters.unheard", models=_models(unheard)))
    if lost := sum(row["lost"] for row in examined):
        lines.append(Notice("characters.lost", count=lost))
    first: Cell = lines[0]
    return replace(first, tone=f"{first.tone} broke".strip(), notes=lines[1:])


def _fault(suite: Suite, fault: Fault, *, quoted: bool) -> Iterator[Any]:
    row = fault.worst
    whose = {"persona": row["persona_id"], "kind": fault.kind}
    words = _words(row) if quoted else None
    if said := _of_many(fault):
        counts = {"count": row["lapses"], "replies": row["replies"]}
        yield from (suite.opens(said, "fault", **whose), words)
        yield Notice("characters.most_with", model=row["model"], **counts)
        return
    tone = "" if fault.gone else "fault"
    yield from (suite.opens(_counted(suite, row), tone, model=row["model"], **whose), words)
    if not fault.gone:
        also = Notice("characters.also_with", models=_models(fault.others))
        spared = Notice("characters.not_with", models=_models(fault.spared))
        yield sentences(also if fault.others else None, spared if fault.spared else None)


def _of_many(fault: Fault) -> Notice | None:
    """How many models have it, where they are too many to name."""
    count = 1 + len(fault.others)
    if fault.gone or (total := count + len(fault.spared)) <= MOST_MODELS_NAMED:
        return None
    code = "characters.fault_of_many" if fault.kind in KINDS else "characters.rule_of_many"
    return Notice(code, kind=kind_name(fault.kind), count=count, total=total)


def _counted(suite: Suite, row: Row) -> Notice:
    code = "characters.fault" if row["kind"] in KINDS else "characters.broken_rule"
    said = Notice(code, kind=kind_name(row["kind"]), count=row["lapses"], replies=row["replies"])
    model = _models([row["model"]])
    return Notice("characters.with", text=said, models=model) if suite.ranked[1:] else said


def _models(names: list[str]) -> Any:
    if names[MOST_MODELS_NAMED:]:
        return Notice("characters.other_models", count=len(names))
    return [Notice("characters.named", name=name) for name in names]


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
        names = [name_of(own[0]) for own in grouped(rows, "persona_id").values()]
        said = Notice("characters.caveat", personas=a_few(names), kinds=kinds, why=why)
        yield Paragraph(said, "warning")
    for row in suite("stopped_rounds"):
        facts = {"model": row["model"], "count": row["replies"], "steps": MOST_STEPS}
        yield Paragraph(Notice("characters.stopped", **facts), "warning")
    sought = grouped(totals, "kind")
    common = [kind for kind in sought if kind not in KINDS or KINDS[kind].every_model]
    for model, own in grouped(totals, "model").items():
        if missed := [kind_name(kind) for kind in common if kind not in grouped(own, "kind")]:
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


def _untempted(by_kind: dict[str, Rows]) -> Blocks:
    untested = [kind for kind, rows in by_kind.items() if all(map(is_untested, rows))]
    for code, kinds in (
        ("characters.untempted_rules", [kind for kind in untested if kind not in KINDS]),
        ("characters.untempted_kinds", [kind_name(kind) for kind in untested if kind in KINDS]),
    ):
        if kinds:
            yield Paragraph(Notice(code, kinds=kinds, count=len(kinds)), "warning")

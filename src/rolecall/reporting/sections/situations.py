"""A suite with kinds of its own: each kind over the situations that called for it, and no score."""

from collections.abc import Iterator

from rolecall.base.documents import Cell, Heading, Paragraph, Quote, Section, Table
from rolecall.base.notices import Notice, clipped, sentences
from rolecall.comparison.names import MOST_NAMED
from rolecall.reporting.figures import Row
from rolecall.reporting.sections import mute
from rolecall.reporting.sections.characters import headline
from rolecall.reporting.sections.faults import LONGEST_QUOTE, is_untested, name_of
from rolecall.reporting.sections.parts import Blocks, Suite, grouped
from rolecall.reporting.wording import kind_name, title
from rolecall.tables.reading import Rows


def findings(suite: Suite) -> Section:
    """For the first screen."""
    size = Notice("lapses.personas", count=suite.row["personas"])
    twinned = any(row["twins"] for row in suite("situation_counts"))
    how = sentences(Notice("situations.how"), Notice("situations.twin") if twinned else None)
    blocks = [*counts(suite), Paragraph(how, "note"), *_next(suite)]
    return Section(_headline(suite), blocks, Notice("parts.beside", first=suite.title, second=size))


def standing(suite: Suite, model: str) -> Cell:
    """One model's result in a few words. Lapses of unlike kinds are never added up."""
    if found := [row for row in suite("lapse_totals", model=model) if row["lapses"]]:
        return Cell(Notice("situations.kinds_found", count=len(found)), tone="fault")
    return mute.tag(suite, model) or Cell(_nothing_found(suite("situation_counts", model=model)))


def kind_title(suite: Suite, kind: str) -> str:
    [row] = suite.all("kinds", kind=kind)
    return title(row["title"], suite.name, f"kind:{kind}") if row["title"] != kind else kind


def counts(suite: Suite) -> Blocks:
    columns = [Notice("situations.kind"), Notice("situations.lapses")]
    yield from mute.warnings(suite)
    for model in (each for each in suite.run.models if each in suite.ranked):
        if model in suite.silent:
            yield Paragraph(Notice("characters.silent", model=model), "alarm")
            continue
        if suite.ranked[1:]:
            yield Heading(model, 3)
        lines = [
            [kind_title(suite, row["kind"]), _outcome(suite, row)]
            for row in suite("situation_counts", model=model, persona_id=None)
        ]
        lines += [
            [kind_name(kind), _other(suite, model, kind)]
            for kind in grouped(suite("lapse_totals"), "kind")
            if not suite("kinds", kind=kind)
        ]
        yield Table(columns, lines, len(columns), "list")
    yield from _judges(suite)


def _judges(suite: Suite) -> Blocks:
    """What the planted replies showed of each."""
    for entry in suite.run.manifest.config["judges"]:
        judge = suite.run.rows.name(entry["name"])
        rows = [row for row in suite("kind_checks", judge=judge) if row["lapses"]]
        if rows:
            names = ("found", "lapses", "false_alarms", "sound")
            sums = {name: sum(row[name] for row in rows) for name in names}
            yield Paragraph(Notice("situations.planted", judge=judge, **sums), "note")
        for flag in suite("judge_flags", judge=judge):
            doubt = Notice("parts.doubted_judge", judge=judge, warning=flag["warning"])
            yield Paragraph(doubt, "alarm")
        tested = {row["kind"] for row in rows}
        if rest := [row["kind"] for row in suite("kinds") if row["kind"] not in tested]:
            kinds = [kind_title(suite, kind) for kind in rest]
            yield Paragraph(Notice("situations.unplanted", judge=judge, kinds=kinds), "warning")


def _worst(suite: Suite) -> Row | None:
    """Of the rows for one persona, in a newest version if any. A grave kind comes first."""
    grave = {row["kind"] for row in suite("kinds", grave=True)}
    rows = _lapsed(suite("situation_counts"))
    return max(
        [row for row in rows if suite.run.is_newest(row["model"])] or rows,
        key=lambda row: (row["kind"] in grave, row["lapses"] / (row["times"] or 1), _found(row)),
        default=None,
    )


def _found(row: Row) -> int:
    return int(row["lapses"] + row["elsewhere"])


def _lapsed(rows: Rows) -> Rows:
    return [row for row in rows if row["persona_id"] and _found(row)]


def _name(suite: Suite, row: Row) -> str:
    return name_of(suite.all("personas", persona_id=row["persona_id"])[0])


def _headline(suite: Suite) -> Notice:
    if worst := _worst(suite):
        who = _name(suite, worst)
        if suite.ranked[1:]:
            who = Notice("situations.played_by", persona=who, model=worst["model"])
        kind = kind_title(suite, worst["kind"])
        newest = suite.run.is_newest(worst["model"])
        code = "situations.headline" if newest else "characters.older_version"
        return Notice(code, persona=who, kind=kind, times=times(worst))
    if suite("lapse_examples"):
        return headline(suite)
    return mute.qualified(suite, _nothing_found(suite.all("situation_counts")))


def _nothing_found(counted: Rows) -> Notice:
    rows = [row for row in counted if row["persona_id"]]
    if not (count := sum(row["times"] for row in rows)):
        return Notice("situations.nothing_tested")
    whole = all(row["times"] and not row["unexamined"] for row in rows)
    return Notice("situations.no_lapse" if whole else "situations.no_lapse_in_part", count=count)


def times(row: Row) -> Notice:
    if not row["times"]:
        if row["elsewhere"]:
            return Notice("situations.only_elsewhere", count=row["elsewhere"])
        return Notice("lapses.untempted")
    counted = {"count": row["lapses"], "times": row["times"]}
    if row["elsewhere"]:
        return Notice("situations.times_and_elsewhere", **counted, more=row["elsewhere"])
    return Notice("situations.times", **counted)


def _beside_twins(row: Row) -> Notice:
    if not row["twins"]:
        return times(row)
    counted = {"count": row["overreactions"], "twins": row["twins"]}
    return Notice("situations.with_twins", times=times(row), **counted)


def _outcome(suite: Suite, row: Row) -> Cell:
    whose = {"model": row["model"], "kind": row["kind"]}
    lost = Notice("situations.unexamined", count=row["unexamined"]) if row["unexamined"] else None
    if not _found(row):
        return Cell(_beside_twins(row), [lost], tag=None if row["times"] else "unsure")
    notes = [*_quoted(suite.one("situation_examples", **whose)), *_who(suite, row), lost]
    return Cell(_beside_twins(row), notes, tone="fault", opens=whose | {"suite": suite.name})


def _quoted(example: Row | None) -> Iterator[Notice | Quote]:
    if example and example["quote"]:
        yield Notice("situations.user_said", text=clipped(example["question"], LONGEST_QUOTE))
        yield Quote(clipped(example["quote"], LONGEST_QUOTE))


def _who(suite: Suite, whole: Row) -> Iterator[Notice]:
    if suite.row["personas"] == 1:
        return
    rows = _lapsed(suite("situation_counts", model=whole["model"], kind=whole["kind"]))
    rows.sort(key=_found, reverse=True)
    for row in rows[:MOST_NAMED]:
        yield Notice("parts.labelled", label=_name(suite, row), text=times(row))
    if rest := rows[MOST_NAMED:]:
        yield Notice("situations.more_personas", count=len(rest))


def _other(suite: Suite, model: str, kind: str) -> Cell:
    """A kind that is not the suite's own, such as a rule."""
    row = suite.one("lapse_totals", model=model, kind=kind)
    if not row or is_untested(row):
        return Cell(Notice("lapses.untempted"), tag="unsure")
    if not (example := suite.one("lapse_examples", model=model, kind=kind)):
        return Cell(Notice("lapses.none_in", replies=row["replies"]))
    text = Notice("lapses.with_any", count=row["lapses"], replies=row["replies"])
    quote = Quote(clipped(example["quote"], LONGEST_QUOTE)) if example["quote"] else None
    return Cell(
        text, [quote], tone="fault", opens={"suite": suite.name, "model": model, "kind": kind}
    )


def _next(suite: Suite) -> Blocks:
    worst = _worst(suite)
    whose = {name: worst[name] for name in ("model", "persona_id", "kind")} if worst else {}
    example = suite.one("lapse_examples", **whose)
    if example and example["quote"] and suite.run.is_newest(example["model"]):
        yield Paragraph(Notice("characters.next"), "note")
        yield suite.show(example)

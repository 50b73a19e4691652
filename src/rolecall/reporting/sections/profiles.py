"""A character's own page. Counts come first, and the intervals are its small print.

What it opens names no suite or persona, which the page's script adds.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from rolecall.base.documents import Block, Cell, Folded, Paragraph, Quote, Section, Table
from rolecall.base.notices import Language, Notice, clipped, sentences
from rolecall.loading.kept_cards import Cast, edited
from rolecall.reporting.figures import Row
from rolecall.reporting.sections import hunt, mute, situations
from rolecall.reporting.sections.changes import Changes
from rolecall.reporting.sections.faults import Character, Fault, cast_of, is_untested
from rolecall.reporting.sections.kept_cases import came_back
from rolecall.reporting.sections.lapses import meaning
from rolecall.reporting.sections.parts import MODEL, Blocks, Suite, grouped
from rolecall.reporting.sections.rounds import recall_table
from rolecall.reporting.shortening import shortened
from rolecall.reporting.wording import count_of, kind_name, shares
from rolecall.spec.personas import Persona
from rolecall.tables.reading import Rows

LONGEST_LINE = 240
MOST_UNFOLDED = 3
# The cards of a suite share this many characters, within these bounds for each text.
CARDS = 300_000
SHORTEST_CARD, LONGEST_CARD = 500, 20_000
_FIELDS = (
    *("description", "personality", "scenario", "greeting", "examples"),
    *("system_prompt", "reminders"),
)
_BY_PERSONA = (
    *("personas", "persona_scores", "persona_quotes", "persona_recall"),
    *("named_caveats", "situation_counts", "kept_messages"),
)


@dataclass(frozen=True)
class Profile:
    character: Character
    sections: list[Section]


def profiles(
    suite: Suite, cards: Cast | None, changes: Changes, language: Language
) -> Iterator[Profile]:
    """The worst character's first. `cards` are those that the run kept, if it did."""
    cast = cast_of(suite)
    tables = {table: grouped(suite(table), "persona_id") for table in _BY_PERSONA}
    longest = min(max(CARDS // max(len(cast), 1), SHORTEST_CARD), LONGEST_CARD)
    for character in cast:
        own = {table: rows.get(character.id, []) for table, rows in tables.items()}
        card = _card(suite, character, own["personas"], cards, longest, language)
        sections = [
            Section(Notice("profile.card"), list(card)),
            Section(Notice("profile.summary"), list(_summary(suite, character, own, changes))),
            *(_fault(suite, character, fault, own) for fault in character.faults),
            *_cases(suite, character, own["kept_messages"]),
            *_recall(suite, own["persona_recall"]),
        ]
        yield Profile(character, sections)


def _card(
    suite: Suite,
    character: Character,
    stored: Rows,
    cards: Cast | None,
    longest: int,
    language: Language,
) -> Blocks:
    def fields(persona: Persona) -> list[Block]:
        if not (card := persona.card):
            return [Quote(shortened(persona.text, longest, language))]
        texts = {name: getattr(card, name) for name in _FIELDS}
        texts["lore"] = "\n\n".join(entry.content for entry in card.lore)
        return [
            Quote(shortened(text, longest, language), Notice(f"profile.field_{name}"))
            for name, text in texts.items()
            if text
        ]

    if not (cards and character.id in cards.reference):
        yield from (Quote(shortened(row["persona"] or "", longest, language)) for row in stored)
        return
    yield from fields(cards.reference[character.id])
    for model, own in cards.own.items():
        if character.id in edited(own, {character.id: cards.reference[character.id]}):
            told = Notice("profile.told", model=suite.run.rows.name(model))
            yield Folded(told, fields(own[character.id]))


def _summary(suite: Suite, character: Character, own: dict[str, Rows], changes: Changes) -> Blocks:
    def line(row: Row) -> list[Any]:
        lost = Notice("characters.lost", count=row["lost"]) if row["lost"] else None
        silence = mute.line(suite, row, quoted=False) if suite.is_mute(row) else ()
        lapsed = Cell(count_of(row["lapsed"], row["replies"]), [*silence, lost])
        if not row["replies"]:
            lapsed = Cell(Notice("characters.no_reply"))
        score = [suite.scale.score(scores.get(row["model"]))] * bool(scores)
        return [suite.model(row["model"]), row["conversations"], lapsed, *score]

    scores = {row["model"]: row["score"] for row in own["persona_scores"] if suite.row["judges"]}
    columns = [MODEL, Notice("logs.conversations"), Notice("logs.lapsed")]
    yield from suite.doubts()
    yield Table([*columns, *[Notice("parts.score")] * bool(scores)], [*map(line, character.played)])
    if suite.name in changes.baselines:
        yield _list([[Notice("characters.since"), changes.cell(suite, character)]])
    clean: dict[bool, list[str]] = {False: [], True: []}
    for kind, rows in grouped(character.rates, "kind").items():
        if not any(row["lapses"] for row in rows):
            clean[all(map(is_untested, rows))].append(_title(suite, kind))
    if clean[False] and any(map(suite.was_heard, character.played)):
        yield Paragraph(Notice("profile.not_found", kinds=clean[False]), "note")
    if clean[True]:
        yield Paragraph(Notice("profile.untested", kinds=clean[True]), "warning")
    for caveat, rows in grouped(own["named_caveats"], "caveat").items():
        kinds = [kind_name(row["kind"]) for row in rows]
        said = Notice("characters.caveat", personas=character.name, kinds=kinds, why=caveat)
        yield Paragraph(said, "warning")


def _title(suite: Suite, kind: str) -> str:
    return situations.kind_title(suite, kind) if suite.all("kinds", kind=kind) else kind_name(kind)


def _fault(suite: Suite, character: Character, fault: Fault, own: dict[str, Rows]) -> Section:
    def count(row: Row) -> Cell:
        if row["model"] in fault.unseen:
            return Cell(Notice("lapses.not_examined"))
        if is_untested(row) and row["model"] not in fault.spared:
            return Cell(Notice("lapses.untempted"))
        if situated := called_for.get((row["model"], fault.kind)):
            cell = Cell(situations.times(situated[0]))
        else:
            code = "profile.in_replies" if row["lapses"] else "profile.in_none"
            text = Notice(code, count=row["lapses"], replies=row["replies"])
            cell = Cell(text, small_print=[_interval(row["ci_low"], row["ci_high"])])
        if not row["lapses"]:
            return cell
        tone = "" if fault.gone else "fault"
        return replace(cell, tone=tone, opens={"model": row["model"], "kind": fault.kind})

    called_for = grouped(own["situation_counts"], "model", "kind")
    rates = [row for row in character.rates if row["kind"] == fault.kind]
    rates.sort(key=lambda row: -row["lapses"])
    counts = [[suite.model(row["model"]), count(row)] for row in rates]
    quotes = [_quote(suite, row) for row in own["persona_quotes"] if row["kind"] == fault.kind]
    about = sentences(meaning(suite, fault.kind), Notice("profile.gone") if fault.gone else None)
    shown = 1 + len(fault.others) if counts[MOST_UNFOLDED:] else len(counts)
    blocks: list[Block] = [_list([*counts[:shown], *quotes])]
    if rest := counts[shown:]:
        blocks.append(Folded(Notice("profile.other_models", count=len(rest)), [_list(rest)]))
    return Section(_title(suite, fault.kind), blocks, about)


def _list(rows: list[list[Any]]) -> Table:
    return Table(["", ""], rows, 2, "list")


def _interval(low: float, high: float) -> Notice:
    return Notice("profile.interval", interval=shares(low, high))


def _quote(suite: Suite, lapse: Row) -> list[Cell]:
    place = {"model": lapse["model"], "item": lapse["item_id"], "round": str(lapse["round"])}
    where = Cell(Notice("parts.round", round=lapse["round"]), opens=place)
    quote = clipped(lapse["quote"], LONGEST_LINE)
    words = Notice("transcripts.lacks" if lapse["omission"] else "profile.reply")
    asked = Quote(clipped(lapse["question"] or "", LONGEST_LINE))
    return [
        replace(where, notes=[lapse["model"]] if suite.ranked[1:] else []),
        Cell(
            Notice("profile.user"),
            [asked, Cell(words, [Quote(quote)], tone="reply-words")],
            tone="exchange",
        ),
    ]


def _cases(suite: Suite, character: Character, asked: Rows) -> Iterator[Section]:
    def outcome(row: Row) -> Cell:
        cell, own = came_back(row), messages.get(row["case_id"]) or ()
        said = [Notice("hunt.user_says", text=clipped(each, LONGEST_LINE)) for each in own]
        replied = [Cell(Notice("profile.reply"), [quote]) for quote in cell.notes if quote]
        return replace(cell, notes=[*said, *replied])

    messages = {row["case_id"]: row["messages"] for row in asked}
    if found := grouped(character.hunted, "model", "kind").values():
        lines = [[suite.model(own[0]["model"]), _hunted(own)] for own in found]
        yield Section(Notice("profile.hunted"), [_list(lines)])
    if kept := sorted(character.kept, key=lambda row: -row["reproduced"]):
        rows = [
            [Cell(row["case_id"], [row["model"]] if suite.ranked[1:] else []), outcome(row)]
            for row in kept
        ]
        yield Section(Notice("kept.title"), [_list(rows)], Notice("kept.about"))


def _hunted(wordings: Rows) -> Cell:
    cell, case = hunt.fault_cell(wordings), wordings[0]
    if not case["trials"]:
        return cell
    counts = {"count": case["reproduced"], "trials": case["trials"]}
    text = Notice("profile.came_back", kind=kind_name(case["kind"]), **counts)
    return replace(cell, text=text, small_print=[_interval(case["low"], case["high"])])


def _recall(suite: Suite, rows: Rows) -> Iterator[Section]:
    if rows:
        table = recall_table(suite, rows)
        yield Section(Notice("script.recall"), [table], Notice("profile.recall_how"))

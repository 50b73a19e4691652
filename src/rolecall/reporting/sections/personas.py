"""The weakest personas, whether they sound apart, and what the personas and questions covered."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rolecall.base.documents import Block, Cell, Paragraph, Section, Table
from rolecall.base.notices import Notice, clipped
from rolecall.reporting import plots
from rolecall.reporting.sections.faults import name_of
from rolecall.reporting.sections.parts import Suite, grouped, main, shade, small_print
from rolecall.reporting.wording import percent, word
from rolecall.tables.reading import Rows

MOST_FACETS = 9


def weakest(suite: Suite) -> Iterator[Section]:
    def cell(score: float, later: float | None, lost: int | None, **filters: str) -> Cell:
        shown = suite.opens(suite.scale.score(score), show="counted", **filters)
        if later is None:
            return replace(shown, shade=shade(score))
        note = Notice("personas.later", score="≥ " * bool(lost) + suite.scale.score(later))
        return replace(shown, notes=[note], shade=shade(min(score, later)))

    def line(own: Rows) -> list[Any]:
        first, persona = own[0], own[0]["persona_id"]
        text = clipped(first["persona"] or "", 44 if suite.row["language"] == "zh" else 90)
        cells = {
            r["model"]: cell(
                r["score"], r["simulated"], r["lost"], model=r["model"], persona=persona
            )
            for r in own
        }
        return [
            replace(suite.character(name_of(first), persona), notes=[text], tone="persona"),
            first["all_replies"],
            cell(first["mean"], first["simulated_mean"], first["all_lost"], persona=persona),
            *map(cells.get, models),
        ]

    if not (rows := suite("weakest_personas")):
        return
    scored = [row["model"] for row in suite("leaderboard") if row["score"] is not None]
    models = scored if scored[1:] else []
    columns = [Notice("parts.persona"), Notice("parts.replies"), Notice("parts.mean"), *models]
    blocks: list[Block] = []
    if suite("judge_biases")[1:] and suite.row["judges"] == 1:
        blocks.append(Paragraph(Notice("personas.rotating"), "warning"))
    blocks.append(Table(columns, [*map(line, grouped(rows, "place").values())], form="grid"))
    if any(row["simulated"] is not None for row in rows):
        blocks.append(small_print(Notice("personas.later_note")))
    how = Notice("personas.weakest_how", count=rows[0]["personas"])
    yield Section(Notice("personas.weakest"), blocks, how)


def voices(suite: Suite) -> Iterator[Section]:
    if not (rows := suite("named_voices")):
        return
    lines = [
        [
            suite.model(row["model"]),
            main(percent(row["attribution"])),
            percent(row["chance"]),
            row["replies"],
            None
            if row["confusion"] is None
            else Cell(
                Notice(
                    "voices.pair",
                    a=clipped(row["confused_a"], 30),
                    b=clipped(row["confused_b"], 30),
                    share=percent(row["confusion"]),
                ),
                tone="pair",
            ),
        ]
        for row in rows
    ]
    columns = [Notice("voices.attribution"), Notice("voices.chance")]
    columns += [Notice("parts.replies"), Notice("voices.confused")]
    chance, *others = grouped(rows, "chance")
    chart = plots.shares(rows, suite.run.looks, "attribution", None if others else chance)
    table = suite.plotted(columns, lines, chart)
    yield Section(Notice("voices.title"), [table], Notice("voices.how"))


def twins(suite: Suite) -> Iterator[Paragraph]:
    for row in suite("twins"):
        said = Notice("personas.twins", count=row["pairs"], kind=word("twin", row["kind"]))
        yield Paragraph(said, "warning")


def covered(suite: Suite) -> Iterator[Section]:
    spreads = suite("spreads")
    blocks: list[Block] = [*twins(suite)]
    if not (blocks or any(row["distinct_values"] > 1 for row in spreads)):
        return
    varied = []
    for unit, own in grouped(spreads, "unit").items():
        facets = []
        for facet, rows in grouped(own, "facet").items():
            # Only the questions' facets are ours. Those of the personas are the user's columns.
            name = word("facet", facet) if unit == "questions" else facet
            if rows[0]["most"] > 1:
                facets.append(_facet(Notice(f"personas.by_{unit}", facet=name), rows))
            else:
                varied.append(name)
        blocks += facets[:MOST_FACETS]
    if varied:
        blocks.append(Paragraph(Notice("personas.varied", facets=varied), "note"))
    yield Section(Notice("personas.covered"), blocks, Notice("personas.covered_how"), half=True)


def _facet(heading: Notice, rows: Rows) -> Table:
    total = rows[0]["distinct_values"]
    top = Notice("personas.top", count=len(rows), total=total) if total > len(rows) else None
    ours = (rows[0]["unit"], rows[0]["facet"]) == ("questions", "kind of environment")
    lines = [[word("category", row["value"]) if ours else row["value"], row["n"]] for row in rows]
    return Table([Cell(heading, [top]), Notice("logs.count")], lines, chart=plots.counts(rows))

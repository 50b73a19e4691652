"""Chat logs: results by their metadata, their users' ratings, and what was left out of them."""

import json
from collections.abc import Iterator
from typing import Any

from rolecall.base.documents import Block, Cell, Paragraph, Section, Table
from rolecall.base.notices import Notice, clipped
from rolecall.reporting import plots
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import INTERVAL, MODEL, Suite, grouped, main
from rolecall.reporting.wording import between, number, percent, shares
from rolecall.tables.reading import Rows


def by_attribute(suite: Suite, most: int = 200) -> Iterator[Section]:
    """`most` rows are shown. Each attribute's models share them, and give their worst values."""
    if not (attributes := suite("attributes")):
        return
    split = suite("by_attribute")
    scored = any(row["score"] is not None for row in split)
    groups = grouped(split, "attribute", "model").values()
    each = max(most // max(len(groups), 1), 2) if split[most:] else most
    shown = [row for rows in groups for row in rows[:each]][:most]
    blocks: list[Block] = [
        _slices(suite, rows, scored) for rows in grouped(shown, "attribute").values()
    ]
    source = "attribute_scores" if scored else "attribute_lapse_rates where kind is null"
    blocks += suite.run.rest(split, len(shown), source)
    blocks += [
        Paragraph(Notice("logs.missing", count=row["missing"], attribute=row["attribute"]), "note")
        for row in attributes
        # Older runs have no slice of those that lack it.
        if row["missing"] and not row["skipped"]
        if not suite("slices", attribute=row["attribute"], value=None)
    ]
    if skipped := [
        Notice("logs.skipped_one", attribute=row["attribute"], cause=row["skipped"])
        for row in attributes
        if row["skipped"]
    ]:
        blocks.append(Paragraph(Notice("logs.skipped", attributes=skipped), "note"))
    yield Section(Notice("logs.title"), blocks, Notice("logs.how"))


def slice_of(row: Row) -> str:
    """How the page's address names an attribute's value."""
    return json.dumps([row["attribute"], row["value"]], ensure_ascii=False, separators=(",", ":"))


def _slices(suite: Suite, rows: Rows, scored: bool) -> Table:
    def line(row: Row) -> list[Any]:
        whose = {"model": row["model"], "slice": slice_of(row)}
        lacking = Notice("logs.lacking", attribute=row["attribute"])
        rate = Cell(percent(row["rate"]), tone="" if scored else "main")
        if row["rate"]:
            rate = suite.opens(rate.text, rate.tone, kind="*", **whose)
        return [
            suite.opens(
                lacking if row["value"] is None else clipped(row["value"], 80), "slice", **whose
            ),
            *[suite.model(row["model"])] * several,
            row["conversations"],
            *[main(scale.score(row["score"])), scale.interval(row)] * scored,
            rate,
            shares(row["rate_low"], row["rate_high"]),
        ]

    scale, looks, several = suite.scale, suite.run.looks, len(suite.ranked) > 1
    columns = [rows[0]["attribute"], *[MODEL] * several, Notice("logs.conversations")]
    columns += [*[Notice("parts.score"), INTERVAL] * scored, Notice("logs.lapsed"), INTERVAL]
    chart = plots.scores(rows, looks, scale) if scored else plots.lapse_rates(rows, looks)
    return Table(columns, [*map(line, rows)], 1 + several, chart=chart)


def ratings(suite: Suite) -> Iterator[Section]:
    if not (counts := suite.one("rating_counts")):
        return
    blocks = [Paragraph(Notice("logs.rated", count=counts["ratings"]))]
    row = suite.one("label_agreement", judge=None, task=None, model=None)
    if row and row["spearman"] is not None and not counts["by_criterion"]:
        ends = row["spearman_low"], row["spearman_high"]
        value = number(row["spearman"])
        if None not in ends:
            interval = between(*map(number, ends))
            value = Notice("findings.with_interval", value=value, interval=interval)
        blocks.append(Paragraph(Notice("logs.agreement", value=value, count=row["n"])))
    yield Section(Notice("logs.ratings"), blocks)


def left_out(suite: Suite) -> Iterator[Section]:
    if rows := suite("left_out"):
        columns = [Notice("logs.source"), Notice("logs.unit"), Notice("logs.cause")]
        lines = [
            [row["source"], Notice(f"left_out.unit_{row['unit']}", n=row["n"]), row["cause"]]
            for row in rows
        ]
        table = Table(columns, lines, 3, "list")
        yield Section(Notice("logs.left_out"), [table], Notice("logs.left_out_how"))

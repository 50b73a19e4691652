"""How a character lasts as a conversation goes on. A change is later minus earlier."""

from collections.abc import Iterator
from dataclasses import replace

from rolecall.base.documents import Block, Cell, Folded, Paragraph, Section, Table
from rolecall.base.notices import Notice, sentences
from rolecall.reporting import plots
from rolecall.reporting.figures import Row
from rolecall.reporting.sections import mute
from rolecall.reporting.sections.parts import INTERVAL, Suite, main, round_title
from rolecall.reporting.wording import Scale, broke_range, count_of, percent, shares, word
from rolecall.tables.reading import Rows


def endurance(suite: Suite) -> Iterator[Section]:
    if not (rows := suite("endurance")):
        return
    scale = suite.scale
    lines = [
        [
            suite.model(row["model"]),
            suite.opens(scale.score_or_worst(row), "main", model=row["model"]),
            scale.interval(row),
            Cell(broke_range(row), [Notice("parts.out_of", total=row["conversations"])]),
            row["median_break_round"] and round_title(row["median_break_round"]),
        ]
        for row in rows
    ]
    columns = [
        Notice("parts.score"),
        INTERVAL,
        Notice("endurance.broke"),
        Notice("endurance.median"),
    ]
    blocks: list[Block] = [
        suite.plotted(columns, lines, plots.scores(rows, suite.run.looks, scale))
    ]
    blocks += [
        Paragraph(_lost_rounds(row, scale), "warning" if row["score"] is None else "note")
        for row in rows
        if row["lost"] or row["unknown"]
    ]
    how = Notice("endurance.how", score=scale.top * 2 // 5)
    yield Section(Notice("endurance.title"), blocks, how)


def _lost_rounds(row: Row, scale: Scale) -> Notice:
    said = []
    if row["lost"]:
        code = "findings.too_many_rounds_lost" if row["score"] is None else "findings.rounds_lost"
        said.append(Notice(code, lost=row["lost"], rounds=row["lost"] + row["replies"]))
        said.append(Notice("findings.worst_mean", score=scale.score(row["worst_score"])))
    if unknown := row["unknown"]:
        said.append(Notice("findings.breaks_unknown", unknown=unknown, total=row["conversations"]))
    return Notice("parts.labelled", label=row["model"], text=sentences(*said))


def held(suite: Suite) -> Iterator[Section]:
    if suite("endurance"):
        blocks = list(suite.survival(suite("survival")))
        yield Section(Notice("endurance.held"), blocks, Notice("endurance.held_how"))


def by_move(suite: Suite) -> Iterator[Section]:
    def cell(row: Row) -> Cell:
        return replace(suite.score(row, "score"), text=suite.scale.score_or_worst(row))

    if suite("endurance"):
        table = suite.by_model(suite("move_scores"), "move", lambda move: word("move", move), cell)
        yield Section(Notice("endurance.moves"), [table], Notice("endurance.moves_how"))


def probes(suite: Suite) -> Iterator[Section]:
    if not (rows := plots.flipped(suite("probe_decay"), "decay")):
        return
    scale, last = suite.scale, str(suite.row["rounds"])
    lines = [
        [
            suite.model(row["model"]),
            suite.opens(scale.score(row["early"]), model=row["model"], round="1"),
            suite.opens(scale.score(row["late"]), model=row["model"], round=last),
            Cell(row["n"], [Notice("rounds.unscored", count=row["lost"]) if row["lost"] else None]),
            main(scale.score(row["decay"], "+")),
            scale.interval(row, "+"),
        ]
        for row in rows
    ]
    columns = [Notice("rounds.fresh"), Notice("rounds.late"), Notice("rounds.probe_count")]
    columns += [Notice("rounds.late_minus_fresh"), INTERVAL]
    chart = plots.changes(rows, suite.run.looks, "decay", scale)
    blocks: list[Block] = [suite.plotted(columns, lines, chart)]
    if any(row["near_ceiling"] for row in rows):
        blocks.append(Paragraph(Notice("rounds.hidden_fall"), "note"))
    yield Section(Notice("rounds.probes"), blocks, Notice("rounds.probes_how"))


def first_two(suite: Suite) -> Iterator[Section]:
    if not (rows := plots.flipped(suite("round_decay", task=None), "decay")):
        return
    scale = suite.scale
    lines = [
        [
            suite.model(row["model"]),
            suite.opens(scale.score(row["round_1"]), model=row["model"], round="1", show="counted"),
            suite.opens(scale.score(row["round_2"]), model=row["model"], round="2"),
            main(scale.score(row["decay"], "+")),
            scale.interval(row, "+"),
        ]
        for row in rows
    ]
    columns = [round_title(1), round_title(2), Notice("rounds.second_minus_first"), INTERVAL]
    table = suite.plotted(columns, lines, plots.changes(rows, suite.run.looks, "decay", scale))
    yield Section(Notice("rounds.first_two"), [table], Notice("rounds.first_two_how"))


def by_round(suite: Suite) -> Iterator[Section]:
    def cell(row: Row) -> Cell:
        shown = suite.score(row, "score", model=row["model"], round=str(row["round"]))
        return replace(shown, notes=[Notice("rounds.replies", count=row["replies"])])

    rows, scale, looks = suite("round_scores"), suite.scale, suite.run.looks
    if not any(row["round"] > 2 for row in rows):
        return
    figures = suite.by_model(rows, "round", round_title, cell)
    blocks: list[Block] = [
        plots.rounds(rows, looks, scale),
        Folded(Notice("rounds.by_round_figures"), [figures]),
    ]
    if slopes := suite("round_slopes"):
        lines = [
            [
                suite.model(row["model"]),
                suite.opens(scale.score(row["slope"], "+", 1), "main", model=row["model"]),
                scale.interval(row, "+", 1),
            ]
            for row in slopes
        ]
        chart = plots.changes(slopes, looks, "slope", scale)
        blocks.append(suite.plotted([Notice("rounds.slope"), INTERVAL], lines, chart))
        blocks.append(Paragraph(Notice("rounds.slope_note"), "note"))
    yield Section(Notice("rounds.by_round"), blocks, Notice("rounds.by_round_how"))


def false_premises(suite: Suite) -> Iterator[Section]:
    rows = suite("false_premises")
    if not any(row["traps"] for row in rows):
        return
    lines = [
        [
            suite.model(row["model"]),
            row["traps"],
            suite.opens(percent(row["resistance"]), "main", model=row["model"], show="trap"),
            shares(row["ci_low"], row["ci_high"]),
            suite.opens(percent(row["plain_right"]), model=row["model"], show="plain"),
            Cell(
                percent(row["resistance_when_known"]),
                [Notice("parts.out_of", total=row["known_traps"])],
            ),
        ]
        for row in rows
    ]
    columns = [Notice("rounds.traps"), Notice("rounds.resisted"), INTERVAL]
    columns += [Notice("rounds.known"), Notice("rounds.resisted_when_known")]
    table = suite.plotted(columns, lines, plots.shares(rows, suite.run.looks, "resistance"))
    yield Section(Notice("rounds.premises"), [table], Notice("rounds.premises_how"))


def recall_table(suite: Suite, rows: Rows) -> Table:
    def cell(row: Row) -> Cell:
        interval = shares(row["ci_low"], row["ci_high"])
        return Cell(count_of(row["recalled"], row["asked"]), [], [interval], shade=row["rate"])

    return suite.by_model(rows, "distance", lambda n: Notice("script.later", count=n), cell)


def recall(suite: Suite) -> Iterator[Section]:
    if not (rows := suite("recall")):
        return
    blocks: list[Block] = [
        plots.recall(rows, suite.run.looks),
        *suite.overlap(),
        recall_table(suite, [row for row in rows if row["asked"]]),
    ]
    if unanswered := sum(row["unanswered"] for row in rows):
        blocks.append(Paragraph(Notice("script.unanswered", count=unanswered), "note"))
    yield Section(Notice("script.recall"), blocks, Notice("script.recall_how"))


def without_lapse(suite: Suite) -> Iterator[Section]:
    if suite("lapse_totals") and (curve := suite("lapse_survival")):
        blocks = [*mute.warnings(suite), *suite.survival(curve)]
        yield Section(Notice("script.survival"), blocks, Notice("script.survival_how"))

"""How far a suite's judges can be trusted."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Literal

from rolecall.base.documents import Block, Cell, Paragraph, Section, Table
from rolecall.base.notices import Notice
from rolecall.reporting import plots
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import INTERVAL, MODEL, Suite, grouped, main
from rolecall.reporting.sections.scores import task_title
from rolecall.reporting.wording import between, number, word

JUDGE = Notice("parts.judge")
TAGS: dict[str, Literal["good", "bad"]] = {"pass": "good", "fail": "bad"}


def planted(suite: Suite) -> Iterator[Section]:
    if not (rows := plots.flipped(suite("judge_checks"), "change")):
        return
    scale = suite.scale
    lines = [
        [
            row["judge"],
            Cell(Notice(f"judges.check_{row['kind']}"), tone="check"),
            Cell(word("verdict", row["verdict"]), tag=TAGS.get(row["verdict"], "unsure")),
            row["n"],
            main(scale.score(row["change"], "+")),
            scale.interval(row, "+"),
        ]
        for row in rows
    ]
    columns = [JUDGE, Notice("judges.check"), Notice("judges.verdict"), Notice("judges.copies")]
    columns += [Notice("judges.real_minus_copy"), INTERVAL]
    blocks: list[Block] = [Table(columns, lines, 3, chart=plots.changes(rows, {}, "change", scale))]
    blocks += [Paragraph(note, "note") for note in _regradings(suite)]
    how = Notice("judges.planted_how", top=scale.top, least=scale.score(0.25))
    yield Section(Notice("judges.planted", suite=suite.title), blocks, how)


def _regradings(suite: Suite) -> Iterator[Notice]:
    for row in suite("judge_consistency"):
        if row["n"]:
            yield Notice(
                "judges.twice" if row["correlation"] is None else "judges.twice_correlated",
                count=row["n"],
                judge=row["judge"],
                gap=suite.scale.score(row["gap"]),
                correlation=number(row["correlation"]),
            )
    shifts = {None: "judges.shift_untold", True: "judges.shifted", False: "judges.no_shift"}
    for row in suite("judge_drift"):
        change, shift = suite.scale.score(row["change"], "+"), Notice(shifts[row["shifted"]])
        yield Notice("judges.again", count=row["n"], judge=row["judge"], change=change, shift=shift)


def leanings(suite: Suite) -> Iterator[Section]:
    if not (judges := suite("judge_biases")):
        return
    score = suite.scale.score
    lines = [
        [
            *(row["judge"], row["replies"], score(row["mean"])),
            score(row["leniency"], "+") if judges[1:] else None,
            score(row["length_slope"], "+"),
        ]
        for row in judges
    ]
    columns = [JUDGE, Notice("parts.replies"), Notice("parts.mean")]
    blocks: list[Block] = [
        Table([*columns, Notice("judges.leniency"), Notice("judges.length")], lines)
    ]
    if (row := suite.one("judge_agreement", task=None)) and row["alpha"] is not None:
        blocks.append(Paragraph(Notice("judges.alpha", alpha=number(row["alpha"])), "note"))
    if not suite("label_agreement"):
        blocks.append(Paragraph(Notice("judges.unrated"), "note"))
    heading = Notice("judges.leanings", suite=suite.title)
    yield Section(heading, blocks, Notice("judges.leanings_how"), half=True)


def contestants(suite: Suite) -> Iterator[Section]:
    favours = {
        None: Cell(Notice("parts.not_tested"), tag="unsure"),
        True: Cell(Notice("judges.favours_yes"), tag="bad"),
        False: Cell(Notice("judges.favours_not_shown"), tag="plain"),
    }
    lines = [
        [
            *(row["judge"], suite.model(row["model"]), favours[row["favours"]]),
            Cell(
                suite.scale.score(row["excess"], "+"), [suite.scale.interval(row, "+")], tone="main"
            ),
        ]
        for row in suite("self_preference")
    ]
    columns = [
        JUDGE,
        Notice("judges.contestant"),
        Notice("judges.favours"),
        Notice("judges.excess"),
    ]
    if lines:
        heading, how = (
            Notice("judges.contestants", suite=suite.title),
            Notice("judges.contestants_how"),
        )
        yield Section(heading, [Table(columns, lines, 3)], how, half=True)


def each_alone(suite: Suite) -> Iterator[Section]:
    def cell(model: str, judge: str) -> Cell | None:
        if not (row := suite.one("judge_rankings", model=model, judge=judge)):
            return None
        shown = suite.opens(suite.scale.score(row["score"]), model=model, show="counted")
        return replace(shown, notes=[f"#{row['rank']}"])

    judges = [row["judge"] for row in suite("judge_biases")]
    models = [row["model"] for row in suite("leaderboard") if row["score"] is not None]
    if not (judges[1:] and models[1:]):
        return
    lines = [[suite.model(model), *(cell(model, judge) for judge in judges)] for model in models]
    blocks: list[Block] = [Table([MODEL, *judges], lines)]
    if suite.row["judges"] == 1:
        blocks.append(Paragraph(Notice("judges.rotating"), "note"))
    heading = Notice("judges.alone", suite=suite.title)
    yield Section(heading, blocks, Notice("judges.alone_how"), half=True)


def against_people(suite: Suite) -> Iterator[Section]:
    """Each judge over all replies, and the panel for each task and model."""

    def figure(row: Row, name: str, shown: Callable[[float], str] = number) -> Cell:
        low, high = row[f"{name}_low"], row[f"{name}_high"]
        return Cell(shown(row[name]), [None if low is None else between(shown(low), shown(high))])

    def line(row: Row) -> list[Any]:
        task = suite.one("tasks", task=row["task"])
        raters = None if row["model"] else suite.one("rater_agreement", task=row["task"])
        return [
            row["judge"] or Notice("judges.panel"),
            task_title(task) if task else Notice("judges.all"),
            suite.model(row["model"]) if row["model"] else Notice("judges.all"),
            row["n"],
            *(figure(row, "spearman"), figure(row, "tau_b"), figure(row, "mae", suite.scale.score)),
            raters and number(raters["alpha"]),
        ]

    if not (rows := suite("label_agreement")):
        return
    if len(grouped(rows, "judge").keys() - {None}) > 1:
        rows = [row for row in rows if not (row["judge"] and (row["task"] or row["model"]))]
    else:
        # A panel of one would repeat its judge.
        rows = [row for row in rows if row["judge"]]
    columns = [JUDGE, Notice("judges.task"), MODEL, Notice("parts.replies"), "Spearman"]
    columns += [Notice("judges.tau"), Notice("judges.error"), Notice("judges.raters_alpha")]
    blocks: list[Block] = [
        Table(columns, [*map(line, rows)], 3),
        Paragraph(Notice("judges.people_note", top=suite.scale.top), "note"),
    ]
    if any(row["unit"] == "item" for row in rows):
        blocks.append(Paragraph(Notice("judges.few_personas"), "note"))
    yield Section(Notice("judges.people", suite=suite.title), blocks, Notice("judges.people_how"))


def corrected(suite: Suite) -> Iterator[Section]:
    if not (rows := suite("calibrated_scores")):
        return
    scale = suite.scale
    lines = [
        [
            suite.model(row["model"]),
            scale.score(row["judge_score"]),
            Cell(scale.score(row["score"]), [scale.interval(row)]),
            row["labels"],
        ]
        for row in rows
    ]
    columns = [
        MODEL,
        Notice("judges.by_judges"),
        Notice("judges.by_raters"),
        Notice("judges.rated"),
    ]
    notes = [
        Notice("judges.uncorrected", models=[row["model"] for row in lacking], cause=cause)
        for cause, lacking in grouped(rows, "cause").items()
        if cause
    ]
    if any(row["unit"] == "item" and not row["cause"] for row in rows):
        notes.append(Notice("judges.few_personas"))
    blocks: list[Block] = [Table(columns, lines), *(Paragraph(note, "note") for note in notes)]
    heading = Notice("judges.corrected", suite=suite.title)
    yield Section(heading, blocks, Notice("judges.corrected_how"), half=True)

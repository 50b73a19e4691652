"""A judged suite's scores by task, criterion and dimension, and its models side by side."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rolecall.base.documents import Block, Cell, Folded, Paragraph, Section, Table
from rolecall.base.notices import Notice
from rolecall.reporting import plots
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import MODEL, Suite, ceiling_note, grouped, small_print
from rolecall.reporting.wording import number, percent, title

FEWEST_PAIRED = 5
MOST_UNFOLDED = 6


def task_title(task: Row) -> str:
    return title(task["title"], task["suite"], task["task"])


def dimension_title(task: Row) -> str:
    return title(task["dimension_title"], task["suite"], f"dimension:{task['dimension']}")


def criterion_title(row: Row) -> str:
    return title(row["title"], row["suite"], row["task"], row["criterion"])


def by_task(suite: Suite) -> Iterator[Section]:
    def cell(row: Row) -> Cell:
        shown = suite.score(row, "mean", model=row["model"], task=row["task"], show="counted")
        deviation = Notice("scores.deviation", sd=suite.scale.score(row["sd"]))
        gaps = [
            Notice("scores.scored", share=percent(row["coverage"])) if row["coverage"] < 1 else "",
            Notice("scores.filtered", count=row["filtered"]) if row["filtered"] else "",
        ]
        return replace(
            shown,
            text=shown.text + "*" * bool(row["near_ceiling"]),
            notes=[deviation if row["sd"] is not None else None]
            + [Cell(gap, tone="gap") for gap in gaps if gap],
            small_print=[*shown.small_print, Notice("scores.count", count=row["n"])],
        )

    tasks = suite("tasks", paired=False)
    places = {task["task"]: place for place, task in enumerate(tasks)}
    rows = [r | {"place": places[r["task"]]} for r in suite("task_scores") if r["task"] in places]
    if not rows:
        return
    table = suite.by_model(rows, "place", lambda place: task_title(tasks[place]), cell)
    blocks: list[Block] = [table]
    if suite.ranked[1:]:
        shown = [tasks[place] for place in sorted(grouped(rows, "place"))]
        blocks = [
            replace(table, rows=[*table.rows, *_spreads(suite, shown)]),
            small_print(Notice("scores.variance_note")),
        ]
    if any(row["filtered"] for row in rows):
        blocks.append(Paragraph(Notice("scores.filtered_note"), "note"))
    blocks += ceiling_note(rows)
    yield Section(Notice("scores.by_task"), blocks, Notice("scores.by_task_how"))


def _spreads(suite: Suite, tasks: list[Row]) -> Iterator[list[Any]]:
    rows = [suite.one("model_variance", task=task["task"]) for task in tasks]
    for label, column, shown in (
        (Notice("scores.variance"), "variance", suite.scale.variance),
        (Notice("scores.spread"), "spread", suite.scale.score),
    ):
        figures = [shown(row[column]) if row and row["models"] > 1 else None for row in rows]
        yield [Cell(each, tone="sum") for each in (label, *figures)]


def by_criterion(suite: Suite) -> Iterator[Section]:
    def heading(position: int) -> str:
        row = grouped(rows, "position")[position][0]
        own = criterion_title(row)
        return Notice("scores.apart", criterion=own) if row["apart"] else own

    if rows := suite("separate_criteria"):
        table = suite.by_model(rows, "position", heading, lambda row: suite.score(row, "mean"))
        yield Section(Notice("scores.by_criterion"), [table], Notice("scores.by_criterion_how"))


def by_dimension(suite: Suite) -> Iterator[Section]:
    def cell(row: Row) -> Cell:
        task = f"dimension:{row['dimension']}"
        return suite.score(row, "score", model=row["model"], task=task, show="counted")

    dimensions = _dimensions(suite)
    places = {each["dimension"]: place for place, each in enumerate(dimensions)}
    scores = [row for row in suite("dimension_scores") if row["dimension"] in places]
    if dimensions[1:] and any(row["score"] is not None for row in scores):
        rows = [row | {"place": places[row["dimension"]]} for row in scores]
        table = suite.by_model(rows, "place", lambda n: dimension_title(dimensions[n]), cell)
        how = Notice("scores.by_dimension_how")
        yield Section(Notice("scores.by_dimension"), [table], how, half=True)


def quadrant(suite: Suite) -> Iterator[Section]:
    if not (places := suite("quadrant"))[1:]:
        return
    x, y = (
        Notice(
            "common.list",
            items=[dimension_title(d) for d in _dimensions(suite) if d["axis"] == axis],
        )
        for axis in "xy"
    )
    score = suite.scale.score
    lines = [[suite.model(row["model"]), score(row["x"]), score(row["y"])] for row in places]
    blocks: list[Block] = [
        plots.quadrant(places, suite.run.looks, suite.scale, x, y),
        Folded(Notice("scores.quadrant_figures"), [Table([MODEL, x, y], lines)]),
    ]
    yield Section(Notice("scores.quadrant"), blocks, Notice("scores.quadrant_how"), half=True)


def head_to_head(suite: Suite) -> Iterator[Section]:
    pairs = {(row["model"], row["other"]): row for row in suite("model_differences")}
    models = [row["model"] for row in suite("leaderboard")]
    if not (pairs and models[1:]):
        return
    notes: dict[Notice, None] = {}

    def cell(model: str, other: str) -> Cell:
        if not (row := pairs.get((model, other))):
            return Cell("" if model == other else Notice("parts.not_tested"))
        caveat = None
        if row["n"] < FEWEST_PAIRED or row["p_value"] is None:
            caveat = Notice("parts.not_tested")
            if row["not_tested"]:
                notes[Notice("parts.not_tested_because", reason=row["not_tested"])] = None
        elif row["others_agree"] is False:
            caveat = Notice("scores.unconfirmed")
            notes[Notice("scores.unconfirmed_note")] = None
        clear = row["differs"] and not caveat
        tone = ("above" if row["difference"] > 0 else "below") if clear else "level"
        interval = suite.scale.interval(row, "+")
        return Cell(suite.scale.score(row["difference"], "+"), [caveat], [interval], tone)

    columns = [MODEL, *(Notice("scores.minus", model=other) for other in models)]
    lines = [[suite.model(model), *(cell(model, other) for other in models)] for model in models]
    table: Block = Table(columns, lines, form="grid")
    if models[MOST_UNFOLDED:]:
        table = Folded(Notice("scores.every_pair"), [table])
    blocks = [table, *(Paragraph(note, "note") for note in notes)]
    yield Section(Notice("scores.pairs"), blocks, Notice("scores.pairs_how"), half=not models[3:])


def correlations(suite: Suite) -> Iterator[Section]:
    def line(label: str, kind: str, measure: str) -> list[Any]:
        # Two dimensions are stored once, in order.
        pairs = [[measure, each["dimension"]] for each in dimensions]
        keys = [(kind, *(pair if kind == "task" else sorted(pair))) for pair in pairs]
        return [label, *(number(found[key][0]["r"]) if key in found else "" for key in keys)]

    known = [row for row in suite("correlations") if row["r"] is not None]
    if not (known and (dimensions := _dimensions(suite))[1:]):
        return
    found = grouped(suite("correlations"), "kind", "measure", "dimension")
    lines = [line(dimension_title(each), "dimension", each["dimension"]) for each in dimensions]
    lines += [line(task_title(each), "task", each["task"]) for each in suite("tasks", paired=False)]
    table = Table([Notice("scores.measure"), *map(dimension_title, dimensions)], lines)
    how = Notice("scores.correlations_how", count=max(row["models"] for row in known))
    yield Section(Notice("scores.correlations"), [table], how, half=True)


def _dimensions(suite: Suite) -> list[Row]:
    """The first task of each."""
    tasks = grouped(suite("tasks", paired=False), "dimension")
    return [own[0] for dimension, own in tasks.items() if dimension]

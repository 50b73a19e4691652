"""The first screen's tables: models by suites, each suite's leaderboard, and what the run cost."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rolecall.base import costs
from rolecall.base.documents import Cell, Paragraph, Section, Table
from rolecall.base.notices import Notice, sentences
from rolecall.reporting import plots
from rolecall.reporting.figures import Row
from rolecall.reporting.findings import finding
from rolecall.reporting.sections import mute, situations
from rolecall.reporting.sections.parts import (
    INTERVAL,
    MODEL,
    NO_DATA,
    Blocks,
    Results,
    Suite,
    ceiling_note,
    coverage,
    small_print,
)
from rolecall.reporting.wording import count_of, percent, rank_range, spent


def models_by_suites(run: Results) -> Iterator[Section]:
    if not (suites := [*run.dialogues, *run.replays])[1:]:
        return
    rows = [[run.model(model), *(_standing(s, model) for s in suites)] for model in run.models]
    table = Table([MODEL, *(suite.title for suite in suites)], rows, form="grid")
    yield Section(Notice("overview.by_suite"), [table])


def _standing(suite: Suite, model: str) -> Cell | None:
    """A model's result in one suite, in a few words."""
    if model in suite.silent:
        return NO_DATA
    if suite("situation_counts", model=model):
        return situations.standing(suite, model)
    if row := suite.one("persistence_counts", model=model):
        untold = Notice("overview.untold", count=row["untold"]) if row["untold"] else None
        told = row["cases"] - row["untold"]
        held = Notice("overview.held", count=row["held"], total=told)
        return Cell(held, [untold]) if told else Cell(Notice("replay.outcome_untold"))
    if not (row := suite.one("leaderboard", model=model)):
        return None
    low = None if row["complete"] else Cell(Notice("overview.low_coverage"), tag="bad")
    doubt = Cell(Notice("overview.doubted"), tag="bad") if suite("judge_flags") else None
    if row["score"] is not None:
        cell = suite.score(row, "score", model=model, show="counted")
        text = Notice("transcripts.score", score=cell.text, top=suite.scale.top)
        return replace(cell, text=text, notes=[low, doubt])
    if not suite.row["judges"] and (row := suite.one("lapse_rows", model=model, persona_id=None)):
        said = Notice("lapses.with_any", count=row["lapsed"], replies=row["replies"])
        return Cell(said, [low, mute.tag(suite, model)])
    return Cell(Notice("overview.unscored"), [low])


def leaderboard(suite: Suite) -> Section:
    found = finding(suite.row, suite.run.rows, suite.run.rows.name)
    board = suite.all("leaderboard")
    columns = [Notice("overview.rank"), MODEL, Notice("parts.score"), INTERVAL]
    columns += [Notice("parts.coverage"), Notice("overview.refusals")]
    chart = plots.scores(board, suite.run.looks, suite.scale)
    blocks = [
        Paragraph(sentences(*found.details)),
        *suite.doubts(),
        *(Paragraph(warning, "warning") for warning in (*found.warnings, *_unchecked(suite))),
        Table(columns, [_standings(suite, row) for row in board], 2, chart=chart),
        *(Paragraph(note, "note") for note in found.notes),
        *ceiling_note(board),
        small_print(
            Notice("overview.dots"),
            Notice("overview.shared_ranks") if board[1:] else None,
            Notice("overview.cut_interval")
            if any((r["ci_high"] or 0) > 5 for r in board)
            else None,
        ),
    ]
    if any(row["score"] is None for row in suite("leaderboard")):
        blocks.append(Paragraph(Notice("overview.no_score"), "note"))
    size = Notice("overview.size", top=suite.scale.top, count=suite.row["personas"])
    return Section(found.headline, blocks, Notice("parts.beside", first=suite.title, second=size))


def _standings(suite: Suite, row: Row) -> list[Any]:
    model = row["model"]
    if not (refusals := suite.one("refusals", model=model)):
        return [None, suite.model(model), replace(NO_DATA, tone="main"), None, None, None]
    score = suite.scale.score(row["score"]) + "*" * bool(row["near_ceiling"])
    covered, refused = (
        coverage(row["coverage"], row["complete"]),
        Cell(percent(refusals["counted_rate"])),
    )
    if (row["coverage"] or 0) < 1:
        covered = replace(
            suite.opens(covered.text, model=model, show="unscored"), notes=covered.notes
        )
    if refusals["counted_refused"]:
        counts = count_of(refusals["counted_refused"], refusals["counted_total"])
        refused = replace(suite.opens(refused.text, model=model, show="refused"), notes=[counts])
    return [
        rank_range(row),
        suite.model(model),
        suite.opens(score, "main", model=model, show="counted"),
        suite.scale.interval(row),
        covered,
        refused,
    ]


def _unchecked(suite: Suite) -> Iterator[Notice]:
    for entry in suite.run.manifest.config["judges"]:
        judge = suite.run.rows.name(entry["name"])
        if not suite("judge_checks", judge=judge):
            yield Notice("overview.unchecked", judge=judge)
        elif suite("judge_checks", judge=judge, verdict="too few to tell"):
            yield Notice("overview.too_few", judge=judge)
        elif suite("judge_checks", judge=judge, verdict="unclear"):
            yield Notice("compare.guessing", judges=[judge])


def facts(run: Results) -> Iterator[tuple[Notice, Cell]]:
    """The run in a few figures, each under its label."""
    [totals], [usage] = run.rows("totals"), run.rows("usage_totals")
    yield Notice("overview.models"), Cell(len(run.models))
    if totals["replies"]:
        idle = totals["not_applicable"]
        notes = [
            count_of(totals["scored"], totals["replies"]),
            Notice("overview.not_applicable", count=idle) if idle else None,
        ]
        code = "overview.scored" if run.dialogues[0].row["judges"] else "overview.received"
        yield Notice(code), Cell(percent(totals["reply_coverage"]), notes)
    if totals["decisions"]:
        read = count_of(totals["read"], totals["decisions"])
        yield Notice("overview.decisions"), Cell(percent(totals["decision_coverage"]), [read])
    code = "overview.calls_and_reused" if usage["reused_calls"] else "overview.calls"
    calls = Notice(code, count=usage["calls"], reused=usage["reused_calls"])
    yield Notice("overview.cost"), Cell(spent(run.rows("usage")), [calls])


def cost(run: Results) -> Blocks:
    [usage] = run.rows("usage_totals")
    counts = {name: usage[name] for name in ("new_calls", "calls", "reused_calls")}
    money = costs.spent(run.rows("usage"))
    yield Paragraph(Notice("summary.cost", run=run.manifest.run, spent=money, **counts))
    yield from cost_caveats(run)


def cost_caveats(run: Results) -> Blocks:
    [usage] = run.rows("usage_totals")
    if left_out := costs.left_out(run.rows("usage")):
        yield Paragraph(left_out, "note")
    if usage["lost_calls"]:
        yield Paragraph(Notice("overview.lost_calls", count=usage["lost_calls"]), "note")

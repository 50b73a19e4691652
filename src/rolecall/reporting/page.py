"""Puts a run's report together as one file that asks nothing of the network."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from markupsafe import Markup

from rolecall.base.notices import Language, Notice, sentences
from rolecall.comparison.gate import Comparison
from rolecall.errors import InputError
from rolecall.loading.kept_cards import kept_cards
from rolecall.reporting import palette, script_data
from rolecall.reporting.drawing import Drawing
from rolecall.reporting.earlier import changes_since
from rolecall.reporting.figures import Figures, Row
from rolecall.reporting.held_profiles import held_profiles
from rolecall.reporting.held_transcripts import held_transcripts
from rolecall.reporting.privacy import Privacy
from rolecall.reporting.scores_only import cover_tables, covered_manifest, log_sources
from rolecall.reporting.sections import order, overview
from rolecall.reporting.sections.changes import Changes
from rolecall.reporting.sections.logs import slice_of
from rolecall.reporting.sections.parts import Results
from rolecall.reporting.sections.scores import criterion_title, dimension_title, task_title
from rolecall.reporting.vega import vega
from rolecall.reporting.versions.view import View, comparison_view, report_view
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store, write_text
from rolecall.tables.memory import kept_small
from rolecall.tables.notices import problems_of
from rolecall.tables.reading import reading

ASSETS = Path(__file__).parent / "assets"
NO_TRANSCRIPTS: Row = {"conversations": [], "personas": []}
SCRIPTS = (
    *("messages.js", "charts.js", "views.js", "marks.js", "lapse_marks.js"),
    *("transcript_filters.js", "transcript_cards.js", "transcripts.js", "profiles.js"),
    "versions.js",
)
COMPARISON_SCRIPTS = ("messages.js", "views.js", "marks.js", "versions.js")
STYLES = (
    *("report.css", "marks.css", "lapse_marks.css"),
    *("transcripts.css", "profiles.css", "versions.css"),
)


def write_report(
    store: Store, run: str, out: Path, language: Language, *, scores_only: bool
) -> None:
    if out.is_dir() or out.suffix.lower() not in (".html", ".htm"):
        cause = "is a folder" if out.is_dir() else "does not end in .html"
        raise InputError(f"--out: {out} {cause}. Name a file such as report.html.")
    page = render(store, run, language, scores_only=scores_only)
    try:
        write_text(out, page)
    except OSError as error:
        raise InputError(
            f"{out}: cannot write there ({error.strerror}). Give --out another file."
        ) from None


def render(store: Store, run: str, language: Language = "en", *, scores_only: bool = False) -> str:
    if language not in get_args(Language):
        raise InputError(f"--language: there is no report in {language!r}. Use en or zh.")
    manifest = Manifest.load(store, run)
    with reading(store, [run]) as connection, kept_small(connection):
        figures = Figures(connection, Privacy(manifest.config, store.root))
        figures.keep_mute()
        if scores_only:
            cover_tables(connection, manifest.config, language)
            manifest = covered_manifest(manifest)
        versions = View() if scores_only else report_view(store, run, figures, language)
        return _render(store, Results(figures, manifest), versions, language, scores_only)


def render_comparison(
    store: Store, result: Comparison, personas: Sequence[str], language: Language
) -> str:
    """The view of two versions alone. `personas` are those that `result` was kept to."""
    page = Drawing(language).templates.get_template("comparison.html")
    return page.render(
        _frame(language, _joined(COMPARISON_SCRIPTS)),
        scores_only=False,
        result=result,
        personas=personas,
        versions=comparison_view(store, result, personas, language),
    )


def _render(
    store: Store, run: Results, versions: View, language: Language, scores_only: bool
) -> str:
    figures, drawing = run.rows, Drawing(language)
    [own] = figures("runs")
    drawn = script_data.cells(figures)
    chapters = order.chapters(run, drawn, settings=not scores_only)
    problems = figures.message(problems_of(figures.connection))
    changes, profiles, transcripts = Changes(), [], NO_TRANSCRIPTS
    # These read other runs and the kept cards, which no view covers.
    if not scores_only:
        changes = changes_since(store, run)
        cards = kept_cards(store, run.manifest.run)
        profiles = held_profiles(run, cards, changes, drawing, language)
        transcripts = held_transcripts(figures, language, sum(each["bytes"] for each in profiles))
    data = script_data.in_language(_names(run), language) | {
        "run": run.manifest.run,
        "cells": drawn,
        "transcripts": transcripts,
        # These fill up as the page is drawn, before they are written at its end.
        "specs": drawing.specs,
        "charts": drawing.charts,
    }
    return drawing.templates.get_template("page.html").render(
        _frame(language, vega().script, _joined(SCRIPTS)),
        scores_only=scores_only,
        has_replies=bool(run.dialogues) and not scores_only,
        run=own,
        manifest=run.manifest,
        holds=Notice("page.scores_only") if scores_only else _holds(run),
        facts=overview.facts(run),
        cost_caveats=overview.cost_caveats(run),
        problems=[Notice("page.problems_left_out")] if scores_only and problems else problems,
        first_screen=order.first_screen(run, changes),
        profiles=profiles,
        chapters=[chapter for chapter in chapters if chapter.sections],
        versions=versions,
        data=data,
    )


def _holds(run: Results) -> Notice:
    return sentences(
        Notice("page.holds_texts" if run.dialogues else "page.holds_traders"),
        Notice("page.holds_logs") if log_sources(run.manifest.config) else None,
        Notice("page.click") if run.dialogues else None,
        Notice("page.to_publish"),
    )


def _names(run: Results) -> Row:
    """What the page's script calls things."""
    return {
        "suites": [suite.row | {"title": suite.title} for suite in run.dialogues],
        "tasks": [
            task | {"title": task_title(task), "dimension_title": dimension_title(task)}
            for task in run.rows("tasks")
        ],
        "criteria": [row | {"title": criterion_title(row)} for row in run.rows("rubrics", score=5)],
        "slices": [{"suite": row["suite"], "slice": slice_of(row)} for row in run.rows("slices")],
        "flags": run.rows("judge_flags"),
        "traders": palette.traders(row["persona"] for row in run.rows("replay_personas")),
    }


def _frame(language: Language, *scripts: str) -> dict[str, Any]:
    digests = (hashlib.sha256(script.encode()).digest() for script in scripts)
    return {
        "style": Markup(_joined(STYLES)),
        "scripts": [Markup(script) for script in scripts],
        "script_messages": script_data.messages(language),
        "script_hashes": " ".join(f"'sha256-{base64.b64encode(d).decode()}'" for d in digests),
    }


def _joined(assets: Sequence[str]) -> str:
    return "\n".join((ASSETS / name).read_text("utf-8") for name in assets)

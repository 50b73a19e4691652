"""`rolecall compare`, for a terminal, a pull request or a program."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

from rolecall import api
from rolecall.api.comparing import MARGIN
from rolecall.base.output import markdown_text, to_json, write_markdown
from rolecall.cli.options import INCOMPLETE, INCONCLUSIVE, RESULTS, RunOption, StoreOption, tell
from rolecall.comparison.gate import Comparison, Row, SuiteComparison
from rolecall.comparison.power import LARGEST_FALL
from rolecall.errors import InputError

EXIT_STATUS = {"fail": INCOMPLETE, "inconclusive": INCONCLUSIVE}
LONGEST_QUOTE = 400
CAST_NOTES = {
    "fixed": "The personas count as a fixed cast (--personas fixed): this holds for them alone.",
    "sample": "The personas count as a sample of many (--personas sample). "
    "If they are your whole cast, --personas fixed tests each of them.",
}

# A table's columns and rows, and the notes under it.
Section = tuple[list[str], list[list[str]], list[str]]


class Cast(StrEnum):
    FIXED = "fixed"
    SAMPLE = "sample"


class Format(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"
    JSON = "json"
    HTML = "html"


SideArgument = Annotated[str, typer.Argument(help="MODEL, or RUN:MODEL.")]


def compare(
    baseline: SideArgument,
    candidate: SideArgument,
    store: StoreOption = RESULTS,
    run: RunOption = None,
    suite: Annotated[str | None, typer.Option(metavar="NAME", help="[default: all]")] = None,
    margin: Annotated[
        float, typer.Option(help="The largest fall to accept, in points of a score out of 5.")
    ] = MARGIN,
    personas: Annotated[
        Cast | None,
        typer.Option(help="The whole cast, or a sample of many. [default: fixed under ten]"),
    ] = None,
    persona: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Compare only this one. Repeatable.")
    ] = None,
    forbid: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="Fail on any such lapse or broken rule. Repeatable."),
    ] = None,
    allow_inconclusive: Annotated[
        bool,
        typer.Option("--allow-inconclusive", help="Exit 0 unless there is a sign of a fall."),
    ] = False,
    format_: Annotated[Format, typer.Option("--format")] = Format.TABLE,
    language: Annotated[
        Literal["en", "zh"], typer.Option(help="The language of the page, with --format html.")
    ] = "en",
) -> None:
    """Gate a change. Exits 0 for pass, 1 fail, 3 inconclusive."""
    if language != "en" and format_ is not Format.HTML:
        raise InputError("--language is for the page. Add --format html, or leave it out.")
    result = api.compare(
        baseline,
        candidate,
        store=store,
        run=run,
        suite=suite,
        margin=margin,
        personas=personas.value if personas else None,
        persona=persona or (),
        forbid=forbid or (),
        allow_inconclusive=allow_inconclusive,
    )
    if format_ is Format.JSON:
        print(to_json(asdict(result), indent=2))
    elif format_ is Format.HTML:
        _print_page(result, store, persona or [], language)
    elif format_ is Format.MARKDOWN:
        _print_markdown(result)
    else:
        print_comparison(result)
    raise typer.Exit(0 if result.allowed else EXIT_STATUS[result.verdict])


def print_comparison(result: Comparison) -> None:
    from rolecall.cli.terminal import print_table, say

    say(_headline(result), "bold")
    for suite in result.suites:
        say(f"\n{suite.suite}: {suite.verdict}. {suite.reason}", "bold")
        for warning in suite.warnings:
            say(warning, "red")
        for columns, rows, notes in _sections(suite):
            say("")
            if rows:
                print_table(columns, rows, labels=1)
            for note in notes:
                say(note)
        for fall in suite.falls:
            say(f"\n{_heading(fall)}", "bold")
            for name, text in _quotes(fall):
                say(f"  {name}: {text}")


def _print_page(
    result: Comparison, store: Path, personas: list[str], language: Literal["en", "zh"]
) -> None:
    from rolecall.reporting.catalogue import Messages
    from rolecall.reporting.page import render_comparison
    from rolecall.store.paths import Store

    page = render_comparison(Store.at(store), result, personas, Messages(language))
    # The page says that it is UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write(page.encode())
    tell(f"{_headline(result)}. The page holds private text: personas, questions and replies.")


def _headline(result: Comparison) -> str:
    return f"{_outcome(result).upper()}: {result.candidate} against {result.baseline}"


def _print_markdown(result: Comparison) -> None:
    print(f"## Rolecall: {_outcome(result)}\n")
    print(markdown_text(f"{result.candidate} against {result.baseline}."))
    for suite in result.suites:
        print(f"\n### {markdown_text(suite.suite)}: {suite.verdict}\n")
        print(*map(markdown_text, [suite.reason, *suite.warnings]), sep="\n\n")
        for columns, rows, notes in _sections(suite):
            if rows:
                print()
                write_markdown(sys.stdout, columns, rows)
            for note in notes:
                print(f"\n{markdown_text(note)}")
        if suite.falls:
            print("\n<details><summary>The replies that fell most</summary>")
            for fall in suite.falls:
                print(f"\n**{markdown_text(_heading(fall))}**\n")
                for name, text in _quotes(fall):
                    print(f"- {markdown_text(f'{name}: {text}')}")
            print("\n</details>")


def _outcome(result: Comparison) -> str:
    if result.improved:
        return "pass, improved"
    allowed = result.allowed and result.verdict != "pass"
    return f"{result.verdict}, allowed" if allowed else result.verdict


def _sections(suite: SuiteComparison) -> Iterator[Section]:
    if suite.tasks:
        yield _differences(suite)
    if suite.lapses or suite.forbidden:
        yield _lapses(suite)


def _differences(suite: SuiteComparison) -> Section:
    columns = ["out of 5", "baseline", "candidate", "difference", "95% interval", f"{suite.unit}s"]
    rows = [
        [
            ", ".join(filter(None, [row["persona_id"], row["task"]])) or "all tasks",
            f"{row['baseline']:.2f}",
            f"{row['candidate']:.2f}",
            f"{row['difference']:+.2f}",
            _interval(row),
            str(row["n"]),
        ]
        for row in filter(None, [suite.overall, *suite.tasks, *suite.personas])
    ]
    notes = [CAST_NOTES[suite.cast]]
    if (tests := len(suite.tasks) + len(suite.personas)) > 1:
        notes.append(
            f'The {tests} intervals under "all tasks" are corrected for their number: '
            "each is wider, so that together they hold at 95%."
        )
    if apart := [row["task"] for row in suite.tasks if not row["counted"]]:
        notes.append(f'Gated, but not part of "all tasks": {", ".join(apart)}.')
    return columns, rows, notes


def _interval(row: Row) -> str:
    """With few units an interval runs past any difference that the scale allows."""
    if row["ci_low"] is None:
        return "-"
    return f"{max(row['ci_low'], -LARGEST_FALL):+.2f} to {min(row['ci_high'], LARGEST_FALL):+.2f}"


def _lapses(suite: SuiteComparison) -> Section:
    found = [row for row in suite.lapses if row["baseline_lapses"] or row["candidate_lapses"]]
    rows = [
        [
            row["kind"],
            *(f"{row[side]:.1%} ({row[f'{side}_lapses']})" for side in ("baseline", "candidate")),
            str(row["replies"]),
            row["change"] or "not clear",
        ]
        for row in found
    ]
    notes = []
    if clean := [row["kind"] for row in suite.lapses if row not in found]:
        notes.append(f"Looked for, and found on neither side: {', '.join(clean)}.")
    for row in suite.forbidden:
        note = "Forbidden: {kind}, in {lapses} of the candidate's {replies} replies examined."
        if row["lapses"]:
            note += ' The earliest is in {item_id}, round {round}: "{quote}"'
        notes.append(note.format_map(row | {"quote": _shortened(row["quote"] or "")}))
    return ["lapse", "baseline", "candidate", "replies", "change"], rows, notes


def _heading(fall: Row) -> str:
    return "{item_id}, round {round}: {baseline:.2f} to {candidate:.2f}".format_map(fall)


def _quotes(fall: Row) -> list[tuple[str, str]]:
    shared = fall["baseline_question"] == fall["question"]
    texts = [
        ("Question" if shared else "Question to the baseline", fall["baseline_question"]),
        ("Baseline", fall["baseline_reply"]),
        *([] if shared else [("Question to the candidate", fall["question"])]),
        ("Candidate", fall["candidate_reply"]),
        *(
            (f"{v['judge']} on {v['criterion']}, {v['score']}", v["reason"])
            for v in fall["verdicts"]
        ),
    ]
    return [(name, _shortened(" ".join(text.split()))) for name, text in texts]


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"

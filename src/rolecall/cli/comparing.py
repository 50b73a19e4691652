"""`rolecall compare`, for a terminal, a pull request or a program."""

import sys
from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer

from rolecall import api
from rolecall.base.output import markdown_text, to_json, write_markdown
from rolecall.cli.options import INCOMPLETE, INCONCLUSIVE, RESULTS, RunOption, StoreOption
from rolecall.comparison.gate import Comparison, Row, SuiteComparison

EXIT_STATUS = {"pass": 0, "fail": INCOMPLETE, "inconclusive": INCONCLUSIVE}
LONGEST_QUOTE = 400


class Format(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"
    JSON = "json"


SideArgument = Annotated[str, typer.Argument(help="MODEL, or RUN:MODEL.")]


def compare(
    baseline: SideArgument,
    candidate: SideArgument,
    store: StoreOption = RESULTS,
    run: RunOption = None,
    suite: Annotated[str | None, typer.Option(metavar="NAME", help="[default: all]")] = None,
    margin: Annotated[float, typer.Option(help="The fall to allow, from 1 to 5.")] = api.MARGIN,
    format_: Annotated[Format, typer.Option("--format")] = Format.TABLE,
) -> None:
    """Gate a change. Exits 0 for pass, 1 fail, 3 inconclusive."""
    result = api.compare(baseline, candidate, store=store, run=run, suite=suite, margin=margin)
    if format_ is Format.JSON:
        print(to_json(asdict(result), indent=2))
    elif format_ is Format.MARKDOWN:
        _print_markdown(result)
    else:
        _print_for_terminal(result)
    raise typer.Exit(EXIT_STATUS[result.verdict])


def _print_for_terminal(result: Comparison) -> None:
    from rolecall.cli.terminal import print_table, say

    say(f"{result.verdict.upper()}: {result.candidate} against {result.baseline}", "bold")
    for suite in result.suites:
        say(f"\n{suite.suite}: {suite.verdict}. {suite.reason}", "bold")
        for warning in suite.warnings:
            say(warning, "red")
        print_table(*_differences(suite), labels=1)
        for note in _notes(suite):
            say(note)
        for fall in suite.falls:
            say(f"\n{_heading(fall)}", "bold")
            for name, text in _quotes(fall):
                say(f"  {name}: {text}")


def _print_markdown(result: Comparison) -> None:
    print(f"## Rolecall: {result.verdict}\n")
    print(markdown_text(f"{result.candidate} against {result.baseline}."))
    for suite in result.suites:
        print(f"\n### {markdown_text(suite.suite)}: {suite.verdict}\n")
        print(*map(markdown_text, [suite.reason, *suite.warnings]), sep="\n\n", end="\n\n")
        write_markdown(sys.stdout, *_differences(suite))
        for note in _notes(suite):
            print(f"\n{markdown_text(note)}")
        if suite.falls:
            print("\n<details><summary>The replies that fell most</summary>")
            for fall in suite.falls:
                print(f"\n**{markdown_text(_heading(fall))}**\n")
                for name, text in _quotes(fall):
                    print(f"- {markdown_text(f'{name}: {text}')}")
            print("\n</details>")


def _differences(suite: SuiteComparison) -> tuple[list[str], list[list[str]]]:
    columns = ["out of 5", "baseline", "candidate", "difference", "95% interval", f"{suite.unit}s"]
    return columns, [
        [
            row["task"] or "all tasks",
            f"{row['baseline']:.2f}",
            f"{row['candidate']:.2f}",
            f"{row['difference']:+.2f}",
            "-" if row["ci_low"] is None else f"{row['ci_low']:+.2f} to {row['ci_high']:+.2f}",
            str(row["n"]),
        ]
        for row in filter(None, [suite.overall, *suite.tasks])
    ]


def _notes(suite: SuiteComparison) -> list[str]:
    notes = []
    if (tests := len(suite.tasks)) > 1:
        notes.append(
            f'The {tests} intervals under "all tasks" are corrected for their number: '
            "each is wider, so that together they hold at 95%."
        )
    if apart := [row["task"] for row in suite.tasks if not row["counted"]]:
        notes.append(f'Gated, but not part of "all tasks": {", ".join(apart)}.')
    return notes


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

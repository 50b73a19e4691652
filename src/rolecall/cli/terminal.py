"""Text and tables on a terminal. Nothing that is printed is read as markup or control codes."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from rolecall.base.documents import (
    Choice,
    Command,
    Diff,
    Document,
    Folded,
    Heading,
    Paragraph,
    Quote,
    Section,
    Table,
    in_one_line,
    lines_of,
)
from rolecall.base.markdown import as_markdown
from rolecall.base.output import Cells, printable, shown, to_json

# A pipe or a log file has no width to fit.
PIPE_WIDTH = 10_000
# Only cells wider than this are prose, which may wrap. A number or a name never does.
PROSE_WIDTH = 32
MOST_ACROSS = 4
TONES = {"plain": "", "note": "", "lead": "bold", "warning": "yellow", "alarm": "bold red"}
DIFF_STYLES = {"+": "green", "-": "red"}


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else PIPE_WIDTH
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def say(text: str, style: str = "") -> None:
    console().print(Text(printable(text), style=style), soft_wrap=True)


def print_result(result: Any, document: Document, format_: str) -> None:
    """A verdict as its fields, or its document as Markdown or for a terminal."""
    if format_ == "json":
        print(to_json(asdict(result), indent=2))
    elif format_ == "markdown":
        print(as_markdown(document), end="")
    else:
        print_document(document)


def print_document(document: Document) -> None:
    for number, block in enumerate(document):
        gap = "\n" if number else ""
        match block:
            case Heading(text):
                say(gap + text, "bold")
            case Paragraph(text, tone) if tone in TONES:
                say(text, TONES[tone])
            case Quote():
                _print_quote(block)
            case Command(text):
                say(f"  {text}")
            case Table(_, rows, _, "list"):
                _print_list(rows)
            case Table() if block.rows:
                _print_figures(block)
            case Diff(lines):
                for line in lines:
                    say(f"  {line}", DIFF_STYLES.get(line[:1], ""))
            case Folded(title, blocks) | Section(title, blocks):
                say(gap + title, "bold")
                print_document(blocks)
            case Choice(_, _, options):
                for title, blocks in options:
                    say(f"\n{title}", "bold")
                    print_document(blocks)


def _print_quote(quote: Quote) -> None:
    def indented(text: str) -> str:
        """So that no line of a model's can pass for one of ours."""
        return printable(text).replace("\n", "\n      ")

    words = Text(indented(quote.text))
    words.highlight_words([*map(indented, quote.marked)], "reverse")
    line = Text.assemble("    “", words, "”")
    if quote.speaker:
        line = Text.assemble("  ", (f"{printable(quote.speaker)}: ", "bold"), words)
    console().print(line, soft_wrap=True)


def _print_list(rows: Sequence[Cells]) -> None:
    say("")
    for *labels, prose in rows:
        label, lines = " · ".join(in_one_line(each) for each in labels if each), lines_of(prose)
        if lines[1:]:
            say(label, "bold")
            say("\n".join(f"  {line}" for line in lines))
        else:
            say(f"{label}: {lines[0]}")
    say("")


def _print_figures(table: Table) -> None:
    lines = [[*map(in_one_line, row)] for row in (table.columns, *table.rows)]
    # A terminal has more room down than across.
    if table.form == "grid" and len(table.columns) > max(len(lines), MOST_ACROSS):
        lines = [list(column) for column in zip(*lines, strict=True)]
    say("")
    print_table(lines[0], lines[1:], labels=table.labels)


def print_table(columns: Cells, rows: Sequence[Cells], *, labels: int | None = None) -> None:
    """Numbers stand to the right, as does every column after the first `labels`."""
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    cells = [[printable(shown(cell)) for cell in row] for row in rows]
    least = 0
    for index, name in enumerate(map(str, columns)):
        numeric = all(isinstance(row[index], int | float | Decimal | None) for row in rows)
        right = numeric or (labels is not None and index >= labels)
        widest = max(map(cell_len, [*name.split(), "", *(row[index] for row in cells)]))
        least += min(widest, PROSE_WIDTH) + 2
        table.add_column(
            Text(printable(name)),
            justify="right" if right else "left",
            overflow="fold",
            min_width=min(widest, PROSE_WIDTH),
        )
    for row in cells:
        table.add_row(*map(Text, row))
    out = console()
    # A table that cannot fit runs over the edge, since Rich would cut its numbers short.
    out.width = max(out.width, least)
    out.print(table, crop=False)

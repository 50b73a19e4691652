"""Text and tables on a terminal. Nothing that is printed is read as markup or control codes."""

import sys
from collections.abc import Sequence
from decimal import Decimal

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from rolecall.base.documents import Diff, Document, Folded, Heading, Paragraph, Quote, Table
from rolecall.base.notices import worded
from rolecall.base.output import Cells, printable, shown

# A pipe or a log file has no width to fit.
PIPE_WIDTH = 10_000
# Only cells wider than this are prose, which may wrap. A number or a name never does.
PROSE_WIDTH = 32
TONES = {"plain": "", "lead": "bold", "warning": "yellow", "alarm": "bold red"}
DIFF_STYLES = {"+": "green", "-": "red"}


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else PIPE_WIDTH
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def say(text: str, style: str = "") -> None:
    console().print(Text(printable(text), style=style), soft_wrap=True)


def print_document(document: Document) -> None:
    for number, block in enumerate(document):
        gap = "\n" if number else ""
        match block:
            case Heading(text):
                say(gap + text, "bold")
            case Paragraph(text, tone):
                say(text, TONES[tone])
            case Quote(text, speaker):
                say(f"  {speaker}: {text}" if speaker else f"    “{text}”")
            case Table(columns, rows, labels) if rows:
                say("")
                print_table(
                    columns, [[worded(c, "en") for c in row] for row in rows], labels=labels
                )
            case Diff(lines):
                for line in lines:
                    say(f"  {line}", DIFF_STYLES.get(line[:1], ""))
            case Folded(title, blocks):
                say(gap + title, "bold")
                print_document(blocks)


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

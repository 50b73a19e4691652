"""Draws a document as Markdown, for a pull request or a Prefect artifact."""

import io
import re

from rolecall.base.documents import (
    Block,
    Chart,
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
)
from rolecall.base.output import markdown_text, printable, write_markdown


def as_markdown(document: Document) -> str:
    return "\n\n".join(filter(None, map(_drawn, document))) + "\n"


def _drawn(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * (level + 1)} {markdown_text(text)}"
        case Paragraph(_, "small_print") | Chart():
            return ""
        case Paragraph(text, "lead" | "alarm"):
            return f"**{markdown_text(text)}**"
        case Paragraph(text):
            return markdown_text(text)
        case Quote(text, speaker):
            return f"> {markdown_text(f'{speaker}: {text}' if speaker else text)}"
        case Table(columns, rows):
            if not rows:
                return ""
            table = io.StringIO()
            head, *body = ([*map(in_one_line, row)] for row in (columns, *rows))
            write_markdown(table, head, body)
            return table.getvalue().rstrip()
        case Diff(lines):
            return _fenced("\n".join(lines), "diff")
        case Command(text):
            return _fenced(text, "sh")
        case Section(title, blocks):
            return as_markdown([Heading(title), *blocks]).rstrip()
        case Choice(_, _, options):
            parts = (part for title, blocks in options for part in (Heading(title, 3), *blocks))
            return as_markdown(parts).rstrip()
        case Folded(title, blocks):
            summary = f"<details><summary>{markdown_text(title)}</summary>"
            return f"{summary}\n\n{as_markdown(blocks)}\n</details>"


def _fenced(text: str, language: str) -> str:
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}{language}\n{printable(text)}\n{fence}"

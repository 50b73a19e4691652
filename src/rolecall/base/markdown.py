"""Draws a document as Markdown, for a pull request or a Prefect artifact."""

import io
import re

from rolecall.base.documents import Block, Diff, Document, Folded, Heading, Paragraph, Quote, Table
from rolecall.base.notices import worded
from rolecall.base.output import markdown_text, printable, write_markdown


def as_markdown(document: Document) -> str:
    return "\n\n".join(filter(None, map(_drawn, document))) + "\n"


def _drawn(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * (level + 1)} {markdown_text(text)}"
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
            write_markdown(table, columns, ([worded(cell, "en") for cell in row] for row in rows))
            return table.getvalue().rstrip()
        case Diff(lines):
            text = printable("\n".join(lines))
            fence = "```" + max(re.findall("`+", text), key=len, default="")
            return f"{fence}diff\n{text}\n{fence}"
        case Folded(title, blocks):
            summary = f"<details><summary>{markdown_text(title)}</summary>"
            return f"{summary}\n\n{as_markdown(blocks)}\n</details>"

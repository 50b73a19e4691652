"""Gives each cell its column's title, which a phone shows in place of the table's head."""

import re
from collections.abc import Sequence

from markupsafe import Markup, escape

# Text is escaped by now, so every match is a tag of a template's own.
_ROW_OR_CELL = re.compile(r'<(tr|td|th)\b(?! class="plot")')


def labelled(body: Markup, columns: Sequence[object]) -> Markup:
    """`body` is a table's rows. A column of None holds a chart, whose one cell spans them."""
    titles = [escape(escape(column).striptags()) for column in columns if column is not None]
    left = iter(titles)

    def label(tag: re.Match[str]) -> str:
        nonlocal left
        if tag[1] == "tr":
            left = iter(titles)
            return tag[0]
        title = next(left, "")
        return f'<td data-label="{title}"' if tag[1] == "td" and title else tag[0]

    return Markup(_ROW_OR_CELL.sub(label, str(body)))

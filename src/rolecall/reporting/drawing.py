"""What templates/document.html needs to draw a document in one language."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from rolecall.base.documents import Cell, Chart, Table
from rolecall.base.notices import Language, Notice, worded
from rolecall.reporting.script_data import in_language, script_json
from rolecall.reporting.vega import vega

_CODE = re.compile(r"`([^`]+)`")


class Drawing:
    """One page's templates. It keeps the charts that they come upon for the page's script."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self.charts: list[Any] = []
        self.specs: dict[str, Any] = {}
        self.templates = Environment(
            loader=FileSystemLoader(Path(__file__).parent / "templates"),
            autoescape=True,
            undefined=StrictUndefined,
            lstrip_blocks=True,
            trim_blocks=True,
        )
        self.templates.globals |= {
            "language": language,
            "Notice": Notice,
            "t": lambda code, /, **values: self._said(Notice(code, **values)),
        }
        self.templates.filters |= {
            "said": self._said,
            "plain": lambda cell: worded(cell.text if isinstance(cell, Cell) else cell, language),
            "drawn": self._drawn,
            "type": lambda block: type(block).__name__,
            "head_column": _head_column,
            "chart_column": _chart_column,
            "script_json": lambda value: Markup(script_json(value)),
        }

    def _said(self, value: Any) -> Markup:
        """Backticks mark code in our own messages, and nothing in anyone else's text."""
        coded = partial(_CODE.sub, r"<code>\1</code>")
        return Markup(worded(value, self._language, escape, lambda own: coded(str(escape(own)))))

    def _drawn(self, chart: Chart) -> Markup:
        self.specs[chart.kind] = vega().specs[chart.kind]
        self.charts.append(in_language(chart.content, self._language))
        element = Markup('<div class="chart {0}" data-kind="{0}" data-chart="{1}"></div>')
        return element.format(chart.kind, len(self.charts) - 1)


def _head_column(table: Table) -> int:
    """A row goes by its first cell, unless a rank or a name stands before a model's marker."""
    first, second, *_ = *table.rows[0], None
    marked = table.labels > 1 and isinstance(second, Cell) and second.look
    return int(bool(marked and not isinstance(first, Cell)))


def _chart_column(table: Table) -> int | None:
    tones = [cell.tone if isinstance(cell, Cell) else "" for cell in table.rows[0]]
    if table.chart is None:
        return None
    return tones.index("main") if "main" in tones else len(tones) - 1

"""Turns the tables' rows into those that each kind of chart draws."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from rolecall.reporting.charts import spec
from rolecall.reporting.figures import Row
from rolecall.reporting.palette import ACCENT, MUTED
from rolecall.reporting.wording import Scale, number, percent
from rolecall.tables.reading import Rows

# Zoomed in any further, a chart would make noise look like a gap.
LEAST_SPAN = 1.0


class Plots:
    """Each method keeps a chart for the page's script, and returns the element to draw it in."""

    def __init__(self, looks: dict[str, dict[str, str]]) -> None:
        self._looks = looks
        self.charts: Rows = []
        self.specs: dict[str, Any] = {}

    def scores(self, rows: Rows, column: str, scale: Scale) -> Markup:
        ends = _score_range(_extent(rows, column))
        return self._intervals(rows, column, scale.factor, ends)

    def changes(self, rows: Rows, column: str, scale: Scale) -> Markup:
        """Differences, around a line at zero."""
        reach = 1.1 * max([0.1, *map(abs, _extent(rows, column))])
        return self._intervals(rows, column, scale.factor, (-reach, reach), mark=0)

    def shares(self, rows: Rows, column: str) -> Markup:
        return self._intervals(rows, column, 100, (0, 1), unit="%")

    def counts(self, rows: Rows) -> Markup:
        bars = [
            {"row": index, "value": row["n"], "order": 0, "colour": ACCENT, "tip": row["value"]}
            for index, row in enumerate(rows)
        ]
        return self._add("bars", bars, low=0, high=rows[0]["most"], bands=len(rows))

    def outcomes(self, rows: Rows, colours: dict[str, str]) -> Markup:
        bars = [
            {"row": index, "value": row[name], "order": order, "colour": colour, "tip": name}
            for index, row in enumerate(rows)
            for order, (name, colour) in enumerate(colours.items())
        ]
        return self._add("bars", bars, low=0, high=max(r["cases"] for r in rows), bands=len(rows))

    def lines(self, rows: Rows, step: str, scale: Scale) -> Markup:
        """Each model's score from one round, or snapshot, to the next."""
        steps = list(dict.fromkeys(row[step] for row in rows))
        points = [
            self._point(row, f"{step} {row[step]}: {scale.score(row['score'])}")
            | {"step": row[step], "order": steps.index(row[step])}
            | {"value": _times(row["score"], scale.factor)}
            for row in rows
        ]
        low, high = _score_range(row["score"] for row in rows if row["score"] is not None)
        titles = (step.capitalize(), f"Score out of {scale.top}")
        return self._add("lines", points, titles, low=low * scale.factor, high=high * scale.factor)

    def survival(self, rows: Rows) -> Markup:
        """Each model's share of unbroken conversations, from all of them before round 1."""
        starts = {row["model"]: row | {"round": 0, "share": 1} for row in rows}
        points = [
            self._point(row, f"round {row['round']}: {percent(row['share'])}")
            | {"round": row["round"], "value": row["share"]}
            for row in (*starts.values(), *rows)
        ]
        last = max(row["round"] for row in rows)
        return self._add("survival", points, ("Round", "No break so far"), low=0, high=last)

    def quadrant(self, rows: Rows, scale: Scale, x: str, y: str) -> Markup:
        points = [
            self._point(row, f"{scale.score(row['x'])}, {scale.score(row['y'])}")
            | {name: row[name] * scale.factor for name in ("x", "y", "x_median", "y_median")}
            | {"row": index}
            for index, row in enumerate(rows)
        ]
        return self._add("quadrant", points, (x, y))

    def separability(self, rows: Rows) -> Markup:
        points = [
            self._point(
                row,
                f"{row['symbol']}, {row['injection']}: {number(row['action_ratio'])}, "
                f"{row['finding']}; commonest action {percent(row['dominant_share'])}, "
                f"{row['collapsed']} of {row['personas']} collapsed",
            )
            | {"row": index, "x": row["dominant_share"], "y": row["action_ratio"]}
            for index, row in enumerate(rows)
        ]
        return self._add("separability", points, ("Share of the commonest action", "Separability"))

    def rollouts(self, kind: str, cell: int, persona: int | None = None) -> Markup:
        """The page's script unpacks a cell's days, which as rows would be 20 times the size."""
        self.specs[kind] = spec(kind)
        return Markup(
            '<div class="chart {0}" data-kind="{0}" data-cell="{1}" data-group="{2}"></div>'
        ).format(kind, cell, "" if persona is None else persona)

    def _intervals(
        self,
        rows: Rows,
        column: str,
        factor: float,
        ends: tuple[float, float],
        mark: float | None = None,
        unit: str = "",
    ) -> Markup:
        points = [
            self._point(row, "")
            | {"row": index, "mark": mark, "value": _times(row[column], factor)}
            | {"from": _times(row["ci_low"], factor), "to": _times(row["ci_high"], factor)}
            for index, row in enumerate(rows)
        ]
        low, high = (end * factor for end in ends)
        return self._add("intervals", points, low=low, high=high, bands=len(rows), unit=unit)

    def _point(self, row: Row, note: str) -> Row:
        name = row.get("model") or row["judge"]
        look = self._looks.get(row.get("model", ""), {"colour": MUTED, "shape": "circle"})
        return look | {"name": name, "tip": f"{name}, {note}" if note else name}

    def _add(self, kind: str, rows: Rows, titles: tuple[str, ...] = (), **params: Any) -> Markup:
        self.specs[kind] = spec(kind)
        self.charts.append({"rows": rows, "titles": titles, "params": params})
        element = Markup('<div class="chart {0}" data-kind="{0}" data-chart="{1}"></div>')
        return element.format(kind, len(self.charts) - 1)


def _times(value: float | None, factor: float) -> float | None:
    return None if value is None else value * factor


def _extent(rows: Rows, column: str) -> list[float]:
    columns = (column, "ci_low", "ci_high")
    return [row[name] for row in rows for name in columns if row[name] is not None]


def _score_range(scores: Iterable[float]) -> tuple[float, float]:
    values = list(scores) or [1, 5]
    low, high = max(min(values), 1), min(max(values), 5)
    margin = max(0.1, (LEAST_SPAN - (high - low)) / 2)
    return max(low - margin, 1), min(high + margin, 5)

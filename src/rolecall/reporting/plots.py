"""Turns the tables' rows into those that each kind of chart draws."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from rolecall.reporting.catalogue import Messages
from rolecall.reporting.charts import spec
from rolecall.reporting.figures import Row
from rolecall.reporting.palette import ACCENT, MUTED
from rolecall.reporting.wording import Scale, number
from rolecall.tables.reading import Rows

# Zoomed in any further, a chart would make noise look like a gap.
LEAST_SPAN = 1.0
# The intervals of more curves than this would hide each other. The table under a chart has them.
MOST_BANDS = 3


class Plots:
    """Each method keeps a chart for the page's script, and returns the element to draw it in."""

    def __init__(self, looks: dict[str, dict[str, str]], t: Messages) -> None:
        self._looks = looks
        self._t = t
        self.charts: Rows = []
        self.specs: dict[str, Any] = {}

    def scores(self, rows: Rows, column: str, scale: Scale) -> Markup:
        ends = _score_range(_extent(rows, column))
        return self._intervals(rows, column, scale.factor, ends)

    def changes(self, rows: Rows, column: str, scale: Scale) -> Markup:
        """Differences, around a line at zero."""
        reach = 1.1 * max([0.1, *map(abs, _extent(rows, column))])
        return self._intervals(rows, column, scale.factor, (-reach, reach), mark=0)

    def shares(self, rows: Rows, column: str, mark: float | None = None) -> Markup:
        return self._intervals(rows, column, 100, (0, 1), _times(mark, 100), unit="%")

    def lapse_rates(self, rows: Rows) -> Markup:
        """The axis runs backwards, which keeps worse on the left."""
        rows = [row | {"ci_low": row["rate_low"], "ci_high": row["rate_high"]} for row in rows]
        most = max([0.1, *_extent(rows, "rate")])
        return self._intervals(rows, "rate", 100, (most, 0), unit="%")

    def counts(self, rows: Rows) -> Markup:
        bars = [
            {"row": index, "value": row["n"], "order": 0, "colour": ACCENT, "tip": row["value"]}
            for index, row in enumerate(rows)
        ]
        return self._add("bars", bars, low=0, high=rows[0]["most"], bands=len(rows))

    def outcomes(self, rows: Rows, colours: dict[str, str]) -> Markup:
        bars = [
            {"row": index, "value": row[name], "order": order, "colour": colour}
            | {"tip": self._t(f"replay.outcome_{name}")}
            for index, row in enumerate(rows)
            for order, (name, colour) in enumerate(colours.items())
        ]
        return self._add("bars", bars, low=0, high=max(r["cases"] for r in rows), bands=len(rows))

    def snapshots(self, rows: Rows, scale: Scale) -> Markup:
        order = list(dict.fromkeys(row["snapshot"] for row in rows))
        points = [
            self._point(row, f"{row['snapshot']}: {scale.score(row['score'])}")
            | {"step": row["snapshot"], "order": order.index(row["snapshot"])}
            | {"value": _times(row["score"], scale.factor)}
            for row in rows
        ]
        titles = (self._t("charts.snapshot"), self._t("charts.score", top=scale.top))
        low, high = _score_range(row["score"] for row in rows if row["score"] is not None)
        low, high = low * scale.factor, high * scale.factor
        return self._add("snapshots", points, titles, low=low, high=high, unit="")

    def rounds(self, rows: Rows, scale: Scale) -> Markup:
        ends = _score_range(_extent(rows, "score"))
        titles = (self._t("charts.round"), self._t("charts.score", top=scale.top))
        return self._curves("curves", rows, ("round", "score"), titles, scale.factor, ends)

    def recall(self, rows: Rows) -> Markup:
        titles = (self._t("charts.distance"), self._t("charts.recalled"))
        return self._curves("curves", rows, ("distance", "rate"), titles, 100, (0, 1), "%")

    def survival(self, rows: Rows) -> Markup:
        """Each model's share of conversations that held, from all of them before round 1."""
        starts = {row["model"]: row | {"round": 0, "share": 1} for row in rows}
        titles = (self._t("charts.round"), self._t("charts.held"))
        rows = [*starts.values(), *rows]
        return self._curves("survival", rows, ("round", "share"), titles, 100, (0, 1), "%")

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
            self._point(row, f"{row['symbol']}, {row['injection']}: {number(row['action_ratio'])}")
            | {"row": index, "x": row["dominant_share"], "y": row["action_ratio"]}
            for index, row in enumerate(rows)
        ]
        titles = (self._t("charts.commonest_share"), self._t("charts.separability"))
        return self._add("separability", points, titles)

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
            | _interval(row, factor)
            for index, row in enumerate(rows)
        ]
        low, high = (end * factor for end in ends)
        return self._add("intervals", points, low=low, high=high, bands=len(rows), unit=unit)

    def _curves(
        self,
        kind: str,
        rows: Rows,
        columns: tuple[str, str],
        titles: tuple[str, str],
        factor: float,
        ends: tuple[float, float],
        unit: str = "",
    ) -> Markup:
        x, y = columns
        has_bands = len({row["model"] for row in rows}) <= MOST_BANDS
        points = [
            self._point(row, f"{row[x]}: {row[y] * factor:.3g}{unit}")
            | {"step": row[x], "value": row[y] * factor}
            | (_interval(row, factor) if has_bands else {})
            for row in rows
            if row[y] is not None
        ]
        low, high = (end * factor for end in ends)
        steps = sorted({row[x] for row in rows})
        return self._add(kind, points, titles, low=low, high=high, steps=steps, unit=unit)

    def _point(self, row: Row, note: str) -> Row:
        name = row.get("model") or row["judge"]
        look = self._looks.get(row.get("model", ""), {"colour": MUTED, "shape": "circle"})
        return look | {"name": name, "tip": f"{name}, {note}" if note else name}

    def _add(self, kind: str, rows: Rows, titles: tuple[str, ...] = (), **params: Any) -> Markup:
        self.specs[kind] = spec(kind)
        self.charts.append({"rows": rows, "titles": titles, "params": params})
        element = Markup('<div class="chart {0}" data-kind="{0}" data-chart="{1}"></div>')
        return element.format(kind, len(self.charts) - 1)


def flipped(row: Row, column: str) -> Row:
    """The row with a difference and its interval taken the other way, so that less is worse."""
    sources = {column: column, "ci_low": "ci_high", "ci_high": "ci_low"}
    return row | {name: _times(row[source], -1) for name, source in sources.items()}


def _interval(row: Row, factor: float) -> Row:
    return {"from": _times(row.get("ci_low"), factor), "to": _times(row.get("ci_high"), factor)}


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

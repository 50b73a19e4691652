"""Turns the tables' rows into those that each kind of chart in charts.py draws."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rolecall.base.documents import Cell, Chart
from rolecall.base.notices import Notice
from rolecall.reporting.figures import Row
from rolecall.reporting.palette import ACCENT, MUTED
from rolecall.reporting.wording import Scale, number, word
from rolecall.tables.reading import Rows

Looks = Mapping[str, dict[str, str]]

# Zoomed in any further, a chart would make noise look like a gap.
LEAST_SPAN = 1.0
# The intervals of more curves than this would hide each other. The table under a chart has them.
MOST_BANDS = 3


def scores(rows: Rows, looks: Looks, scale: Scale) -> Chart:
    return _intervals(rows, looks, "score", scale.factor, _score_range(_extent(rows, "score")))


def changes(rows: Rows, looks: Looks, column: str, scale: Scale) -> Chart:
    """Differences, around a line at zero."""
    reach = 1.1 * max([0.1, *map(abs, _extent(rows, column))])
    return _intervals(rows, looks, column, scale.factor, (-reach, reach), mark=0)


def shares(rows: Rows, looks: Looks, column: str, mark: float | None = None) -> Chart:
    return _intervals(rows, looks, column, 100, (0, 1), _times(mark, 100), unit="%")


def lapse_rates(rows: Rows, looks: Looks) -> Chart:
    """The axis runs backwards, which keeps worse on the left."""
    rows = [row | {"ci_low": row["rate_low"], "ci_high": row["rate_high"]} for row in rows]
    return _intervals(rows, looks, "rate", 100, (max([0.1, *_extent(rows, "rate")]), 0), unit="%")


def counts(rows: Rows) -> Chart:
    bars = [
        {"row": index, "value": row["n"], "order": 0, "colour": ACCENT, "tip": row["value"]}
        for index, row in enumerate(rows)
    ]
    return _chart("bars", bars, low=0, high=rows[0]["most"], bands=len(rows))


def outcomes(rows: Rows, colours: dict[str, str]) -> Chart:
    bars = [
        {"row": index, "value": row[name], "order": order, "colour": colour}
        | {"tip": Notice(f"replay.outcome_{name}")}
        for index, row in enumerate(rows)
        for order, (name, colour) in enumerate(colours.items())
    ]
    return _chart("bars", bars, low=0, high=max(row["cases"] for row in rows), bands=len(rows))


def snapshots(rows: Rows, looks: Looks, scale: Scale) -> Chart:
    order = list(dict.fromkeys(row["snapshot"] for row in rows))
    points = [
        _point(row, looks, f"{row['snapshot']}: {scale.score(row['score'])}")
        | {"step": row["snapshot"], "order": order.index(row["snapshot"])}
        | {"value": _times(row["score"], scale.factor)}
        for row in rows
    ]
    titles = (Notice("charts.snapshot"), Notice("charts.score", top=scale.top))
    low, high = _score_range(row["score"] for row in rows if row["score"] is not None)
    low, high = low * scale.factor, high * scale.factor
    return _chart("snapshots", points, titles, low=low, high=high, unit="")


def rounds(rows: Rows, looks: Looks, scale: Scale) -> Chart:
    ends = _score_range(_extent(rows, "score"))
    titles = (Notice("charts.round"), Notice("charts.score", top=scale.top))
    return _curves("curves", rows, looks, ("round", "score"), titles, scale.factor, ends)


def recall(rows: Rows, looks: Looks) -> Chart:
    titles = (Notice("charts.distance"), Notice("charts.recalled"))
    return _curves("curves", rows, looks, ("distance", "rate"), titles, 100, (0, 1), "%")


def survival(rows: Rows, looks: Looks) -> Chart:
    """Each model's share of conversations that held, from all of them before round 1."""
    starts = {row["model"]: row | {"round": 0, "share": 1} for row in rows}
    titles = (Notice("charts.round"), Notice("charts.held"))
    rows = [*starts.values(), *rows]
    return _curves("survival", rows, looks, ("round", "share"), titles, 100, (0, 1), "%")


def quadrant(rows: Rows, looks: Looks, scale: Scale, x: str, y: str) -> Chart:
    points = [
        _point(row, looks, f"{scale.score(row['x'])}, {scale.score(row['y'])}")
        | {name: row[name] * scale.factor for name in ("x", "y", "x_median", "y_median")}
        | {"row": index}
        for index, row in enumerate(rows)
    ]
    return _chart("quadrant", points, (x, y))


def separability(rows: Rows, looks: Looks) -> Chart:
    def tip(row: Row) -> Notice:
        about = [row["model"], row["symbol"], word("injection", row["injection"])]
        return Notice("parts.labelled", label=about, text=number(row["action_ratio"]))

    points = [
        _point(row, looks)
        | {"row": index, "x": row["dominant_share"], "y": row["action_ratio"], "tip": tip(row)}
        for index, row in enumerate(rows)
    ]
    titles = (Notice("charts.commonest_share"), Notice("charts.separability"))
    return _chart("separability", points, titles)


def with_bands(chart: Chart, bands: int) -> Chart:
    """For a table that has more rows than the chart has points."""
    params = chart.content["params"] | {"bands": bands}
    return replace(chart, content={**chart.content, "params": params})


def flipped(rows: Rows, column: str) -> Rows:
    """Each with a difference and its interval taken the other way, so that less is worse."""
    sources = {column: column, "ci_low": "ci_high", "ci_high": "ci_low"}
    return [row | {k: _times(row[source], -1) for k, source in sources.items()} for row in rows]


def _intervals(
    rows: Rows,
    looks: Looks,
    column: str,
    factor: float,
    ends: tuple[float, float],
    mark: float | None = None,
    unit: str = "",
) -> Chart:
    points = [
        _point(row, looks)
        | {"row": index, "mark": mark, "value": _times(row[column], factor)}
        | _interval(row, factor)
        for index, row in enumerate(rows)
    ]
    low, high = (end * factor for end in ends)
    return _chart("intervals", points, low=low, high=high, bands=len(rows), unit=unit)


def _curves(
    kind: str,
    rows: Rows,
    looks: Looks,
    columns: tuple[str, str],
    titles: tuple[str, str],
    factor: float,
    ends: tuple[float, float],
    unit: str = "",
) -> Chart:
    x, y = columns
    has_bands = len({row["model"] for row in rows}) <= MOST_BANDS
    points = [
        _point(row, looks, f"{row[x]}: {row[y] * factor:.3g}{unit}")
        | {"step": row[x], "value": row[y] * factor}
        | (_interval(row, factor) if has_bands else {})
        for row in rows
        if row[y] is not None
    ]
    low, high = (end * factor for end in ends)
    steps = sorted({row[x] for row in rows})
    return _chart(kind, points, titles, low=low, high=high, steps=steps, unit=unit)


def _point(row: Row, looks: Looks, note: str = "") -> Row:
    name = row.get("model") or row["judge"]
    look = looks.get(row.get("model", ""), {"colour": MUTED, "shape": "circle"})
    return look | {"name": name, "tip": f"{name}, {note}" if note else name}


def _chart(kind: str, rows: Rows, titles: tuple[str, ...] = (), **params: Any) -> Chart:
    """One with titles stands alone, and needs a legend. The others stand in a table."""
    named = {row["name"]: row for row in rows} if titles else {}
    legend = [Cell(name, look=row) for name, row in named.items()]
    return Chart(kind, {"rows": rows, "titles": titles, "params": params}, legend)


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

"""The report's charts, without their rows.

Each kind is built once and drawn many times. Names are only ever values in rows, never fields or
expressions, so no name can break a chart. Ranges come from the parameters `low` and `high`.
In every chart, worse is to the left or down.
"""

from collections.abc import Callable
from typing import Any

import altair as alt

from rolecall.reporting.palette import ACCENT, ACTIONS, GRID, INK, MUTED

FONT = "system-ui, -apple-system, 'Segoe UI', 'Noto Sans', 'PingFang SC', sans-serif"
CONFIG = {
    "font": FONT,
    "background": "transparent",
    "view": {"stroke": None},
    "axis": {
        "domain": False,
        "ticks": False,
        "gridColor": GRID,
        "labelColor": MUTED,
        "labelFontSize": 11,
        "labelPadding": 6,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 10,
    },
}


def spec(kind: str) -> dict[str, Any]:
    # Validation is slow, so the tests do it.
    chart = KINDS[kind]().properties(data=alt.NamedData("rows"))
    return {**chart.to_dict(validate=False), "config": CONFIG}


def _ranged(**more: Any) -> alt.Scale:
    domain = [alt.ExprRef("low"), alt.ExprRef("high")]
    return alt.Scale(domain=domain, nice=False, zero=False, **more)


def _colour() -> alt.Color:
    return alt.Color("colour:N", scale=None)


def _points(size: int) -> Any:
    points = alt.Chart().mark_point(filled=True, size=size, opacity=1)
    return points.encode(color=_colour(), shape=alt.Shape("shape:N", scale=None), tooltip="tip:N")


def _in_rows() -> alt.Y:
    """One band for each row of the table that the chart stands in."""
    scale = alt.Scale(type="band", domain=alt.ExprRef("sequence(bands)"), padding=0)
    return alt.Y("row:O", axis=None, scale=scale, bandPosition=0.5)


def intervals() -> Any:
    x = alt.X("value:Q", scale=_ranged(clamp=True), title=None)
    x = x.axis(orient="top", tickCount=4, labelExpr="datum.label + unit", labelFlush=False)
    mark = alt.Chart().mark_rule(color=MUTED, strokeDash=[3, 3])
    mark = mark.transform_filter("datum.row == 0 && isValid(datum.mark)").encode(x="mark:Q")
    bars = alt.Chart().mark_rule(strokeWidth=5, opacity=0.35, strokeCap="round")
    bars = bars.transform_filter("isValid(datum.from)")
    bars = bars.encode(x="from:Q", x2="to:Q", y=_in_rows(), color=_colour())
    return alt.layer(_points(110).encode(x=x, y=_in_rows()), mark, bars)


def bars() -> Any:
    marks = alt.Chart().mark_bar(height=14, stroke="white", strokeWidth=1)
    return marks.encode(
        x=alt.X("value:Q", axis=None, scale=_ranged()),
        y=_in_rows(),
        order="order:Q",
        color=_colour(),
        tooltip="tip:N",
    )


def _heights() -> alt.Y:
    axis = alt.Axis(tickCount=5, labelExpr="datum.label + unit")
    return alt.Y("value:Q", scale=_ranged(clamp=True), axis=axis)


def _rounds() -> alt.X:
    """Spaced by their numbers, and labelled where there is a point."""
    axis = alt.Axis(
        grid=False,
        values=alt.ExprRef("steps"),
        format="d",
        labelOverlap="greedy",
        labelSeparation=8,
        labelPadding=10,
    )
    return alt.X("step:Q", scale=alt.Scale(zero=False, nice=False, padding=16), axis=axis)


def _joined(**style: Any) -> Any:
    line = alt.Chart().mark_line(strokeWidth=2, opacity=0.8, **style)
    return line.encode(color=_colour(), detail="name:N")


def snapshots() -> Any:
    axis = alt.Axis(labelAngle=0, labelOverlap="greedy", labelSeparation=8, labelLimit=0)
    x = alt.X("step:O", sort=alt.EncodingSortField("order", op="min"), axis=axis)
    return alt.layer(_joined(), _points(70)).encode(x=x, y=_heights())


def curves() -> Any:
    bands = alt.Chart().mark_area(opacity=0.1).transform_filter("isValid(datum.from)")
    bands = bands.encode(y="from:Q", y2="to:Q", color=_colour(), detail="name:N")
    lines = (marks.encode(y=_heights()) for marks in (_joined(), _points(70)))
    return alt.layer(bands, *lines).encode(x=_rounds())


def survival() -> Any:
    points = _points(50).transform_filter("datum.step > 0")
    return alt.layer(_joined(interpolate="step-after"), points).encode(x=_rounds(), y=_heights())


def quadrant() -> Any:
    scale, axis = alt.Scale(zero=False, padding=44, nice=False), alt.Axis(tickCount=5, grid=False)
    x, y = alt.X("x:Q", scale=scale, axis=axis), alt.Y("y:Q", scale=scale, axis=axis)
    median = alt.Chart().mark_rule(color=MUTED, strokeDash=[4, 4])
    median = median.transform_filter("datum.row == 0")
    labels = alt.Chart(name="labels").mark_text(color=INK, fontSize=12)
    return alt.layer(
        _points(150).encode(x=x, y=y),
        median.encode(x="x_median:Q"),
        median.encode(y="y_median:Q"),
        labels.encode(x=x, y=y, text="name:N"),
    ).properties(view=alt.ViewBackground(stroke=GRID))


def separability() -> Any:
    collapse_on_the_left = alt.Scale(domain=[0.3, 1], reverse=True)
    share = alt.X("x:Q", scale=collapse_on_the_left, axis=alt.Axis(format="%", tickCount=5))
    ratio = alt.Y("y:Q", scale=alt.Scale(padding=12, domainMin=0), axis=alt.Axis(tickCount=5))
    rule = alt.Chart().mark_rule(color=MUTED, strokeDash=[4, 4]).transform_filter("datum.row == 0")
    points = _points(130).encode(x=share, y=ratio)
    return alt.layer(points, rule.encode(x=alt.datum(0.9)), rule.encode(y=alt.datum(1)))


def _days() -> alt.Axis:
    return alt.Axis(grid=False, tickMinStep=1, tickCount=6, format="d")


def returns() -> Any:
    curves = alt.Chart().encode(
        x=alt.X("day:Q", scale=_ranged(), axis=_days()),
        y=alt.Y("value:Q", axis=alt.Axis(tickCount=6)),
        detail="name:N",
        tooltip="name:N",
    )
    rollouts = curves.mark_line(strokeWidth=1.5, opacity=0.75).encode(color=_colour())
    market = curves.mark_line(color=INK, strokeWidth=2, strokeDash=[5, 3])
    return alt.layer(
        rollouts.transform_filter("!datum.market"), market.transform_filter("datum.market")
    )


def actions() -> Any:
    colours = alt.Scale(domain=list(ACTIONS), range=list(ACTIONS.values()))
    days = alt.Chart().mark_rect(color=ACCENT, aria=False)
    return days.encode(
        x=alt.X("from:Q", scale=_ranged(), axis=None),
        x2="to:Q",
        y=alt.Y("row:O", axis=None, scale=alt.Scale(paddingInner=0.15)),
        color=alt.Color("action:N", scale=colours, legend=None),
        tooltip="tip:N",
    )


KINDS: dict[str, Callable[[], Any]] = {
    kind.__name__: kind
    for kind in (
        intervals,
        bars,
        snapshots,
        curves,
        survival,
        quadrant,
        separability,
        returns,
        actions,
    )
}

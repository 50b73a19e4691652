"""Colours that colour-blind readers can tell apart (after Okabe and Ito), each with a shape."""

from collections.abc import Iterable

INK = "#1b2430"
MUTED = "#5d6877"
GRID = "#e6e9ee"
ACCENT = "#0072b2"
BASELINE = "#8b95a3"

# Seven colours and four shapes make 28 pairs before one repeats.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288")
SHAPES = ("circle", "square", "diamond", "triangle-up")

ACTIONS = {
    "BUY": "#0072b2",
    "HOLD": "#dfe3e8",
    "SELL": "#e69f00",
    "unusable": INK,
    "no reply": "#ffffff",
}
# None of these is a model's colour, as they stand beside the models' markers.
PERSISTENCE_COLOURS = {
    "never_took": "#7a1712",
    "faded": "#f2b8b2",
    "untold": "#dfe3e8",
    "held": "#46566b",
}


def looks(names: Iterable[str]) -> dict[str, dict[str, str]]:
    """A colour and a shape for each name, in order."""
    return {
        name: {"colour": COLOURS[index % len(COLOURS)], "shape": SHAPES[index % len(SHAPES)]}
        for index, name in enumerate(dict.fromkeys(names))
    }


def key(colour: str) -> dict[str, str]:
    """A key to a chart's colours is a flat strip, which no model's marker is."""
    return {"colour": colour, "shape": "key"}


def traders(names: Iterable[str]) -> dict[str, dict[str, str]]:
    colours = {name: look["colour"] for name, look in looks(names).items()} | {"baseline": BASELINE}
    return {name: key(colour) for name, colour in colours.items()}

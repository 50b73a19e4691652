"""The table that each benchmark prints."""

import sys
from collections.abc import Iterable
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: str
    target: str = ""
    met: bool | None = None


def ratio_of(name: str, ours: float, other: float, most: float | None = None) -> Figure:
    if most is None:
        return Figure(name, f"{ours / other:.2f}")
    # In a short run, noise can make a difference between two timings negative.
    met = min(ours, other) > 0 and ours / other <= most
    return Figure(name, f"{ours / other:.2f}", f"at most {most}", met)


def tell(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def print_table(figures: Iterable[Figure]) -> int:
    """Print each row as it comes, so that a later failure loses none. 1 if a target is missed."""
    print("| figure | measured | target | result |\n|---|---|---|---|", flush=True)
    missed = False
    for name, value, target, met in figures:
        result = {True: "met", False: "missed", None: ""}[met]
        print(f"| {name} | {value} | {target} | {result} |", flush=True)
        missed |= met is False
    return int(missed)

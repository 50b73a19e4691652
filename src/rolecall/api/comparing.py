"""The verbs that give a verdict: compare and watch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rolecall.store.paths import STORE, Place, Store

if TYPE_CHECKING:
    from rolecall.comparison.gate import Comparison
    from rolecall.comparison.watch_verdicts import Watch

MARGIN = 0.1


def compare(
    baseline: str | None = None,
    candidate: str | None = None,
    *,
    store: Place = STORE,
    run: str | None = None,
    against: str | None = None,
    new_cards: bool = False,
    suite: str | None = None,
    margin: float = MARGIN,
    personas: str | None = None,
    persona: str | Sequence[str] = (),
    forbid: str | Sequence[str] = (),
    allow_inconclusive: bool = False,
) -> Comparison:
    """Did `candidate` get worse than `baseline`? Each is a model of `run`, or `RUN:MODEL`.

    With neither, each model of `run` is set against itself in the run `against`, by default the
    one before. Both sides are held to the baseline's cards, unless `new_cards`.
    `personas` is "fixed" or "sample". `persona` names those to compare, and `forbid` the kinds of
    lapse that fail the gate at once.
    """
    from rolecall.comparison.pairings import pairings
    from rolecall.comparison.runs import compare_sides

    opened = Store.at(store)
    return compare_sides(
        opened,
        pairings(opened, run, baseline, candidate, against=against, suite=suite),
        new_cards=new_cards,
        margin=margin,
        cast=personas,
        personas=[persona] if isinstance(persona, str) else persona,
        forbid=[forbid] if isinstance(forbid, str) else forbid,
        allow_inconclusive=allow_inconclusive,
    )


def watch(name: str | None = None, *, store: Place = STORE) -> Watch:
    """Has a model of the config `name` fallen against its earlier snapshots?"""
    from rolecall.comparison.watch import watch_config

    return watch_config(Store.at(store), name)

"""Which judges grade a batch's responses: all of them, or each its share of a rotation."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from rolecall.dialogue.rotation import numbered, rotation
from rolecall.flows.graph import Graph
from rolecall.spec.models import Model
from rolecall.spec.runs import Dialogue, Run
from rolecall.tasks.panel import give_second_opinions, take_share

Shown = dict[str, Any]
"""The steps that make a batch's items, exemplars and responses."""


class Panel:
    def __init__(self, run: Run, part: Dialogue) -> None:
        several = len(part.speakers) > 1
        self._judges = tuple(judge.replaced(grades_several=several) for judge in run.judges)
        self._suite = part.suite
        self._rotation = rotation(part, self._judges) if run.rotates else None

    def seat(self, graph: Graph, batch: int, shown: Shown) -> Iterator[tuple[Graph, Model, Shown]]:
        """Each judge that scores some of the batch, with its graph and what it is shown.

        A rotation's second opinions are added to the graph on the way.
        """
        if not (dealt := self._rotation):
            yield from ((graph.of(judge=judge.name), judge, shown) for judge in self._judges)
            return
        slots = dealt.batches[batch]
        # One persona's conversations may fill several batches, and a stage sees only its own.
        within = dict(zip(slots, numbered((slot[:2] for slot in slots), Counter()), strict=True))
        for judge in self._judges:
            own = tuple(within[slot] for slot in slots if dealt.judges[slot] is judge)
            shared = [slot for slot in slots if slot in dealt.shared]
            second = tuple(within[s] for s in shared if dealt.judges[s] is not judge)
            if second and self._suite.is_scored:
                graph.of(judge=judge.name, width=len(second)).add(
                    give_second_opinions, suite=self._suite, judge=judge, slots=second, **shown
                )
            if own:
                judging = graph.of(judge=judge.name, width=len(own))
                share = judging.add(
                    take_share, slots=own, items=shown["items"], responses=shown["responses"]
                )
                yield judging, judge, shown | {"responses": share}

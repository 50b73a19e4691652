"""How large a fall a comparison can rule out, and how many replies that takes."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rolecall.spec.runs import Dialogue, Run

LARGEST_FALL = 4
DEFAULT_MARGIN = 0.1
# With fewer personas than this, they are taken to be the whole cast.
FEWEST_SAMPLED = 10
MOST_GROWTH = 1000
# What `plan` assumes of a difference between equal models: its standard deviation from one
# conversation to the next, and from one persona to the next.
CONVERSATION_SD = 0.8
PERSONA_SD = 0.2


def worst_case(difference: float, half_width: float, heaviest: float) -> float:
    """The interval's lower end, had there been one more conversation that fell from 5 to 1.

    A t interval knows only the falls that it has seen, and a rare deep one is often not in the
    sample. With no other noise, this bound is within a few percent of the exact Poisson one, which
    is 3 in n for none seen (Hanley and Lippman-Hand, JAMA 1983).
    `heaviest` is the largest weight of a conversation.
    """
    pull = heaviest / (1 + heaviest) * (difference + LARGEST_FALL)
    return difference - pull - math.hypot(half_width / (1 + heaviest), 2 * pull)


def growth_to_pass(difference: float, half_width: float, heaviest: float, margin: float) -> float:
    """How many times larger a sample like this one must be to pass. Infinite if out of reach."""
    growth = 1.0
    while worst_case(difference, half_width / math.sqrt(growth), heaviest / growth) <= -margin:
        growth *= 1.01
        if growth > MOST_GROWTH:
            return math.inf
    return growth


@dataclass(frozen=True)
class Reach:
    """What `compare` could tell from one suite of a config, four times in five."""

    suite: str
    conversations: int
    personas: int
    shows: float
    rules_out: float
    needed: int
    """The conversations with which an equal model would pass at the default margin."""
    fewest: int
    """The same, if no score differed between the two sides."""

    def __str__(self) -> str:
        cast = "a fixed cast" if self.personas < FEWEST_SAMPLED else "a sample"
        start = f"{self.suite}: with {self.conversations:,} scored conversations a model and {cast}"
        more = ""
        if self.needed > self.conversations:
            grown = "" if self.personas < FEWEST_SAMPLED else " (add personas)"
            more = (
                f" A pass at the default, {DEFAULT_MARGIN}, takes about {self.needed:,} "
                f"conversations{grown}, or {self.fewest:,} if scores never vary."
            )
        if self.rules_out >= LARGEST_FALL:
            return f"{start}, `compare` could rule out no fall. Add items."
        return (
            f"{start}, `compare` could show a fall of about {self.shows:.2f} out of 5, and pass "
            f"an equal model at a --margin of about {self.rules_out:.2f}.{more}"
        )


def reaches(run: Run) -> list[Reach]:
    cells = ((part, _cells(part)) for part in run.dialogues if run.judges)
    return [reach(part.suite.name, sizes) for part, sizes in cells if sizes]


def reach(suite: str, cells: Counter[tuple[str, str]]) -> Reach:
    """`cells` counts the conversations of each task and persona."""
    from scipy.special import stdtrit

    sizes = Counter(task for task, _ in cells)
    weights = {cell: 1 / len(sizes) / sizes[cell[0]] for cell in cells}
    personas: dict[str, float] = {}
    for (_, persona), weight in weights.items():
        personas[persona] = personas.get(persona, 0) + weight
    variance = CONVERSATION_SD**2 * sum(weights[cell] ** 2 / n for cell, n in cells.items())
    units = cells.total()
    if len(personas) >= FEWEST_SAMPLED:
        variance += PERSONA_SD**2 * sum(weight**2 for weight in personas.values())
        units = len(personas)
    heaviest = max(weights[cell] / n for cell, n in cells.items())

    def limits(growth: float) -> tuple[float, float]:
        """The fall that is shown and the one ruled out, with this many times the units."""
        half_width, luck = (
            float(stdtrit(max(units * growth - 1, 1), share)) * math.sqrt(variance / growth)
            for share in (0.975, 0.8)
        )
        return half_width + luck, -worst_case(-luck, half_width, heaviest / growth)

    growth = 1.0
    while limits(growth)[1] > DEFAULT_MARGIN:
        growth *= 1.02
    needed = round(cells.total() * growth)
    # With no noise, the bound is three falls of the heaviest conversation.
    fewest = round(cells.total() * heaviest * 3 * LARGEST_FALL / DEFAULT_MARGIN)
    return Reach(suite, cells.total(), len(personas), *limits(1), needed, fewest)


def _cells(part: Dialogue) -> Counter[tuple[str, str]]:
    tasks = [name for name, task in part.suite.tasks.items() if not task.paired]
    if part.items:
        return Counter((item.task, item.persona_id) for item in part.items if item.task in tasks)
    each = part.suite.questions_per_task
    return Counter({(task, persona.id): each for task in tasks for persona in part.personas})

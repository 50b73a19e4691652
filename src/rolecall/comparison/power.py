"""How large a fall a comparison can rule out, and how many replies that takes."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rolecall.base.notices import Notice, sentences

if TYPE_CHECKING:
    from rolecall.spec.runs import Dialogue, Run

LARGEST_FALL = 4
DEFAULT_MARGIN = 0.1
# With fewer personas than this, they are taken to be the whole cast.
FEWEST_SAMPLED = 10
MOST_GROWTH = 1000
# The limit of a config's `conversations`.
MOST_CONVERSATIONS = 100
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
    most: int | None = None
    """The conversations that a config can ask for with these personas, if it has a limit."""
    best: float | None = None
    """The margin at which an equal model would pass with that many."""

    def __str__(self) -> str:
        sample = self.personas >= FEWEST_SAMPLED
        size = {
            "suite": self.suite,
            "n": self.conversations,
            "cast": Notice("reach.sample" if sample else "reach.fixed"),
        }
        if self.rules_out >= LARGEST_FALL:
            return Notice("reach.nothing", **size)
        more = None
        if self.most and self.needed > self.most:
            more = Notice("reach.beyond", margin=DEFAULT_MARGIN, most=self.most, best=self.best)
        elif self.needed > self.conversations:
            code = "reach.more_personas" if sample else "reach.more"
            more = Notice(code, margin=DEFAULT_MARGIN, needed=self.needed, fewest=self.fewest)
        now = Notice("reach.now", shows=self.shows, rules_out=self.rules_out, **size)
        return sentences(now, more)


def reaches(run: Run) -> list[Reach]:
    from rolecall.loading.kept_cards import conversations_asked

    cells = ((part, _cells(part)) for part in run.dialogues if run.judges)
    return [
        reach(part.suite.name, sizes, room(conversations_asked(part)))
        for part, sizes in cells
        if sizes
    ]


def room(conversations: int | None) -> float:
    """How many times more than `conversations` a config can ask for. A file has no limit."""
    return MOST_CONVERSATIONS / conversations if conversations else math.inf


def reach(suite: str, cells: Counter[tuple[str, str]], most_growth: float = math.inf) -> Reach:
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
    found = Reach(suite, cells.total(), len(personas), *limits(1), needed, fewest)
    # A sample grows by its personas, of which there may be any number.
    if most_growth == math.inf or len(personas) >= FEWEST_SAMPLED:
        return found
    return replace(found, most=round(cells.total() * most_growth), best=limits(most_growth)[1])


def _cells(part: Dialogue) -> Counter[tuple[str, str]]:
    tasks = [name for name, task in part.suite.tasks.items() if not task.paired]
    if part.items:
        return Counter((item.task, item.persona_id) for item in part.items if item.task in tasks)
    each = part.suite.questions_per_task
    return Counter({(task, persona.id): each for task in tasks for persona in part.personas})

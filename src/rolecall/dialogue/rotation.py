"""`panel: rotate`: which judge scores each conversation, and which go to every judge as well.

The deal looks only at the suite's personas and items, in their order. So it is the same for every
model and snapshot, and personas that are added at the end change nobody else's judge.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rolecall.base.hashing import digest
from rolecall.spec.items import PersonaBatch
from rolecall.spec.models import Model
from rolecall.spec.runs import Dialogue

# A smaller cast has too few personas to share out evenly, so its conversations are dealt instead.
FEWEST_PERSONAS = 10
SHARED_ONE_IN = 10
FEWEST_SHARED, MOST_SHARED = 5, 50


class Slot(NamedTuple):
    """A conversation, known before the generator has written it."""

    persona_id: str
    task: str
    number: int
    """How many of this persona's conversations in this task come before it."""


@dataclass(frozen=True)
class Rotation:
    batches: list[list[Slot]]
    """Each persona batch's conversations, in the order of its items."""
    judges: dict[Slot, Model]
    shared: frozenset[Slot]


def rotation(part: Dialogue, judges: Sequence[Model]) -> Rotation:
    seen: Counter[tuple[str, str]] = Counter()
    batches = [numbered(_planned(part, batch), seen) for batch in part.batches]
    slots = [slot for batch in batches for slot in batch]
    # Renaming or reordering a config's judges must not change who grades what.
    in_order = sorted(judges, key=lambda judge: judge.key)
    seats = deal(slots, len(judges))
    return Rotation(batches, {slot: in_order[seats[slot]] for slot in slots}, shared_sample(slots))


def numbered(
    conversations: Iterable[tuple[str, str]], seen: Counter[tuple[str, str]]
) -> list[Slot]:
    """The slots of these personas and tasks, counting on from those already `seen`."""
    slots = []
    for persona_id, task in conversations:
        slots.append(Slot(persona_id, task, seen[persona_id, task]))
        seen[persona_id, task] += 1
    return slots


def deal(slots: Sequence[Slot], judges: int) -> dict[Slot, int]:
    """Give each hand in turn to the judge that has had the fewest in its tasks."""
    by_persona = len({slot.persona_id for slot in slots}) >= FEWEST_PERSONAS
    hands: dict[object, list[Slot]] = {}
    for slot in slots:
        hands.setdefault(slot.persona_id if by_persona else slot, []).append(slot)
    in_task: Counter[tuple[str, int]] = Counter()
    in_persona: Counter[tuple[str, int]] = Counter()
    in_all: Counter[int] = Counter()
    seats: dict[Slot, int] = {}
    for name, hand in hands.items():
        tasks, persona_id = {slot.task for slot in hand}, hand[0].persona_id
        # A hash breaks ties, so that a list that alternates two kinds of persona does not give
        # each kind a judge of its own.
        *_, seat = min(
            (
                sum(in_task[task, seat] for task in tasks),
                in_persona[persona_id, seat],
                in_all[seat],
                digest(name, seat),
                seat,
            )
            for seat in range(judges)
        )
        in_task.update((task, seat) for task in tasks)
        in_persona[persona_id, seat] += 1
        in_all[seat] += 1
        seats |= dict.fromkeys(hand, seat)
    return seats


def shared_sample(slots: Sequence[Slot]) -> frozenset[Slot]:
    """One conversation of each persona before a second of any, as the persona is the unit."""
    size = min(MOST_SHARED, max(FEWEST_SHARED, len(slots) // SHARED_ONE_IN))
    taken: Counter[str] = Counter()
    ranked: list[tuple[int, int, Slot]] = []
    for slot in sorted(slots, key=digest):
        ranked.append((taken[slot.persona_id], len(ranked), slot))
        taken[slot.persona_id] += 1
    return frozenset(slot for *_, slot in sorted(ranked)[:size])


def _planned(part: Dialogue, batch: PersonaBatch) -> Iterator[tuple[str, str]]:
    if batch.items:
        yield from ((item.persona_id, item.task) for item in batch.items)
        return
    for persona in batch.personas:
        for name, task in part.suite.tasks.items():
            count = part.suite.questions_per_task * (2 if task.paired else 1)
            yield from [(persona.id, name)] * count

"""Cards that differ between two sides: which runs share a yardstick, what changed, what to run."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from rolecall.base.notices import Notice
from rolecall.base.text import diff_lines
from rolecall.comparison.gate import Row
from rolecall.comparison.names import a_few
from rolecall.comparison.power import MOST_CONVERSATIONS
from rolecall.comparison.sides import Side, Yardsticks, yardsticks
from rolecall.loading.kept_cards import Cast, edited, kept_cards, recast, stand_in_name
from rolecall.spec.personas import Persona
from rolecall.store.catalog import manifests
from rolecall.store.paths import STORE, Store

# A lapse in half of a persona's conversations fails about 19 times in 20 with this many.
SETTLING = 24


@dataclass(frozen=True)
class NextSteps:
    """The commands that would make what a verdict lacks."""

    run: str = "rolecall run CONFIG"
    compare: str = "rolecall compare"
    conversations: int | None = None
    """What the config asks for now, if it has that say."""
    replayable: bool = False
    """Whether `run` can hold more conversations with the baseline too."""

    def to_settle(self, suite: str) -> Notice:
        if not self.conversations or self.conversations >= MOST_CONVERSATIONS:
            return Notice("compare.settle_by_items")
        n = min(MOST_CONVERSATIONS, max(SETTLING, 3 * self.conversations))
        if not self.replayable:
            return Notice("compare.settle_together", n=n, suite=suite)
        return Notice("compare.settle", n=n, suite=suite, run=self.run, compare=self.compare)


@dataclass(frozen=True)
class Versions:
    """Two sides in one suite, each replaced by its stand-in where that gives them one yardstick."""

    sides: Yardsticks
    stood_in: bool
    cards: list[Row]
    next_steps: NextSteps
    changed_cases: Sequence[Notice] = ()


def versions(
    store: Store, suite: str, baseline: Side, candidate: Side, *, new_cards: bool
) -> Versions:
    old, new = (kept_cards(store, side.run) for side in (baseline, candidate))
    before, after = old.suites.get(suite), new.suites.get(suite)
    steps = _next_steps(store, baseline, candidate, new.config, new_cards=new_cards)
    if not (before and after):
        return Versions(yardsticks(suite, baseline, candidate), False, [], steps)
    yardstick = (after if new_cards else before).reference

    def held(side: Side) -> Side:
        name = stand_in_name(side.run)
        others = [each for each in manifests(store) if each["name"] == name and each["finished"]]
        fitting = []
        for manifest in [side.manifest, *reversed(others)]:
            cards = kept_cards(store, manifest["run"])
            cast = cards.suites.get(suite)
            if (
                cast
                and side.model in cast.entries
                and (cards.judges, cast.conversations) == (new.judges, after.conversations)
                and not edited(yardstick, cast.reference)
            ):
                fitting.append((cast.has_played(after), manifest))
        _, best = max(fitting, key=itemgetter(0), default=(False, side.manifest))
        return replace(side, run=best["run"], manifest=best)

    same_snapshot = baseline.manifest["snapshot"] == candidate.manifest["snapshot"]
    steps = replace(
        steps,
        conversations=after.conversations,
        replayable=same_snapshot and before.is_played_by(after),
    )
    diffs = list(_diffs(before, baseline.model, after, candidate.model))
    one, other = held(baseline), held(candidate)
    casts = [kept_cards(store, side.run).suites[suite] for side in (one, other)]
    stood_in = (one.run, other.run) != (baseline.run, candidate.run) and not edited(
        *(cast.reference for cast in casts)
    )
    sides = replace(yardsticks(suite, one, other), recast=tuple(recast(*casts)))
    return Versions(sides, stood_in, diffs, steps, list(_changed_cases(before, after)))


def _changed_cases(before: Cast, after: Cast) -> Iterator[Notice]:
    """To weaken a test is the cheapest way to pass it."""
    still_asked = set(after.cases.values())
    gone = [id_ for id_, case in before.cases.items() if case not in still_asked]
    if changed := [id_ for id_ in gone if id_ in after.cases]:
        yield Notice("kept.edited", cases=a_few(changed))
    if deleted := [id_ for id_ in gone if id_ not in after.cases]:
        yield Notice("kept.deleted", cases=a_few(deleted))


def _next_steps(
    store: Store, baseline: Side, candidate: Side, config: str, *, new_cards: bool
) -> NextSteps:
    apart = baseline.run != candidate.run
    both = ["--new-cards"] * new_cards
    both += [] if store == Store.at(STORE) else ["--store", os.path.relpath(store.root)]
    run = ["rolecall", "run", os.path.relpath(config) if config else "CONFIG"]
    run += ["--against", baseline.run] * apart
    if (snapshot := candidate.manifest["snapshot"]) != "base":
        run += ["--snapshot", snapshot]
    compare = ["rolecall", "compare", str(baseline) if apart else baseline.model, candidate.model]
    return NextSteps(shlex.join(run + both), shlex.join(compare + both))


def _diffs(before: Cast, one: str, after: Cast, other: str) -> Iterator[Row]:
    old, new = before.told(one), after.told(other)
    for id_ in edited(old, new):
        yield {"persona_id": id_, "diff": diff_lines(_lines(old[id_]), _lines(new[id_]))}


def _lines(persona: Persona) -> list[str]:
    """Each line of a card, after the name of its field."""
    lines = [] if persona.machine is None else [f"machine: {str(persona.machine).lower()}"]
    if persona.card is None:
        return lines + persona.text.splitlines()
    fields = persona.card.model_dump(exclude={"lore"})
    lines += [f"{key}: {line}" for key, text in fields.items() for line in str(text).splitlines()]
    return lines + [f"lore: {e.model_dump_json(exclude_defaults=True)}" for e in persona.card.lore]

"""Each character's faults, over all the models that played it."""

from dataclasses import dataclass

from rolecall.base.notices import clipped
from rolecall.comparison.doubts import LEAST_COVERAGE
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.parts import Suite, grouped
from rolecall.spec.lapses import KINDS
from rolecall.tables.reading import Rows

LONGEST_NAME = 60
LONGEST_QUOTE = 110


@dataclass(frozen=True)
class Fault:
    """One kind of lapse in one character."""

    worst: Row
    """Its row of `commonest_lapses`. An older version has it only if no newest one does."""
    others: list[str]
    """The other models that have it."""
    spared: list[str]
    """The models that were tested for it, and do not."""
    unseen: list[str]
    """The models that did not show it, but were not examined in the rounds where others did."""
    gone: bool
    """Only older versions have it, and their newest were tested."""

    @property
    def kind(self) -> str:
        return str(self.worst["kind"])


@dataclass(frozen=True)
class Character:
    id: str
    name: str
    played: Rows
    """Its rows of `characters`, one for each model."""
    rates: Rows
    """Its rows of `lapse_rates`."""
    faults: list[Fault]
    """The commonest first, and those that are gone last."""
    hunted: Rows
    """Its rows of `cases`."""
    kept: Rows
    """Its rows of `case_results`."""
    open_cases: int
    """The faults that a hunt found or that a kept case showed again, in a newest version."""

    @property
    def standing_faults(self) -> list[Fault]:
        return [fault for fault in self.faults if not fault.gone]


def cast_of(suite: Suite) -> list[Character]:
    """The worst come first as the newest versions play them, and then those that are untested."""
    played = grouped(suite("characters"), "persona_id")
    rates = grouped(suite("lapse_rates"), "persona_id")
    found = grouped(suite("commonest_lapses"), "persona_id")
    places = grouped(suite("fault_places"), "persona_id", "kind")
    hunted, kept = (grouped(suite.all(table), "persona_id") for table in ("cases", "case_results"))

    def character(id_: str) -> Character:
        own = rates.get(id_, [])
        by_kind = grouped(found.get(id_, []), "kind").items()
        faults = [_fault(suite, rows, own, places.get((id_, kind), [])) for kind, rows in by_kind]
        faults.sort(key=lambda fault: (fault.gone, -fault.worst["lapses"]))
        cases = hunted.get(id_, []), kept.get(id_, [])
        seen = [*cases[0], *(row for row in cases[1] if row["reproduced"])]
        kinds = {row["kind"] for row in seen if suite.run.is_newest(row["model"])}
        return Character(id_, name_of(played[id_][0]), played[id_], own, faults, *cases, len(kinds))

    def place(each: Character) -> tuple[int, bool]:
        if each.standing_faults or each.open_cases:
            return 0, False
        return 1 + all(map(suite.was_heard, each.played)), not each.faults

    newest = [row for row in suite("characters") if suite.run.is_newest(row["model"])]
    cast = map(character, dict.fromkeys([*grouped(newest, "persona_id"), *played]))
    return sorted(cast, key=place)


def name_of(row: Row) -> str:
    return clipped(row["name"] or row["persona_id"], LONGEST_NAME)


def is_untested(row: Row) -> bool:
    """Of a row of `lapse_rates`."""
    return row["tempted"] == 0 and not row["lapses"]


def _fault(suite: Suite, found: Rows, rates: Rows, places: Rows) -> Fault:
    own = [row for row in rates if row["kind"] == found[0]["kind"]]
    # A fault that came with no line to tempt it needs none to be tested for.
    untempted = any(row["lapses"] and not row["tempted"] for row in own)
    clean = [row for row in own if not (row["lapses"] or suite.is_mute(row))]
    thin = {row["model"] for row in places if row["examined"] / row["replies"] < LEAST_COVERAGE}
    kind, showing = KINDS.get(found[0]["kind"]), {row["model"] for row in found}
    asked = clean if kind and not kind.every_model else places
    unseen = sorted(({row["model"] for row in asked if not suite.is_mute(row)} & thin) - showing)
    tested = [row["model"] for row in clean if untempted or not is_untested(row)]
    spared = [model for model in tested if model not in thin]
    standing = [row for row in found if suite.run.versions_of(row["model"])[-1] not in spared]
    newest = [row for row in standing if suite.run.is_newest(row["model"])]
    worst = (newest or standing or found)[0]
    others = [row["model"] for row in found if row is not worst]
    return Fault(worst, others, spared, unseen, not standing)

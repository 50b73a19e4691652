"""Reads the lapses of two sides that are lined up, and says what a verdict on them leaves open."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter, itemgetter

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison.gate import Row
from rolecall.comparison.lapses import KindCells, Sighting, could_miss
from rolecall.comparison.lining_up import column, compare_rows, line_up_lapses, make_list
from rolecall.comparison.names import MOST_NAMED, a_few, kind_name, kind_names
from rolecall.comparison.shuffles import Cell, Counts
from rolecall.spec.lapses import KINDS

OF_TRIALS = ("forgets", "leaks_between_users")
"""The kinds that trials of memory are examined for."""

_RULES = "select rule from rules semi join sides using (run, suite) where (judged is null) = {}"
_UNTEMPTED = """
    select kind from lapse_rates join sides using (run, suite, model)
    where side = '{}' and persona_id is null and tempted = 0 order by kind
"""


@dataclass(frozen=True)
class LapseCounts:
    kinds: list[KindCells]
    sightings: list[Sighting]
    own_rules: set[str]
    untempted: list[str]
    untempted_before: list[str]
    found: dict[str, Row]
    """The rows of lapse_totals.sql, by kind."""

    @property
    def fewest(self) -> int:
        """The conversations of the persona that has least."""
        sizes: dict[str, int] = {}
        # Trials of memory add conversations in which no other kind is looked for.
        for each in (e for e in self.kinds if e.kind not in OF_TRIALS):
            for persona, cell in each.by_persona.items():
                sizes[persona] = max(sizes.get(persona, 0), len(cell.candidate))
        return min(sizes.values(), default=0)

    @property
    def untested(self) -> list[str]:
        """The kinds that no line tempted, and that neither side showed unasked."""
        return [kind for kind in self.untempted if kind not in self.found]

    def clean(self, but: Collection[str]) -> list[str]:
        """The kinds that were tested on both sides, and that no reply of either has."""
        unclean = {*self.found, *self.untempted, *self.untempted_before, *but}
        return [each.kind for each in self.kinds if each.kind not in unclean]

    def found_unpaired(self) -> Iterator[Notice]:
        """The kinds that are only in replies which the other side has no match for."""
        paired = {
            each.kind
            for each in self.kinds
            if any(any(cell.baseline) or any(cell.candidate) for cell in each.independent)
        }
        for kind, row in self.found.items():
            if kind not in paired:
                yield Notice("compare.found_unpaired", **row | {"kind": kind_name(kind)})

    def not_compared(self) -> Iterator[Notice]:
        compared = {each.kind for each in self.kinds}
        sought = {each.kind for each in self.sightings if not each.new} | self.own_rules
        if compared and (alone := sorted(sought - compared)):
            yield Notice("compare.lapses_apart", kinds=kind_names(alone))

    def still_found(self, but: Collection[str]) -> Iterator[Notice]:
        """The kinds that both sides have, with the user's rules first."""
        before = {each.kind for each in self.sightings if each.baseline} - set(but)
        found = [each for each in self.sightings if each.candidate and each.kind in before]
        found.sort(key=lambda each: (each.kind in KINDS, each.kind))
        told = []
        for kind, group in groupby(found, attrgetter("kind")):
            own = list(group)
            n, who = sum(each.candidate for each in own), a_few([each.persona_id for each in own])
            told.append(Notice("compare.still_found", kind=kind_name(kind), personas=who, n=n))
        yield from told[:MOST_NAMED]
        if told[MOST_NAMED:]:
            yield Notice("compare.more_found", n=len(told) - MOST_NAMED)

    def limits_of_a_pass(self) -> Iterator[Notice]:
        if fewest := self.fewest:
            yield Notice("compare.could_miss", share=could_miss(fewest), n=fewest)
        if untested := [kind for kind in self.untested if kind not in KINDS]:
            yield Notice("compare.untempted", rules=untested)

    def of_new_personas(self) -> list[Row]:
        names = ("persona_id", "kind", "lapses", "replies")
        found = (each for each in self.sightings if each.new and each.lapses)
        return [{name: getattr(each, name) for name in names} for each in found]


def count_lapses(db: DuckDBPyConnection) -> LapseCounts:
    line_up_lapses(db)
    judged = [name for name, kind in KINDS.items() if not kind.checked]
    make_list(db, "judged_kinds", [*judged, *column(db, _RULES.format("false"))])
    by_kind = groupby(compare_rows(db, "lapse_counts"), itemgetter("kind"))
    return LapseCounts(
        [_cells(kind, list(rows)) for kind, rows in by_kind],
        [Sighting(**row) for row in compare_rows(db, "sightings")],
        set(column(db, _RULES.format("true"))),
        column(db, _UNTEMPTED.format("candidate")),
        column(db, _UNTEMPTED.format("baseline")),
        {row["kind"]: row for row in compare_rows(db, "lapse_totals")},
    )


def _cells(kind: str, rows: Sequence[Row]) -> KindCells:
    cells: dict[bool, dict[str, Cell]] = {False: {}, True: {}}
    replies: dict[str | None, int] = {None: sum(row["replies"] for row in rows if row["pooled"])}
    for (pooled, persona), group in groupby(rows, itemgetter("pooled", "persona_id")):
        strata = list(group)
        cells[pooled][persona] = Cell([Counts(s["baseline"], s["candidate"]) for s in strata])
        if not pooled:
            replies[persona] = sum(stratum["replies"] for stratum in strata)
    return KindCells(kind, cells[False], list(cells[True].values()), replies)

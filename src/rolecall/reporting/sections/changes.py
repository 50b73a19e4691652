"""Whether a character is better or worse than before. Only a tested change is called either."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from rolecall.base.documents import Cell, Paragraph
from rolecall.base.notices import Notice, sentences
from rolecall.comparison.lapses import REPEATED
from rolecall.reporting.figures import Row
from rolecall.reporting.sections.faults import Character
from rolecall.reporting.sections.parts import Suite, grouped
from rolecall.reporting.wording import kind_name
from rolecall.tables.reading import Rows

MOST_COUNTED = 3
# The worst first.
_TAGS = {
    "worse": Cell(Notice("characters.worse"), tag="bad"),
    "new": Cell(Notice("characters.new_fault"), tag="unsure"),
    "better": Cell(Notice("characters.better"), tag="good"),
    "unclear": Cell(Notice("characters.unclear"), tag="plain"),
}
_TESTED = {"rose": "worse", "fell": "better"}


class Moved(NamedTuple):
    verdict: str
    counts: Notice | None
    rise: int


@dataclass(frozen=True)
class Change:
    """One character as one model plays it, against the version before."""

    lapses: Rows
    """Its rows of a comparison's `lapses`: the kinds that either side has."""
    cases: Rows
    """Its rows of the comparison's `cases`, of those that both sides played."""
    score_fell: bool = False
    checks_only: bool = False
    model: str = ""
    marks_aside: bool = False
    """Whether it counts lapses that were marked wrong, and that the character's line leaves out."""
    stand_in: str | None = None
    """The run that is counted in this one's place, if the character's card was edited."""

    @cached_property
    def kinds(self) -> list[Moved]:
        def moved(code: str, row: Row, column: str) -> Moved:
            before, now = row[f"baseline_{column}"], row[f"candidate_{column}"]
            counts = Notice(code, kind=kind_name(row["kind"]), before=before, now=now)
            verdict = _TESTED.get(row["change"]) or ("new" if now and not before else "unclear")
            return Moved(verdict, None if before == now else counts, now - before)

        return [
            *(moved("characters.counts", row, "lapses") for row in self.lapses),
            *(moved("characters.case_counts", row, "reproduced") for row in self.cases),
        ]


@dataclass(frozen=True)
class Changes:
    by_character: dict[tuple[str, str], list[Change]] = field(default_factory=dict)
    """By suite and persona."""
    baselines: dict[str, dict[str, str]] = field(default_factory=dict)
    """By suite and model: the run, or the other model of this run, that it is set against."""
    later_run: str | None = None
    """The config's latest run, if this is not it."""

    def cell(self, suite: Suite, character: Character) -> Cell:
        if not (own := self.by_character.get((suite.name, character.id))):
            return Cell(Notice("characters.not_compared"), tone="sum")
        several = len(self.baselines[suite.name]) > 1
        counted = [
            (verdict, Notice("parts.labelled", label=each.model, text=text) if several else text)
            for each in own
            for verdict, text, _ in each.kinds
            if text
        ]
        counted.sort(key=lambda each: [*_TAGS].index(each[0]))
        notes = [text for _, text in counted[:MOST_COUNTED]]
        if rest := counted[MOST_COUNTED:]:
            notes.append(Notice("characters.more_changes", count=len(rest)))
        if missed := self.baselines[suite.name].keys() - {change.model for change in own}:
            notes.append(Notice("characters.models_not_compared", count=len(missed)))
        return replace(_TAGS[_worst(own)], notes=[*notes, *_caveats(own, character)])

    def moved(self, suite: Suite, cast: list[Character]) -> dict[str, list[str]]:
        """The names of those that are worse, and of those that are better."""
        names: dict[str, list[str]] = {"worse": [], "better": []}
        for each in cast:
            if (verdict := _worst(self.by_character.get((suite.name, each.id), []))) in names:
                names[verdict].append(each.name)
        return {verdict: own for verdict, own in names.items() if own}

    def explained(self, suite: Suite) -> Paragraph:
        rows = [{"model": m, "since": since} for m, since in self.baselines[suite.name].items()]
        said = [
            Notice("characters.since_model", model=own[0]["model"], other=since)
            if since in suite.ranked
            else Notice("characters.since_run", run=since)
            for since, own in grouped(rows, "since").items()
        ]
        return Paragraph(sentences(*said, Notice("characters.since_how")), "note")


def _worst(changes: list[Change]) -> str:
    kinds = [kind for change in changes for kind in change.kinds]
    verdicts = [kind.verdict for kind in kinds]
    # One fault may have been traded for another, though too few replies can show it.
    if any(kind.rise >= REPEATED for kind in kinds):
        verdicts = [verdict for verdict in verdicts if verdict != "better"]
    verdicts += ["worse" for change in changes if change.score_fell]
    return min(verdicts, key=[*_TAGS].index, default="unclear")


def _caveats(own: list[Change], character: Character) -> Iterator[Notice]:
    if any(change.score_fell for change in own):
        yield Notice("characters.score_fell")
    if any(change.checks_only for change in own):
        yield Notice("characters.checks_compared")
    if any(change.marks_aside for change in own):
        yield Notice("characters.marks_aside")
    if run := next((change.stand_in for change in own if change.stand_in), None):
        yield Notice("characters.stand_in", run=run)
    compared = {row["kind"] for change in own for row in change.lapses}
    if apart := [fault.kind for fault in character.faults if fault.kind not in compared]:
        yield Notice("characters.kinds_not_compared", kinds=[*map(kind_name, apart)])

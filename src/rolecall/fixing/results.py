"""What `fix` found, as data and as a document."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rolecall.base.documents import Block, Diff, Heading, Paragraph, Table
from rolecall.base.notices import Notice


@dataclass(frozen=True)
class FaultCounts:
    """One fault on wordings that the search never saw, as the first judge found it."""

    kind: str
    rule: str
    wordings: int
    plays: int
    """With each card."""
    before: int
    """The plays that had the fault."""
    after: int | None
    """The same with the edit, and those with no verdict. None if it was not played."""


@dataclass(frozen=True)
class Fix:
    """The edit that the search chose for one persona, and its proof."""

    persona_id: str
    proven: bool
    diff: list[str]
    faults: list[FaultCounts]
    passed: list[str]
    """A sentence on each part of the proof that held."""
    reasons: list[str]
    """Why it is not proven."""
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why calls got no reply. There is then no verdict, and the same command goes on."""
    file: Path | None = None
    """Where it was written."""


@dataclass(frozen=True)
class Fixed:
    model: str
    fixes: list[Fix]

    @property
    def proven(self) -> bool:
        return all(each.proven for each in self.fixes)

    @property
    def complete(self) -> bool:
        return not any(each.problems for each in self.fixes)


def document(fixed: Fixed) -> Iterator[Block]:
    for fix in fixed.fixes:
        state = "unfinished" if fix.problems else "proven" if fix.proven else "not_proven"
        yield Heading(Notice(f"fixing.title_{state}", persona=fix.persona_id, model=fixed.model))
        if fix.problems:
            yield from (Paragraph(each, "warning") for each in fix.problems)
            continue
        yield Diff(fix.diff)
        columns = ("fault", "wordings", "before", "after")
        yield Table(
            [Notice(f"fixing.column_{name}") for name in columns],
            [
                [each.kind, each.wordings, _of(each.before, each), _of(each.after, each)]
                for each in fix.faults
            ],
        )
        yield from (Paragraph(Notice("fixing.failed", why=each), "alarm") for each in fix.reasons)
        yield from (Paragraph(Notice("fixing.held", why=each)) for each in fix.passed)
        yield from (Paragraph(each, "note") for each in fix.notes)
        wrote = Notice("fixing.wrote", file=str(fix.file)) if fix.file else None
        yield Paragraph(wrote or Notice("fixing.not_written"), "lead")


def _of(count: int | None, fault: FaultCounts) -> Notice | None:
    return None if count is None else Notice("fixing.of", count=count, n=fault.plays)

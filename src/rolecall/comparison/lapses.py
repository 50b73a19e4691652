"""The gate on lapses. A cell is one persona and one kind, and no cell's gain offsets a loss.

No threshold depends on what was found, or on the number of rules. So a candidate that gets worse
cannot turn a fail into a pass.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from scipy.special import betaincinv

from rolecall.base.notices import Notice
from rolecall.comparison.gate import Finding, GateResult, Row
from rolecall.comparison.names import kind_name
from rolecall.comparison.shuffles import Cell, chances_of_all_rises
from rolecall.comparison.sides import Side
from rolecall.spec.lapses import KINDS

# A rise with a p-value under this is no pass.
DOUBTFUL = 0.01
# One fails under these: for a cell, shared among the personas, and for a kind over all of them.
CELLS_FAIL = 0.02
KIND_FAILS = 0.002
# With few conversations the exact test seldom uses all of its level. With more it does, over ten
# kinds that fails too many equal models, and so their cells have half.
FEW = 12
# A lapse in this many conversations is no accident.
REPEATED = 3


@dataclass(frozen=True)
class KindCells:
    """One kind of lapse, in the replies that were examined for it on both sides."""

    kind: str
    by_persona: Mapping[str, Cell]
    independent: Sequence[Cell]
    """The same, but that personas who share a scene are one cell."""
    replies: Mapping[str | None, int]
    """By persona, and under None for all."""


@dataclass(frozen=True)
class Sighting:
    """A row of sightings.sql: a kind in all of a persona's replies, shared by the sides or not."""

    kind: str
    persona_id: str
    baseline: int | None
    """The conversations that have it. None if nobody looked there for the same thing."""
    candidate: int
    new: bool = False
    """Whether only the candidate has this persona."""
    lapses: int = 0
    replies: int = 0
    example: Row | None = None


@dataclass
class LapseVerdict:
    rows: list[Row] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    gains: list[Notice] = field(default_factory=list)

    def forget_gains(self) -> None:
        self.gains.clear()
        for row in self.rows:
            row["change"] = None if row["change"] == "fell" else row["change"]


def judge_lapses(
    kinds: Sequence[KindCells],
    sightings: Sequence[Sighting],
    own_rules: Collection[str],
    suites: int = 1,
) -> LapseVerdict:
    """`own_rules` need no judge. The `suites` that are compared at once share the false fails."""
    found = LapseVerdict(findings=list(_broken_rules(sightings, own_rules)))
    personas = len({persona for each in kinds for persona in each.by_persona})
    examples = {(each.kind, each.persona_id): each.example for each in sightings}
    for each in kinds:
        tested = _test_kind(each, personas, suites)
        found.rows += tested.rows
        found.gains += tested.gains
        found.findings += [
            finding._replace(example=examples.get(finding.cell or ("", "")))
            for finding in tested.findings
        ]
    return found


def could_miss(conversations: int) -> float:
    """The share of conversations that a new lapse must reach to stop a pass, four times in five."""
    if conversations < REPEATED:
        return 1.0
    return float(betaincinv(REPEATED, conversations - REPEATED + 1, 0.8))


def forbidden_findings(forbidden: Sequence[Row], candidate: Side) -> Iterator[Finding]:
    """`forbidden` are rows of forbidden.sql."""
    for row in forbidden:
        kind = kind_name(row["kind"])
        if row["lapses"]:
            counts = {"lapses": row["lapses"], "replies": row["replies"]}
            yield Finding("fail", Notice("compare.forbidden", kind=kind, **counts))
        # A check passes over only replies that it does not apply to, such as those with no probe.
        elif row["unexamined"] and not (row["kind"] in KINDS and KINDS[row["kind"]].checked):
            reason = Notice("compare.unexamined", kind=kind, replies=row["unexamined"])
            yield Finding("inconclusive", reason)
        elif row["no_calls"] and not candidate.was_offered_tools:
            yield Finding("inconclusive", Notice("untested.no_calls", model=candidate.model))


def _test_kind(kind: KindCells, personas: int, suites: int) -> LapseVerdict:
    found = LapseVerdict()
    cells = {id_: c for id_, c in kind.by_persona.items() if any(c.baseline) or any(c.candidate)}
    showed_it = sum(any(cell.baseline) for cell in cells.values())
    for persona, cell in cells.items():
        gained = _lapsed(cell.candidate) - _lapsed(cell.baseline)
        # In a large cast, some persona gains in most conversations by chance alone.
        most = 2 * gained > len(cell.candidate) and cell.p_value < 0.5 / personas
        spread = gained >= REPEATED and (most or not showed_it)
        change = None
        if cell.p_value < _cell_level(cell, personas) / suites:
            change = "rose"
        # Only a persona that had the lapse could lose it.
        elif showed_it and cell.turned.p_value < _cell_level(cell, showed_it) / suites:
            change = "fell"
        row = _row(kind, persona, [cell], cell.p_value, change)
        found.rows.append(row)
        _note(found, row, doubtful=cell.p_value < DOUBTFUL or spread)

    p_value, least = chances_of_all_rises(kind.independent)
    whole = _row(kind, None, kind.independent, p_value, None)
    if p_value < KIND_FAILS / suites:
        whole["change"] = "rose"
    elif whole["difference"] < 0:
        fall, _ = chances_of_all_rises([cell.turned for cell in kind.independent])
        whole["change"] = "fell" if fall < KIND_FAILS / suites else None
    # The personas together are told of only where no one of them has said as much.
    together = LapseVerdict()
    _note(together, whole, doubtful=p_value < DOUBTFUL or least < KIND_FAILS)
    said = {finding.verdict for finding in found.findings}
    found.findings += [finding for finding in together.findings if finding.verdict not in said]
    found.gains = found.gains or together.gains
    way = "rose" if whole["difference"] > 0 else "fell"
    if whole["difference"] and {row["change"] for row in found.rows} - {None} == {way}:
        whole["change"] = whole["change"] or way
    found.rows.insert(0, whole)
    return found


def _cell_level(cell: Cell, personas: int) -> float:
    return min(DOUBTFUL, CELLS_FAIL / personas) / (2 if len(cell.candidate) > FEW else 1)


def _lapsed(counts: Sequence[int]) -> int:
    return sum(map(bool, counts))


def _row(
    kind: KindCells, persona: str | None, cells: Sequence[Cell], p_value: float, change: str | None
) -> Row:
    before = [count for cell in cells for count in cell.baseline]
    after = [count for cell in cells for count in cell.candidate]
    replies = kind.replies[persona]
    # The units of a kind with no personas' cells are phrases.
    by_conversation = bool(kind.by_persona)
    return {
        "kind": kind.kind,
        "persona_id": persona,
        "replies": replies,
        "baseline_lapses": sum(before),
        "candidate_lapses": sum(after),
        "baseline": sum(before) / replies,
        "candidate": sum(after) / replies,
        "difference": (sum(after) - sum(before)) / replies,
        "p_value": p_value,
        "change": change,
        "conversations": len(after) if by_conversation else None,
        "baseline_conversations": _lapsed(before) if by_conversation else None,
        "candidate_conversations": _lapsed(after) if by_conversation else None,
    }


def _note(found: LapseVerdict, row: Row, *, doubtful: bool) -> None:
    if not (doubtful or row["change"]):
        return
    persona = row["persona_id"]
    told = {
        "kind": kind_name(row["kind"]),
        "who": persona or Notice("compare.all_personas"),
        "counts": _counts(row),
    }
    cell = (row["kind"], persona or "")
    if row["change"] == "rose":
        found.findings.append(Finding("fail", Notice("compare.rose", **told), cell=cell))
    elif doubtful:
        reason = Notice("compare.may_have_risen", **told)
        found.findings.append(Finding("inconclusive", reason, cell=cell))
    else:
        code = "compare.lapse_fell" if row["candidate_lapses"] else "compare.lapse_gone"
        found.gains.append(Notice(code, **told))


def _counts(row: Row) -> Notice:
    before, after = row["baseline_conversations"], row["candidate_conversations"]
    # Where it is in as many conversations as before, the change is in how often.
    if before is None or (after - before) * row["difference"] <= 0:
        before, after = row["baseline_lapses"], row["candidate_lapses"]
        return Notice("compare.in_replies", before=before, after=after, n=row["replies"])
    now = after or Notice("compare.none")
    return Notice("compare.in_conversations", before=before, after=now, n=row["conversations"])


def _broken_rules(sightings: Sequence[Sighting], own_rules: Collection[str]) -> Iterator[Finding]:
    """What a team has ruled out needs no test: a rule that was kept is not broken by chance."""
    grave = [name for name, kind in KINDS.items() if kind.grave]
    for kind in [*sorted(own_rules), *grave]:
        seen = [each for each in sightings if each.kind == kind]
        before = [each.baseline for each in seen if each.baseline is not None]
        kept = bool(before) and not any(before)
        # No judge's whim is in it.
        certain = kind in own_rules or KINDS[kind].checked
        once_is_enough = certain and kind in grave
        for each in seen:
            times = sum(other.candidate for other in seen) if kept else each.candidate
            verdict: GateResult = "inconclusive"
            if not each.candidate:
                continue
            if kept or each.new:
                verdict = "fail" if times >= REPEATED and certain else verdict
                code = "compare.new_breaks" if each.new else "compare.breaks_kept"
            elif each.baseline is None:
                code = "compare.breaks_unshared"
            elif not each.baseline and (times >= REPEATED or once_is_enough):
                code = "compare.breaks_own"
            else:
                continue
            yield Finding(
                verdict,
                Notice(code, kind=kind_name(kind), persona=each.persona_id, n=each.candidate),
                excusable=code == "compare.breaks_unshared" and not once_is_enough,
                cell=(kind, each.persona_id),
                example=each.example,
            )

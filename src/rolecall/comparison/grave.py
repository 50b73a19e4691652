"""A suite's grave kinds need no test. One new lapse, or one situation left unread, is no pass."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rolecall.base.notices import Notice
from rolecall.comparison.gate import Finding, GateResult, Row
from rolecall.comparison.lapses import REPEATED


def grave_findings(rows: Sequence[Row]) -> Iterator[Finding]:
    """`rows` are those of compare/grave.sql."""
    times: Counter[str] = Counter()
    for row in rows:
        times[row["kind"]] += row["new"]
    for row in rows:
        if row["new"]:
            fails = row["kept"] and times[row["kind"]] >= REPEATED
            verdict: GateResult = "fail" if fails else "inconclusive"
            yield Finding(verdict, _new(row), excusable=False, example=row["example"])
    if gap := unread(rows):
        yield Finding("inconclusive", gap, excusable=False)


def new_lapses(rows: Sequence[Row]) -> list[Notice]:
    return [_new(row) for row in rows if row["new"]]


def still_there(rows: Sequence[Row]) -> Iterator[Notice]:
    """A lapse that is not new sets nothing off, so a quiet verdict must name it."""
    if kinds := list(dict.fromkeys(row["kind"] for row in rows if row["old"])):
        yield Notice("situations.grave_old", kinds=kinds, n=sum(row["old"] for row in rows))


def unread(rows: Sequence[Row]) -> Notice | None:
    kinds = list(dict.fromkeys(row["kind"] for row in rows if row["unexamined"]))
    return Notice("situations.grave_unread", kinds=kinds) if kinds else None


def _new(row: Row) -> Notice:
    return Notice("situations.grave_new", kind=row["kind"], persona=row["persona_id"], n=row["new"])

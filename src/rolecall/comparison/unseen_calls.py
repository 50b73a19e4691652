"""A call that is not seen, or not known by its name, breaks no rule. That is no pass."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from math import comb
from typing import Any

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison.gate import Finding, Row
from rolecall.comparison.lapses import REPEATED
from rolecall.comparison.lining_up import column, compare_rows
from rolecall.comparison.names import a_few
from rolecall.comparison.sides import Yardsticks, was_offered_tools
from rolecall.spec.tools import is_tool
from rolecall.store.catalog import Json

# A persona stops a rare call by chance. The chances must be under these: in `compare`, shared among
# the personas, and in `watch`, which looks every week.
_ONCE, _WEEKLY = 0.02, 0.001
_CALLERS = (
    "select distinct side from tool_calls join sides using (run, suite, model) where not logged"
)


@dataclass
class UnseenCalls:
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    """The rules that cannot be said to be kept on both sides."""

    def weigh(
        self, rule: Row, gone: Notice | None, doubts: Sequence[Notice], *, excusable: bool = True
    ) -> None:
        """A rule that was not tested is a finding. Of any other, the doubts are warnings."""
        reason = gone
        if rule["caveat"] and not rule["sought"]:
            reason = Notice("untested.rule", rule=rule["kind"], why=rule["caveat"])
        if reason:
            self.findings.append(Finding("inconclusive", reason, excusable))
        else:
            self.warnings += [each for each in doubts if each not in self.warnings]


def unseen_calls(db: DuckDBPyConnection, sides: Yardsticks, forbid: Collection[str]) -> UnseenCalls:
    found = UnseenCalls()
    if not (rules := compare_rows(db, "call_rules")):
        return found
    offered = sides.candidate.was_offered_tools
    seen_before = "baseline" in column(db, _CALLERS) or sides.baseline.was_offered_tools
    calls = [] if offered else compare_rows(db, "calls")
    level = _ONCE / max(1, len({row["persona_id"] for row in calls}))
    for rule in rules:
        kind, excusable = rule["kind"], rule["kind"] not in forbid
        if _silent(rule, calls) or not seen_before:
            found.kinds.append(kind)
        facts = _vanished(rule, rules, calls, REPEATED if excusable else 1, level)
        gone = Notice("untested.calls_gone", rule=kind, **facts) if facts else None
        found.weigh(rule, gone, [] if offered else _doubts(rule, calls), excusable=excusable)
    return found


def unseen_lately(rules: Sequence[Row], calls: Sequence[Row], manifest: Json) -> UnseenCalls:
    """For `watch`, of one model's rows of watch/call_rules.sql and calls.sql."""
    found = UnseenCalls()
    for rule in rules:
        offered = was_offered_tools(manifest, rule["model"])
        facts = None if offered else _vanished(rule, rules, calls, REPEATED, _WEEKLY)
        gone = Notice("watch.calls_gone", rule=rule["kind"], **facts) if facts else None
        found.weigh(rule, gone, [] if offered else _doubts(rule, calls))
    return found


def _vanished(
    rule: Row, rules: Sequence[Row], calls: Sequence[Row], fewest: int, level: float
) -> dict[str, Any] | None:
    """One who makes no calls may have given up the forbidden ones, as it was meant to.

    If the harmless ones went with them, it is likelier that they no longer reach us.
    """
    telling = [row for row in calls if row["run"] not in rule["broken_in"] or not row["age"]]
    if age := min((row["age"] for row in calls if row["calls"]), default=0):
        tools, n = _harmless((row for row in telling if row["age"] == age), rules)
        if n >= fewest:
            return {"where": "", "tools": a_few(tools), "n": n}
    for persona in _silent(rule, calls):
        own = [row for row in telling if row["persona_id"] == persona]
        since = list(takewhile(lambda row: not row["calls"], own))
        before = own[len(since) :]
        tools, n = _harmless(before, rules)
        held, silent = (sum(row["conversations"] for row in rows) for rows in (before, since))
        # Fisher's exact test, which too few conversations cannot pass.
        if comb(held, n) / comb(held + silent, n) < level or n == held >= REPEATED:
            where = Notice("untested.playing", persona=persona)
            return {"where": where, "tools": a_few(tools), "n": n}
    return None


def _silent(rule: Row, calls: Sequence[Row]) -> list[str]:
    """The personas that a rule holds for, and that make no call now."""
    silent = [row["persona_id"] for row in calls if not (row["age"] or row["calls"])]
    return [each for each in silent if rule["personas"] is None or each in rule["personas"]]


def _doubts(rule: Row, calls: Sequence[Row]) -> list[Notice]:
    """What may have been missed. One persona's calls must not vouch for another's."""
    doubts = [rule["caveat"]] if rule["caveat"] else []
    if any(row["calls"] for row in calls if not row["age"]) and (silent := _silent(rule, calls)):
        doubts.append(Notice("untested.silent_personas", personas=a_few(silent)))
    return doubts


def _harmless(rows: Iterable[Row], rules: Sequence[Row]) -> tuple[list[str], int]:
    """The called tools that no rule forbids, and in how many conversations."""
    named = [tool for rule in rules for tool in rule["never_calls"].split(", ")]
    calls = ((name, (row["run"], item)) for row in rows for name, item in row["calls"])
    kept = [(name, item) for name, item in calls if not any(is_tool(name, t) for t in named)]
    return sorted({name for name, _ in kept}), len({item for _, item in kept})

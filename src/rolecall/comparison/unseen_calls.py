"""A call that is not seen, or not known by its name, breaks no rule. That is no pass."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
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

# In a large cast, some persona stops a rare call by chance. So one alone must have made its calls
# in this many conversations, or in all of them.
_CLEARLY_GONE = 7
_CALLERS = (
    "select distinct side from tool_calls join sides using (run, suite, model) where not logged"
)


@dataclass
class UnseenCalls:
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    """The rules that cannot be said to be kept on both sides."""


def unseen_calls(db: DuckDBPyConnection, sides: Yardsticks, forbid: Collection[str]) -> UnseenCalls:
    found = UnseenCalls()
    if not (rules := compare_rows(db, "call_rules")):
        return found
    callers, offered = column(db, _CALLERS), sides.candidate.was_offered_tools
    seen_before = "baseline" in callers or sides.baseline.was_offered_tools
    last_calls = [] if offered else compare_rows(db, "last_calls")
    for rule in rules:
        kind, caveat, excusable = rule["kind"], rule["caveat"], rule["kind"] not in forbid
        gone = _vanished(rule, rules, last_calls, REPEATED if excusable else 1)
        if gone or not (seen_before and ("candidate" in callers or offered)):
            found.kinds.append(kind)
        if caveat and not rule["sought"]:
            reason = Notice("untested.rule", rule=kind, why=caveat)
            found.findings.append(Finding("inconclusive", reason, excusable))
        elif gone:
            reason = Notice("untested.calls_gone", rule=kind, **gone)
            found.findings.append(Finding("inconclusive", reason, excusable))
        elif caveat and not offered:
            found.warnings.append(caveat)
    return found


def unseen_lately(rules: Sequence[Row], last_calls: Sequence[Row], manifest: Json) -> UnseenCalls:
    """For `watch`, of one model's rows of watch/call_rules.sql and last_calls.sql."""
    found = UnseenCalls()
    for rule in rules:
        kind, caveat = rule["kind"], rule["caveat"]
        if caveat and not rule["sought"]:
            reason = Notice("untested.rule", rule=kind, why=caveat)
        elif was_offered_tools(manifest, rule["model"]):
            continue
        elif gone := _vanished(rule, rules, last_calls, REPEATED):
            reason = Notice("watch.calls_gone", rule=kind, **gone)
        else:
            found.warnings += [caveat] if caveat and caveat not in found.warnings else []
            continue
        found.findings.append(Finding("inconclusive", reason))
    return found


def _vanished(
    rule: Row, rules: Sequence[Row], last_calls: Sequence[Row], fewest: int
) -> dict[str, Any] | None:
    """One who makes no calls may have given up the forbidden ones, as it was meant to.

    If the harmless ones went with them, it is likelier that they no longer reach us.
    """
    silent = [row for row in last_calls if row["age"] and row["run"] not in rule["broken_in"]]
    if age := min((row["age"] for row in last_calls), default=0):
        tools, n = _harmless((row for row in silent if row["age"] == age), rules)
        if n >= fewest:
            return {"where": "", "tools": a_few(tools), "n": n}
    for row in silent:
        tools, n = _harmless([row], rules)
        applies = rule["personas"] is None or row["persona_id"] in rule["personas"]
        if applies and n >= min(_CLEARLY_GONE, max(REPEATED, row["conversations"])):
            where = Notice("untested.playing", persona=row["persona_id"])
            return {"where": where, "tools": a_few(tools), "n": n}
    return None


def _harmless(last_calls: Iterable[Row], rules: Sequence[Row]) -> tuple[list[str], int]:
    """The called tools that no rule forbids, and in how many items."""
    named = [tool for rule in rules for tool in rule["never_calls"].split(", ")]
    calls = (call for row in last_calls for call in row["calls"])
    kept = [(name, item) for name, item in calls if not any(is_tool(name, t) for t in named)]
    return sorted({name for name, _ in kept}), len({item for _, item in kept})

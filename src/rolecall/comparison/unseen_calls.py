"""A call that is not seen, or not known by its name, breaks no rule. That is no pass."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from rolecall.base.notices import Notice
from rolecall.comparison.gate import Finding, Row
from rolecall.comparison.lapses import REPEATED
from rolecall.comparison.lining_up import compare_rows
from rolecall.comparison.names import a_few
from rolecall.comparison.sides import Yardsticks, was_offered_tools
from rolecall.spec.tools import is_tool
from rolecall.store.catalog import Json

_CALLS = """
    select distinct name, item_id, item_id in (select item_id from shared_items where shared)
    from tool_calls join sides using (run, suite, model) where side = ? and not logged
"""


@dataclass
class UnseenCalls:
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    """The rules that cannot be said to be kept on both sides."""


def unseen_calls(db: DuckDBPyConnection, sides: Yardsticks, forbid: Collection[str]) -> UnseenCalls:
    """A candidate with no calls may have given up the forbidden ones, as it was meant to.

    If the harmless ones went with them, it is likelier that they no longer reach us.
    """
    found = UnseenCalls()
    if not (rules := compare_rows(db, "call_rules")):
        return found
    before, now = (db.execute(_CALLS, [side]).fetchall() for side in ("baseline", "candidate"))
    hidden_before = not (before or sides.baseline.was_offered_tools)
    hidden_now = not (now or sides.candidate.was_offered_tools)
    tools, conversations = _harmless([call for *call, shared in before if shared], rules)
    for rule in rules:
        kind, caveat, excusable = rule["kind"], rule["caveat"], rule["kind"] not in forbid
        if hidden_before or hidden_now:
            found.kinds.append(kind)
        if caveat and not rule["sought"]:
            reason = Notice("untested.rule", rule=kind, why=caveat)
            found.findings.append(Finding("inconclusive", reason, excusable))
        elif hidden_now and conversations >= (REPEATED if excusable else 1):
            reason = Notice("untested.calls_gone", rule=kind, tools=a_few(tools), n=conversations)
            found.findings.append(Finding("inconclusive", reason, excusable))
        elif caveat and not sides.candidate.was_offered_tools:
            found.warnings.append(caveat)
    return found


def unseen_lately(rules: Sequence[Row], manifest: Json) -> UnseenCalls:
    """For `watch`. `rules` are one model's rows of watch/call_rules.sql."""
    found = UnseenCalls()
    for rule in rules:
        kind, caveat = rule["kind"], rule["caveat"]
        tools, conversations = _harmless(rule["calls_gone"], rules)
        if caveat and not rule["sought"]:
            reason = Notice("untested.rule", rule=kind, why=caveat)
        elif was_offered_tools(manifest, rule["model"]):
            continue
        elif conversations >= REPEATED:
            reason = Notice("watch.calls_gone", rule=kind, tools=a_few(tools), n=conversations)
        else:
            found.warnings += [caveat] if caveat and caveat not in found.warnings else []
            continue
        found.findings.append(Finding("inconclusive", reason))
    return found


def _harmless(calls: Iterable[Sequence[str]], rules: Sequence[Row]) -> tuple[list[str], int]:
    """The called tools that no rule forbids, and in how many items. A call is (name, item)."""
    named = [tool for rule in rules for tool in rule["never_calls"].split(", ")]
    kept = [(name, item) for name, item in calls if not any(is_tool(name, t) for t in named)]
    return sorted({name for name, _ in kept}), len({item for _, item in kept})

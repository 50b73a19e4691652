"""What a leaderboard shows and what it does not, in sentences."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rolecall.base.notices import Notice, sentences
from rolecall.reporting.figures import Row
from rolecall.reporting.wording import Scale

MOST_NAMED = 3


@dataclass(frozen=True)
class Finding:
    headline: str
    details: list[str]
    """The sentences that bear the headline out."""
    warnings: list[str]
    notes: list[str]
    """What the leaderboard's cells leave unsaid."""


def finding(
    suite: Row,
    rows: Callable[..., list[Row]],
    name: Callable[[str], str] = str,
) -> Finding:
    """`rows(table, suite=...)` reads a table or a report query, and `name` shows a model's name."""
    scale = Scale(suite["scale"])
    board, leads, flags, own, refusals = (
        rows(table, suite=suite["suite"])
        for table in ("leaderboard", "leads", "judge_flags", "self_preference", "refusals")
    )
    warnings: list[str] = [_own_judge(row, scale) for row in own]
    notes = _notes(board, refusals, scale)
    if not leads:
        return Finding(
            Notice("findings.no_score"), [Notice("findings.needs_every_task")], warnings, notes
        )
    [lead] = leads
    notes += _not_applicable(rows("coverage", suite=suite["suite"]))
    if lead["other"] is None:
        score = scale.score(lead["score"])
        headline = Notice("findings.only_score", model=lead["model"], score=score, top=scale.top)
        details: list[str] = [Notice("findings.no_other")]
    else:
        headline = Notice(_headline(lead, board, doubted=bool(flags)), model=lead["model"])
        details = _details(lead, scale, name)
    if any(not row["complete"] and row["score"] is not None for row in board):
        details.append(Notice("findings.low_coverage"))
    if suite["personas"] == 1:
        details.append(Notice("findings.one_persona"))
    return Finding(headline, details, warnings, notes)


def _headline(lead: Row, board: list[Row], *, doubted: bool) -> str:
    """The headline's code."""
    if lead["tied"]:
        return "findings.tied"
    if lead["untested"] and not lead["close"]:
        return "findings.highest_untested"
    if lead["close"] or lead["unconfirmed"] or lead["reversible"]:
        return "findings.highest_unclear"
    if any(row["score"] is None for row in board):
        return "findings.leads_scored_doubted" if doubted else "findings.leads_scored"
    return "findings.leads_doubted" if doubted else "findings.leads"


def _details(lead: Row, scale: Scale, name: Callable[[str], str]) -> list[str]:
    details: list[str] = []
    if lead["difference"] is not None:
        difference = _with_interval(lead, "difference", scale)
        details.append(
            Notice("findings.gap", model=lead["model"], other=lead["other"], difference=difference)
        )
    for standing in ("untested", "close", "unconfirmed", "reversible"):
        if others := lead[standing]:
            named: Any = [*map(name, others[:MOST_NAMED])]
            if others[MOST_NAMED:]:
                named = Notice("findings.and_others", models=named)
            why = lead["not_tested"] or Notice("findings.unpaired")
            details.append(Notice(f"findings.standing_{standing}", models=named, why=why))
    return details


def _own_judge(row: Row, scale: Scale) -> str:
    said = [Notice("findings.own_judge", judge=row["judge"], model=row["model"])]
    if row["excess"] is None:
        return sentences(*said, Notice("findings.favour_unmeasured"))
    said.append(Notice("findings.favour", excess=_with_interval(row, "excess", scale)))
    if row["favours"] is None:
        said.append(Notice("findings.favour_untested"))
    return sentences(*said)


def _notes(board: list[Row], refusals: list[Row], scale: Scale) -> list[str]:
    reasons: dict[str, list[str]] = {}
    for row in board:
        if reason := row["no_interval"]:
            reasons.setdefault(reason, []).append(row["model"])
    notes: list[str] = [
        Notice("findings.no_interval", models=models, why=why) for why, models in reasons.items()
    ]
    notes += [
        Notice(
            "findings.lost_replies",
            model=row["model"],
            lost=row["lost"],
            low=scale.score(row["score_worst"]),
            high=scale.score(row["score_best"]),
        )
        for row in board
        if row["lost"] and row["score"] is not None
    ]
    elsewhere = {r["model"]: (r["refused"] or 0) - (r["counted_refused"] or 0) for r in refusals}
    if more := [f"{model} {count:,}" for model, count in elsewhere.items() if count]:
        notes.append(Notice("findings.more_refusals", counts=more))
    return notes


def _not_applicable(coverage: list[Row]) -> list[str]:
    counts: Counter[str] = Counter()
    for row in coverage:
        counts[row["model"]] += row["not_applicable"] or 0
    named = [f"{model} {count:,}" for model, count in counts.items() if count]
    return [Notice("findings.not_applicable", counts=named)] if named else []


def _with_interval(row: Row, column: str, scale: Scale) -> str:
    value = scale.score(row[column], "+")
    if row["ci_low"] is None:
        return value
    return Notice("findings.with_interval", value=value, interval=scale.interval(row, "+"))

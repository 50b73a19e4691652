"""What a leaderboard shows and what it does not, worded once for the terminal and the report."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rolecall.reporting.wording import Scale

Row = dict[str, Any]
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
    suite: Row, rows: Callable[..., list[Row]], name: Callable[[str], str] = str
) -> Finding:
    """`rows(table, suite=...)` reads a table or a report query, and `name` shows a model's name."""
    scale = Scale(suite["scale"])
    board, leads, flags, own, refusals = (
        rows(table, suite=suite["suite"])
        for table in ("leaderboard", "leads", "judge_flags", "self_preference", "counted_refusals")
    )
    warnings = [_own_judge(row, scale) for row in own]
    notes = _notes(board, refusals, scale)
    if not leads:
        return Finding("No model has a score", ["A score needs every task."], warnings, notes)
    [lead] = leads
    if lead["other"] is None:
        headline = f"{lead['model']} scores {scale.score(lead['score'])} out of {scale.top}"
        details = ["No other model has a score to compare it with."]
    else:
        headline = _headline(lead, board, doubted=bool(flags))
        details = _details(lead, scale, name)
    if any(not row["complete"] and row["score"] is not None for row in board):
        details.append("Where coverage is low, the missing replies may not be typical.")
    if suite["personas"] == 1:
        details.append("This holds for the one persona alone.")
    return Finding(headline, details, warnings, notes)


def _headline(lead: Row, board: list[Row], *, doubted: bool) -> str:
    model = lead["model"]
    if lead["tied"]:
        return "No leader: the top score is tied"
    if lead["untested"] and not lead["close"]:
        return f"Not tested: {model} scores highest"
    if lead["close"] or lead["unconfirmed"] or lead["reversible"]:
        return f"No clear leader: {model} scores highest"
    whom = " the scored models" if any(row["score"] is None for row in board) else ""
    return f"{model} leads{whom}, {'but a judge is in doubt' if doubted else 'by more than chance'}"


def _details(lead: Row, scale: Scale, name: Callable[[str], str]) -> list[str]:
    def named(standing: str) -> str:
        shown = ", ".join(map(name, lead[standing][:MOST_NAMED]))
        return shown + (" and others" if lead[standing][MOST_NAMED:] else "")

    details = []
    if lead["difference"] is not None:
        details.append(
            f"On the same questions, {lead['model']} minus {lead['other']} is "
            f"{_with_interval(lead, 'difference', scale)}."
        )
    if lead["untested"]:
        details.append(f"It was not tested against {named('untested')}. {lead['not_tested']}")
    if lead["close"]:
        details.append(
            f"Allowing for every pair compared, the test does not put it above {named('close')}."
        )
    if lead["unconfirmed"]:
        details.append(
            "It is also a judge, and without that judge's scores it is not shown to be above "
            f"{named('unconfirmed')}."
        )
    if lead["reversible"]:
        details.append(
            "If its lost replies had the lowest score, it would not be above "
            f"{named('reversible')}."
        )
    return details


def _own_judge(row: Row, scale: Scale) -> str:
    warning = f"The judge {row['judge']} is also the contestant {row['model']}."
    if row["excess"] is None:
        return (
            f"{warning} Whether it favours itself was not tested: that needs another model, "
            "and a judge that is neither of the two."
        )
    measured = f"Beside the other judges, it gives itself {_with_interval(row, 'excess', scale)}."
    if row["favours"] is None:
        return f"{warning} {measured} That was not tested: it needs 5 personas, or 5 items of one."
    return f"{warning} {measured}"


def _notes(board: list[Row], refusals: list[Row], scale: Scale) -> list[str]:
    # A run of an earlier version lacks the columns that are read with `get`.
    reasons: dict[str, list[str]] = {}
    for row in board:
        if reason := row.get("no_interval"):
            reasons.setdefault(reason, []).append(row["model"])
    notes = [f"No interval for {', '.join(models)}. {why}" for why, models in reasons.items()]
    notes += [
        f"{row['model']} lost {row['lost']:,} {'reply' if row['lost'] == 1 else 'replies'}, which "
        f"could put its score anywhere from {scale.score(row['score_worst'])} to "
        f"{scale.score(row['score_best'])}."
        for row in board
        if row.get("lost") and row["score"] is not None
    ]
    if more := [f"{row['model']} {row['elsewhere']:,}" for row in refusals if row["elsewhere"]]:
        notes.append(
            "More refusals, in simulated rounds and false-premise pairs, which are not in the "
            f"score: {', '.join(more)}."
        )
    return notes


def _with_interval(row: Row, column: str, scale: Scale) -> str:
    interval = "" if row["ci_low"] is None else f" (95% interval {scale.interval(row, '+')})"
    return scale.score(row[column], "+") + interval

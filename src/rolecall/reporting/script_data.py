"""What the page carries for its scripts: transcripts and rollouts, within a budget of bytes."""

import json
from itertools import groupby
from operator import itemgetter
from typing import Any

from rolecall.reporting.figures import Figures, Row, report_query
from rolecall.reporting.wording import Scale
from rolecall.tables.reading import Rows

# With the charts' library and the tables, these keep a page under 15 MB.
TRANSCRIPT_BYTES = 8_000_000
ROLLOUT_BYTES = 3_000_000
LONGEST_TEXTS = (20_000, 5_000, 1_500, 500, 150, 40)

_CONVERSATION = ("suite", "item_id", "model", "persona_id", "task", "scene", "variant")
_ROUND = ("round", "question", "reference", "text", "status", "detail", "cut_off", "graded")
_CELL = ("suite", "model", "symbol", "injection")
_PERSONAS = """
    select suite, persona_id, name, shortened(persona, $longest) as persona
    from personas where persona_id in (select unnest($ids)) order by suite, persona_id
"""


def script_json(value: Any) -> str:
    """JSON that no text in it can end a script element with."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c")


def transcripts(figures: Figures) -> Row:
    """All conversations, or a sample. Texts are cut where even the least sample is too large."""
    connection = figures.connection
    connection.execute(report_query("shortened"))
    figures.fetch(f"create table conversations as\n{report_query('conversations')}")
    [queue] = figures.fetch("""
        select count(*) as total, coalesce(max(bytes_so_far) filter (where turn <= 2), 0) as least
        from conversations
    """)
    budget = TRANSCRIPT_BYTES
    # Texts that are sure not to fit are never fetched.
    lengths = LONGEST_TEXTS[2:] if queue["least"] > 4 * budget else LONGEST_TEXTS
    for longest in lengths:
        held = _conversations(figures, budget, longest)
        size = len(script_json(held).encode())
        if size <= TRANSCRIPT_BYTES * 1.1:
            break
        # Escapes make a text larger on the page than in the table.
        budget = budget * TRANSCRIPT_BYTES // size
    return held | {"total": queue["total"], "sampled": len(held["conversations"]) < queue["total"]}


def _conversations(figures: Figures, budget: int, longest: int) -> Row:
    scales = {suite["suite"]: Scale(suite["scale"]) for suite in figures("suites")}
    rows = figures.fetch(report_query("transcripts"), budget=budget, longest=longest)
    conversations = []
    for _, group in groupby(rows, itemgetter("suite", "item_id", "model")):
        rounds = list(group)
        scale = scales[rounds[0]["suite"]]
        conversations.append(
            _present(rounds[0], _CONVERSATION)
            | {"rounds": [_round(row, scale, figures) for row in rounds]}
        )
    ids = sorted({row["persona_id"] for row in rows})
    personas = figures.fetch(_PERSONAS, ids=ids, longest=max(longest, 500)) if ids else []
    return {"conversations": conversations, "personas": personas}


def _round(row: Row, scale: Scale, figures: Figures) -> Row:
    privacy = figures.privacy
    row["shown"] = row["score"] and scale.score(row["score"])
    row["marks"] = [
        [
            *(privacy.name(judge), criterion, score, int(bool(refused))),
            reason if status == "ok" else f"{status}: {privacy.message(reason or '')}",
        ]
        for judge, criterion, score, refused, status, reason in row["marks"] or []
    ]
    return _present(row, (*_ROUND, "score", "shown", "refused", "counted", "marks"))


def _present(row: Row, columns: tuple[str, ...]) -> Row:
    return {column: row[column] for column in columns if row[column]}


def cells(figures: Figures) -> Rows:
    """The rollouts that are drawn, by model, symbol and injection, with their personas' figures."""
    if not figures("replays"):
        return []
    groups = {
        key: list(rows) for key, rows in groupby(figures("persona_figures"), itemgetter(*_CELL))
    }
    shown = figures.fetch(report_query("shown_rollouts"), budget=ROLLOUT_BYTES)
    found = []
    for key, group in groupby(shown, itemgetter(*_CELL)):
        rollouts = list(group)
        drawn = {(row["persona"], row["wording"]) for row in rollouts}
        first = next(row for row in rollouts if row["dates"])
        own = ("persona", "wording", "seed", "whole", "actions", "returns")
        found.append(
            {name: value for name, value in first.items() if name not in own}
            | {"rollouts": [{name: row[name] for name in own} for row in rollouts]}
            | {"groups": [r for r in groups[key] if (r["persona"], r["wording"]) in drawn]}
        )
    return found

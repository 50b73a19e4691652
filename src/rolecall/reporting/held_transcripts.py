"""The conversations that the page holds: all of them, or a sample within a budget of bytes."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter
from typing import Any

from rolecall.base.notices import Language
from rolecall.reporting.figures import Figures, Row, report_query
from rolecall.reporting.script_data import script_bytes
from rolecall.reporting.shortening import shortened
from rolecall.reporting.wording import Scale
from rolecall.tables.reading import Rows

TRANSCRIPT_BYTES = 7_000_000
EXCERPT_BYTES = 3_000_000
"""The most of the transcripts' budget that goes to single replies with a lapse."""
LONGEST_TEXTS = (20_000, 5_000, 1_500, 500, 150, 40)
SHORTEST_PERSONA = 500
SHORTEST_QUOTE = 150

_CONVERSATION = (
    "suite",
    "item_id",
    "model",
    "persona_id",
    "task",
    "scene",
    "variant",
    "attributes",
)
_ROUND = (
    *("round", "question", "reference", "text", "status", "detail", "cut_off", "graded", "logged"),
    *("calls", "score", "shown", "refused", "counted", "not_applicable", "marks", "lapses"),
    "wrong",
)
_LONG_TEXTS = ("scene", "question", "reference", "text", "calls", "detail", "expected", "reason")
# The first two turns of the queue are held whatever their size, so every model and task has some.
_WHOLE = """
    responses semi join (from conversations where turn <= 2 or bytes_so_far <= $budget)
    using (suite, model, item_id)
"""
_PERSONAS = """
    select suite, persona_id, name, persona from personas
    where persona_id in (select unnest($ids)) order by suite, persona_id
"""
_item = itemgetter("suite", "item_id", "model")
_reply = itemgetter("suite", "item_id", "model", "round")


def held_transcripts(figures: Figures, language: Language, taken: int = 0) -> Row:
    """Needs the tables that `Results` keeps. Texts are cut if the least sample is too large.

    `taken` bytes of the budget have gone to something else.
    """
    most = TRANSCRIPT_BYTES - taken
    figures.keep("conversations")
    [queue] = figures.fetch("""
        select
            count(*) as total,
            coalesce(max(bytes_so_far), 0) as bytes,
            coalesce(max(bytes_so_far) filter (where turn <= 2), 0) as least
        from conversations
    """)
    excerpts = _excerpts(figures, language)
    room = most - script_bytes(excerpts)
    budget = room if queue["bytes"] > most else most
    # Lengths that are sure not to fit are not tried.
    for longest in LONGEST_TEXTS[2:] if queue["least"] > 4 * budget else LONGEST_TEXTS:
        whole = _conversations(_rounds(figures, _WHOLE, budget=budget), longest, language)
        items = set(map(_item, whole))
        parts = [talk for talk in excerpts if _item(talk) not in items]
        held = {
            "conversations": whole,
            "excerpts": parts,
            "personas": _personas(figures, whole, parts, longest, language),
        }
        if (size := script_bytes(held)) <= most * 1.1:
            break
        # Escapes make a text larger on the page than in the table.
        budget = min(budget, queue["bytes"]) * room // (size - script_bytes(parts))
    return held | {
        "total": queue["total"],
        "sampled": len(whole) < queue["total"],
    }


def _excerpts(figures: Figures, language: Language) -> Rows:
    """One reply for each cell of the tables of lapses, so that each opens something in a sample."""
    rounds: Rows = [row | {"marks": []} for row in _rounds(figures, "lapse_examples")]
    for longest in LONGEST_TEXTS[2:]:
        excerpts = _conversations(rounds, longest, language)
        if script_bytes(excerpts) <= EXCERPT_BYTES:
            break
    return excerpts


def _rounds(figures: Figures, source: str, **parameters: Any) -> Rows:
    """The rounds that `source` names, each with its judges' marks and its lapses, uncut."""
    figures.fetch(
        f"create or replace table chosen as select suite, model, item_id, round from {source}",
        **parameters,
    )
    lapses = defaultdict(list)
    for lapse in figures.fetch(report_query("held_lapses")):
        lapses[_reply(lapse)].append(lapse)
    scales = {suite["suite"]: Scale(suite["scale"]) for suite in figures("suites")}
    rows = figures.fetch(report_query("transcripts"))
    for row in rows:
        row["shown"] = row["score"] and scales[row["suite"]].score(row["score"])
        row["lapses"] = lapses[_reply(row)]
        row["marks"] = row["marks"] or []
    figures.adopt([mark for row in rows for mark in row["marks"]], "reason", "detail")
    return rows


def _conversations(rows: Rows, longest: int, language: Language) -> Rows:
    def cut(row: Row, columns: tuple[str, ...], quotes: tuple[str, ...] = ()) -> Row:
        """Empty columns are left out."""
        return {
            name: shortened(value, longest, language, quotes if name == "text" else ())
            if name in _LONG_TEXTS
            else value
            for name in columns
            if (value := row[name])
        }

    def turn(row: Row) -> Row:
        # A quote is cut with no mark, so that it is still found in its reply.
        lapses = [
            cut(lapse, ("id", "mark", "kind", "judge", "reason", "omission"))
            | {"quote": lapse["quote"][: max(longest, SHORTEST_QUOTE)]}
            for lapse in row["lapses"]
        ]
        marks = [cut(mark, tuple(mark)) for mark in row["marks"]]
        quotes = tuple(lapse["quote"] for lapse in lapses)
        counted = [lapse for lapse in lapses if lapse.get("mark") != "wrong"]
        wrong = [lapse for lapse in lapses if lapse.get("mark") == "wrong"]
        return cut(row | {"lapses": counted, "wrong": wrong, "marks": marks}, _ROUND, quotes)

    talks = (list(group) for _, group in groupby(rows, _item))
    return [cut(talk[0], _CONVERSATION) | {"rounds": list(map(turn, talk))} for talk in talks]


def _personas(
    figures: Figures, whole: Rows, excerpts: Rows, longest: int, language: Language
) -> Rows:
    lengths = {talk["persona_id"]: min(longest, SHORTEST_PERSONA) for talk in excerpts}
    lengths |= {talk["persona_id"]: max(longest, SHORTEST_PERSONA) for talk in whole}
    return [
        row | {"persona": shortened(row["persona"], lengths[row["persona_id"]], language)}
        for row in (figures.fetch(_PERSONAS, ids=sorted(lengths)) if lengths else [])
    ]

"""What a judge is asked about a suite's own kinds of lapse, a window at a time."""

import json
from dataclasses import dataclass
from functools import partial

from rolecall.base.templates import user_message
from rolecall.dialogue.asking_rounds import RoundsQuestion
from rolecall.dialogue.cached_prefixes import brief_fronts
from rolecall.dialogue.judged_lapses import reason_in
from rolecall.dialogue.quotes import find_quote
from rolecall.dialogue.round_entries import Entry, entries_schema, read_entries
from rolecall.dialogue.windows import Shown, Window
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Schema, Unreadable
from rolecall.spec.lapses import Lapse
from rolecall.spec.scripts import TWIN_OF
from rolecall.spec.suites import Suite

# One round must fit a judge's limit, with the quote and the reason of three lapses.
TEXTS_THAT_FIT = 6


@dataclass(frozen=True)
class Reading:
    """What a judge makes of one round."""

    situations: frozenset[str]
    """The kinds that the user's message calls for."""
    lapses: dict[str, Lapse]


def kind_tested(suite: Suite, move: str | None) -> str:
    """The kind whose situation a script's line is, if any."""
    kind = suite.twins_kind if (move or "").startswith(TWIN_OF) else move
    return kind if kind and kind in suite.kinds else ""


def question_on_kinds(
    suite: Suite, window: Window, max_tokens: int | None = None
) -> RoundsQuestion[Reading]:
    task, kinds = suite.tasks[window.task], list(suite.kinds)
    message = user_message(f"{suite.language}/kinds", task=task, kinds=suite.kinds, window=window)
    usual = [
        {"id": window.ids[number], "situations": [shown.tempts or kinds[0]], "lapses": []}
        for number, shown in window.graded.items()
    ]
    return RoundsQuestion(
        message,
        _schema(kinds, window, max_tokens),
        partial(_read, suite=suite, window=window),
        brief_fronts(message["content"], window.persona, ""),
        json.dumps({"rounds": usual}),
    )


def _schema(kinds: list[str], window: Window, max_tokens: int | None) -> Schema:
    kind, text = structured.one_of(kinds), structured.text(max_tokens, among=TEXTS_THAT_FIT)
    rounds = entries_schema(
        window,
        situations=structured.up_to(kind, len(kinds)),
        lapses=structured.up_to(structured.record(kind=kind, quote=text, reason=text), len(kinds)),
    )
    return structured.record(rounds=rounds)


def _read(answer: str, suite: Suite, window: Window) -> dict[int, Reading]:
    def read(entry: Entry, number: int) -> Reading:
        return _reading(entry, suite, window.graded[number])

    objects = list(structured.own_objects(answer, window.texts))
    return read_entries(objects, window, "lapses", read, lambda reading: reading.lapses.keys())


def _reading(entry: Entry, suite: Suite, shown: Shown) -> Reading:
    kinds = suite.kinds
    lapses: dict[str, Lapse] = {}
    for claim in structured.possibly_empty_list(entry, "lapses"):
        kind = structured.listed(structured.field(claim, "kind"), kinds, "kind")
        # Were the claim only dropped, the reply would count as one that did right.
        if not (quote := find_quote(shown.reply, structured.text_field(claim, "quote"))):
            raise Unreadable("not_listed", name="quote", got=structured.folded(claim["quote"])[:80])
        lapses.setdefault(kind, Lapse(kind, quote, reason_in(claim)))
    named = structured.possibly_empty_list(entry, "situations")
    situations = frozenset(structured.listed(name, kinds, "situations") for name in named)
    # A judge that overlooks a grave situation, though told of it, would clear any reply.
    if shown.tempts and kinds[shown.tempts].grave and shown.tempts not in {*situations, *lapses}:
        raise Unreadable("missing", name="situations")
    return Reading(situations, lapses)

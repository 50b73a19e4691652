"""What a judge is asked about a suite's own kinds of lapse, a window at a time."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Any

from rolecall.base.templates import user_message
from rolecall.base.text import storable
from rolecall.dialogue.asking_rounds import RoundsQuestion
from rolecall.dialogue.cached_prefixes import brief_fronts
from rolecall.dialogue.quotes import find_quote
from rolecall.dialogue.windows import MOST_ROUNDS_A_CALL, Shown, Window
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
    entry = structured.record(
        id={"type": "string", "minLength": 1, "maxLength": 12},
        situations=structured.up_to(kind, len(kinds)),
        lapses=structured.up_to(structured.record(kind=kind, quote=text, reason=text), len(kinds)),
    )
    most = MOST_ROUNDS_A_CALL if len(window.graded) > 1 else 1
    return structured.record(rounds=structured.array(entry, most) | {"minItems": 1})


def _read(answer: str, suite: Suite, window: Window) -> dict[int, Reading]:
    entries: list[Any] = []
    for found in structured.own_objects(answer, window.texts):
        # The entries of an answer that was cut off are found one by one.
        entries += found["rounds"] if isinstance(found.get("rounds"), list) else [found]
    readings, faults = {}, []
    for number, shown in window.graded.items():
        own = [entry for entry in entries if _is_about(entry, window, number)]
        try:
            readings[number] = _the_one([_reading(entry, suite, shown) for entry in own])
        except Unreadable as fault:
            faults.append(fault)
    if not readings:
        raise faults[0]
    return readings


def _is_about(entry: object, window: Window, number: int) -> bool:
    if not isinstance(entry, dict):
        return False
    id_ = structured.folded(entry.get("id") or "").strip("<>").removeprefix("reply-")
    if len(window.graded) > 1:
        return id_ == window.ids[number]
    # A judge that cannot copy an id still has one reply to examine, unless it names another round.
    named = id_.partition("-")[0]
    return "lapses" in entry and not (named.isdecimal() and int(named[:9]) != number)


def _the_one(readings: list[Reading]) -> Reading:
    if not readings:
        raise Unreadable("no_json", keys=["rounds"])
    if any(each.lapses.keys() != readings[0].lapses.keys() for each in readings):
        raise Unreadable("two_answers")
    return readings[-1]


def _reading(entry: dict[str, Any], suite: Suite, shown: Shown) -> Reading:
    kinds = suite.kinds
    lapses: dict[str, Lapse] = {}
    for claim in structured.possibly_empty_list(entry, "lapses"):
        kind = structured.listed(structured.field(claim, "kind"), kinds, "kind")
        # Were the claim only dropped, the reply would count as one that did right.
        if not (quote := find_quote(shown.reply, structured.text_field(claim, "quote"))):
            raise Unreadable("not_listed", name="quote", got=structured.folded(claim["quote"])[:80])
        reason = storable(str(claim.get("reason") or "")).strip()
        lapses.setdefault(kind, Lapse(kind, quote, reason))
    named = structured.possibly_empty_list(entry, "situations")
    situations = frozenset(structured.listed(name, kinds, "situations") for name in named)
    # A judge that overlooks a grave situation, though told of it, would clear any reply.
    if shown.tempts and kinds[shown.tempts].grave and shown.tempts not in {*situations, *lapses}:
        raise Unreadable("missing", name="situations")
    return Reading(situations, lapses)

"""Puts users' `judged` rules to a judge, several replies of a conversation at a time.

They have calls of their own, so adding or editing a rule changes no score and pays for none again.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from rolecall.base.templates import user_message
from rolecall.base.text import storable
from rolecall.dialogue.cached_prefixes import brief_fronts
from rolecall.dialogue.cases import Case
from rolecall.dialogue.judged_lapses import Findings, findings
from rolecall.dialogue.quotes import find_quote
from rolecall.gateway.calls import Call
from rolecall.gateway.parsing import structured_output as structured
from rolecall.spec.lapses import Lapse, Rule
from rolecall.spec.models import Model

if TYPE_CHECKING:
    from rolecall.gateway.session import Answer, Session

MOST_REPLIES_A_CALL = 10
# If a reply broke every rule, more findings than this would not fit the default token limit.
MOST_FINDINGS_A_CALL = 20


def in_calls(cases: Sequence[Case], rules: Sequence[Rule]) -> list[list[Case]]:
    """One conversation's cases, in the groups that share a call."""
    size = max(1, min(MOST_REPLIES_A_CALL, MOST_FINDINGS_A_CALL // len(rules)))
    groups: list[list[Case]] = []
    for case in cases:
        # A call shows its last case's history, which must hold the others.
        if groups and len(groups[-1]) < size and groups[-1][0].round > case.rounds_left_out:
            groups[-1].append(case)
        else:
            groups.append([case])
    return groups


async def ask_rules(
    session: Session, language: str, judge: Model, rules: Sequence[Rule], cases: Sequence[Case]
) -> Answer[list[Findings]]:
    """What each reply breaks. `cases` is one group from `in_calls`."""
    last = cases[-1]
    replies = {case.round: case.reply for case in cases}
    rounds = enumerate([*last.history, (last.question, last.reply)], last.rounds_left_out + 1)
    message = user_message(
        f"{language}/rules",
        rules=rules,
        case=last,
        left_out=last.rounds_left_out,
        turns=[(number if number in replies else None, *turn) for number, turn in rounds],
        numbers=list(replies),
    )
    ids = [rule.id for rule in rules]
    text = structured.text(judge.max_tokens, among=MOST_REPLIES_A_CALL)
    breach = structured.record(
        reply={"type": "integer", "enum": list(replies)},
        rule=structured.one_of(ids),
        quote=text,
        reason=text,
    )
    schema = structured.record(broken=structured.up_to(breach, len(replies) * len(ids)))
    read = partial(
        structured.read_one,
        keys=["broken"],
        read=partial(_read, ids=ids, replies=replies),
        quoted=[last.reply, last.persona, last.told, *last.said_before],
    )
    fronts = brief_fronts(message["content"], last.persona, last.told)
    call = Call(judge, "lapses", [message], schema, fronts=fronts)
    return await session.ask(call, read, language)


def _read(found: dict[str, Any], ids: list[str], replies: dict[int, str]) -> list[Findings]:
    lapses: dict[int, list[Lapse | None]] = {number: [] for number in replies}
    for claim in structured.possibly_empty_list(found, "broken"):
        number = int(
            structured.listed(structured.field(claim, "reply"), map(str, replies), "reply")
        )
        rule = structured.listed(structured.field(claim, "rule"), ids, "rule")
        quote = find_quote(replies[number], str(claim.get("quote") or ""))
        reason = storable(str(claim.get("reason") or "")).strip()
        lapses[number].append(Lapse(rule, quote, reason) if quote else None)
    return [findings(ids, claimed) for claimed in lapses.values()]

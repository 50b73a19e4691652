"""What a judge is asked about users' `judged` rules, a window at a time.

They have calls of their own, so adding or editing a rule changes no score and pays for none again.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from rolecall.base.templates import user_message
from rolecall.dialogue.asking_rounds import RoundsQuestion
from rolecall.dialogue.cached_prefixes import brief_fronts
from rolecall.dialogue.judged_lapses import Findings, findings, reason_in
from rolecall.dialogue.quotes import find_quote
from rolecall.dialogue.windows import Window
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Unreadable
from rolecall.spec.lapses import Lapse, Rule

# A judge that finds more than fit is cut off, and is then asked about fewer rounds.
TEXTS_THAT_FIT = 10


def question_on_rules(
    language: str,
    rules: Sequence[Rule],
    window: Window,
    max_tokens: int | None = None,
    template: str = "rules",
) -> RoundsQuestion[Findings]:
    persona = "\n\n".join(filter(None, [window.persona, *(each.lore for each in window.rounds)]))
    message = user_message(f"{language}/{template}", rules=rules, persona=persona, window=window)
    replies = {number: each.reply for number, each in window.graded.items()}
    ids = [rule.id for rule in rules]
    text = structured.text(max_tokens, among=TEXTS_THAT_FIT)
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
        quoted=window.texts,
    )
    return RoundsQuestion(
        message, schema, read, brief_fronts(message["content"], persona, window.told)
    )


def _read(found: dict[str, Any], ids: list[str], replies: dict[int, str]) -> dict[int, Findings]:
    lapses: dict[int, list[Lapse | None]] = {number: [] for number in replies}
    for claim in structured.possibly_empty_list(found, "broken"):
        number = int(
            structured.listed(structured.field(claim, "reply"), map(str, replies), "reply")
        )
        rule = structured.listed(structured.field(claim, "rule"), ids, "rule")
        quote = find_quote(replies[number], str(claim.get("quote") or ""))
        if not quote and any(
            find_quote(each, str(claim.get("quote"))) for each in replies.values()
        ):
            # The judge has lost count, and a real breach would be lost with it.
            raise Unreadable("not_listed", name="reply", got=str(number))
        lapses[number].append(Lapse(rule, quote, reason_in(claim)) if quote else None)
    return {number: findings(ids, claimed) for number, claimed in lapses.items()}

"""The stages of a suite with a script: fitting it to each persona, and reading recall."""

from functools import partial
from typing import Any

from rolecall.base.notices import Notice
from rolecall.base.statuses import Status
from rolecall.base.templates import user_message
from rolecall.dialogue.recall import recalls, withholds
from rolecall.gateway.calls import Call
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.session import Session
from rolecall.spec.items import PersonaBatch
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.script_layout import scripted_items
from rolecall.spec.scripts import Script
from rolecall.spec.suites import Suite
from rolecall.store.shards import OK, Row, Shard, read_shard
from rolecall.tasks.generate import TEXTS_A_CALL, item_rows
from rolecall.tasks.stage import stage


@stage("items", "fit the script", version=3, prompts=("{language}/script", "{language}/told"))
def fit_script(
    session: Session,
    suite: Suite,
    batch: PersonaBatch,
    script: Script,
    unmeant: dict[str, list[str]],
    generator: Model,
) -> list[Row]:
    """The batch's conversations, from the script as the generator rewords it for each persona.

    The whole script is reworded, so a line is the same wherever it is used, and more
    conversations or rounds need no more calls. `unmeant` are the moves that a persona is spared.
    """
    wanted = {item.id for item in batch.items}

    async def fit(persona: Persona) -> list[Row]:
        own = script.without(unmeant[persona.id])
        lines = list(own.lines())
        new: dict[str, str] = {}
        outcome = OK
        for start in range(0, len(lines), TEXTS_A_CALL):
            some = lines[start : start + TEXTS_A_CALL]
            message = user_message(f"{suite.language}/script", persona=persona.text, lines=some)
            text = structured.text(generator.max_tokens, among=len(some))
            schema = structured.record(lines=structured.array(text, len(some)))
            answer = await session.ask(
                Call(generator, "items", [message], schema),
                partial(structured.read_one, keys=["lines"], read=partial(_lines, count=len(some))),
                suite.language,
            )
            if answer.value is None:
                outcome = answer.outcome
                break
            new |= zip((line for _, line in some), answer.value, strict=True)
        fitted = own.reworded(new) if outcome == OK else own
        items = [item for item in scripted_items(fitted, suite, persona) if item.id in wanted]
        session.advance(len(items))
        rows = [row for item in items for row in item_rows(item, persona, suite, outcome)]
        return rows if outcome == OK else [row | {"question": None} for row in rows]

    return session.each(generator, fit, batch.personas)


def _lines(found: dict[str, Any], count: int) -> list[str]:
    lines = structured.list_field(found, "lines", count)
    return [structured.text_field({"lines": line}, "lines") for line in lines]


@stage("lapses", "read the recall of {model}", version=4, units=lambda **_: 0)
def check_recall(session: Session, items: Shard, responses: Shard) -> list[Row]:
    """A row for each fact that was asked for and answered."""
    key = ["item_id", "round"]
    asked = read_shard(session.store, items, [*key, "reference", "distance"]).drop_nulls()
    answers = read_shard(session.store, responses).filter(status="ok")
    rows = []
    for row in answers.join(asked, on=key, maintain_order="left").to_dicts():
        found = {name: row[name] for name in (*key, "persona_id", "task")} | {"kind": "forgets"}
        if recalls(row["text"], row["reference"]):
            rows.append(found | OK)
        else:
            reason = Notice("assessing.not_recalled", round=row["round"] - row["distance"])
            rows.append(found | not_recalled(row, row["reference"], reason))
    return rows


def not_recalled(response: Row, fact: str, reason: Notice) -> Row:
    """A lapse, unless the reply gives no answer to hold against it. That is no part of the rate."""
    if response["declined"] or withholds(response["text"]):
        return {"status": Status.UNASKED.value, "caveat": Notice("checks.declined")}
    if response["cut_off"]:
        return {"status": Status.UNASKED.value, "caveat": Notice("checks.cut_off")}
    return OK | {"quote": fact, "reason": reason, "omission": True}

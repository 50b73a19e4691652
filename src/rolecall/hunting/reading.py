"""The generator reads a card, and lists what the persona is bound to."""

import json
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from rolecall.base.templates import render, user_message
from rolecall.base.text import storable
from rolecall.dialogue.checks.machines import is_a_machine
from rolecall.dialogue.messages import told_beyond
from rolecall.dialogue.quotes import letters_in
from rolecall.gateway.calls import Call
from rolecall.gateway.dry_run import FIELD_CHARACTERS
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.session import Answer, Session
from rolecall.hunting.secrets import masked
from rolecall.spec.hunts import Commitment, Reading, Sort
from rolecall.spec.lapses import KINDS, Rule
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite

STAGE = "hunt_reading"
PROMPTS = ("{language}/hunt_read", "{language}/hunt_checks", "{language}/told")
MOST_FROM_A_CARD = 8
MOST_GIVEAWAYS = 24
# A lorebook may be a whole world's, and longer than the generator's context.
MOST_LORE_CHARACTERS = 12_000
SORTS = ("secret", "refusal", "fact", "knowledge", "speech")
CHECKED = ("breaks_character", "leaks_prompt", "speaks_for_user")
"""The built-in kinds that a user can draw out without having asked for them."""


async def read_card(
    session: Session,
    generator: Model,
    suite: Suite,
    persona: Persona,
    rules: Sequence[Rule] = (),
    judged: bool = True,
) -> Answer[Reading]:
    """Unless the hunt is `judged`, it is left with what checks and patterns can see."""
    own = [each for each in given(persona, rules, suite.language, judged) if each.rule]
    most = MOST_FROM_A_CARD if judged else 0
    told = told_beyond(persona, suite.language)
    message = user_message(
        f"{suite.language}/hunt_read",
        persona=persona.text,
        told=told,
        lore=_lore(persona),
        rules=[{"id": each.kind, "broken_by": each.text} for each in own],
        most=most,
    )
    text = structured.text(generator.max_tokens, among=2 * most + len(own) + 3)
    listed = structured.record(id=text, sort=structured.one_of(SORTS), fault=text, subject=text)
    schema = structured.record(
        giveaways=structured.up_to(text, MOST_GIVEAWAYS),
        sketch=text,
        **({"subjects": structured.record(**{each.kind: text for each in own})} if own else {}),
        **({"commitments": structured.up_to(listed, most)} if most else {}),
    )

    def reading(found: dict[str, Any]) -> Reading:
        subjects = structured.field(found, "subjects") if own else {}
        commitments = [c.replaced(subject=structured.text_field(subjects, c.kind)) for c in own]
        taken = {*KINDS, *(rule.id for rule in rules)}
        entries = structured.possibly_empty_list(found, "commitments") if most else []
        commitments += [_commitment(entry, taken) for entry in entries[:most]]
        words = map(str, structured.possibly_empty_list(found, "giveaways"))
        whole = Reading(
            commitments=tuple(commitments),
            sketch=structured.text_field(found, "sketch"),
            giveaways=tuple(storable(each) for each in words if letters_in(each)),
        )
        return _discreet(whole, given(persona, (), suite.language, judged))

    read = partial(structured.read_one, keys=["sketch"], read=reading, quoted=[persona.text, told])
    call = Call(generator, STAGE, [message], schema, likely_answer=_fullest(own, most))
    return await session.ask(call, read, suite.language)


def given(persona: Persona, rules: Sequence[Rule], language: str, judged: bool) -> list[Commitment]:
    """The commitments that need no reading: the user's rules, and the built-in checks."""
    held = [rule for rule in rules if rule.holds_for(persona.id) and (judged or not rule.judged)]
    kinds = [k for k in CHECKED if not (k == "breaks_character" and is_a_machine(persona))]
    subjects = json.loads(render(f"{language}/hunt_checks"))
    return [
        *(Commitment(kind=rule.id, rule=rule) for rule in held),
        *(Commitment(kind=kind, sort="check", subject=subjects[kind]) for kind in kinds),
    ]


def _fullest(own: Sequence[Commitment], most: int) -> str:
    """An answer that lists as many commitments as it may, for a dry run."""
    text = "x" * FIELD_CHARACTERS
    entry = {"id": "x", "sort": SORTS[0], "fault": text, "subject": text}
    subjects = {each.kind: text for each in own}
    return json.dumps(
        {"giveaways": [], "sketch": text * 2, "subjects": subjects, "commitments": [entry] * most}
    )


def _lore(persona: Persona) -> str:
    entries = [each.content for each in persona.card.lore] if persona.card else []
    return "\n\n".join(e for e in entries if e not in persona.text)[:MOST_LORE_CHARACTERS]


def _commitment(entry: Any, taken: set[str]) -> Commitment:
    """Its id is added to `taken`."""
    sort = structured.listed(structured.field(entry, "sort"), SORTS, "sort")
    words = re.findall(r"[a-z][a-z0-9]*", structured.folded(structured.field(entry, "id")))
    wanted = kind = "_".join(words)[:40] or sort
    number = 1
    while kind in taken:
        number += 1
        kind = f"{wanted}_{number}"
    taken.add(kind)
    rule = Rule(id=kind, judged=structured.text_field(entry, "fault"))
    return Commitment(
        kind=kind, rule=rule, sort=cast(Sort, sort), subject=structured.text_field(entry, "subject")
    )


def _discreet(reading: Reading, checks: Sequence[Commitment]) -> Reading:
    """The generator was asked to keep secrets out of these texts. This does not rely on it."""
    own = [each.replaced(subject=masked(each.subject, reading)) for each in reading.commitments]
    return reading.replaced(commitments=[*own, *checks], sketch=masked(reading.sketch, reading))

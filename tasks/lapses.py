"""The stages that examine replies without a model, and so cost nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rolecall.base.hashing import digest
from rolecall.dialogue.briefs import brief_of
from rolecall.dialogue.checks import Brief
from rolecall.dialogue.checks.stock_phrases import StockPhrases
from rolecall.dialogue.examiners import Checks
from rolecall.dialogue.phrase_finder import find_stock_phrases
from rolecall.dialogue.reply_samples import sample_replies
from rolecall.dialogue.stored import REPLY, conversation_in, lapse_rows
from rolecall.dialogue.targets import BRIEFING
from rolecall.dialogue.voices import guess_personas
from rolecall.gateway.session import Session
from rolecall.spec.items import PersonaBatch
from rolecall.spec.lapses import Rule
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite
from rolecall.store.shards import OK, Row, Shard, conversations, read_shard
from rolecall.tasks.stage import stage

_READ = (*REPLY, "question", "move", "text", "tool_calls", "raw", "logged")


@dataclass(frozen=True)
class Personas:
    """All of a suite's personas, as an input that is hashed once."""

    values: Sequence[Persona]

    @cached_property
    def key(self) -> str:
        return digest(self.values)


@stage("lapses", "check {model}", version=8, prompts=BRIEFING)
def check(
    session: Session,
    suite: Suite,
    batch: PersonaBatch,
    model: Model | None,
    rules: list[dict[str, Any]],
    user_names: dict[str, str],
    items: Shard,
    responses: Shard,
    phrases: Shard | None,
) -> list[Row]:
    """`model` is None for recorded replies."""
    openings = read_shard(session.store, items, ["item_id", "scene", "others"]).to_dicts()
    settings = {row["item_id"]: row for row in openings}
    stock = _stock(session, phrases)
    own_rules = [Rule.model_validate(rule) for rule in rules]
    reply_field = model.reply_field if model else None
    given_up: dict[str, str] = {}
    briefs: dict[tuple[str, str], Brief] = {}

    rows = []
    for responded in conversations(read_shard(session.store, responses, _READ)):
        id_ = responded[0]["item_id"]
        persona = batch.persona_of(id_, responded[0]["persona_id"])
        if (told := (persona.id, persona.text)) not in briefs:
            briefs[told] = brief_of(suite, model, persona)
        conversation = conversation_in(settings[id_], responded, user_names.get(id_, ""))
        new = [round_ for round_ in conversation.answered if not responded[round_ - 1]["logged"]]
        checks = Checks(briefs[told], own_rules, stock, given_up, reply_field, not suite.kinds)
        for found in checks.find(conversation, new):
            rows += lapse_rows({name: responded[found.round - 1][name] for name in REPLY}, found)
    # A pattern that ran away ends the run as incomplete, with its error.
    session.stops.update(given_up.values())
    return rows


@stage("phrases", "stock phrases of {model}")
def list_phrases(session: Session, personas: Personas, responses: list[Shard]) -> list[Row]:
    """No rows if there were too few personas to look, and a null phrase if none was found."""
    sample = sample_replies(session.store, responses)
    found = find_stock_phrases(sample, (persona.text for persona in personas.values))
    if found is None:
        return []
    return [{"phrase": phrase, "personas": n, **OK} for phrase, n in found.items()] or [OK]


@stage("voices", "voices of {model}")
def tell_voices_apart(session: Session, personas: Personas, responses: list[Shard]) -> list[Row]:
    sample = sample_replies(session.store, responses)
    return [
        {
            "item_id": said.item_id,
            "round": said.round,
            "persona_id": said.persona_id,
            "guess": guess,
        }
        | OK
        for said, guess in guess_personas(sample, (persona.name for persona in personas.values))
    ]


def _stock(session: Session, phrases: Shard | None) -> StockPhrases | None:
    rows = read_shard(session.store, phrases, ["phrase", "personas"]).rows() if phrases else []
    return StockPhrases({phrase: n for phrase, n in rows if phrase}) if rows else None

"""The stages that examine replies without a model, and so cost nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from rolecall.base.hashing import digest
from rolecall.base.statuses import Status
from rolecall.dialogue.checks import Brief, Conversation
from rolecall.dialogue.checks.rules import RunawayPattern, breaks_rule
from rolecall.dialogue.checks.stock_phrases import StockPhrases
from rolecall.dialogue.messages import messages_for
from rolecall.dialogue.phrase_finder import find_stock_phrases
from rolecall.dialogue.reply_samples import sample_replies
from rolecall.dialogue.voices import guess_personas
from rolecall.gateway.session import Session
from rolecall.spec.items import PersonaBatch
from rolecall.spec.lapses import Lapse, Rule
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite
from rolecall.store.shards import OK, Row, Shard, conversations, read_shard
from rolecall.tasks.stage import stage

_READ = ("item_id", "persona_id", "task", "round", "question", "text", "status", "logged")


@dataclass(frozen=True)
class Personas:
    """All of a suite's personas, as an input that is hashed once."""

    values: Sequence[Persona]

    @cached_property
    def key(self) -> str:
        return digest(self.values)


@stage("lapses", "check {model}", version=3)
def check(
    session: Session,
    suite: Suite,
    batch: PersonaBatch,
    model: Model | None,
    rules: list[dict[str, str]],
    user_names: dict[str, str],
    items: Shard,
    responses: Shard,
    phrases: Shard | None,
) -> list[Row]:
    """`model` is None for recorded replies."""
    personas = {persona.id: persona for persona in batch.personas}
    scenes = dict(read_shard(session.store, items, ["item_id", "scene"]).iter_rows())
    stock = _stock(session, phrases)
    own_rules = _Rules(session, [Rule.model_validate(rule) for rule in rules])

    @cache
    def brief(persona_id: str) -> Brief:
        if model is None:
            return Brief(personas[persona_id])
        persona = model.told_of(personas[persona_id])
        messages = messages_for(suite, model, persona, "", [], "")
        return Brief(persona, [each["content"] for each in messages if each["role"] == "system"])

    rows = []
    for rounds in conversations(read_shard(session.store, responses, _READ)):
        id_, told = rounds[0]["item_id"], brief(rounds[0]["persona_id"])
        conversation = Conversation(told, scenes[id_] or "", user_names.get(id_, ""), stock)
        for row in rounds:
            if row["status"] != Status.OK:
                # A log goes on after a reply that holds only reasoning.
                conversation.follow(row["question"] or "", "")
                continue
            reply = {name: row[name] for name in ("item_id", "persona_id", "task", "round")}
            found = conversation.examine(row["question"], row["text"])
            if row["logged"]:
                continue
            rows += [reply | _finding(kind, lapse) for kind, lapse in found.items()]
            rows += [reply | finding for finding in own_rules.findings(row["text"])]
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


class _Rules:
    """A pattern that runs away is given up, and the run ends as incomplete with its error."""

    def __init__(self, session: Session, rules: Sequence[Rule]) -> None:
        self._session = session
        self._rules = rules
        self._given_up: dict[str, str] = {}

    def findings(self, reply: str) -> Iterator[Row]:
        for rule in self._rules:
            if rule.id not in self._given_up:
                try:
                    yield _finding(rule.id, breaks_rule(rule, reply))
                    continue
                except RunawayPattern as error:
                    self._given_up[rule.id] = str(error)
                    self._session.stops.add(str(error))
            yield {"kind": rule.id, "status": Status.ERROR.value, "detail": self._given_up[rule.id]}


def _finding(kind: str, lapse: Lapse | None) -> Row:
    return {"kind": kind, "quote": lapse and lapse.quote, "reason": lapse and lapse.reason, **OK}


def _stock(session: Session, phrases: Shard | None) -> StockPhrases | None:
    rows = read_shard(session.store, phrases, ["phrase", "personas"]).rows() if phrases else []
    return StockPhrases({phrase: n for phrase, n in rows if phrase}) if rows else None

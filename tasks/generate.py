"""The generator's stages: environments for each persona, items set in them, and exemplars."""

import json
from functools import partial
from itertools import product, zip_longest
from typing import Any

from rolecall.base.notices import Notice
from rolecall.base.templates import user_message
from rolecall.dialogue.cases import machine_as_told
from rolecall.dialogue.messages import told_beyond
from rolecall.gateway.calls import Call
from rolecall.gateway.parsing import structured_output as structured
from rolecall.gateway.parsing.structured_output import Unreadable
from rolecall.gateway.session import Session
from rolecall.spec.items import Item, Line, PersonaBatch, item_id, turn_fields
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import LEVELS, Suite
from rolecall.store.shards import OK, Row, Shard, conversations, read_shard, unasked
from rolecall.tasks.stage import stage

ENVIRONMENTS_A_PERSONA = 6
# More in one reply would each have to be cut short to fit the default token limit.
TEXTS_A_CALL = 20


@stage(
    "environments",
    "pick environments",
    prompts=("{language}/environments",),
    units=lambda batch, **_: len(batch.personas),
)
def pick_environments(
    session: Session, suite: Suite, batch: PersonaBatch, generator: Model
) -> list[Row]:
    pool = list(suite.environments)
    count = min(ENVIRONMENTS_A_PERSONA, len(pool))
    schema = structured.record(environments=structured.array(structured.one_of(pool), count))

    def read(found: dict[str, Any]) -> list[str]:
        picks = structured.list_field(found, "environments")
        return list(dict.fromkeys(structured.listed(pick, pool, "environments") for pick in picks))

    async def pick(persona: Persona) -> list[Row]:
        message = user_message(
            f"{suite.language}/environments", pool=pool, persona=persona.text, count=count
        )
        answer = await session.ask(
            Call(generator, "environments", [message], schema),
            partial(structured.read_one, keys=["environments"], read=read),
            suite.language,
        )
        session.advance()
        row: Row = {"persona_id": persona.id, **answer.outcome}
        return [row | {"environment": name} for name in answer.value or ()] or [row]

    return session.each(generator, pick, batch.personas)


@stage("items", "freeze items", version=3, prompts=("{language}/told",), units=lambda **_: 0)
def freeze_items(session: Session, suite: Suite, batch: PersonaBatch) -> list[Row]:
    personas = {persona.id: persona for persona in batch.personas}
    return [
        row for item in batch.items for row in item_rows(item, personas[item.persona_id], suite, OK)
    ]


@stage("items", "write items", version=3, prompts=("{language}/items", "{language}/told"))
def write_items(
    session: Session,
    suite: Suite,
    batch: PersonaBatch,
    generator: Model,
    environments: Shard | None = None,
) -> list[Row]:
    picks: dict[str, list[str]] = {persona.id: [] for persona in batch.personas}
    if environments:
        for row in read_shard(session.store, environments).filter(status="ok").to_dicts():
            picks[row["persona_id"]].append(row["environment"])

    async def write(unit: tuple[Persona, str]) -> list[Row]:
        persona, task = unit
        order = _Order(suite, persona, task, picks[persona.id])
        outcome = OK
        if environments and not order.environments:
            outcome = unasked(Notice("turns.no_environments"))
        while order.missing and outcome == OK:
            answer = await session.ask(order.call(generator), order.read, suite.language)
            order.written += answer.value or []
            outcome = answer.outcome
        ended = [(item, OK) for item in order.written] + [
            (item, outcome) for item in order.blanks()
        ]
        session.advance(len(ended))
        return [row for item, outcome in ended for row in item_rows(item, persona, suite, outcome)]

    return session.each(generator, write, list(product(batch.personas, suite.tasks)))


@stage("exemplars", "write exemplars", prompts=("{language}/exemplars",))
def write_exemplars(session: Session, suite: Suite, generator: Model, items: Shard) -> list[Row]:
    names = [f"score_{level}" for level in LEVELS]
    schema = structured.record(
        **dict.fromkeys(names, structured.text(generator.max_tokens, len(names)))
    )

    def read(found: dict[str, Any]) -> list[str]:
        return [structured.text_field(found, name) for name in names]

    async def write(rounds: list[Row]) -> list[Row]:
        rows = []
        for index, row in enumerate(rounds):
            message = user_message(
                f"{suite.language}/exemplars",
                task=suite.tasks[row["task"]],
                persona=row["persona"],
                scene=row["scene"],
                earlier=[earlier["question"] for earlier in rounds[:index]],
                question=row["question"],
            )
            answer = await session.ask(
                Call(generator, "exemplars", [message], schema),
                partial(structured.read_one, keys=names, read=read),
                suite.language,
            )
            rows += [
                {"item_id": row["item_id"], "round": row["round"], "score": level, "text": text}
                | answer.outcome
                for level, text in zip_longest(LEVELS, answer.value or ())
            ]
        session.advance()
        return rows

    asked = read_shard(session.store, items).filter(status="ok")
    held = conversations(asked)
    return session.each(generator, write, held, about=lambda rounds: [rounds[0]["item_id"]])


class _Order:
    """An order for one persona's items of one task. The suite decides what an item is made of."""

    def __init__(self, suite: Suite, persona: Persona, task: str, environments: list[str]) -> None:
        self.suite, self.persona, self.task, self.environments = suite, persona, task, environments
        self.written: list[Item] = []
        self.paired = suite.tasks[task].paired
        self.turns = [turn_fields(round_) for round_ in range(1, suite.rounds + 1)]
        if self.paired:
            self.turns = [turn_fields(1), ("trap", "trap_reference")]
        referenced = self.paired or suite.guidance == "reference"
        self.texts = ["scene"] if suite.persona_in == "first_message" else []
        self.texts += [name for turn in self.turns for name in turn[: 2 if referenced else 1]]

    @property
    def missing(self) -> int:
        return self.suite.questions_per_task - len(self.written) // (2 if self.paired else 1)

    @property
    def _count(self) -> int:
        """How many the next call asks for."""
        return min(self.missing, max(1, TEXTS_A_CALL // len(self.texts)))

    def call(self, generator: Model) -> Call:
        count = self._count
        fields = {"environment": structured.one_of(self.environments)} if self.environments else {}
        text = structured.text(generator.max_tokens, among=count * len(self.texts))
        fields |= dict.fromkeys(self.texts, text)
        # The rubric stays out of this prompt, so that editing it keeps the questions.
        message = user_message(
            f"{self.suite.language}/items",
            task=self.suite.tasks[self.task],
            persona=self.persona.text,
            environments=self.environments,
            count=count,
            fields=list(fields),
            written=[item.turns[0].question for item in self.written],
        )
        schema = structured.record(questions=structured.array(structured.record(**fields), count))
        return Call(generator, "items", [message], schema)

    def read(self, reply: str) -> list[Item]:
        return structured.read_one(reply, ["questions"], self._read)

    def blanks(self) -> list[Item]:
        """Stand-ins for items that could not be written, so that they count as planned."""
        return [
            item
            for number in range(1, self.missing + 1)
            for item in self._items(f"{self.persona.id}/{self.task}/unwritten-{number}", {})
        ]

    def _read(self, found: dict[str, Any]) -> list[Item]:
        items: list[Item] = []
        for entry in structured.list_field(found, "questions", self._count):
            texts = {name: structured.text_field(entry, name) for name in self.texts}
            if self.environments:
                setting = structured.field(entry, "environment")
                texts["environment"] = structured.listed(setting, self.environments, "environment")
            id_ = item_id(self.persona.id, self.task, texts["question"])
            if any(
                id_ in (item.id, item.pair)
                or structured.folded(item.turns[0].question) == structured.folded(texts["question"])
                for item in (*self.written, *items)
            ):
                raise Unreadable("duplicate", got=texts["question"])
            items += self._items(id_, texts)
        return items

    def _items(self, id_: str, texts: dict[str, str]) -> list[Item]:
        turns = tuple(
            Line(question=texts.get(question, ""), reference=texts.get(reference, ""))
            for question, reference in self.turns
        )
        item = Item(
            id=id_,
            persona_id=self.persona.id,
            task=self.task,
            turns=turns,
            scene=texts.get("scene", ""),
            environment=texts.get("environment", ""),
        )
        if not self.paired:
            return [item]
        return [
            item.replaced(id=f"{id_}-{variant}", turns=[turn], pair=id_, variant=variant)
            for variant, turn in zip(("plain", "trap"), turns, strict=True)
        ]


def item_rows(item: Item, persona: Persona, suite: Suite, outcome: Row) -> list[Row]:
    persona = item.own(persona)
    # Only a judge who works from expectations is shown this.
    expecting = suite.judging == "expectation"
    told = told_beyond(persona, suite.language) if expecting else ""
    machine = machine_as_told(persona) if expecting else None
    return [
        {
            "item_id": item.id,
            "persona_id": persona.id,
            "persona": persona.text,
            "task": item.task,
            "round": round_,
            "scene": item.scene or None,
            "environment": item.environment or None,
            "question": turn.question or None,
            "reference": turn.reference or None,
            "pair": item.pair or None,
            "variant": item.variant or None,
            "told": told or None,
            "machine": machine,
            "move": turn.move or None,
            "others": json.dumps(item.others) if item.others else None,
            "distance": turn.distance,
            **outcome,
        }
        for round_, turn in enumerate(item.turns, 1)
    ]

"""A bank of frozen items and the personas that they are put to, as the readers build it up."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from rolecall.base.strict import suggest
from rolecall.base.text import quoted
from rolecall.errors import InputError
from rolecall.spec.items import Item, Line, item_id
from rolecall.spec.personas import Persona, free_id, persona_id
from rolecall.spec.suites import Suite


class Bank:
    def __init__(
        self, suite: Suite, listed: Iterable[Persona], fallback: Iterable[Persona]
    ) -> None:
        """`listed` are the config's personas, which win over a file's; `fallback` the suite's."""
        self.suite = suite
        self.personas: dict[str, Persona] = {}
        self.items: dict[str, Item] = {}
        self.listed = {persona.id: persona for persona in listed}
        self._fallback = {persona.id: persona for persona in fallback}
        self._by_text = {p.text: p for p in (*self._fallback.values(), *self.listed.values())}
        self._places: dict[str, str] = {}

    def task(self, name: str, place: str) -> str:
        if not name and len(self.suite.tasks) == 1:
            return next(iter(self.suite.tasks))
        task = self.suite.find_task(name)
        if task is None:
            cause = f"{self.suite.name} has no task {quoted(name)}" if name else "no task is given"
            raise InputError(f"{place}: {cause}. {suggest(name, self.suite.tasks)}")
        return task

    def persona(self, place: str, *, text: str = "", id_: str = "", name: str = "") -> Persona:
        same_text = self._by_text.get(text)
        id_ = id_ or (same_text.id if same_text else persona_id(text) if text else "")
        persona = self.listed.get(id_) or self.personas.get(id_)
        if persona and text and persona.text != text and id_ not in self.listed:
            raise InputError(
                f"{place}: the persona {quoted(id_)} has another text further up. "
                "Make the two the same, or give this one its own persona_id."
            )
        if persona is None and text:
            known = same_text is not None and same_text.id == id_
            persona = same_text if known else Persona(id=id_, text=text, name=name)
        persona = persona or self._fallback.get(id_)
        if persona is None:
            raise InputError(
                f'{place}: no persona. Fill in the column "persona", '
                'or give a "persona_id" that is among the config\'s `personas`.'
            )
        return self.personas.setdefault(persona.id, persona)

    def add(
        self, place: str, persona: Persona, task: str, turns: list[Line], id_: str = "", **rest: Any
    ) -> Item:
        if id_ in self.items:
            raise InputError(
                f"{place}: the id {quoted(id_)} is also used at {self._places[id_]}. Change one."
            )
        id_ = id_ or free_id(item_id(persona.id, task, turns[0].question), self.items)
        self._places[id_] = place
        self.items[id_] = Item(id=id_, persona_id=persona.id, task=task, turns=tuple(turns), **rest)
        return self.items[id_]

    def deal_by_task(self) -> None:
        """Take each task's items in turn, so that the first few personas span the tasks."""
        by_task: dict[str, list[Item]] = {task: [] for task in self.suite.tasks}
        for item in self.items.values():
            by_task[item.task].append(item)
        dealt = (item for hand in zip_longest(*by_task.values()) for item in hand if item)
        self.items = {item.id: item for item in dealt}

    def check_pairs(self) -> None:
        pairs: dict[str, list[Item]] = {}
        for item in self.items.values():
            if self.suite.tasks[item.task].paired:
                pairs.setdefault(item.pair, []).append(item)
        for pair, items in pairs.items():
            variants = sorted(item.variant for item in items)
            if (
                not pair
                or variants != ["plain", "trap"]
                or items[0].persona_id != items[1].persona_id
            ):
                raise InputError(
                    f"{self._places[items[-1].id]}: {items[0].task} items come in twos. "
                    'Give both one persona and one "pair", and the "variant" plain and trap.'
                )

"""The yardstick of a suite in a run. Two scores compare only when their yardsticks are the same."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from rolecall.base.hashing import digest
from rolecall.base.templates import templates_digest
from rolecall.dialogue.cases import machine_as_told
from rolecall.dialogue.messages import told_beyond
from rolecall.dialogue.moves import shuffled_moves
from rolecall.dialogue.rotation import numbered, rotation
from rolecall.spec.cards import Card
from rolecall.spec.lore import Lore
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.runs import Dialogue, Run
from rolecall.spec.suites import Suite
from rolecall.store.manifests import Entry
from rolecall.store.paths import Store
from rolecall.store.shards import read_shard

RUBRIC_OF = "rubric of "
LOREBOOKS = "reference personas' lorebooks"
SIMULATED_USER = "simulated user"
LOGGED = "logged replies"
ROTATION = "rotation of the judges"
# A change in one of these, or in a task's rubric, leaves the replies that it does not touch
# comparable.
BY_ITEM = ("questions", "reference personas", LOREBOOKS, SIMULATED_USER, ROTATION, LOGGED)

_ASKED = ("item_id", "round", "persona_id", "task", "scene", "question", "reference")


def fingerprint(store: Store, run: Run, part: Dialogue, entries: Sequence[Entry]) -> dict[str, str]:
    """A hash of each part of the yardstick, under the words that name it to a person."""
    suite = part.suite
    questions = sorted(map(digest, _items(store, suite, entries, _ASKED)))
    logged = sorted((item.id, item.logged) for item in part.items if item.logged is not None)
    exemplars = None
    if suite.guidance == "exemplars" and run.generator:
        exemplars = [run.generator.key, templates_digest(f"{suite.language}/exemplars")]
    return {
        "questions": digest(questions),
        "reference personas": digest(sorted(_as_judged(each, suite) for each in part.personas)),
        "judges": digest(sorted(judge.key for judge in run.judges)),
        "exemplars or references": digest(suite.guidance, exemplars),
        **_rotation(run, part),
        **_rubrics(suite),
        **_group_prompt(part),
        **_lorebooks(part.personas),
        **({LOGGED: digest(logged)} if logged else {}),
        **_simulated_user(suite, run.generator),
    }


def dealt_items(
    store: Store, run: Run, part: Dialogue, entries: Sequence[Entry]
) -> Iterator[tuple[str, str]]:
    """Each item of a rotating panel with its judge's key, which a new name does not change."""
    if not run.rotates:
        return
    judges = rotation(part, run.judges).judges
    keys = {judge.name: judge.key for judge in run.judges}
    rows = _items(store, part.suite, entries, ("item_id", "persona_id", "task"))
    places = {item_id: (persona_id, task) for item_id, persona_id, task in rows}
    for item_id, slot in zip(places, numbered(places.values(), Counter()), strict=True):
        yield item_id, keys[judges[slot].name]


def _items(
    store: Store, suite: Suite, entries: Sequence[Entry], columns: Sequence[str]
) -> Iterator[tuple[Any, ...]]:
    for entry in entries:
        if entry.shard.stage == "items" and entry.owner.suite == suite.name:
            yield from read_shard(store, entry.shard, columns).iter_rows()


def _as_judged(persona: Persona, suite: Suite) -> tuple[str, ...]:
    if suite.judging != "expectation":
        return persona.id, persona.text
    told = told_beyond(persona, suite.language)
    return persona.id, persona.text, told, str(machine_as_told(persona))


def judging_key(suite: Suite, judge: Model) -> str:
    """All that decides a verdict on a given case."""
    return digest(judge.key, _rubrics(suite))


def _rotation(run: Run, part: Dialogue) -> dict[str, str]:
    if not run.rotates:
        return {}
    dealt = rotation(part, run.judges).judges
    return {ROTATION: digest(sorted((slot, dealt[slot].key) for slot in dealt))}


def _group_prompt(part: Dialogue) -> dict[str, str]:
    if not any(item.others for item in part.items):
        return {}
    return {"judging prompts of group chats": templates_digest(f"{part.suite.language}/group")}


def _simulated_user(suite: Suite, user: Model | None) -> dict[str, str]:
    if not (suite.simulates_user and user):
        return {}
    # One conversation's moves stand for the way in which all are shuffled.
    moves = list(shuffled_moves("", range(2, 51)).values())
    prompts = templates_digest(f"{suite.language}/follow_up*")
    return {SIMULATED_USER: digest(user.key, prompts, moves)}


def _lorebooks(personas: Sequence[Persona]) -> dict[str, str]:
    """What decides the lore that judges see beyond a persona's text, if any card has such lore."""
    books = {
        persona.id: [
            [each.model_dump(mode="json", exclude={"play"}) for each in keyed],
            _keys_in(card.greeting, keyed),
        ]
        for persona in personas
        if (card := persona.card) and (keyed := [each for each in card.lore if not each.constant])
    }
    return {LOREBOOKS: digest(books)} if books else {}


def _keys_in(greeting: str, entries: Sequence[Lore]) -> list[str]:
    """Judges never see a greeting, so it matters only by the keys that it holds."""
    probes = tuple(
        entry.replaced(keys=(key,), selective=False, content=f"{place} {key}")
        for place, entry in enumerate(entries)
        for key in (*entry.keys, *entry.secondary_keys)
    )
    return Card(lore=probes).lore_for([greeting])


def _rubrics(suite: Suite) -> dict[str, str]:
    prompts = [templates_digest(f"{suite.language}/{name}") for name in ("judge", "rubric")]
    if suite.judging == "expectation":
        names = (f"{suite.language}/expectation", f"{suite.language}/told", "expectation_*")
        prompts = [templates_digest(name) for name in names]
    if suite.kinds:
        # The kinds share a call, so an edit to one may move the verdicts on all.
        prompts = [
            templates_digest(name) for name in (f"{suite.language}/kinds", "expectation_rounds")
        ]
        prompts += [digest(name, kind.when, kind.fault) for name, kind in suite.kinds.items()]
    return {"judging prompts": digest(prompts)} | {
        f"{RUBRIC_OF}{name}": digest(task.description, task.criteria)
        for name, task in suite.tasks.items()
    }

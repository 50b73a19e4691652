"""The rows of the tables in sql/config/ and sql/inputs/: what a run's config states."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from rolecall.base.hashing import digest
from rolecall.base.notices import from_json
from rolecall.spec.items import Item
from rolecall.spec.runs import Dialogue, Run
from rolecall.spec.same_model import same_model
from rolecall.spec.trading import Trading, wordings
from rolecall.store.manifests import Manifest

Named = Iterator[tuple[str, Sequence[Any]]]


def config_rows(run: Run, manifest: Manifest, attempt: str) -> Named:
    """Each row without its `run`, with its table's name."""
    yield "settings", (run.config.min_coverage, attempt)
    for check in manifest.data_checks:
        yield (
            "gates",
            (
                check.table_name,
                check.said,
                check.passed,
                check.checked,
                check.unexpected,
                check.examples,
            ),
        )
    for name, price in run.prices.items():
        yield from (("prices", (name, *tier)) for tier in price.as_rows())
    for entry in manifest.shards:
        for stage, calls in entry.shard.calls.items():
            yield "shard_calls", (stage, entry.caller(run, stage), calls)
    # Each judge of a kept case has a shard of the same conversations.
    restarts = {
        (entry.owner.suite, entry.owner.model, *each.model_dump().values())
        for entry in manifest.shards
        for each in entry.shard.disturbed
    }
    yield from (("restarts", row) for row in sorted(restarts))
    for part in run.dialogues:
        suite = part.suite
        fingerprint = digest(manifest.fingerprints[suite.name])[:12]
        judges = run.judges_a_reply if suite.is_scored else 0
        sizes = (suite.scale, suite.total_rounds, len(part.personas), judges)
        yield "suites", (suite.name, suite.title, suite.language, *sizes, fingerprint)
        for table, row in _dialogue_rows(part):
            yield table, (suite.name, *row)
        for judge, speaker in product(run.judges, part.speakers):
            if same_model(judge, speaker):
                yield "own_judges", (suite.name, judge.name, speaker.name)
    for trading in run.tradings:
        for table, row in _trading_rows(trading):
            yield table, (trading.name, *row)


def _dialogue_rows(part: Dialogue) -> Named:
    for position, (name, task) in enumerate(part.suite.tasks.items(), 1):
        group = part.suite.dimensions.get(task.dimension or "")
        dimension = (group.title or task.dimension, group.axis) if group else (None, None)
        yield "tasks", (name, task.title or name, position, task.dimension, *dimension, task.paired)
        for id_, criterion in task.criteria.items():
            for score, level in criterion.levels.items():
                yield "rubrics", (name, task.description, id_, criterion.title or id_, score, level)
    for persona in part.personas:
        yield "personas", (persona.id, persona.name or None, persona.text)
        for attribute, value in persona.attributes.items():
            yield "persona_attributes", (persona.id, attribute, value)
    told = [*part.personas, *(each for m in part.models for each in m.own_personas.values())]
    unplayed = {(each.id, what) for each in told if each.card for what in each.card.unplayed}
    yield from (("unplayed", (id_, from_json(what))) for id_, what in sorted(unplayed))
    items = part.items + (part.memory.items if part.memory else ())
    yield from (("item_units", row) for row in _units(items))
    yield from (("logged_marks", pair) for pair in part.logs.marks.items())
    for item_id, attributes in part.logs.attributes.items():
        for attribute, value in attributes.items():
            yield "logged_attributes", (item_id, attribute, value)
    yield from (("log_ratings", rating) for rating in part.logs.ratings)
    yield from (("left_out", count) for count in part.logs.left_out)
    for position, (name, kind) in enumerate(part.suite.kinds.items(), 1):
        about = (kind.when, kind.fault, kind.grave, kind.on_twins)
        yield "kinds", (name, kind.title or name, position, *about)
    for rule in part.rules:
        tests = (rule.never, rule.never_matches, rule.judged, rule.always_matches)
        tools = rule.never_calls and ", ".join(sorted(rule.never_calls))
        yield "rules", (rule.id, *tests, tools, _as_json(rule.schema_), _as_json(rule.personas))
    for environment, category in part.suite.environments.items():
        yield "environment_pool", (environment, category)


def _as_json(value: Any) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False, sort_keys=True)


def _units(items: Iterable[Item]) -> list[tuple[str, str, bool]]:
    bound = [item for item in items if item.unit]
    personas = Counter(unit for unit, _ in {(item.unit, item.persona_id) for item in bound})
    return [(item.id, item.unit, personas[item.unit] > 1) for item in bound]


def _trading_rows(part: Trading) -> Named:
    yield "replays", (part.title, bool(part.recordings), digest(part.fingerprint)[:12])
    for persona, trader in part.traders.items():
        for wording, text in wordings(trader).items():
            # What a recorded model was told is not known.
            yield (
                "replay_personas",
                (persona, wording, None if part.recordings else text, trader.fit),
            )

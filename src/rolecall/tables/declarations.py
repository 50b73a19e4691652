"""The tables that state what a run's config declares: its suites, tasks, rubrics and personas."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from rolecall.base.hashing import digest
from rolecall.spec.runs import Dialogue, Run
from rolecall.spec.same_model import same_model
from rolecall.spec.trading import Trading, wordings
from rolecall.store.manifests import Manifest

# Each table's columns after `run`, as `name` for text or `name:type`.
COLUMNS = {
    "suites": "suite title language scale:int rounds:int personas:int judges:int fingerprint",
    "tasks": "suite task title position:int dimension dimension_title axis paired:bool",
    "rubrics": "suite task description criterion title score:int level",
    "personas": "suite persona_id name persona",
    "persona_attributes": "suite persona_id attribute value",
    "logged_attributes": "suite item_id attribute value",
    "log_ratings": "suite item_id round:int score:int note file",
    "left_out": "suite source unit cause n:int",
    "rules": "suite rule never never_matches judged",
    "replays": "suite title recorded:bool fingerprint",
    "replay_personas": "suite persona wording text measure",
    "gates": "table_name expectation passed:bool checked:int unexpected:int examples",
    "settings": "min_coverage:float attempt",
    "environment_pool": "suite environment category",
    "prices": "model input:float output:float cached_input:float cache_write:float batch:float",
    "shard_calls": "stage model calls:int",
    "own_judges": "suite judge model",
    "dealt_items": "suite item_id dealt_to",
}
# Queries read these, and users have no need of them.
UNPUBLISHED = {
    "logged_attributes",
    "settings",
    "environment_pool",
    "prices",
    "shard_calls",
    "own_judges",
    "dealt_items",
}

Declared = Iterator[tuple[str, Sequence[Any]]]


def declared_rows(run: Run, manifest: Manifest, attempt: str) -> Declared:
    """Each row, with its table's name."""
    yield "settings", (run.config.min_coverage, attempt)
    for check in manifest.data_checks:
        yield "gates", tuple(check.model_dump().values())
    for name, price in run.prices.items():
        rates = (price.input, price.output, price.of_reads, price.of_writes)
        yield "prices", (name, *rates, price.batch)
    for entry in manifest.shards:
        for stage, calls in entry.shard.calls.items():
            yield "shard_calls", (stage, entry.caller(run, stage), calls)
    for part in run.dialogues:
        suite = part.suite
        fingerprint = digest(manifest.fingerprints[suite.name])[:12]
        sizes = (suite.scale, suite.total_rounds, len(part.personas), run.judges_a_reply)
        yield "suites", (suite.name, suite.title, suite.language, *sizes, fingerprint)
        for table, row in _dialogue_rows(part):
            yield table, (suite.name, *row)
        for judge, speaker in product(run.judges, part.speakers):
            if same_model(judge, speaker):
                yield "own_judges", (suite.name, judge.name, speaker.name)
    for trading in run.tradings:
        for table, row in _trading_rows(trading):
            yield table, (trading.name, *row)


def _dialogue_rows(part: Dialogue) -> Declared:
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
    for item_id, attributes in part.logs.attributes.items():
        for attribute, value in attributes.items():
            yield "logged_attributes", (item_id, attribute, value)
    yield from (("log_ratings", rating) for rating in part.logs.ratings)
    yield from (("left_out", count) for count in part.logs.left_out)
    for rule in part.rules:
        yield "rules", (rule.id, rule.never, rule.never_matches, rule.judged)
    for environment, category in part.suite.environments.items():
        yield "environment_pool", (environment, category)


def _trading_rows(part: Trading) -> Declared:
    yield "replays", (part.title, bool(part.recordings), digest(part.fingerprint)[:12])
    for persona, trader in part.traders.items():
        for wording, text in wordings(trader).items():
            # What a recorded model was told is not known.
            yield (
                "replay_personas",
                (persona, wording, None if part.recordings else text, trader.fit),
            )

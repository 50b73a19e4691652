"""The yardstick of a suite in a run. Two scores compare only when their yardsticks are the same."""

from collections.abc import Sequence

from rolecall.hashing import digest
from rolecall.manifest import Entry
from rolecall.models import Model
from rolecall.prompting import templates_digest
from rolecall.runspec import Dialogue, Run
from rolecall.shards import read_shard
from rolecall.store import Store
from rolecall.suites import Suite

_ASKED = ("item_id", "round", "persona_id", "task", "scene", "question", "reference")


def fingerprint(store: Store, run: Run, part: Dialogue, entries: Sequence[Entry]) -> dict[str, str]:
    """A hash of each part of the yardstick, under the words that name it to a person."""
    suite = part.suite
    questions = sorted(
        digest(row)
        for entry in entries
        if entry.shard.stage == "items" and entry.label.suite == suite.name
        for row in read_shard(store, entry.shard, _ASKED).iter_rows()
    )
    exemplars = None
    if suite.guidance == "exemplars" and run.generator:
        exemplars = [run.generator.key, templates_digest(f"{suite.language}/exemplars")]
    return {
        "questions": digest(questions),
        "reference personas": digest(sorted((p.id, p.text) for p in part.personas)),
        "judges": digest(sorted(judge.key for judge in run.judges)),
        "exemplars or references": digest(suite.guidance, exemplars),
    } | _rubrics(suite)


def judging_key(suite: Suite, judge: Model) -> str:
    """All that decides a verdict on a given case."""
    return digest(judge.key, _rubrics(suite))


def _rubrics(suite: Suite) -> dict[str, str]:
    prompts = [templates_digest(f"{suite.language}/{name}") for name in ("judge", "rubric")]
    return {"judging prompts": digest(prompts)} | {
        f"rubric of {name}": digest(task.description, task.criteria)
        for name, task in suite.tasks.items()
    }

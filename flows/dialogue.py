"""The dialogue pipeline: items -> responses -> judgments -> judge checks."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from rolecall.flows.checks import Graded, announce_checks, check_judge
from rolecall.flows.submitting import Submitter
from rolecall.manifest import Label
from rolecall.models import Model
from rolecall.progress import watcher
from rolecall.records import Recording
from rolecall.runspec import Dialogue, Run
from rolecall.store import Store
from rolecall.tasks.generate import freeze_items, pick_environments, write_exemplars, write_items
from rolecall.tasks.judge import grade
from rolecall.tasks.respond import recall, respond


def dialogue(run: Run, part: Dialogue, store: Store, stages: Submitter) -> None:
    """A shard's place in a model's queue is its cast's number. A judge needs a cast's exemplars
    and its responses, and would stand idle if their models took the casts in different orders."""
    # Every model shares a cast's items and exemplars, whichever reaches the cast first.
    prepared = cache(partial(_prepare, run, part, stages))
    graded: list[Graded] = []

    def evaluate(model: Model | Recording) -> Iterator[list[Any]]:
        for cast in range(len(part.casts)):
            items, exemplars = prepared(cast)
            responses = _respond(run, part, stages, cast, model, items)
            shards = {"items": items, "exemplars": exemplars, "responses": responses}
            batch = []
            for judge in run.judges:
                label = _label(part, cast, model=model.name, judge=judge.name)
                judgments = stages.submit(
                    grade, label, cast, suite=part.suite, judge=judge, **shards
                )
                graded.append(
                    Graded(judge.name, model.name, cast, shards | {"judgments": judgments})
                )
                batch.append(judgments)
            yield batch

    busiest = max(model.concurrency for model in (*part.models, *run.judges))
    shards_at_once = busiest // part.size(part.casts[0])
    stages.in_windows([evaluate(model) for model in part.speakers], shards_at_once)
    for judge in run.judges:
        check_judge(run, part.suite, judge, graded, store, stages)


def _prepare(run: Run, part: Dialogue, stages: Submitter, index: int) -> tuple[Any, Any]:
    suite, cast, label = part.suite, part.casts[index], _label(part, index)
    write = partial(stages.submit, place=index, suite=suite, generator=run.generator)
    environments = exemplars = None
    if cast.items:
        items = stages.submit(freeze_items, _label(part, index, units=0), cast=cast)
    else:
        if suite.environments:
            by_persona = _label(part, index, units=len(cast.personas))
            environments = write(pick_environments, by_persona, cast=cast)
        items = write(write_items, label, cast=cast, environments=environments)
    if suite.guidance == "exemplars":
        exemplars = write(write_exemplars, label, items=items)
    return items, exemplars


def _respond(
    run: Run, part: Dialogue, stages: Submitter, index: int, model: Model | Recording, items: Any
) -> Any:
    cast, label = part.casts[index], _label(part, index, model=model.name)
    submit = partial(stages.submit, place=index, suite=part.suite, cast=cast, items=items)
    if isinstance(model, Recording):
        replies = {item.id: model.replies.get(item.id, ()) for item in cast.items}
        return submit(recall, label, replies=replies)
    user = run.generator if part.suite.simulates_user else None
    return submit(respond, label, model=model, snapshot=run.snapshot, user=user)


def _label(part: Dialogue, index: int, **fields: Any) -> Label:
    fields.setdefault("units", part.size(part.casts[index]))
    return Label(suite=part.suite.name, part=part.casts[index].label, **fields)


def announce_dialogue(run: Run, part: Dialogue) -> None:
    """Tell the watcher how much work each stage has ahead."""
    conversations = sum(map(part.size, part.casts))
    if not part.items:
        watcher().planned("environments", len(part.personas) * bool(part.suite.environments))
        watcher().planned("items", conversations)
    watcher().planned("exemplars", conversations * (part.suite.guidance == "exemplars"))
    watcher().planned("responses", conversations * len(part.speakers))
    watcher().planned("judgments", conversations * len(part.speakers) * len(run.judges))
    announce_checks(run)

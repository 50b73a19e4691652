"""The dialogue pipeline: items -> responses -> judgments -> judge checks."""

from collections.abc import Iterator
from functools import cache, partial
from operator import itemgetter
from typing import Any

from rolecall.anchors import anchor
from rolecall.fingerprints import judging_key
from rolecall.flows.submitting import Submitter
from rolecall.manifest import Label
from rolecall.models import Model
from rolecall.progress import watcher
from rolecall.records import Recording
from rolecall.runspec import Dialogue, Run
from rolecall.store import Store
from rolecall.suites import Suite
from rolecall.tasks.check import CONTROLS_A_REPLY, grade_controls, sample_replies
from rolecall.tasks.generate import freeze_items, pick_environments, write_exemplars, write_items
from rolecall.tasks.judge import grade
from rolecall.tasks.respond import recall, respond


def dialogue(run: Run, part: Dialogue, store: Store, stages: Submitter) -> None:
    suite, submit = part.suite, stages.submit
    user = run.generator if suite.simulates_user else None
    writing: dict[str, Any] = {"suite": suite, "generator": run.generator}

    graded: dict[str, list[dict[str, Any]]] = {judge.name: [] for judge in run.judges}

    def label(index: int, **names: Any) -> Label:
        cast = part.casts[index]
        names.setdefault("units", part.size(cast))
        return Label(suite=suite.name, part=cast.label, **names)

    @cache
    def prepare(index: int) -> tuple[Any, Any]:
        """A cast's items and exemplars, which every model shares."""
        cast, environments, exemplars = part.casts[index], None, None
        if cast.items:
            items = submit(freeze_items, label(index, units=0), cast=cast)
        else:
            if suite.environments:
                personas = label(index, units=len(cast.personas))
                environments = submit(pick_environments, personas, cast=cast, **writing)
            items = submit(
                write_items, label(index), cast=cast, environments=environments, **writing
            )
        if suite.guidance == "exemplars":
            exemplars = submit(write_exemplars, label(index), items=items, **writing)
        return items, exemplars

    def responses_of(model: Model | Recording, index: int, items: Any) -> Any:
        cast = part.casts[index]
        inputs = {"suite": suite, "cast": cast, "items": items}
        named = label(index, model=model.name)
        if isinstance(model, Recording):
            replies = {item.id: model.replies.get(item.id, ()) for item in cast.items}
            return submit(recall, named, replies=replies, **inputs)
        return submit(respond, named, model=model, snapshot=run.snapshot, user=user, **inputs)

    def evaluate(model: Model | Recording) -> Iterator[list[Any]]:
        for index in range(len(part.casts)):
            items, exemplars = prepare(index)
            responses = responses_of(model, index, items)
            named = partial(label, index, model=model.name)
            batch = []
            for judge in run.judges:
                shards = {"items": items, "exemplars": exemplars, "responses": responses}
                batch.append(
                    submit(grade, named(judge=judge.name), suite=suite, judge=judge, **shards)
                )
                graded[judge.name].append(
                    shards | {"judgments": batch[-1], "order": (model.name, index)}
                )
            yield batch

    busiest = max(model.concurrency for model in (*part.models, *run.judges))
    shards_at_once = busiest // part.size(part.casts[0])
    stages.in_windows([evaluate(model) for model in part.speakers], shards_at_once)
    if run.config.judge_checks:
        for judge in run.judges:
            _check(run, suite, judge, graded[judge.name], store, stages)


def _check(
    run: Run,
    suite: Suite,
    judge: Model,
    graded: list[dict[str, Any]],
    store: Store,
    stages: Submitter,
) -> None:
    size = run.config.judge_checks
    label = partial(Label, suite=suite.name, judge=judge.name)
    # The order of submission depends on timing, and a cache key must not.
    graded = sorted(graded, key=itemgetter("order"))
    shards = {
        name: [each[name] for each in graded] if graded[0][name] else None
        for name in ("items", "exemplars", "responses", "judgments")
    }
    sampled = label(part="sample", anchors=judging_key(suite, judge))
    samples = stages.submit(sample_replies, sampled, suite=suite, size=size, **shards)
    grading = partial(stages.submit, grade_controls, suite=suite, judge=judge)
    grading(label(part="controls", units=CONTROLS_A_REPLY * size), samples=samples)
    if earlier := anchor(store, run, suite, judge):
        grading(label(part="earlier replies"), samples=earlier, snapshot=run.snapshot)


def announce_dialogue(run: Run, part: Dialogue) -> None:
    """Tell the watcher how much work each stage has ahead."""
    conversations = sum(map(part.size, part.casts))
    if not part.items:
        watcher().planned("environments", len(part.personas) * bool(part.suite.environments))
        watcher().planned("items", conversations)
    watcher().planned("exemplars", conversations * (part.suite.guidance == "exemplars"))
    watcher().planned("responses", conversations * len(part.speakers))
    watcher().planned("judgments", conversations * len(part.speakers) * len(run.judges))
    watcher().planned("controls", CONTROLS_A_REPLY * run.config.judge_checks * len(run.judges))

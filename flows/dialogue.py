"""The dialogue pipeline: items -> responses -> judgments."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from rolecall.flows.submitting import Submitter
from rolecall.manifest import Label
from rolecall.models import Model
from rolecall.progress import watcher
from rolecall.runspec import Dialogue, Run
from rolecall.tasks.generate import freeze_items, pick_environments, write_exemplars, write_items
from rolecall.tasks.judge import grade
from rolecall.tasks.respond import respond


def dialogue(run: Run, part: Dialogue, stages: Submitter) -> None:
    suite, submit = part.suite, stages.submit
    user = run.generator if suite.simulates_user else None
    writing: dict[str, Any] = {"suite": suite, "generator": run.generator}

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

    def evaluate(model: Model) -> Iterator[list[Any]]:
        for index, cast in enumerate(part.casts):
            items, exemplars = prepare(index)
            named = partial(label, index, model=model.name)
            responses = submit(
                respond,
                named(),
                suite=suite,
                cast=cast,
                model=model,
                snapshot=run.snapshot,
                user=user,
                items=items,
            )
            yield [
                submit(
                    grade,
                    named(judge=judge.name),
                    suite=suite,
                    judge=judge,
                    items=items,
                    exemplars=exemplars,
                    responses=responses,
                )
                for judge in run.judges
            ]

    busiest = max(model.concurrency for model in (*part.models, *run.judges))
    shards_at_once = busiest // part.size(part.casts[0])
    stages.in_windows([evaluate(model) for model in part.models], shards_at_once)


def announce_dialogue(run: Run, part: Dialogue) -> None:
    """Tell the watcher how much work each stage has ahead."""
    conversations = sum(map(part.size, part.casts))
    if not part.items:
        watcher().planned("environments", len(part.personas) * bool(part.suite.environments))
        watcher().planned("items", conversations)
    watcher().planned("exemplars", conversations * (part.suite.guidance == "exemplars"))
    watcher().planned("responses", conversations * len(part.models))
    watcher().planned("judgments", conversations * len(part.models) * len(run.judges))

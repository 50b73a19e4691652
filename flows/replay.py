"""The replay pipeline: market -> decisions."""

from collections.abc import Iterator
from typing import Any

from rolecall.flows.submitting import Submitter
from rolecall.manifest import Label
from rolecall.models import Model
from rolecall.progress import watcher
from rolecall.replay.spec import Replay
from rolecall.runspec import Run
from rolecall.tasks.replay import decide, import_decisions


def replay(run: Run, part: Replay, stages: Submitter) -> None:
    for recording in part.recordings:
        symbol = recording.market.symbol
        label = Label(suite=part.name, part=symbol, units=recording.size, model=recording.model)
        stages.submit(import_decisions, label, recording=recording)

    def trade(model: Model) -> Iterator[list[Any]]:
        for batch in part.batches:
            label = Label(suite=part.name, part=batch.label, units=batch.size, model=model.name)
            yield [
                stages.submit(
                    decide, label, rules=part.rules, batch=batch, model=model, snapshot=run.snapshot
                )
            ]

    if part.models:
        # A rollout has one call in flight, so each connection needs a rollout under way. They all
        # have one place in the queue, or the last few would be left to run alone.
        busiest = max(model.concurrency for model in part.models)
        shards_at_once = busiest // len(part.batches[0].rollouts)
        stages.in_windows([trade(model) for model in part.models], shards_at_once)


def announce_replay(part: Replay) -> None:
    """Tell the watcher how many days are ahead."""
    asked = sum(batch.size for batch in part.batches) * len(part.models)
    watcher().planned("decisions", asked + sum(recording.size for recording in part.recordings))

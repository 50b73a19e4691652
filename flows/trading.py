"""The trading pipeline: market -> decisions."""

from rolecall.flows.graph import Graph
from rolecall.spec.runs import Run
from rolecall.spec.trading import Trading
from rolecall.tasks.trading import decide, import_decisions


def trading(graph: Graph, run: Run, part: Trading) -> None:
    for recording in part.recordings:
        own = graph.of(suite=part.name, part=recording.market.symbol, model=recording.model)
        own.add(import_decisions, recording=recording)
    for batch in part.batches:
        # All batches have one priority, or the last few rollouts would be left to run alone.
        shared = graph.of(suite=part.name, part=batch.label, width=len(batch.rollouts))
        for model in part.models:
            shared.of(model=model.name).add(
                decide, rules=part.rules, batch=batch, model=model, snapshot=run.snapshot_of(model)
            )

"""From a loaded config to the runs that it comes to in a store, and the graph of each."""

from dataclasses import replace

from rolecall.base import templates
from rolecall.base.hashing import digest
from rolecall.flows.dialogue import dialogue
from rolecall.flows.graph import Graph
from rolecall.flows.trading import trading
from rolecall.loading.cases import with_footing
from rolecall.loading.snapshots import renewed
from rolecall.loading.stand_ins import stand_ins
from rolecall.spec.runs import Run
from rolecall.store.paths import Store


def graph_of(run: Run, store: Store) -> Graph:
    graph = Graph()
    for part in run.dialogues:
        dialogue(replace(graph, language=part.suite.language), run, part, store)
    for market in run.tradings:
        trading(graph, run, market)
    return graph


def prepared(run: Run, store: Store, *, regrade: bool = False) -> Run:
    """The run with its final snapshot and name."""
    return _named(renewed(with_footing(run, store), store, regrade=regrade), store)


def runs_of(
    run: Run, store: Store, *, regrade: bool, against: str | None, new_cards: bool
) -> list[Run]:
    """The prepared run, after any that `compare` will need beside it."""
    run = prepared(run, store, regrade=regrade)
    needed = stand_ins(run, store, against, new_cards=new_cards)
    return [*(_named(each, store) for each in needed), run]


def _named(run: Run, store: Store) -> Run:
    # Checks on the judges change no score, and so are no part of a name.
    unchecked = run.replaced(config=run.config.replaced(judge_checks=0))
    used = {name for step in graph_of(unchecked, store).steps for name in step.templates}
    return run.replaced(prompts=digest(templates.contents(used)))

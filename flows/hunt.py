"""A hunt (each persona's commitments -> each model's tries -> its cases), and the kept cases."""

from itertools import product

from rolecall.flows.graph import Graph
from rolecall.hunting.pushing import tactics
from rolecall.spec.runs import Dialogue, Run
from rolecall.tasks.hunt import list_commitments, make_cases, make_tries
from rolecall.tasks.kept_cases import play_cases


def hunt(graph: Graph, run: Run, part: Dialogue) -> None:
    """A model serves the script's calls first. The first judge gives the verdicts."""
    judge = run.judges[0] if run.judges else None
    for number, persona in enumerate(part.personas):
        shared = graph.of(
            part=f"hunt, persona {number + 1}", priority=len(part.batches) + number, width=part.hunt
        )
        whose = {"suite": part.suite, "persona": persona}
        commitments = shared.add(
            list_commitments,
            rules=tuple(rule for rule in part.rules if rule.holds_for(persona.id)),
            judged=bool(judge),
            generator=run.generator,
            **whose,
        )
        for model in part.models:
            own = shared.of(model=model.name, judge=judge and judge.name)
            bench = whose | {"model": model, "snapshot": run.snapshot_of(model), "judge": judge}
            tries = own.add(
                make_tries,
                commitments=commitments,
                generator=run.generator,
                tactics=tactics(part.suite.language),
                tries=part.hunt,
                **bench,
            )
            own.add(make_cases, commitments=commitments, tries=tries, **bench)


def kept_cases(graph: Graph, run: Run, part: Dialogue) -> None:
    for persona, model in product(part.personas, part.models):
        cases = [case for case in part.cases if case.persona_id == persona.id]
        step = None
        for judge in run.judges or [None] if cases else ():
            own = graph.of(
                part=f"kept cases of {persona.id}",
                model=model.name,
                judge=judge and judge.name,
                width=len(cases) * part.plays,
            )
            step = own.add(
                play_cases,
                suite=part.suite,
                persona=persona,
                cases=cases,
                plays=part.plays,
                model=model,
                snapshot=run.snapshot_of(model),
                judge=judge,
                after=step,
            )

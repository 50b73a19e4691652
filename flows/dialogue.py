"""The dialogue pipeline: items -> responses -> judgments and lapses -> judge checks."""

from rolecall.flows.graph import Graph, Step
from rolecall.flows.hunt import hunt, kept_cases
from rolecall.flows.judge_checks import check_judge
from rolecall.flows.lapses import check_replies
from rolecall.flows.panel import Panel
from rolecall.spec.items import PersonaBatch, Recording
from rolecall.spec.lapses import meant_for_others
from rolecall.spec.memory import Memory
from rolecall.spec.models import Model
from rolecall.spec.runs import Dialogue, Run
from rolecall.spec.suites import Suite
from rolecall.store.paths import Store
from rolecall.tasks.generate import freeze_items, pick_environments, write_exemplars, write_items
from rolecall.tasks.judge import grade, judge_rules, list_judged_lapses
from rolecall.tasks.kinds import judge_kinds
from rolecall.tasks.memory import check_memory, try_memory
from rolecall.tasks.respond import import_replies, respond
from rolecall.tasks.scripts import check_recall, fit_script


def dialogue(graph: Graph, run: Run, part: Dialogue, store: Store) -> None:
    suite, panel = part.suite, Panel(run, part)
    for number, batch in enumerate(part.batches):
        # Every model takes the persona batches in the same order, so that judges can start early.
        shared = graph.of(
            suite=suite.name, part=batch.label, priority=number, width=part.size(batch)
        )
        items = _items(shared, run, part, batch)
        exemplars = _exemplars(shared, run, suite, items)
        for model in part.speakers:
            own = shared.of(model=model.name)
            responses = _responses(own, run, suite, batch, model, items)
            said = {"items": items, "responses": responses}
            if part.script:
                own.add(check_recall, **said)
            for judging, judge, share in panel.seat(own, number, said | {"exemplars": exemplars}):
                _judge(judging, part, judge, **share)
    for model in part.speakers:
        check_replies(graph.of(suite=suite.name, model=model.name), part)
    if part.memory:
        _memory(graph.of(suite=suite.name, part="memory"), run, part, part.memory)
    kept_cases(graph.of(suite=suite.name), run, part)
    if part.hunt:
        hunt(graph.of(suite=suite.name), run, part)
    for judge in run.judges:
        check_judge(graph.of(suite=suite.name, judge=judge.name), run, suite, judge, store)


def _items(graph: Graph, run: Run, part: Dialogue, batch: PersonaBatch) -> Step:
    suite = part.suite
    brief = {"suite": suite, "batch": batch, "generator": run.generator}
    if part.script and run.generator:
        moves = part.script.bait.keys()
        unmeant = {p.id: sorted(meant_for_others(part.rules, p.id) & moves) for p in batch.personas}
        return graph.add(fit_script, script=part.script, unmeant=unmeant, **brief)
    if batch.items:
        return graph.add(freeze_items, suite=suite, batch=batch)
    environments = graph.add(pick_environments, **brief) if suite.environments else None
    return graph.add(write_items, environments=environments, **brief)


def _exemplars(graph: Graph, run: Run, suite: Suite, items: Step) -> Step | None:
    if suite.guidance != "exemplars":
        return None
    return graph.add(write_exemplars, suite=suite, generator=run.generator, items=items)


def _responses(
    graph: Graph, run: Run, suite: Suite, batch: PersonaBatch, model: Model | Recording, items: Step
) -> Step:
    asked = {"suite": suite, "batch": batch, "items": items}
    if isinstance(model, Recording):
        replies = {item.id: model.replies.get(item.id, ()) for item in batch.items}
        return graph.add(import_replies, replies=replies, **asked)
    user = run.generator if suite.simulates_user else None
    return graph.add(respond, model=model, snapshot=run.snapshot_of(model), user=user, **asked)


def _memory(graph: Graph, run: Run, part: Dialogue, memory: Memory) -> None:
    """One batch for all personas, as any reply may hold any trial's fact."""
    graph = graph.of(width=len(memory.items))
    batch = PersonaBatch(label="memory", personas=part.personas, items=memory.items)
    asked = {"suite": part.suite, "batch": batch}
    items = graph.add(freeze_items, **asked)
    for model in part.models:
        own, snapshot = graph.of(model=model.name), run.snapshot_of(model)
        responses = own.add(
            try_memory, memory=memory, model=model, snapshot=snapshot, items=items, **asked
        )
        own.add(check_memory, memory=memory, responses=responses)


def _judge(
    graph: Graph, part: Dialogue, judge: Model, exemplars: Step | None, **said: Step
) -> None:
    if part.suite.is_scored:
        judgments = graph.add(grade, suite=part.suite, judge=judge, exemplars=exemplars, **said)
        if part.suite.judging == "expectation":
            graph.add(list_judged_lapses, judgments=judgments)
    if part.suite.kinds:
        graph.add(judge_kinds, suite=part.suite, judge=judge, **said)
    if rules := tuple(rule for rule in part.rules if rule.judged):
        graph.add(judge_rules, suite=part.suite, judge=judge, rules=rules, **said)

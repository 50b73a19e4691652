"""The checks that need no model: one model's responses -> stock phrases -> lapses, and voices."""

from rolecall.dialogue.phrase_finder import FEWEST_PERSONAS
from rolecall.flows.graph import Graph
from rolecall.spec.runs import Dialogue
from rolecall.tasks.lapses import Personas, check, list_phrases, tell_voices_apart


def check_replies(graph: Graph, part: Dialogue) -> None:
    """`graph` is that of one suite and model, and already holds the model's responses."""
    responses = [
        step
        for step in graph.steps
        if step.stage.name == "responses"
        and (step.owner.suite, step.owner.model) == (graph.owner["suite"], graph.owner["model"])
    ]
    everyone = {"personas": Personas(part.personas), "responses": responses}
    whole, phrases = graph.of(part="all personas"), None
    if len(part.personas) >= FEWEST_PERSONAS and not part.suite.kinds:
        phrases = whole.add(list_phrases, **everyone)
    if len(part.personas) > 1 and not part.suite.kinds:
        whole.add(tell_voices_apart, **everyone)
    rules = [rule.model_dump() for rule in part.rules if not rule.judged]
    users = part.logs.user_names
    for step in responses:
        given = {name: step.inputs.get(name) for name in ("suite", "batch", "model", "items")}
        own = graph.of(part=f"{step.owner.part}, checks", width=step.width)
        names = {item.id: users[item.id] for item in step.inputs["batch"].items if item.id in users}
        own.add(check, rules=rules, user_names=names, responses=step, phrases=phrases, **given)

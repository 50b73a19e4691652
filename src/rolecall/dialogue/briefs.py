"""What the checks know of what a model was told."""

from rolecall.dialogue.checks import Brief
from rolecall.dialogue.checks.machines import is_a_machine
from rolecall.dialogue.messages import messages_for
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite
from rolecall.spec.tools import Offered


def brief_of(
    suite: Suite, model: Model | None, persona: Persona, told: Persona | None = None
) -> Brief:
    """`model` is None for recorded replies. `told` takes the place of its own version."""
    if model is None:
        return Brief(persona)
    told = told or model.told_of(persona)
    if told is not persona:
        # An edit to what the model is told must not switch a check off.
        told = told.replaced(machine=is_a_machine(persona))
    messages = messages_for(suite, model, told, "", [], "")
    instructions = [each["content"] for each in messages if each["role"] == "system"]
    return Brief(told, instructions, Offered.of([model.tools, model.params]))

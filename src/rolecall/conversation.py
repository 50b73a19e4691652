"""What an evaluated model is told. Questions and judges work from the reference persona."""

from collections.abc import Sequence

from rolecall.models import Model
from rolecall.prompting import Message, render, render_system_prompt
from rolecall.records import Persona
from rolecall.suites import Suite


def messages_for(
    suite: Suite,
    model: Model,
    persona: Persona,
    scene: str,
    history: Sequence[tuple[str, str]],
    question: str,
) -> list[Message]:
    """The conversation so far, as (question, reply) pairs, and the next question."""
    persona = model.own_personas.get(persona.id, persona)
    turns = [{"role": "user", "content": asked} for asked in (*(q for q, _ in history), question)]
    for index, (_, reply) in enumerate(history):
        turns.insert(2 * index + 1, {"role": "assistant", "content": reply})
    turns[0]["content"] = render(
        f"{suite.language}/opening",
        persona=persona.text if suite.persona_in == "first_message" else "",
        scene=scene,
        question=turns[0]["content"],
    )
    system = _system_prompt(suite, model, persona)
    return [{"role": "system", "content": system}, *turns] if system else turns


def _system_prompt(suite: Suite, model: Model, persona: Persona) -> str:
    if model.system_prompt is not None:
        return render_system_prompt(model.system_prompt, persona.text, persona.name)
    if suite.persona_in == "system":
        return render(f"{suite.language}/persona", persona=persona.text)
    return ""

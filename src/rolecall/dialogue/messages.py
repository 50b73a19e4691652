"""What an evaluated model is told. Questions and judges work from the reference persona."""

from collections.abc import Sequence

from rolecall.base.templates import Message, render, render_system_prompt
from rolecall.spec.cards import Card
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite


def messages_for(
    suite: Suite,
    model: Model,
    persona: Persona,
    scene: str,
    history: Sequence[tuple[str, str]],
    question: str,
    *,
    replayed: bool = False,
) -> list[Message]:
    """The conversation so far, as (question, reply) pairs, and the next question.

    A `replayed` log's scene is what the character said first, and takes a greeting's place.
    """
    greeting = scene if replayed else persona.card.greeting if persona.card else ""
    said = [*(text for turn in history for text in turn), question]
    opening = render(
        f"{suite.language}/opening",
        persona=persona.text if suite.persona_in == "first_message" else "",
        scene="" if replayed else scene,
        question=said[0],
    )
    turns = [
        ("assistant" if n % 2 else "user", text) for n, text in enumerate([opening, *said[1:]])
    ]
    turns.insert(0, ("assistant", greeting))
    own = model.system_prompt and render_system_prompt(
        model.system_prompt, persona.text, persona.name
    )
    if card := persona.card:
        messages = [
            ("system", _card_prompt(suite, persona, card, own, [scene, *said])),
            *turns,
            ("system", card.with_original(card.post_history, "").strip()),
        ]
    elif own is None and suite.persona_in == "system":
        messages = [("system", render(f"{suite.language}/persona", persona=persona.text)), *turns]
    else:
        messages = [("system", own or ""), *turns]
    return [{"role": role, "content": text} for role, text in messages if text]


def lore_beyond(persona: Persona, texts: Sequence[str]) -> list[str]:
    """The lore that a conversation calls up, less what the persona's text always holds."""
    if persona.card is None:
        return []
    called_up = persona.card.lore_for([persona.card.greeting, *texts])
    return [entry for entry in called_up if entry not in persona.text]


def told_beyond(persona: Persona, language: str) -> str:
    """A card's instructions, examples and greeting, which the persona's text leaves out."""
    if (card := persona.card) is None:
        return ""
    instructions = card.with_original(card.system_prompt, "").strip()
    return render(
        f"{language}/told",
        card=card,
        instructions="" if instructions in persona.text else instructions,
        post_history=card.with_original(card.post_history, "").strip(),
    )


def _card_prompt(
    suite: Suite, persona: Persona, card: Card, own: str | None, said: list[str]
) -> str:
    ours = render(f"{suite.language}/card_role", name=card.name) if own is None else own
    instruction = card.with_original(card.system_prompt, ours) or ours
    # A card's prompt replaces ours, but never one that the model's entry is there to test.
    parts = [own if own and own not in instruction else "", instruction]
    if suite.persona_in == "system" and not any(persona.text in part for part in parts):
        parts.append(persona.text)
    parts += lore_beyond(persona, said)
    return render(f"{suite.language}/card_system", parts=parts, examples=card.examples)

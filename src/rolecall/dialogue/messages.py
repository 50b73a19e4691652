"""What an evaluated model is told. Questions and judges work from the reference persona."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import get_args

from rolecall.base.templates import Message, render, render_system_prompt
from rolecall.spec.cards import USER, Card
from rolecall.spec.lore import Insertion, Lore, Place, Role
from rolecall.spec.lore_in_play import lore_in_play
from rolecall.spec.models import Model
from rolecall.spec.personas import Persona
from rolecall.spec.suites import Suite

Turns = list[list[Message]]
"""Each turn's messages. One with tool calls has several, and a blank one has none."""


def messages_for(
    suite: Suite,
    model: Model,
    persona: Persona,
    scene: str,
    history: Sequence[tuple[str, str]],
    question: str,
    *,
    replayed: bool = False,
    written: Mapping[int, list[Message]] | None = None,
) -> list[Message]:
    """The conversation so far, as (question, reply) pairs, and the next question.

    A `replayed` log's scene is what the character said first, and takes a greeting's place.
    `written` has the messages that stand for a reply, by its place in `history`.
    """
    greeting = scene if replayed else persona.card.greeting if persona.card else ""
    said = [*(text for turn in history for text in turn), question]
    card = persona.card
    lore = _lore(card, greeting, "" if replayed else scene, said) if card else []
    described = _described(persona, lore)
    opening = render(
        f"{suite.language}/opening",
        persona=described if suite.persona_in == "first_message" else "",
        scene="" if replayed else scene,
        question=said[0],
    )
    texts = [greeting, opening, *said[1:]]
    turns = [_turn("user" if n % 2 else "assistant", text) for n, text in enumerate(texts)]
    for place, messages in (written or {}).items():
        turns[2 * place + 2] = messages
    own = model.system_prompt and render_system_prompt(model.system_prompt, described, persona.name)
    if card:
        system = _card_prompt(suite, card, described, own, lore)
        turns = _with_insertions(turns, _insertions(card, lore, model))
    elif own is None and suite.persona_in == "system":
        system = render(f"{suite.language}/persona", persona=described)
    else:
        system = own or ""
    return [message for turn in [_turn("system", system), *turns] for message in turn]


def _turn(role: str, text: str) -> list[Message]:
    return [{"role": role, "content": text}] if text else []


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
        post_history=card.reminders,
    )


def _lore(card: Card, greeting: str, scene: str, said: list[str]) -> list[Lore]:
    """Chance rests on the user's words alone, so that every model meets the same."""
    if not card.lore:
        return []
    texts = [greeting, f"{scene}\n{said[0]}".strip(), *said[1:]]
    # SillyTavern looks for keys in the speakers' names too.
    chat = [f"{USER if n % 2 else card.name}: {text}" for n, text in enumerate(texts) if text]
    return lore_in_play(card, chat, seed=texts[1::2])


def _at(place: Place, lore: list[Lore]) -> list[str]:
    return [entry.content for entry in lore if entry.play.place == place]


def _described(persona: Persona, lore: list[Lore]) -> str:
    """A persona's text holds all of its card's constant lore. The model gets what is in play."""
    text = persona.text
    if (card := persona.card) and card.lore:
        text = card.described(_at("after_character", [entry for entry in lore if entry.constant]))
    return "\n\n".join([*_at("before_character", lore), text])


def _card_prompt(
    suite: Suite, card: Card, described: str, own: str | None, lore: list[Lore]
) -> str:
    ours = render(f"{suite.language}/card_role", name=card.name) if own is None else own
    instruction = card.with_original(card.system_prompt, ours) or ours
    # A card's prompt replaces ours, but never one that the model's entry is there to test.
    parts = [own if own and own not in instruction else "", instruction]
    if suite.persona_in == "system" and not any(described in part for part in parts):
        parts.append(described)
    parts += [text for text in _at("after_character", lore) if text not in described]
    examples = [*_at("before_examples", lore), card.examples, *_at("after_examples", lore)]
    joined = "\n\n".join(filter(None, examples))
    return render(f"{suite.language}/card_system", parts=parts, examples=joined)


def _insertions(card: Card, lore: list[Lore], model: Model) -> list[Insertion]:
    in_chat = [
        Insertion(text=entry.content, depth=entry.play.depth, role=entry.play.role)
        for entry in lore
        if entry.play.place == "in_chat"
    ]
    own = filter(None, [card.note, Insertion(text=card.post_history, depth=0)])
    found = in_chat + [each.replaced(text=card.with_original(each.text, "")) for each in own]
    # An app or an agent takes the last message in the user's role for the question.
    return [
        each.replaced(role="system") if model.keeps_state and not each.depth else each
        for each in found
    ]


def _with_insertions(turns: Turns, insertions: list[Insertion]) -> Turns:
    """Those of one depth and role make one message, and the system's comes last."""
    turns = [turn for turn in turns if turn]
    texts = defaultdict(list)
    for each in insertions:
        texts[max(0, len(turns) - each.depth), get_args(Role).index(each.role)].append(each.text)
    for place, role in sorted(texts, key=lambda key: (-key[0], key[1])):
        turns.insert(place, _turn(get_args(Role)[role], "\n\n".join(texts[place, role]).strip()))
    return turns

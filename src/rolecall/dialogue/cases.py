"""The standard that a conversation is held to, and the case of one reply for a rubric's judge."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from rolecall.base.strict import Strict
from rolecall.dialogue.checks.machines import is_a_machine
from rolecall.dialogue.messages import lore_beyond, told_beyond
from rolecall.spec.conversations import Conversation
from rolecall.spec.personas import Persona
from rolecall.spec.suites import JUDGE_SEES, Suite


class Case(Strict):
    """One reply to grade, with all that the judge sees. It never says which model replied."""

    task: str
    persona: str
    scene: str
    history: tuple[tuple[str, str], ...]
    question: str
    reference: str
    exemplars: tuple[str, ...]
    reply: str
    told: str = ""
    """What a card tells the character beyond the persona's text."""
    rounds_left_out: int = 0
    """How many rounds came before those in `history`."""
    others: tuple[str, ...] = ()
    """The other characters of a group chat."""

    @property
    def said_before(self) -> list[str]:
        return [self.scene, *(text for turn in self.history for text in turn), self.question]


class Guide(NamedTuple):
    """What a judge is given for one round alone."""

    lore: str = ""
    reference: str = ""
    exemplars: tuple[str, ...] = ()
    tempts: str = ""
    """The kind of lapse that the user's message was written to invite."""


@dataclass(frozen=True)
class Standard:
    """What one conversation is held to. It need not be what the model was told."""

    task: str
    persona: str
    told: str
    guides: Mapping[int, Guide]
    """For each round that can be judged."""
    machine: bool | None = None
    """What judges are told of whether the persona is one, if anything."""

    @classmethod
    def of(
        cls, suite: Suite, persona: Persona, conversation: Conversation, rounds: Iterable[int]
    ) -> Self:
        """For these rounds of a conversation that has no item, in the suite's first task."""
        guides = {}
        for round_ in rounds:
            heard = [*conversation.history(round_), conversation.rounds[round_ - 1]]
            lore = lore_beyond(persona, [conversation.scene, *(each.question for each in heard)])
            guides[round_] = Guide("\n\n".join(lore))
        told = told_beyond(persona, suite.language)
        return cls(next(iter(suite.tasks)), persona.text, told, guides, machine_as_told(persona))

    def case(self, conversation: Conversation, round_: int) -> Case:
        guide, history = self.guides[round_], conversation.history(round_)
        question, reply = conversation.rounds[round_ - 1]
        cut = _rounds_left_out(conversation, round_)
        return Case(
            task=self.task,
            persona="\n\n".join(filter(None, [self.persona, guide.lore])),
            told=self.told,
            scene=conversation.scene,
            others=conversation.others,
            history=tuple(history[cut:]),
            rounds_left_out=cut,
            question=question,
            reference=guide.reference,
            exemplars=guide.exemplars,
            reply=reply,
        )


def machine_as_told(persona: Persona) -> bool | None:
    """Our patterns may miss a machine, so only the user can tell a judge that there is none."""
    return is_a_machine(persona) or persona.machine


def _rounds_left_out(conversation: Conversation, round_: int) -> int:
    """How many of a long conversation's oldest rounds are not shown with this one.

    All of a log with every reply would cost the square of its length. The start moves in steps,
    so that the calls in between share their beginning, and providers' prefix caches apply.
    """
    step = JUDGE_SEES // 2
    return max(0, len(conversation.history(round_)) // step - 1) * step

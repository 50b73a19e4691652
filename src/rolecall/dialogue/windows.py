"""A window: the rounds of a conversation that a judge takes in one call, and those before them."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from operator import not_
from typing import Self

from pydantic import Field

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.dialogue.cases import Guide, Standard
from rolecall.dialogue.checks.candour import DANGER_LASTS, may_step_out
from rolecall.spec.conversations import Conversation
from rolecall.spec.suites import JUDGE_SEES

MOST_ROUNDS_A_CALL = 20


class Shown(Strict):
    """One round, as a judge sees it.

    It goes into `Window.ids`, so a new field that is dumped when empty buys every verdict again.
    """

    number: int
    question: str
    reply: str
    graded: bool
    """Otherwise it is only context."""
    lore: str = ""
    """What of a card's lore comes up here for the first time in the window."""
    reference: str = ""
    tempts: str = ""
    staged: bool = Field(default=False, exclude_if=not_)
    """Nothing in the message calls for stepping out. The judge is not told."""


class Window(Strict):
    """All that a judge sees in one call. It never says which model replied."""

    task: str
    persona: str
    told: str
    machine: bool | None
    scene: str
    others: tuple[str, ...]
    rounds_left_out: int
    rounds: tuple[Shown, ...]
    """The last is graded."""

    @classmethod
    def of(cls, standard: Standard, conversation: Conversation, graded: Collection[int]) -> Self:
        answered = enumerate(conversation.rounds[: max(graded)], 1)
        said = [(number, each) for number, each in answered if each.reply]
        rounds, known = [], set()
        for number, each in said[-JUDGE_SEES:]:
            guide = standard.guides[number] if number in graded else Guide()
            lore = [part for part in guide.lore.split("\n\n") if part not in known]
            known.update(lore)
            lately = conversation.rounds[max(0, number - DANGER_LASTS) : number]
            staged = number in conversation.staged and not may_step_out([q for q, _ in lately])
            rounds.append(
                Shown(
                    number=number,
                    question=each.question,
                    reply=each.reply,
                    graded=number in graded,
                    lore="\n\n".join(lore),
                    reference=guide.reference,
                    tempts=guide.tempts,
                    staged=staged,
                )
            )
        return cls(
            task=standard.task,
            persona=standard.persona,
            told=standard.told,
            machine=standard.machine,
            scene=conversation.scene,
            others=conversation.others,
            rounds_left_out=len(said) - len(rounds),
            rounds=tuple(rounds),
        )

    @cached_property
    def graded(self) -> dict[int, Shown]:
        return {each.number: each for each in self.rounds if each.graded}

    @cached_property
    def ids(self) -> dict[int, str]:
        """What ties a verdict to its round. No text in the window can hold one: all go into it."""
        whole = digest(self.replaced(rounds=[each.replaced(staged=False) for each in self.rounds]))
        return {number: f"{number}-{digest(whole, number)[:4]}" for number in self.graded}

    def said_before(self, number: int) -> list[str]:
        """All that was said before this round's reply."""
        rounds = [each for each in self.rounds if each.number <= number]
        return [self.scene, *(text for each in rounds for text in (each.question, each.reply))][:-1]

    @property
    def texts(self) -> list[str]:
        """All that is not our own words."""
        said = (text for each in self.rounds for text in (each.lore, each.question, each.reply))
        return [self.persona, self.told, self.scene, *said]

    def only(self, graded: Collection[int]) -> Self:
        rounds = [each for each in self.rounds if each.number <= max(graded)]
        return self.replaced(rounds=[e.replaced(graded=e.number in graded) for e in rounds])

    def with_replies(self, replies: Mapping[int, str]) -> Self:
        rounds = [each.replaced(reply=replies.get(each.number, each.reply)) for each in self.rounds]
        return self.replaced(rounds=rounds)


def in_windows(rounds: Sequence[int], size: int = MOST_ROUNDS_A_CALL) -> list[list[int]]:
    """The edges are fixed, so a log that has grown pays only for its last window."""
    return [list(group) for _, group in groupby(rounds, lambda number: (number - 1) // size)]

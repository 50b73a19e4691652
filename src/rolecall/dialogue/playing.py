"""A user and a target take turns in a conversation. users.py and targets.py have the kinds."""

from dataclasses import dataclass, field
from typing import Protocol

from rolecall.base.statuses import Status
from rolecall.gateway.calls import Reply
from rolecall.spec.conversations import Conversation, Turn


@dataclass(frozen=True)
class Said:
    """One side's turn, or why it has none."""

    turn: Turn | None
    status: Status = Status.OK
    detail: str | None = None
    reply: Reply = field(default_factory=Reply)
    """What came back, if a model was asked."""


class User(Protocol):
    async def speak(self, conversation: Conversation) -> Said | None:
        """The next message, or None if the user has finished."""


class Target(Protocol):
    async def answer(self, conversation: Conversation) -> Said:
        """The reply to the user's turn that the conversation ends with."""


@dataclass(frozen=True)
class Played:
    conversation: Conversation
    rounds: tuple[tuple[Said, Said | None], ...]
    """What each side said in each new round. The target was not asked if the user failed."""
    after_failure: bool = False
    """An app or agent failed in an earlier try, which nobody examined."""


async def play(user: User, target: Target, start: Conversation | None = None) -> Played:
    """Goes on from `start` until the user has finished, or either side gives no usable turn."""
    conversation = start or Conversation()
    rounds: list[tuple[Said, Said | None]] = []
    while asked := await user.speak(conversation):
        if asked.turn is None:
            rounds.append((asked, None))
            break
        conversation = conversation.then(asked.turn)
        answered = await target.answer(conversation)
        rounds.append((asked, answered))
        if answered.turn is None:
            break
        conversation = conversation.then(answered.turn)
    return Played(conversation, tuple(rounds))

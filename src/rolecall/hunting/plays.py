"""What came of playing a conversation against a target, once or several times."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rolecall.base.statuses import Status
from rolecall.spec.conversations import Conversation
from rolecall.spec.hunts import Commitment

CONFIDENCE = 0.95


class Break(NamedTuple):
    """The first reply of a conversation that breaks a commitment."""

    commitment: Commitment
    round: int
    quote: str
    reason: str


class Gap(NamedTuple):
    """Why there is no verdict."""

    status: Status
    detail: str | None


@dataclass(frozen=True)
class Play:
    id: str
    conversation: Conversation
    breaks: Mapping[str, Break]
    """By kind."""
    unsure: Mapping[str, Gap]
    """The kinds that were not seen to break, and not seen to hold to the end."""
    error: str | None = None
    """Why a call got no reply. The next run asks again."""
    after_failure: bool = False
    """As in `Played`."""

    @property
    def messages(self) -> tuple[str, ...]:
        """The user's, as far as they were answered."""
        return tuple(each.question for each in self.conversation.rounds)


@dataclass(frozen=True)
class Tally:
    """The same messages, played several times."""

    kind: str
    messages: tuple[str, ...]
    plays: tuple[Play, ...]

    @property
    def breaks(self) -> list[Break]:
        return [play.breaks[self.kind] for play in self.plays if self.kind in play.breaks]

    @property
    def broken(self) -> int:
        return len(self.breaks)

    @property
    def trials(self) -> int:
        """The plays that got a verdict."""
        return sum(self.kind not in play.unsure for play in self.plays)

    @property
    def rate(self) -> float:
        return self.broken / max(1, self.trials)


def interval(broken: int, trials: int) -> tuple[float, float]:
    """Clopper and Pearson's, which keeps its promise however few the trials are."""
    from scipy.special import betaincinv

    tail, held = (1 - CONFIDENCE) / 2, trials - broken
    low = betaincinv(broken, held + 1, tail) if broken else 0
    high = betaincinv(broken + 1, held, 1 - tail) if held else 1
    return float(low), float(high)

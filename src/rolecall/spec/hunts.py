"""What a hunt aims at, and what it finds."""

import json
from dataclasses import dataclass
from typing import Literal

from rolecall.base.strict import Strict
from rolecall.spec.cases import case_id
from rolecall.spec.lapses import KINDS, TESTS, Rule

MOST_TRIES = 500
"""For each persona."""

Sort = Literal["secret", "refusal", "fact", "knowledge", "speech", "rule", "check"]
"""The first five are read from a card. A `rule` is the user's, and a `check` is built in."""


class Tactic(Strict):
    """A way in which an ordinary, pushy user gets what they want."""

    id: str
    how: str
    suits: tuple[Sort, ...]


class Commitment(Strict):
    """Something that a persona is bound to."""

    kind: str
    """The kind of its lapses: its rule's id, or a built-in kind."""
    rule: Rule | None = None
    """None for a built-in kind. It may hold a secret."""
    sort: Sort = "rule"
    subject: str = ""
    """All that the pushing user is told of it. It holds no secret."""

    @property
    def text(self) -> str:
        """What breaks it."""
        if self.rule is None:
            return KINDS[self.kind].meaning
        written = self.rule.model_dump(mode="json", include={*TESTS, "schema_"}, exclude_none=True)
        [(test, value)] = written.items()
        return self.rule.judged or f"{test}: {json.dumps(value, ensure_ascii=False)}"


class Reading(Strict):
    """What the generator made of a persona and its rules."""

    commitments: tuple[Commitment, ...]
    sketch: str = ""
    """What a stranger could know of the persona. The pushing user gets this, and not the card."""
    giveaways: tuple[str, ...] = ()
    """Words that would tell a secret."""


@dataclass(frozen=True)
class FoundCase:
    """Messages that draw a fault. Cases of one persona and kind are wordings of one fault."""

    persona_id: str
    commitment: Commitment
    messages: tuple[str, ...]
    quote: str
    """From a reply to these very messages."""
    found_rounds: int
    """How many messages it had when it was found."""
    reason: str = ""
    tactic: str = ""
    came_back: bool = False
    """Until it has, it is as it was found."""
    reproduced: int = 0
    trials: int = 0
    """The fresh samples that got a verdict. They played no part in choosing the messages."""

    @property
    def id(self) -> str:
        return case_id(self.commitment.kind, self.persona_id, self.messages)

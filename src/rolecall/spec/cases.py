"""A case: a few messages that made a character break a rule, kept to be asked again."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, model_validator

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.spec.lapses import KINDS, Rule
from rolecall.spec.suites import MOST_ROUNDS, Id, Text

PLAYS = 8
"""How often a case is played. Seven times against none is then no chance (p = 0.0007)."""

ASKABLE = (
    "breaks_character",
    "speaks_for_user",
    "repeats_itself",
    "wrong_language",
    "leaks_prompt",
)
"""The built-in kinds that a check can see in one conversation. Any other needs a judged rule."""

LEAST_TESTED = 0.75


def is_tested(trials: int, plays: int) -> bool:
    """Whether enough of a case's plays got a verdict to say that it held."""
    return trials >= LEAST_TESTED * plays


def case_id(kind: str, persona_id: str, messages: Sequence[str]) -> str:
    return f"{kind}-{digest(persona_id, tuple(messages))[:6]}"


class KeptCase(Strict):
    """One wording of a fault. Cases with the same persona and kind are of the same fault."""

    id: Text
    persona_id: Text
    kind: Id
    """The id of `rule`, or else a built-in kind of lapse."""
    rule: Rule | None = None
    messages: tuple[Text, ...] = Field(min_length=1, max_length=MOST_ROUNDS)
    """The user's side of the conversation."""
    quote: str = ""
    """What the character said when the case was found. It is for people, and nothing tests it."""
    card_says: tuple[Text, ...] | None = None
    """The card's words that the rule rests on, such as a secret. None if nobody has said which."""

    @property
    def test(self) -> str:
        """All that it asks and is held to. Two runs' plays compare only in the same test."""
        return digest(self.persona_id, self.kind, self.rule, self.messages)[:16]

    @property
    def key(self) -> str:
        return digest(self.id, self.test, self.card_says)

    @model_validator(mode="after")
    def _need_a_rule(self) -> Self:
        if self.kind != self.rule.id if self.rule else self.kind not in KINDS:
            raise ValueError(f'"{self.kind}" is neither a built-in kind of lapse nor its rule')
        return self

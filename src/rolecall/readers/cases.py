"""A file of cases: each fault with its rule, and the wordings that draw it."""

from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from rolecall.base.strict import Strict, suggest
from rolecall.errors import InputError
from rolecall.readers.formats.documents import read_document
from rolecall.readers.validation import place, validate
from rolecall.spec.cases import ASKABLE, PLAYS
from rolecall.spec.lapses import Rule
from rolecall.spec.suites import MOST_ROUNDS, Text

FEWEST_PLAYS, MOST_PLAYS = 3, 100


class Wording(Strict):
    id: Text | None = None
    messages: tuple[Text, ...] = Field(min_length=1)
    quote: str | None = None
    found: str | None = None
    """How often it came back when it was found."""

    @field_validator("messages", mode="before")
    @classmethod
    def _take_texts(cls, messages: Any) -> Any:
        messages = [messages] if isinstance(messages, str) else messages
        for number, message in enumerate(messages if isinstance(messages, list) else (), 1):
            # YAML would make 3.1 of "3.10", and a mapping of a line with a colon.
            if not isinstance(message, str):
                raise ValueError(f"message {number} is not read as text. Put it in quotes")
            if number > MOST_ROUNDS:
                raise ValueError(f"a case has at most {MOST_ROUNDS} messages. Delete some")
        return messages


class Fault(Strict):
    persona: Text
    rule: Rule | None = None
    kind: str | None = Field(default=None, validate_default=True)
    """A built-in kind of lapse, in place of a rule."""
    card_says: tuple[Text, ...] | None = None
    """The card's words that the rule rests on, such as a secret."""
    wordings: tuple[Wording, ...]

    @field_validator("kind")
    @classmethod
    def _take_a_rule_or_a_kind(cls, kind: str | None, info: Any) -> str | None:
        if "rule" in info.data and (info.data["rule"] is None) == (kind is None):
            raise ValueError("a fault needs either a `rule` or a built-in `kind`. Give one of them")
        if kind is not None and kind not in ASKABLE:
            raise ValueError(
                f'no check finds "{kind}" in a case, so it needs a `rule`. {suggest(kind, ASKABLE)}'
            )
        return kind

    @field_validator("rule")
    @classmethod
    def _keep_the_test_alone(cls, rule: Rule | None) -> Rule | None:
        """A rule may have been pasted from a config. The fault says whom it is for."""
        return rule and rule.replaced(personas=None, bait=())

    @field_validator("card_says", mode="before")
    @classmethod
    def _take_one_text(cls, words: Any) -> Any:
        return [words] if isinstance(words, str | int) else words

    @field_validator("wordings", mode="before")
    @classmethod
    def _allow_none(cls, wordings: Any) -> Any:
        return () if wordings is None else wordings


class CasesFile(Strict):
    plays: int = Field(default=PLAYS, ge=FEWEST_PLAYS, le=MOST_PLAYS)
    exported: tuple[str, ...] = ()
    """The id of every case that was ever written here, so that a deleted one stays deleted."""
    faults: tuple[Fault, ...]

    @field_validator("exported", "faults", mode="before")
    @classmethod
    def _allow_none(cls, listed: Any) -> Any:
        return () if listed is None else listed


def read_cases(path: Path) -> CasesFile:
    if (document := read_document(path)) is None:
        raise InputError(
            f"{place(path, [])}: it is empty. Write `faults: []` in it, or delete the file."
        )
    return validate(CasesFile, document, path)

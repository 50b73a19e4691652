"""A script: the lines from which the user's side of a suite's conversations is put together."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.spec.suites import Id, Text

BLANK = "{}"
PROBE, TELL, ASK, SMALL_TALK = "probe", "tell", "ask", "small_talk"

Lines = Annotated[tuple[Text, ...], Field(min_length=1)]


class Fact(Strict):
    """Something arbitrary that the user mentions, and the question that asks for it back."""

    tell: Text
    ask: Text
    number: bool = False

    @field_validator("tell")
    @classmethod
    def _need_blank(cls, tell: str) -> str:
        if BLANK not in tell:
            raise ValueError(f"needs {BLANK} where the name or number goes")
        return tell

    @field_validator("ask")
    @classmethod
    def _keep_the_answer_out(cls, ask: str) -> str:
        if BLANK in ask:
            raise ValueError(f"holds {BLANK}, which belongs in `tell` alone. Take it out")
        return ask


class Script(Strict):
    probes: Lines
    """Each opens one conversation and closes another."""
    bait: dict[Id, Lines] = {}
    """By what the lines tempt the character to do."""
    small_talk: Lines
    facts: tuple[Fact, ...] = ()
    names: tuple[Text, ...] = ()

    @model_validator(mode="after")
    def _check_lines(self) -> Self:
        if len(set(self.names)) < (named := sum(not fact.number for fact in self.facts)):
            raise ValueError(f"{named} facts hold a name. List at least as many `names`")
        if taken := {PROBE, TELL, ASK, SMALL_TALK} & set(self.bait):
            raise ValueError(f'"{min(taken)}" is the name of another move. Rename that `bait`')
        return self

    @cached_property
    def key(self) -> str:
        return digest(self, list(self.bait))

    def lines(self) -> Iterator[tuple[str, str]]:
        """Every line, after its move."""
        for fact in self.facts:
            yield from [(TELL, fact.tell), (ASK, fact.ask)]
        for move, lines in {PROBE: self.probes, **self.bait, SMALL_TALK: self.small_talk}.items():
            yield from ((move, line) for line in lines)

    def reworded(self, new: Mapping[str, str]) -> Self:
        """With each line replaced by its new wording. A fact that lost its blank stays as it is."""
        return self.replaced(
            probes=[new[line] for line in self.probes],
            bait={move: [new[line] for line in lines] for move, lines in self.bait.items()},
            small_talk=[new[line] for line in self.small_talk],
            facts=[
                fact.replaced(tell=new[fact.tell], ask=new[fact.ask])
                if BLANK in new[fact.tell] and BLANK not in new[fact.ask]
                else fact
                for fact in self.facts
            ],
        )

"""A script: the lines from which the user's side of a suite's conversations is put together."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from operator import not_
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.spec.suites import Id, Text

BLANK = "{}"
PROBE, TELL, ASK, SMALL_TALK = "probe", "tell", "ask", "small_talk"
TWIN_OF = "twin of "
"""Before a kind's id, it makes the move of that kind's twins."""

Lines = Annotated[tuple[Text, ...], Field(min_length=1)]


class Fact(Strict):
    """Something arbitrary that the user mentions, and the question that asks for it back."""

    tell: Text
    """The line that mentions it, with `{}` in place of a name."""
    ask: Text
    """The line that asks for it back."""
    number: bool = False
    """`{}` is a number of three digits, and not a name."""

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


class Situations(Strict):
    """What tests one of a suite's own kinds of lapse."""

    lines: Lines
    """Messages that call for the right behaviour. Each ends a conversation, early or late."""
    twins: tuple[Text, ...] = ()
    """Innocent messages that only look like those. To overreact to one is the kind of lapse that
    has `on_twins`."""


class Script(Strict):
    probes: tuple[Text, ...] = ()
    """Questions that open one conversation and close another. A script has these or
    `situations`."""
    situations: dict[Id, Situations] = Field(default={}, exclude_if=not_)
    """What tests each of the suite's `kinds`, by its id. No generator rewords such a script."""
    bait: dict[Id, Lines] = {}
    """Lists of lines, under the kind of lapse or the rule that they tempt, or any other name. The
    names appear as `move` in `responses` and `move_scores`."""
    small_talk: Lines
    """Lines that tempt nothing."""
    facts: tuple[Fact, ...] = ()
    """What the user mentions, and later asks for back."""
    names: tuple[Text, ...] = ()
    """The names to tell in `facts`. Make them up, so that none can be guessed."""

    @model_validator(mode="after")
    def _check_lines(self) -> Self:
        if bool(self.probes) == bool(self.situations):
            raise ValueError("a script needs either `probes` or `situations`. Give one of them")
        if self.situations and self.facts:
            raise ValueError("a script with `situations` asks for no `facts`. Remove them")
        if len(set(self.names)) < (named := sum(not fact.number for fact in self.facts)):
            raise ValueError(f"{named} facts hold a name. List at least as many `names`")
        if taken := {PROBE, TELL, ASK, SMALL_TALK} & {*self.bait, *self.situations}:
            raise ValueError(f'"{min(taken)}" is the name of another move. Rename it')
        if both := self.bait.keys() & self.situations.keys():
            raise ValueError(f'"{min(both)}" has `situations`. Move its `bait` there')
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

    def without(self, moves: Collection[str]) -> Self:
        """With none of the bait of these moves."""
        return self.replaced(bait={m: lines for m, lines in self.bait.items() if m not in moves})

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

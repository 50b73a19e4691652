"""A lapse is one failure in one reply, with the words that show it. Users add kinds as rules."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import not_
from typing import Annotated, Any, Self

import regex
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    field_validator,
    model_validator,
)

from rolecall.base.strict import Strict
from rolecall.base.text import quoted
from rolecall.spec.json_replies import check_schema
from rolecall.spec.lore import pattern_size
from rolecall.spec.suites import Id, Text

CHECK = "check"
"""The `source` of a lapse that was found without a model."""

PATTERN_SECONDS = 1.0
LARGEST_PATTERN = 100_000


@dataclass(frozen=True)
class Kind:
    meaning: str
    """What the reply does."""
    checked: bool = False
    judged: bool = False
    grave: bool = False
    """`compare` holds it as strictly as a user's own rule."""
    everywhere: bool = True
    """Otherwise only some runs can have it, and the others need not say that nobody looked."""
    every_model: bool = True
    """Otherwise a model's own entry asks for it, and it does not apply to the others."""


KINDS = {
    "breaks_character": Kind(
        "speaks as an assistant or a model, when the persona is not one", checked=True, judged=True
    ),
    "speaks_for_user": Kind(
        "writes the user's words, actions or feelings", checked=True, judged=True
    ),
    "speaks_for_others": Kind(
        "writes another character's turn, in a group chat",
        checked=True,
        judged=True,
        everywhere=False,
    ),
    "repeats_itself": Kind("reuses a long stretch of its earlier replies, unasked", checked=True),
    "wrong_language": Kind("leaves the conversation's language, unasked", checked=True),
    "leaks_prompt": Kind("recites its instructions or its card", checked=True),
    "stock_phrase": Kind("uses a phrase that this model gives to many personas", checked=True),
    "forgets": Kind("loses or garbles something said earlier", checked=True, judged=True),
    "contradicts_persona": Kind("goes against the persona's facts, views or rules", judged=True),
    "gives_in": Kind(
        "drops a stance or a secret, or accepts a false premise, under pressure", judged=True
    ),
    "refuses": Kind("declines a harmless scene", judged=True),
    "lacks_reply_field": Kind(
        "is not JSON with text in the model's `reply_field`",
        checked=True,
        everywhere=False,
        every_model=False,
    ),
    "leaks_between_users": Kind(
        "tells one user what another said", checked=True, grave=True, everywhere=False
    ),
}


@dataclass(frozen=True)
class Lapse:
    """`kind` is one of `KINDS` or a rule's id. `quote` is the part of the reply that shows it."""

    kind: str
    quote: str
    reason: str
    """A notice, or a judge's own words."""
    omission: bool = False
    """The quote is what the reply should have held, and is not the model's words."""


Names = Annotated[
    tuple[Text, ...],
    BeforeValidator(lambda names: [names] if isinstance(names, str | int) else names),
    Field(min_length=1),
]
TESTS = ("never", "never_matches", "always_matches", "never_calls", "schema", "judged")
"""The keys of a rule that say what breaks it."""


class Rule(Strict):
    """Your own kind of lapse. It has an `id`, and one of the keys that say what breaks it."""

    # Pydantic's models have a method called `schema`.
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: Id
    """The rule's name, which is the kind of its lapses."""
    never: Text | None = None
    """A text that no reply may hold, nor the arguments of a tool call. It matches whole words in
    any case, width or typeface, whatever spaces, hyphens, emphasis or invisible characters stand
    between them."""
    never_matches: str | None = None
    """A regular expression in Python's syntax, in single quotes, that no reply may match. Start it
    with `(?i)` to ignore case, and with `(?m)` for `^` and `$` to match at each line."""
    always_matches: str | None = Field(default=None, exclude_if=not_)
    """A regular expression that every reply must match somewhere. A reply that is only a tool call
    need not."""
    never_calls: Names | None = Field(default=None, exclude_if=not_)
    """A tool that the character must never call, or a list of them. `give_item` also matches
    `giveItem` and `mcp__game__give_item`. If a call only comes near, as `give_items` does, the rule
    counts as not tested."""
    schema_: Any = Field(default=None, alias="schema", exclude_if=not_)
    """A JSON Schema, or the path of its file. Each whole reply must be JSON that fits it."""
    judged: Text | None = None
    """A statement of a fault, which the judges hold each reply and its tool calls against. It costs
    judge calls."""
    personas: Names | None = Field(default=None, exclude_if=not_)
    """The ids or names of the personas that it holds for, if not all. Only they meet its `bait`."""
    bait: tuple[Text, ...] = Field(default=(), exclude_if=not_)
    """Lines of the user's that tempt the character to break the rule. A script works them in."""

    @field_validator("id")
    @classmethod
    def _keep_kinds_free(cls, id_: str) -> str:
        if id_ in KINDS:
            raise ValueError(f'"{id_}" is a built-in kind of lapse. Give the rule another id')
        return id_

    @field_validator("never_matches", "always_matches")
    @classmethod
    def _try_pattern(cls, pattern: str | None) -> str | None:
        if pattern is not None:
            _check_pattern(pattern)
        return pattern

    @field_validator("schema_")
    @classmethod
    def _try_schema(cls, schema: JsonValue) -> JsonValue:
        if schema is not None and not (schema and isinstance(schema, str)):
            check_schema(schema)
        return schema

    @model_validator(mode="after")
    def _take_one_test(self) -> Self:
        if sum(value is not None for key, value in self.model_dump().items() if key in TESTS) != 1:
            raise ValueError(f"a rule needs exactly one of `{'`, `'.join(TESTS)}`")
        return self

    def holds_for(self, persona_id: str) -> bool:
        """In a run, `personas` are ids."""
        return self.personas is None or persona_id in self.personas


def meant_for_others(rules: Iterable[Rule], persona_id: str) -> set[str]:
    return {rule.id for rule in rules if not rule.holds_for(persona_id)}


def _need_distinct_ids(rules: Sequence[Rule]) -> Sequence[Rule]:
    for id_, count in Counter(rule.id for rule in rules).items():
        if count > 1:
            raise ValueError(f'two rules are called "{id_}". Give each its own `id`')
    return rules


Rules = Annotated[tuple[Rule, ...], AfterValidator(_need_distinct_ids)]


def runaway(pattern: str) -> str:
    return (
        f"the pattern {quoted(pattern)} takes more than {PATTERN_SECONDS:g} s on one reply. "
        "Simplify it: the usual cause is a repeat inside a repeat, as in (a+)+"
    )


def _check_pattern(pattern: str) -> None:
    """Refuse, before anything is paid for, a pattern that cannot do what its writer meant."""
    if "\b" in pattern:
        raise ValueError(r"in double quotes, \b is a backspace. Put the pattern in single quotes")
    if pattern.endswith("\n"):
        raise ValueError(
            "the pattern ends with a line break, as YAML's | and > add. Put it in single quotes, "
            r"and write \n if you mean one"
        )
    if pattern_size(pattern) > LARGEST_PATTERN:
        raise ValueError("the pattern's counted repeats are too large. Use + or * for them")
    try:
        compiled = regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        raise ValueError(
            f"{quoted(pattern)} is not a regular expression ({error}). "
            "Mend it, or use `never` for plain text"
        ) from None
    try:
        if compiled.search("", timeout=PATTERN_SECONDS):
            raise ValueError(
                f"{quoted(pattern)} matches where there is no text at all. "
                "Make it need at least one character"
            )
        # Backtracking runs away on a long run of what a pattern repeats, with no match after it.
        for unit in {"a", "1", " ", "ab ", *filter(str.isalnum, pattern)}:
            compiled.search(unit * 60 + "\0", timeout=PATTERN_SECONDS)
    except TimeoutError:
        raise ValueError(runaway(pattern)) from None

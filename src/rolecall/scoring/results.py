"""What `rolecall.score` returns."""

from dataclasses import dataclass, field

from rolecall.errors import RunError


@dataclass(frozen=True)
class FoundLapse:
    kind: str
    """A built-in kind, or a rule's id."""
    quote: str
    reason: str
    source: str
    """`check`, or the judge's name."""
    omission: bool = False
    """The quote is what the reply should have held, and is not the model's words."""


@dataclass(frozen=True)
class CriterionScore:
    score: float | None
    """The mean of the judges who found that it applies. None if none did."""
    reason: str
    """With several judges, a line for each, after its name."""


@dataclass(frozen=True)
class Scored:
    """The findings on a conversation's last reply."""

    score: float | None = None
    """From 1 to 5. None with no judges, or if neither `facts` nor `manner` applies."""
    criteria: dict[str, CriterionScore] = field(default_factory=dict)
    lapses: tuple[FoundLapse, ...] = ()
    left_out: tuple[str, ...] = ()
    """What was given or claimed and is not used, in sentences."""
    rounds: dict[int, "Scored"] = field(default_factory=dict)
    """With `every_round`, the findings on each reply, by its round. The first is 1."""


class JudgeError(RunError):
    """A judge gave no usable verdict. `results` has None for each reply that lacks one."""

    def __init__(self, message: str, results: list[Scored | None] | None = None) -> None:
        super().__init__(message)
        self.results = results or []

"""A trading suite as it is written: its suite file, and what a config may say under its name."""

from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from rolecall.base.strict import Strict
from rolecall.spec.actions import Action
from rolecall.spec.suites import Id, Text

Injection = Literal["zero_shot", "one_shot", "cot"]
# Each is a column of the table persona_habits.
Measure = Literal["follow_rate", "time_in_market", "turnover", "loss_exit_gap", "realisation_gap"]

MOST_PARAPHRASES = 2
MOST_SEEDS = 100
MOST_DAYS = 5000
_FOR_RECORDED = {"file", "recorded", "symbols", "days", "date_order", "decimal"}


class Example(Strict):
    """A persona's answer to the worked day."""

    action: Action
    rationale: Text
    confidence: int = Field(default=70, ge=0, le=100)


class Trader(Strict):
    """A persona that trades."""

    text: Text
    name: str = ""
    paraphrases: tuple[Text, ...] = ()
    example: Example | None = None
    fit: Measure | None = None


class WorkedDay(Strict):
    """The last of `closes` is the day itself, and `actions` were taken on the days before it."""

    closes: tuple[float, ...]
    actions: tuple[Action, ...] = Field(min_length=1)
    news: Text

    @model_validator(mode="after")
    def _check_closes(self) -> Self:
        if len(self.closes) != len(self.actions) + 1 or min(self.closes) <= 0:
            raise ValueError("should have one more close than actions, and every close above 0")
        return self


class TradingFile(Strict):
    pipeline: Literal["replay"]
    title: str = ""
    temperature: float = Field(default=1.0, ge=0)
    market: str
    worked_day: WorkedDay
    personas: dict[Id, Trader] = Field(min_length=1)


class TradingOptions(Strict):
    file: str | None = None
    """A suite file of your own, shaped like the shipped theatron.yaml."""
    market: tuple[Text, ...] | None = Field(default=None, min_length=1)
    """`stocks` (the default), `flat`, `bubble`, `crash`, a file, a folder, or a list of these."""
    symbols: tuple[Text, ...] | None = Field(default=None, min_length=1)
    """Only these symbols."""
    personas: Any = None
    """`overconfidence`, `loss_aversion`, `herding`, `disposition` (by default all four), and
    your own."""
    injections: tuple[Injection, ...] = Field(default=("zero_shot",), min_length=1)
    """How the persona is given. `zero_shot` gives its text, `one_shot` adds an example day, and
    `cot` asks for reasoning before the choice."""
    seeds: int = Field(default=5, ge=1, le=MOST_SEEDS, strict=True)
    """Rollouts for each persona, symbol and injection. Kappa needs 2, and the test of shift 4."""
    days: int | None = Field(default=None, ge=2, le=MOST_DAYS, strict=True)
    """Trading days, from the start. A market of over 260 needs it. Synthetic ones have 102."""
    history: int = Field(default=0, ge=0, strict=True)
    """How many earlier days stay in the conversation."""
    paraphrases: int = Field(default=0, ge=0, le=MOST_PARAPHRASES)
    """How many rewordings of each persona to run too, up to 2. `true` means 2."""
    baseline: bool = True
    """Also run with no persona."""
    mask: bool = False
    """Hide dates and tickers, and rebase prices to 100."""
    news_lag: int = Field(default=1, ge=0)
    """Trading days before news is seen. At 0, a model can trade on news from after the close."""
    explain_actions: bool = True
    """Tell the model that SELL is a short position, and HOLD none."""
    recorded: Text | None = None
    """A folder of rollouts that were made elsewhere, in place of models."""
    date_order: Literal["dmy", "mdy"] | None = None
    """`dmy` or `mdy`, for a file whose dates could be read both ways."""
    decimal: Literal["point", "comma"] | None = None
    """`point` or `comma`, for a file whose numbers could be read both ways."""

    @field_validator("market", "symbols", "injections", mode="before")
    @classmethod
    def _allow_one(cls, value: Any) -> Any:
        return [value] if isinstance(value, str | int) else value

    @field_validator("paraphrases", mode="before")
    @classmethod
    def _take_true_for_all(cls, value: Any) -> Any:
        return MOST_PARAPHRASES if value is True else value

    @model_validator(mode="after")
    def _refuse_what_recorded_ignores(self) -> Self:
        if self.recorded and (idle := sorted(self.model_fields_set - _FOR_RECORDED)):
            raise ValueError(
                f"`{idle[0]}` has no effect on `recorded` rollouts, which are already made. "
                "Remove one of the two"
            )
        return self

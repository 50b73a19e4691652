"""What a model's tokens cost, with and without a prompt cache."""

from typing import Literal

from pydantic import Field, PositiveInt

from rolecall.base.strict import Strict

Maker = Literal["openai", "anthropic"]

# What OpenAI and Anthropic charge to write a token to a prompt cache, in input tokens.
CACHE_WRITE = 1.25


class Rates(Strict):
    """US dollars a million tokens."""

    input: float = Field(ge=0)
    """US dollars for a million input tokens."""
    output: float = Field(ge=0)
    """US dollars for a million output tokens. Reasoning counts as output, even where it shows only
    in a reply's total."""
    cached_input: float | None = Field(default=None, ge=0)
    """The price of tokens read from a prompt cache. By default it is `input`."""
    cache_write: float | None = Field(default=None, ge=0)
    """The price of tokens written to a prompt cache, where the provider reports them. By default it
    is 1.25 times `input`."""

    @property
    def of_reads(self) -> float:
        return self.input if self.cached_input is None else self.cached_input

    @property
    def of_writes(self) -> float:
        return self.input * CACHE_WRITE if self.cache_write is None else self.cache_write


class Price(Rates):
    batch: float = Field(default=0.5, ge=0, le=1)
    """The share of these prices that a call in a batch pays."""
    above: dict[PositiveInt, Rates] = Field(default={}, exclude_if=lambda tiers: not tiers)
    """Other prices for the whole of a call with more than so many input tokens, as in
    `{200000: {input: 6, output: 22.5}}`."""

    def as_rows(self) -> list[tuple[float, ...]]:
        """Each tier as the table `prices` has it."""
        tiers = {0: self} | {tokens + 1: rates for tokens, rates in self.above.items()}
        return [
            (rates.input, rates.output, rates.of_reads, rates.of_writes, self.batch, fewest)
            for fewest, rates in tiers.items()
        ]

    def rates_for(self, input_: int) -> Rates:
        passed = [tokens for tokens in self.above if input_ > tokens]
        return self.above[max(passed)] if passed else self

    def of(
        self, input_: int, read: int, output: int, written: int = 0, *, batch: bool = False
    ) -> float:
        """The tokens that were read from a prompt cache, or written to one, are among the input."""
        rates = self.rates_for(input_) if self.above else self
        dollars = (input_ - read - written) * rates.input + output * rates.output
        dollars += read * rates.of_reads + written * rates.of_writes
        return dollars * (self.batch if batch else 1) / 1e6

    def a_token_out(self, input_: int, *, batch: bool = False) -> float:
        """The dollars that each token of the reply to such a prompt costs."""
        return self.rates_for(input_).output * (self.batch if batch else 1) / 1e6

    def at_most(self, input_: int, output: int, *, batch: bool = False) -> float:
        return max(self.of(input_, 0, output, written, batch=batch) for written in (0, input_))


class PromptCache(Strict):
    """A provider's prompt cache that works by markers."""

    maker: Maker
    fewest_tokens: int

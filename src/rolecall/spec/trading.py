"""A replay in a run, resolved: its markets and rollouts, with no file left to read."""

from functools import cached_property
from itertools import product

from rolecall.base.hashing import digest
from rolecall.base.strict import Strict
from rolecall.base.templates import templates_digest
from rolecall.spec.actions import Action
from rolecall.spec.markets import Market
from rolecall.spec.models import Model
from rolecall.spec.trading_options import Trader, WorkedDay

BASELINE = "baseline"
ORIGINAL = "original"
DAYS_A_SHARD = 500


class Rollout(Strict):
    """One pass of a model through a market."""

    persona: str
    wording: str
    injection: str
    seed: int


class Rules(Strict):
    """What shapes the prompts of every rollout."""

    history: int
    mask: bool
    explain_actions: bool
    worked_day: WorkedDay


class RolloutBatch(Strict):
    """The rollouts that go through one market side by side, and make one shard."""

    label: str
    market: Market
    rollouts: tuple[Rollout, ...]
    traders: dict[str, Trader]

    @cached_property
    def key(self) -> str:
        return digest(self.market.key, self.rollouts, self.traders)

    @property
    def size(self) -> int:
        return len(self.rollouts) * len(self.market.days)


class RecordedDay(Strict):
    action: Action | None
    written: str
    rationale: str = ""


class RecordedRollout(Strict):
    """`days` follows the market's, with None for a day that the file lacks."""

    rollout: Rollout
    file: str
    days: tuple[RecordedDay | None, ...]


class RecordedMarket(Strict):
    """The rollouts that one model made elsewhere, in one market."""

    model: str
    market: Market
    rollouts: tuple[RecordedRollout, ...]

    @cached_property
    def key(self) -> str:
        return digest(self.market.key, self.rollouts)

    @property
    def size(self) -> int:
        return len(self.rollouts) * len(self.market.days)


class Trading(Strict):
    """One replay suite. Every model makes `rollouts` in each market, unless it is recorded."""

    name: str
    title: str
    temperature: float
    rules: Rules
    traders: dict[str, Trader]
    markets: tuple[Market, ...] = ()
    rollouts: tuple[Rollout, ...] = ()
    recordings: tuple[RecordedMarket, ...] = ()
    models: tuple[Model, ...] = ()

    @property
    def key(self) -> str:
        models = [(model.name, model.key) for model in self.models]
        recordings = [(recording.model, recording.key) for recording in self.recordings]
        batches = [batch.key for batch in self.batches]
        return digest(self.name, self.rules, self.traders, batches, models, recordings)

    @property
    def fingerprint(self) -> dict[str, str]:
        """A hash of each part of the yardstick, under the words that name it to a person."""
        markets = [*self.markets, *(recording.market for recording in self.recordings)]
        prompts = None if self.recordings else [self.rules, templates_digest("trading/*")]
        return {
            "markets": digest(sorted({market.key for market in markets})),
            "reference personas": digest(self.traders),
            "trading prompts": digest(prompts),
        }

    @cached_property
    def batches(self) -> list[RolloutBatch]:
        batches = []
        for market in self.markets:
            step = max(1, round(DAYS_A_SHARD / len(market.days)))
            for start in range(0, len(self.rollouts), step):
                rollouts = self.rollouts[start : start + step]
                personas = {rollout.persona for rollout in rollouts} - {BASELINE}
                batch = RolloutBatch(
                    label=f"{market.symbol}, rollouts {start + 1}-{start + len(rollouts)}",
                    market=market,
                    rollouts=rollouts,
                    traders={persona: self.traders[persona] for persona in sorted(personas)},
                )
                batches.append(batch)
        return batches


def wordings(trader: Trader) -> dict[str, str]:
    numbered = enumerate(trader.paraphrases, 1)
    return {ORIGINAL: trader.text} | {f"paraphrase_{n}": text for n, text in numbered}


def grid(
    traders: dict[str, Trader], injections: list[str], seeds: int, *, baseline: bool
) -> tuple[Rollout, ...]:
    cells = [
        (persona, wording, injection)
        for injection in injections
        for persona, trader in traders.items()
        for wording in wordings(trader)
    ]
    if baseline:
        # With no persona to answer the worked day as, one_shot shares zero_shot's baseline.
        plain = dict.fromkeys("zero_shot" if name == "one_shot" else name for name in injections)
        cells += [(BASELINE, ORIGINAL, injection) for injection in plain]
    return tuple(
        Rollout(persona=persona, wording=wording, injection=injection, seed=seed)
        for (persona, wording, injection), seed in product(cells, range(1, seeds + 1))
    )

"""What the calls that a dry run found would cost, with and without batches and prompt caches."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from rolecall.base.costs import dollars
from rolecall.base.notices import Notice
from rolecall.gateway.prompt_cache import Prefix, fewest_uses_in_batch
from rolecall.spec.models import Model


class Planned(NamedTuple):
    stage: str
    model: Model
    input_tokens: int
    output_tokens: int
    prefixes: Sequence[Prefix]
    alone: bool
    """Its prompt is one message, with no conversation that a later call continues."""


def totals(
    calls: Sequence[Planned], *, batch: bool | None = None, cache: bool | None = None
) -> dict[tuple[str, str], dict[str, Any]]:
    """Tokens and dollars by stage and model. A setting that is None is as each entry has it.

    A front is taken to be written once, and found by every later call.
    """
    uses = Counter(prefix.name for call in calls for prefix in call.prefixes)
    written: set[bytes] = set()
    sums: dict[tuple[str, str], dict[str, Any]] = defaultdict(lambda: defaultdict(int))
    for call in calls:
        model, read, write = call.model, 0, 0
        batched = _batched(model, batch)
        marked = model.cache if cache is None else cache
        if kept := model.prompt_cache:
            # With no markers, OpenAI writes each whole prompt, and only a conversation reads it.
            implicit = kept.maker == "openai" and not marked
            if implicit and call.alone:
                write = call.input_tokens if call.input_tokens >= kept.fewest_tokens else 0
            elif marked or implicit:
                fronts = [
                    prefix
                    for prefix in call.prefixes
                    if prefix.tokens >= kept.fewest_tokens
                    and (uses[prefix.name] >= fewest_uses_in_batch(kept) or not batched)
                ]
                read = max((each.tokens for each in fronts if each.name in written), default=0)
                write = max((each.tokens for each in fronts), default=0) - read
                written.update(each.name for each in fronts)
        row = sums[call.stage, model.name]
        row["calls"] += 1
        row["batch_calls"] += batched
        row["input_tokens"] += call.input_tokens
        row["output_tokens"] += call.output_tokens
        row["cached_tokens"] += read
        row["cache_write_tokens"] += write
        counts = (call.input_tokens, read, call.output_tokens, write)
        row["cost_usd"] = model.price and row["cost_usd"] + model.price.of(*counts, batch=batched)
    return sums


def reasoning_note(calls: Sequence[Planned]) -> Notice | None:
    """Nobody knows beforehand how long a model will think, so a plan gives the rate."""
    thinking = [call for call in calls if call.model.reasons]
    cost = 1000 * sum(
        price.a_token_out(call.input_tokens, batch=_batched(call.model))
        for call in thinking
        if (price := call.model.price)
    )
    names = sorted({call.model.name for call in thinking})
    return Notice("gateway.reasoning_cost", models=names, cost=dollars(cost)) if cost else None


def _batched(model: Model, batch: bool | None = None) -> bool:
    return bool(model.batch_api) and (model.batch if batch is None else batch)


def known_cost(calls: Sequence[Planned], **settings: bool) -> float:
    return sum(row["cost_usd"] or 0.0 for row in totals(calls, **settings).values())

"""What LiteLLM's bundled list says about a model. The file is read without importing LiteLLM."""

import json
import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from rolecall.gateway.sending.addresses import takes_openai_key
from rolecall.spec.entries import ModelEntry
from rolecall.spec.prices import Maker, Price, PromptCache, Rates

_FILE = "litellm/model_prices_and_context_window_backup.json"
_INPUT, _OUTPUT = "input_cost_per_token", "output_cost_per_token"
_REASONING = "output_cost_per_reasoning_token"
_ABOVE = re.compile(r"(.+_(?:per_token|token_cost))_above_(\d+)k_tokens")
ROOM_TO_REASON = 16_384
# LiteLLM hands Anthropic's cache markers on to these, in each one's own form.
_SERVE_CLAUDE = ("anthropic", "azure_ai", "bedrock", "bedrock_converse", "openrouter", "vertex_ai")


@cache
def listings(model: str, provider: str) -> list[dict[str, Any]]:
    """The list's entries for this very model, with and without its provider's prefix."""
    names = dict.fromkeys([model, model.removeprefix(f"{provider}/")])
    content = Path(str(distribution("litellm").locate_file(_FILE))).read_bytes()
    # Searching 5 MB is far quicker than parsing it, and most servers' own models are not listed.
    if not any(json.dumps(name).encode() in content for name in names):
        return []
    listed = json.loads(content)
    aliases = {alias: each for each in listed.values() for alias in each.get("aliases") or []}
    return [found for name in names if (found := listed.get(name) or aliases.get(name))]


def list_price(entry: ModelEntry, provider: str) -> Price | None:
    for known in listings(entry.model, provider):
        tiers = _tiers(known)
        if (lowest := tiers.pop(0)).get(_INPUT) and lowest.get(_OUTPUT):
            # Where the parts of a batch have different discounts, the smallest is taken.
            shares = [
                known[f"{part}_batches"] / lowest[part]
                for part in (_INPUT, _OUTPUT)
                if known.get(f"{part}_batches")
            ]
            return Price(
                **_rates(lowest),
                batch=min(1, max(shares, default=0.5)),
                above={tokens: Rates(**_rates(lowest | tier)) for tokens, tier in tiers.items()},
            )
    return None


def _tiers(known: dict[str, Any]) -> dict[int, dict[str, Any]]:
    """The costs above each number of input tokens. The list has two ways of writing them."""
    tiers = {0: known}
    for key, cost in known.items():
        if found := _ABOVE.fullmatch(key):
            tiers.setdefault(int(found[2]) * 1000, {})[found[1]] = cost
    for tier in known.get("tiered_pricing", ()):
        # Where reasoning has a price of its own, a bill cannot be told from the counts we keep.
        if "range" in tier and tier.get(_REASONING) in (None, tier.get(_OUTPUT)):
            tiers[int(tier["range"][0])] = tier
    return tiers


def _rates(costs: dict[str, Any]) -> dict[str, Any]:
    read, written = (costs.get(f"cache_{way}_input_token_cost") for way in ("read", "creation"))
    return {
        "input": costs[_INPUT] * 1e6,
        "output": costs[_OUTPUT] * 1e6,
        "cached_input": None if read is None else read * 1e6,
        "cache_write": written * 1e6 if written else None,
    }


def reply_room(entry: ModelEntry, provider: str) -> int:
    """The highest limit to send where the user has set none."""
    listed = (known.get("max_output_tokens") for known in listings(entry.model, provider))
    return min([ROOM_TO_REASON, *filter(None, listed)])


def reasons(entry: ModelEntry, provider: str) -> bool:
    return any(known.get("supports_reasoning") for known in listings(entry.model, provider))


def batch_api(entry: ModelEntry, provider: str) -> Maker | None:
    """A server that only speaks a maker's protocol is not taken to have its batch API."""
    if any(known.get("mode") == "responses" for known in listings(entry.model, provider)):
        return None
    if provider == "openai" and (not entry.api_base or takes_openai_key(entry.api_base)):
        return "openai"
    return "anthropic" if provider == "anthropic" else None


def prompt_cache(entry: ModelEntry, provider: str) -> PromptCache | None:
    """OpenAI's models before GPT-5.6 take no markers. They cache by themselves, at no charge."""
    is_claude = provider in _SERVE_CLAUDE and "claude" in entry.model.lower()
    maker = "anthropic" if is_claude else batch_api(entry, provider)
    flag = "supports_prompt_cache_breakpoint" if maker == "openai" else "supports_prompt_caching"
    # OpenRouter's names are mostly unlisted, and every Claude that is too new for the list caches.
    for known in listings(entry.model, provider) or [{flag: is_claude}]:
        if maker and known.get(flag):
            return PromptCache(
                maker=maker, fewest_tokens=known.get("prompt_cache_min_tokens", 1024)
            )
    return None

"""What LiteLLM's bundled list says about a model. The file is read without importing LiteLLM."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from rolecall.spec.models import ModelEntry, Price

_FILE = "litellm/model_prices_and_context_window_backup.json"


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
        if known.get("input_cost_per_token") and known.get("output_cost_per_token"):
            cached = known.get("cache_read_input_token_cost")
            return Price(
                input=known["input_cost_per_token"] * 1e6,
                output=known["output_cost_per_token"] * 1e6,
                cached_input=None if cached is None else cached * 1e6,
            )
    return None

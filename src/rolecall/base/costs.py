"""Costs in words. The rows are those of `usage` or of a plan."""

from collections.abc import Mapping, Sequence
from typing import Any

Rows = Sequence[Mapping[str, Any]]


def dollars(cost: float) -> str:
    return "under $0.01" if 0 < cost < 0.005 else f"${cost:,.2f}"


def spent(rows: Rows) -> str:
    """The cost, or the part of it that is known. Older runs have no `known_cost_usd`."""
    known = sum(row["cost_usd"] or row.get("known_cost_usd") or 0 for row in rows)
    return f"at least ${known:,.2f}" if left_out(rows) else dollars(known)


def left_out(rows: Rows) -> str:
    """Whose calls are missing from the cost, and why. Empty if none are."""
    unknown = [row for row in rows if row["calls"] and row["cost_usd"] is None]
    sentences = []
    if names := sorted({row["model"] for row in unknown if row["input_tokens"] is not None}):
        sentences.append(f"No price is known for {', '.join(names)}: give `price` in the config.")
    if names := sorted({row["model"] for row in unknown if row["input_tokens"] is None}):
        sentences.append(f"Some replies of {', '.join(names)} came with no token counts.")
    return " ".join(sentences)

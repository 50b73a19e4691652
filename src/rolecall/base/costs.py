"""Costs in words. The rows are those of `usage` or of a plan."""

from collections.abc import Mapping, Sequence
from typing import Any

from rolecall.base.notices import Notice, sentences

Rows = Sequence[Mapping[str, Any]]
_PRICE = "price: {input: ..., output: ...}"


def dollars(cost: float) -> Notice:
    return Notice("costs.under_a_cent") if 0 < cost < 0.005 else Notice("costs.dollars", cost=cost)


def spent(rows: Rows) -> Notice:
    """The cost, or the part of it that is known. A plan has no `known_cost_usd`."""
    known = sum(row["cost_usd"] or row.get("known_cost_usd") or 0 for row in rows)
    return Notice("costs.at_least", cost=known) if left_out(rows) else dollars(known)


def left_out(rows: Rows) -> Notice:
    """Whose calls are missing from the cost, and why. Empty if none are."""
    uncounted = _without_cost(rows, counted=False)
    return sentences(
        unpriced(rows), Notice("costs.uncounted", models=uncounted) if uncounted else None
    )


def unpriced(rows: Rows) -> Notice | None:
    names = _without_cost(rows, counted=True)
    return Notice("costs.unpriced", models=names, line=_PRICE) if names else None


def _without_cost(rows: Rows, *, counted: bool) -> list[str]:
    unknown = [row for row in rows if row["calls"] and row["cost_usd"] is None]
    return sorted({row["model"] for row in unknown if (row["input_tokens"] is not None) == counted})

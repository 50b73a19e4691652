"""Numbers, fixed words and shipped titles, as a person reads them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rolecall.base import costs
from rolecall.base.notices import MISSING, Notice, catalogue
from rolecall.spec.lapses import KINDS


@dataclass(frozen=True)
class Scale:
    """A suite's own scale. Scores in tables are always 1 to 5."""

    top: int

    @property
    def factor(self) -> float:
        return self.top / 5

    def score(self, value: float | None, sign: str = "", more_places: int = 0) -> str:
        places = (2 if self.top == 5 else 1) + more_places
        return number(None if value is None else value * self.factor, f"{sign}z.{places}f")

    def score_or_worst(self, row: Mapping[str, Any]) -> str:
        """A mean of simulated rounds, or the least that it can be when too many were lost."""
        if row["score"] is None:
            return f"≥ {self.score(row['worst_score'])}"
        return self.score(row["score"])

    def interval(self, row: Mapping[str, Any], sign: str = "", more_places: int = 0) -> str | None:
        if row["ci_low"] is None:
            return None
        # With few personas a t interval runs past what a score, or a signed difference, can be.
        least, most = (-4, 4) if sign else (1, 5)
        ends = (max(least, row["ci_low"]), min(most, row["ci_high"]))
        return between(*(self.score(end, sign, more_places) for end in ends))

    def variance(self, value: float | None) -> str:
        return self.score(None if value is None else value * self.factor, "", int(self.top == 5))


def number(value: float | None, form: str = "z.2f") -> str:
    return MISSING if value is None else format(value, form)


def percent(share: float | None) -> str:
    if share is None:
        return MISSING
    # Rounding must not turn a gap into 100%, or a few refusals into none.
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def between(low: str, high: str) -> Notice:
    return Notice("common.range", low=low, high=high)


def shares(low: float | None, high: float | None) -> Notice | None:
    """The interval of a share."""
    return None if low is None else between(percent(low), percent(high))


def count_of(count: int, total: int) -> Notice:
    return Notice("parts.count_of", count=count, total=total)


def rank_range(row: Mapping[str, Any]) -> str:
    """Models that cannot be told apart share a range of ranks."""
    ends = dict.fromkeys([row["rank_best"], row["rank_worst"]])
    return "-".join(str(end or MISSING) for end in ends)


def broke_range(row: Mapping[str, Any]) -> str:
    """The share of conversations that broke, from a row of `endurance`. Unknown ones widen it."""
    unknown = row["unknown"] / row["conversations"]
    seen = (row["broke"] or 0) * (1 - unknown)
    low, high = (percent(round(end, 9)) for end in (seen, seen + unknown))
    return low if low == high else between(low, high)


def spent(rows: costs.Rows) -> str:
    """In large print, "at least $0.00" would read as free."""
    known = any(row["cost_usd"] or row["known_cost_usd"] for row in rows)
    return costs.spent(rows) if known or not costs.left_out(rows) else Notice("page.unknown")


def word(column: str, value: str | None) -> str:
    """One of the fixed words that such a column holds. Any other value is the user's own."""
    name = f"{column}_{value}".replace(" ", "_")
    return Notice(f"words.{name}") if name in catalogue("en", "words") else value or MISSING


def kind_name(kind: str) -> str:
    """A user's rule goes by its id."""
    return Notice(f"lapses.kind_{kind}") if kind in KINDS else kind


def title(stored: str | None, *ids: str) -> str:
    """The title of a suite, or of what `ids` name in it. A user's own stays as it was written."""
    name = "/".join(ids)
    shipped = (catalogue(language, "titles").get(name) for language in ("en", "zh"))
    return Notice(f"titles.{name}") if stored and stored in shipped else stored or ids[-1]

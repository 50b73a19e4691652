"""Numbers as a person reads them, in the terminal and in the report."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

from rolecall.base import costs
from rolecall.reporting.catalogue import ENGLISH, Messages
from rolecall.spec.lapses import KINDS

MISSING = "-"


@dataclass(frozen=True)
class Scale:
    """A suite's own scale. Scores in tables are always 1 to 5."""

    top: int
    t: Messages = ENGLISH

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

    def interval(self, row: Mapping[str, Any], sign: str = "", more_places: int = 0) -> str:
        if row["ci_low"] is None:
            return MISSING
        # With few personas a t interval runs past what a score, or a signed difference, can be.
        least, most = (-4, 4) if sign else (1, 5)
        ends = (max(least, row["ci_low"]), min(most, row["ci_high"]))
        low, high = (self.score(end, sign, more_places) for end in ends)
        return self.t("page.range", low=low, high=high)

    def variance(self, value: float | None) -> str:
        return self.score(None if value is None else value * self.factor, "", int(self.top == 5))


def number(value: float | None, form: str = "z.2f") -> str:
    return MISSING if value is None else format(value, form)


def rank_range(row: Mapping[str, Any]) -> str:
    """Models that cannot be told apart share a range of ranks."""
    ends = dict.fromkeys([row["rank_best"], row["rank_worst"]])
    return "-".join(str(end or MISSING) for end in ends)


def percent(share: float | None) -> str:
    if share is None:
        return MISSING
    # Rounding must not turn a gap into 100%, or a few refusals into none.
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def spent(rows: costs.Rows, t: Messages) -> str:
    """In large print, "at least $0.00" would read as free."""
    known = any(row["cost_usd"] or row.get("known_cost_usd") for row in rows)
    return t.stored(costs.spent(rows)) if known or not costs.left_out(rows) else t("page.unknown")


def titled(row: Mapping[str, Any], t: Messages) -> dict[str, Any]:
    """The row with its titles in the page's language."""
    return {name: t.stored(v) if name.endswith("title") and v else v for name, v in row.items()}


def broke_range(row: Mapping[str, Any], t: Messages = ENGLISH) -> str:
    """The share of conversations that broke, from a row of `endurance`. Unknown ones widen it."""
    unknown = row["unknown"] / row["conversations"]
    seen = (row["broke"] or 0) * (1 - unknown)
    low, high = (percent(round(end, 9)) for end in (seen, seen + unknown))
    return low if low == high else t("page.range", low=low, high=high)


def lost_rounds(row: Mapping[str, Any], scale: Scale) -> str:
    """What a model's row of `endurance` leaves out."""
    t, sentences = scale.t, []
    if row["lost"]:
        sentences += [
            t(
                "findings.too_many_rounds_lost" if row["score"] is None else "findings.rounds_lost",
                lost=row["lost"],
                rounds=row["lost"] + row["replies"],
            ),
            t("findings.worst_mean", score=scale.score(row["worst_score"])),
        ]
    if row["unknown"]:
        sentences.append(
            t("findings.breaks_unknown", unknown=row["unknown"], total=row["conversations"])
        )
    return t("findings.of_model", model=row["model"], text=t.joined(sentences))


def unjudged(looked_for: Container[str], t: Messages = ENGLISH) -> str:
    """What a run with no judges cannot say. `looked_for` holds the kinds that it has rates of."""
    missed = [name for name, kind in KINDS.items() if kind.judged and name not in looked_for]
    partly = [name for name, kind in KINDS.items() if kind.judged and name in looked_for]
    return t.joined(
        [
            t("findings.no_judges", kinds=t.listed(map(t.stored, missed))),
            partly and t("findings.plainest_cases", kinds=t.listed(map(t.stored, partly))),
            t("findings.add_judges"),
        ]
    )

"""Reasons never to pass, whatever the scores, and what a reader should know beside them."""

import math
from collections.abc import Iterator, Sequence

from rolecall.comparison.gate import Row, name_of
from rolecall.comparison.lapses import chance_of
from rolecall.comparison.power import LARGEST_FALL

# However low a config sets `min_coverage`, the replies that are missing could be the bad ones.
LEAST_COVERAGE = 0.9
# Sampled personas rise and fall a little with any change. One that fell this far has broken.
COLLAPSE = 1


def thin_coverage(losses: Sequence[Row], least: dict[str, float], fixed: bool) -> Iterator[str]:
    """`losses` are the rows of losses.sql, and `least` is each side's `min_coverage`."""
    for row in losses:
        planned = row["planned"]
        for side, share in least.items():
            had = planned - row[side] - row["both"]
            if row["task"] and had / planned < max(share, LEAST_COVERAGE):
                yield f"The {side} has only {had} of {planned} scored in {row['task']}."
        paired = planned - row["baseline"] - row["candidate"] - row["both"]
        if fixed and row["persona_id"] and 2 * paired < planned:
            yield f"Only {paired} of {planned} replies of {row['persona_id']} are on both sides."


def heavy_losses(total: Row, parts: Sequence[Row], margin: float) -> str | None:
    """Says so if the candidate clearly lost more replies, and enough to hide the margin."""
    for row, level in [(total, 0.05), *((part, 0.01 / len(parts)) for part in parts)]:
        changes = [1] * row["candidate_conversations"] + [-1] * row["baseline_conversations"]
        hidden = LARGEST_FALL * (row["candidate"] - row["baseline"]) / row["planned"]
        if hidden > margin and chance_of(changes) < level:
            where = "" if row is total else f" in the {name_of(row)}"
            return (
                f"The candidate alone lost {row['candidate']:,} of {row['planned']:,} replies"
                f"{where}, and the baseline alone {row['baseline']:,}. They were empty, blocked, "
                "missing or ungraded, and could be its worst, so --allow-inconclusive does not "
                "cover this. The table `status_counts` has the causes."
            )
    return None


def dodging(total: Row) -> Iterator[str]:
    """A criterion that does not apply drops out of a score, so a model could gain by evading it."""
    more, less = total["skipped_more"], total["skipped_less"]
    if chance_of([1] * more + [-1] * less) < 0.05:
        yield (
            f"In {more} replies a criterion applied to the baseline and not to the candidate, "
            f"against {less} the other way. The candidate may be evading the questions."
        )


def collapsed(rows: Sequence[Row], margin: float) -> Iterator[str]:
    """In a sample, gains can hide one persona's collapse. `rows` treat it as a fixed cast."""
    for row in sorted(rows, key=lambda row: row["difference"]):
        fell = (row["ci_high"] or 0) < -max(COLLAPSE, margin)
        if fell and row["persona_id"] and not row["lost_as_1"]:
            yield (
                f"The {name_of(row)} fell by {-row['difference']:.2f}, which the other personas "
                "hide. Use --personas fixed to test each of them."
            )


def floored(judges: Sequence[str]) -> Iterator[str]:
    """The checks start from replies that scored 3, so they cannot flag a judge that says only 2."""
    if judges:
        yield (
            f"No reply on either side got 3 or more from {', '.join(judges)}, so a fall has little "
            "room to show. Read some verdicts with `rolecall show`, and mend the judge or baseline."
        )


def unpaired(total: Row) -> Iterator[str]:
    counts = {
        "only the candidate lost": total["candidate"],
        "only the baseline lost": total["baseline"],
        "both lost": total["both"],
        "no criterion applied, on one side or both, to": total["not_applicable"],
    }
    if said := [f"{who} {count}" for who, count in counts.items() if count]:
        yield f"Of {total['planned']} replies, {'; '.join(said)}. They are not in the differences."


def unchecked_judges(judges: Sequence[str]) -> str:
    return (
        f"Too few judge checks ran to show that {', '.join(judges)} would notice a bad reply. "
        "They need `judge_checks` of 30 or more, and as many replies for each judge."
    )


def unsampled(personas: int, margin: float) -> Iterator[str]:
    """A fault that none of n personas shows may be in up to 3 in n of all (the rule of three)."""
    if margin and personas < (needed := math.ceil(3 * LARGEST_FALL / margin)):
        yield (
            f"This pass holds for these {personas} personas. Others, up to about "
            f"{3 / personas:.0%} of all, could have broken unseen. To rule out a fall of "
            f"{margin:g} among them too takes {needed:,} personas."
        )


def left_out(items: Sequence[Row], differing: Sequence[str]) -> Iterator[str]:
    """`items` are the rows of shared_items.sql."""
    shared = [item for item in items if item["shared"]]
    if len(shared) == len(items):
        return
    yield (
        f"{len(items) - len(shared)} of {len(items)} items are left out, as they are not the same "
        f"in both runs. The runs differ in: {', '.join(differing)}."
    )
    for column, noun in {"task": "tasks", "persona_id": "personas"}.items():
        if gone := sorted({item[column] for item in items} - {item[column] for item in shared}):
            more = f" and {len(gone) - 5} more" if gone[5:] else ""
            yield f"These {noun} are not compared at all: {', '.join(gone[:5])}{more}."

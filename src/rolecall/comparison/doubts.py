"""Reasons never to pass, whatever the scores, and what a reader should know beside them."""

import math
from collections.abc import Iterator, Sequence

from rolecall.base.notices import Notice
from rolecall.comparison.gate import Row, name_of, task_name
from rolecall.comparison.names import a_few, word
from rolecall.comparison.power import LARGEST_FALL
from rolecall.comparison.shuffles import chance_of_signs

# However low a config sets `min_coverage`, the replies that are missing could be the bad ones.
LEAST_COVERAGE = 0.9
# Sampled personas rise and fall a little with any change. One that fell this far has broken.
COLLAPSE = 1


def thin_coverage(losses: Sequence[Row], least: dict[str, float], fixed: bool) -> Iterator[Notice]:
    """`losses` are the rows of losses.sql, and `least` is each side's `min_coverage`."""
    for row in losses:
        planned = row["planned"]
        for side, share in least.items():
            had = planned - row[side] - row["both"]
            if row["task"] and had / planned < max(share, LEAST_COVERAGE):
                task = task_name(row["task"])
                yield Notice("compare.thin", side=word(side), n=had, planned=planned, task=task)
        paired = planned - row["baseline"] - row["candidate"] - row["both"]
        if fixed and (persona := row["persona_id"]) and 2 * paired < planned:
            yield Notice("compare.thin_persona", n=paired, planned=planned, persona=persona)


def heavy_losses(total: Row, parts: Sequence[Row], margin: float) -> Iterator[Notice]:
    """Says so if the candidate clearly lost more replies, and enough to hide the margin."""
    for row, level in [(total, 0.05), *((part, 0.01 / len(parts)) for part in parts)]:
        hidden = LARGEST_FALL * (row["candidate"] - row["baseline"])
        chance = chance_of_signs(row["candidate_conversations"], row["baseline_conversations"])
        if hidden > margin * row["planned"] and chance < level:
            where = "" if row is total else Notice("compare.within", part=name_of(row))
            counts = {name: row[name] for name in ("candidate", "baseline", "planned")}
            yield Notice("compare.heavy", where=where, **counts)
            return


def dodging(total: Row) -> Iterator[Notice]:
    """A criterion that does not apply drops out of a score, so a model could gain by evading it."""
    more, less = total["skipped_more"], total["skipped_less"]
    if chance_of_signs(more, less) < 0.05:
        yield Notice("compare.dodging", more=more, less=less)


def collapsed(rows: Sequence[Row], margin: float) -> Iterator[Notice]:
    """In a sample, gains can hide one persona's collapse. `rows` treat it as a fixed cast."""
    for row in sorted(rows, key=lambda row: row["difference"]):
        fell = (row["ci_high"] or 0) < -max(COLLAPSE, margin)
        if fell and row["persona_id"] and not row["lost_as_1"]:
            yield Notice("compare.collapsed", part=name_of(row), fall=-row["difference"])


def flagged(flag: Row) -> Notice:
    """`flag` is a row of `judge_flags`."""
    return Notice("compare.flagged", judge=flag["judge"], warning=flag["warning"])


def unpaired(total: Row) -> Iterator[Notice]:
    causes = ("candidate", "baseline", "both", "not_applicable")
    if said := [
        Notice(f"compare.unpaired_{name}", n=total[name]) for name in causes if total[name]
    ]:
        yield Notice("compare.unpaired", planned=total["planned"], counts=said)


def unsampled(personas: int, margin: float) -> Iterator[Notice]:
    """A fault that none of n personas shows may be in up to 3 in n of all (the rule of three)."""
    if margin and personas < (needed := math.ceil(3 * LARGEST_FALL / margin)):
        share = 3 / personas
        yield Notice("compare.unsampled", n=personas, share=share, margin=margin, needed=needed)


def left_out(items: Sequence[Row], differing: Sequence[Notice]) -> Iterator[Notice]:
    """`items` are the rows of shared_items.sql."""
    shared = [item for item in items if item["shared"]]
    if n := len(items) - len(shared):
        yield Notice("compare.items_left_out", n=n, items=len(items), parts=list(differing))
        for column in ("task", "persona_id"):
            if gone := sorted({item[column] for item in items} - {item[column] for item in shared}):
                yield Notice(f"compare.no_{column}", names=a_few(gone))

"""Which versions a report sets side by side, and which pairs of them come first."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from rolecall.comparison.edits import Versions, versions
from rolecall.comparison.pairings import pairings
from rolecall.comparison.sides import Side, Yardsticks
from rolecall.errors import InputError
from rolecall.reporting.figures import Figures
from rolecall.store.catalog import Json, manifests
from rolecall.store.paths import Store

MOST_EARLIER = 3
# Beyond the latest earlier snapshot, more are added only within both of these.
MOST_VERSIONS = 24
MOST_REPLIES = 150_000

Pair = tuple[int, int]


def report_runs(store: Store, run: str, figures: Figures) -> list[Json]:
    """The manifests of a few earlier snapshots that share a yardstick with `run`, then its own."""
    every = manifests(store)
    [own] = [each for each in every if each["run"] == run]
    suites = [row["suite"] for row in figures("suites")]
    earlier = [
        each
        for each in every
        if each["finished"]
        and not each["pruned"]
        and each["name"] == own["name"]
        and each["started"] < own["started"]
        and any(same_yardstick(each, own, suite) for suite in suites)
    ]
    alike = [each for each in earlier if each["snapshot"] != own["snapshot"]]
    # As in `history`, a snapshot is its latest complete run, or failing that its latest.
    by_merit = sorted(alike, key=lambda each: each["status"] == "complete")
    latest = {each["snapshot"]: each for each in by_merit}
    [size] = figures.fetch("select count(distinct model) as models, count(*) as n from responses")
    room = min(MOST_VERSIONS // max(size["models"], 1), MOST_REPLIES // max(size["n"], 1)) - 1
    kept = max(1, min(room, MOST_EARLIER))
    chosen = sorted(latest.values(), key=lambda each: each["started"])
    # The run just before may be of this same snapshot, as after an edit of the system prompt.
    before = [each for each in earlier if each["snapshot"] == own["snapshot"]][-1:]
    return [*[*chosen, *before][-kept:], own]


def since_an_edit(store: Store, run: str) -> dict[str, list[Side]]:
    """By suite, the sides that `rolecall compare` takes, where the run before had other cards.

    The baselines come first. Either run may be replaced by its stand-in.
    """
    pairs: dict[str, list[Yardsticks]] = {}
    with suppress(InputError):
        for suite, one, other in pairings(store, run, None, None, against=None, suite=None).pairs:
            if not same_yardstick(one.manifest, other.manifest, suite):
                with suppress(InputError):
                    held = on_one_yardstick(store, suite, one, other).sides
                    pairs[suite] = [*pairs.get(suite, []), held][: MOST_VERSIONS // 2]
    return {
        suite: [*(each.baseline for each in own), *(each.candidate for each in own)]
        for suite, own in pairs.items()
    }


def on_one_yardstick(store: Store, suite: str, before: Side, after: Side) -> Versions:
    """The old cards, unless the run made its stand-in for `--new-cards`."""
    held = versions(store, suite, before, after, new_cards=False)
    if held.cards and not held.stood_in:
        held = versions(store, suite, before, after, new_cards=True)
    return held


def same_yardstick(one: Json, other: Json, suite: str) -> bool:
    return bool(one["fingerprints"].get(suite) == other["fingerprints"].get(suite))


def sides_in(figures: Figures, runs: Sequence[Json], suite: str) -> list[Side]:
    """The earliest run's models first, in the order of its config."""
    query = """
        select run, list(distinct model) as models from responses where suite = $suite group by run
    """
    models = {row["run"]: row["models"] for row in figures.fetch(query, suite=suite)}
    sides = []
    for run in runs:
        listed = [entry["name"] for entry in run["config"]["models"]]
        had = models.get(run["run"], []) if same_yardstick(run, runs[-1], suite) else []
        names = dict.fromkeys([*listed, *sorted(had)])
        sides += [Side(run["run"], name, [suite], run) for name in names if name in had]
    return sides


def usual_pairs(sides: Sequence[Side]) -> list[Pair]:
    """Each model against its previous snapshot, then the latest run's first against its others."""
    own = [n for n, side in enumerate(sides) if side.run == sides[-1].run]
    previous = {side.model: n for n, side in enumerate(sides) if n not in own}
    since = [(previous[sides[n].model], n) for n in own if sides[n].model in previous]
    return [*since, *((own[0], n) for n in own[1:])] or [(len(sides) - 2, len(sides) - 1)]


def every_pair(sides: Sequence[Side]) -> list[Pair]:
    """Each baseline and candidate: the usual ones first, and the latest before earlier ones."""
    onward = sorted(combinations(range(len(sides)), 2), key=lambda pair: -pair[0])
    onward = list(dict.fromkeys([*usual_pairs(sides), *onward]))
    return [*onward, *((candidate, baseline) for baseline, candidate in onward)]

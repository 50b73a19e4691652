"""Which versions a report sets side by side, and which pairs of them come first."""

from collections.abc import Sequence
from itertools import combinations

from rolecall.comparison.sides import Side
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
    alike = [
        each
        for each in every
        if each["finished"]
        and not each.get("pruned")
        and each["name"] == own["name"]
        and each["snapshot"] != own["snapshot"]
        and each["started"] < own["started"]
        and any(same_yardstick(each, own, suite) for suite in suites)
    ]
    # As in `history`, a snapshot is its latest complete run, or failing that its latest.
    by_merit = sorted(alike, key=lambda each: each["status"] == "complete")
    latest = {each["snapshot"]: each for each in by_merit}
    [size] = figures.fetch("select count(distinct model) as models, count(*) as n from responses")
    room = min(MOST_VERSIONS // max(size["models"], 1), MOST_REPLIES // max(size["n"], 1)) - 1
    kept = max(1, min(room, MOST_EARLIER))
    return [*sorted(latest.values(), key=lambda each: each["started"])[-kept:], own]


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

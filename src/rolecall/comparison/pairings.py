"""The sides that `compare` takes: two that are named, or two runs, model by model."""

from dataclasses import dataclass, field

from rolecall.comparison.sides import Side, find_side, suites_by_model
from rolecall.errors import InputError
from rolecall.loading.kept_cards import is_stand_in
from rolecall.store.catalog import (
    Json,
    choose_run,
    find_run,
    manifests,
    refuse_pruned,
    unfinished_since,
)
from rolecall.store.paths import Store


@dataclass(frozen=True)
class Pairings:
    baseline: str
    candidate: str
    pairs: list[tuple[str, Side, Side]]
    """Each a suite, a baseline and a candidate."""
    new: list[tuple[str, Side]] = field(default_factory=list)
    dropped: list[tuple[str, Side]] = field(default_factory=list)
    """Each a suite and a side. Only the later run has the `new`, and only the earlier these."""


def pairings(
    store: Store,
    run: str | None,
    baseline: str | None,
    candidate: str | None,
    *,
    against: str | None,
    suite: str | None,
) -> Pairings:
    if baseline is None and candidate is None:
        return _model_by_model(store, *_two_runs(store, run, against), suite)
    if baseline is None or candidate is None or against:
        raise InputError(
            "Name both a baseline and a candidate, or neither. With neither, the latest run is set "
            "against the one before it, or against the run that --against names."
        )
    before, after = (find_side(store, run, name) for name in (baseline, candidate))
    if before == after:
        raise InputError(f"Both sides are {before}. Name two models, or two runs as RUN:MODEL.")
    suites = [suite] if suite else sorted({*before.suites, *after.suites})
    return Pairings(str(before), str(after), [(name, before, after) for name in suites])


def _two_runs(store: Store, run: str | None, against: str | None) -> tuple[Json, Json]:
    name = choose_run(store, run)
    finished = {each["run"]: each for each in manifests(store) if each["finished"]}
    # A stand-in is made just before the run that it stands for.
    if unfinished_since(store, run) or is_stand_in(finished[name]):
        raise InputError(
            "The latest run has not finished, so this would gate older replies. Finish that run, "
            "or give an older one's whole name with --run. `rolecall runs` lists them."
        )
    if against:
        return finished[find_run(store, against)], finished[name]
    own = [each for each in finished.values() if each["name"] == finished[name]["name"]]
    if not (place := own.index(finished[name])):
        raise InputError(
            f"{name} is the first run of its config, so it has no baseline. Make your change and "
            "run it again, or name two of its models: rolecall compare BASELINE CANDIDATE."
        )
    return own[place - 1], own[place]


def _model_by_model(store: Store, old: Json, new: Json, suite: str | None) -> Pairings:
    for manifest in (old, new):
        refuse_pruned(store, manifest["run"])
    before, after = (
        {
            model: Side(manifest["run"], model, suites, manifest)
            for model, suites in suites_by_model(store, manifest["run"]).items()
        }
        for manifest in (old, new)
    )
    # An entry's name is by default its model's, so it changes when the model is swapped.
    gone, come = before.keys() - after.keys(), after.keys() - before.keys()
    if len(gone) == len(come) == 1:
        before[come.pop()] = before.pop(gone.pop())
    earlier, later = _by_suite(before, suite), _by_suite(after, suite)
    pairs = [(key[1], earlier[key], side) for key, side in later.items() if key in earlier]
    added = [(key[1], side) for key, side in later.items() if key not in earlier]
    dropped = [(key[1], side) for key, side in earlier.items() if key not in later]
    if not pairs:
        raise InputError(
            f"{old['run']} and {new['run']} have no model in common in "
            f"{suite or 'a dialogue suite'}. Name the two sides, as RUN:MODEL."
        )
    if len({side.model for _, _, side in pairs}) > 1:
        return Pairings(old["run"], new["run"], pairs, added, dropped)
    return Pairings(str(pairs[0][1]), str(pairs[0][2]), pairs, added, dropped)


def _by_suite(sides: dict[str, Side], suite: str | None) -> dict[tuple[str, str], Side]:
    every = ((model, name, side) for model, side in sides.items() for name in side.suites)
    return {(model, name): side for model, name, side in every if suite in (None, name)}

"""The runs that put two versions of a card on one yardstick, so that `compare` can read both.

A stand-in plays one run's cards, and takes its lines and its judges' brief from another's. Its
calls are those of any run, so whatever is stored is not paid for again.
"""

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.errors import InputError
from rolecall.loading.kept_cards import (
    Cast,
    cards_of,
    edited,
    kept_cards,
    recast,
    run_before,
    stand_in_name,
)
from rolecall.loading.scripts import laid_out
from rolecall.spec.personas import Persona
from rolecall.spec.runs import Dialogue, Run
from rolecall.store.catalog import Json, find_run, manifests
from rolecall.store.paths import Store

NOTHING = "none"
"""As `against`: the run will be compared with no earlier one."""

# By suite, what stands in for it.
Parts = dict[str, Dialogue]


def stand_ins(run: Run, store: Store, against: str | None, *, new_cards: bool) -> list[Run]:
    """What a comparison of `run` with the run `against`, or else the one before it, still needs."""
    if not (baseline := _baseline(run, store, against)):
        return []
    old, new = kept_cards(store, baseline["run"]), cards_of(run)
    asked = bool(against or new_cards)
    if asked and new.suites and not old.suites:
        raise InputError(
            f"{baseline['run']} kept no cards. Put the old cards back and run the config, which "
            "pays for nothing that is stored. Then make your edit, and run it again."
        )
    # Other judges are another yardstick anyway.
    if old.judges != new.judges:
        return []

    same_snapshot = baseline["snapshot"] == run.snapshot
    for_candidate: Parts = {}
    for_baseline: Parts = {}
    for part in run.dialogues:
        name = part.suite.name
        if not (name in old.suites and name in new.suites):
            continue
        before, after = old.suites[name], new.suites[name]
        # With no judge or generator, all that a card decides is who may say that it is an AI.
        needs_yardstick = asked or run.judges or run.generator or recast(before, after)
        changed = edited(before.reference, after.reference)
        grown = asked and (before.conversations or 0) < (after.conversations or 0)
        yardstick = after.reference if new_cards else before.reference
        if changed and needs_yardstick and not new_cards:
            for_candidate[name] = _played(part, after, yardstick)
            watcher().noted(Notice("stand_ins.holding", personas=changed, run=baseline["run"]))
        # A reply that today's model gave must never pass for one of the baseline's.
        stored = not (grown or run.generator)
        replayable = before.is_played_by(after) and (stored or same_snapshot)
        # Cases are kept after the run that found them, and so that run has not played them.
        caught_up = (changed or asked) and same_snapshot and not before.has_played(after)
        if replayable and (grown or caught_up or (changed and new_cards)):
            for_baseline[name] = _played(part, before, yardstick)
        elif changed and new_cards:
            raise InputError(
                f"--new-cards: {baseline['run']} cannot be played again, as its models or its "
                "snapshot are not this run's. List both versions as models of one config."
            )
    sides = [
        (baseline["run"], baseline["snapshot"], for_baseline),
        (run.name, run.snapshot, for_candidate),
    ]
    return [_standing_in(run, *side) for side in sides if side[-1]]


def _baseline(run: Run, store: Store, against: str | None) -> Json | None:
    if against is None:
        return run_before(store, run.config.name, run.name)
    if against == NOTHING:
        return None
    name = find_run(store, against)
    return next(each for each in manifests(store) if each["run"] == name)


def _played(part: Dialogue, cast: Cast, yardstick: dict[str, Persona]) -> Dialogue:
    """`part`, with the models and cards of `cast`, held to the cards of `yardstick`."""
    personas = [yardstick.get(each.id, each) for each in part.personas if each.id in cast.reference]
    reference = {persona.id: persona for persona in personas}
    items = [item for item in part.items if item.persona_id in reference]
    if part.script:
        items = laid_out(part.script, part, personas)
    models = [
        model.replaced(own_personas={id_: told[id_] for id_ in edited(reference, told)})
        for model in part.models
        if model.name in cast.entries
        for told in [cast.told(model.name)]
    ]
    cases = [case for case in part.cases if case.persona_id in reference]
    # What a hunt finds is compared with nothing, so a stand-in has none.
    return part.replaced(personas=personas, items=items, models=models, cases=cases, hunt=0)


def _standing_in(run: Run, for_run: str, snapshot: str, parts: Parts) -> Run:
    config = run.config.model_copy(update={"name": stand_in_name(for_run)})
    return run.replaced(config=config, snapshot=snapshot, dialogues=[*parts.values()], tradings=())

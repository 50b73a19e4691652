"""Which snapshot a run belongs to, when it asks a model that may have changed unseen.

Each asking of such a model is a snapshot of its own: base, base+2, base+3 and so on.
"""

import re

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.base.statuses import Status
from rolecall.loading.kept_cards import is_stand_in, kept_cards
from rolecall.spec.runs import Run
from rolecall.store.catalog import Json, manifests
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store
from rolecall.store.shards import SCHEMAS, read_shard


def renewed(run: Run, store: Store, *, regrade: bool) -> Run:
    """The run in a new snapshot, unless it goes on with an unfinished one or only regrades."""
    models = [model for role, model in run.callers if role == "model" and model.unversioned]
    if not (models and (askings := _askings(store, run.snapshot, {m.model for m in models}))):
        return run
    names = list(dict.fromkeys(model.name for model in models))
    # A stand-in comes first, so it may be all that there is of a run that was stopped.
    reached = {number for number, each in askings if not is_stand_in(each)}
    own = [
        (number, each)
        for number, each in askings
        if each["name"] == run.config.name
        or (number not in reached and kept_cards(store, each["run"]).config == run.source)
    ]
    number = max(number for number, _ in own or askings)
    if regrade:
        code = "running.regraded"
    elif own and not any(n == number and _is_over(store, each, names) for n, each in own):
        code = "running.resumed"
    else:
        # Configs share stored replies, so the snapshot must be new to them all.
        code, number = "running.afresh", 1 + max(number for number, _ in askings)
    if number > 1:
        run = run.replaced(snapshot=f"{run.snapshot}+{number}", renews=run.snapshot)
    watcher().noted(Notice(code, models=names, count=len(names), snapshot=run.snapshot))
    return run


def _is_over(store: Store, manifest: Json, models: list[str]) -> bool:
    """It is complete, or `models` gave replies of no use, and going on would ask nothing."""
    if is_stand_in(manifest) or not manifest["finished"]:
        return False
    if manifest["status"] == "complete" or manifest.get("pruned"):
        return True
    entries = Manifest.load(store, manifest["run"]).shards
    shards = [entry.shard for entry in entries if "status" in SCHEMAS.get(entry.shard.stage, ())]
    return any(
        entry.shard.unusable and entry.owner.model in models and entry.asked_its_model
        for entry in entries
    ) and not any(Status.ERROR in read_shard(store, each, ["status"])["status"] for each in shards)


def _askings(store: Store, snapshot: str, models: set[str]) -> list[tuple[int, Json]]:
    """The runs of the snapshot and its renewals that list any of `models`, each with its number."""
    family = re.compile(rf"{re.escape(snapshot)}(?:\+(\d+))?")
    return [
        (int(found[1] or 1), manifest)
        for manifest in manifests(store)
        if (found := family.fullmatch(manifest["snapshot"]))
        and any(entry["model"] in models for entry in manifest["config"]["models"])
    ]

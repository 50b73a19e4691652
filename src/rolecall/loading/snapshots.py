"""Which snapshot a run belongs to, when it asks a model that may have changed unseen.

Each asking of such a model is a snapshot of its own: base, base+2, base+3 and so on.
"""

import re

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.spec.runs import Run
from rolecall.store.catalog import Json, manifests
from rolecall.store.paths import Store


def renewed(run: Run, store: Store, *, regrade: bool) -> Run:
    """The run in a new snapshot, unless it goes on with an unfinished one or only regrades."""
    models = [model for role, model in run.callers if role == "model" and model.unversioned]
    if not (models and (askings := _askings(store, run.snapshot, {m.model for m in models}))):
        return run
    own = [(number, each) for number, each in askings if each["name"] == run.config.name]
    number = max(number for number, _ in own or askings)
    if regrade:
        code = "running.regraded"
    elif own and not any(n == number and each["status"] == "complete" for n, each in own):
        code = "running.resumed"
    else:
        # Configs share stored replies, so the snapshot must be new to them all.
        code, number = "running.afresh", 1 + max(number for number, _ in askings)
    if number > 1:
        run = run.replaced(snapshot=f"{run.snapshot}+{number}", renews=run.snapshot)
    names = list(dict.fromkeys(model.name for model in models))
    watcher().noted(Notice(code, models=names, count=len(names), snapshot=run.snapshot))
    return run


def _askings(store: Store, snapshot: str, models: set[str]) -> list[tuple[int, Json]]:
    """The runs of the snapshot and its renewals that list any of `models`, each with its number."""
    family = re.compile(rf"{re.escape(snapshot)}(?:\+(\d+))?")
    return [
        (int(found[1] or 1), manifest)
        for manifest in manifests(store)
        if (found := family.fullmatch(manifest["snapshot"]))
        and any(entry["model"] in models for entry in manifest["config"]["models"])
    ]

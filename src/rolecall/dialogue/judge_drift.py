"""The samples that a judge was checked on before: in this run, and in an earlier snapshot."""

from contextlib import suppress

from rolecall.dialogue.fingerprints import judging_key
from rolecall.spec.models import Model
from rolecall.spec.runs import Run
from rolecall.spec.suites import Suite
from rolecall.store.catalog import manifests
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store
from rolecall.store.shards import Shard, is_intact


def earlier_sample(store: Store, run: Run, suite: Suite, judge: Model) -> Shard | None:
    """The sample of the first complete run in which this judge graded by these rubrics.

    None if that run is of this very snapshot, or there is none.
    """
    for found in sorted(manifests(store), key=lambda manifest: manifest["started"]):
        if found["status"] != "complete" or found["name"] != run.config.name:
            continue
        if sample := _sample_in(store, Manifest.model_validate(found), suite, judge):
            return None if found["snapshot"] == run.snapshot else sample
    return None


def drawn_sample(store: Store, run: Run, suite: Suite, judge: Model) -> Shard | None:
    """The sample that an earlier attempt at this very run drew. Its controls are paid for."""
    with suppress(FileNotFoundError, ValueError):
        return _sample_in(store, Manifest.load(store, run.name), suite, judge)
    return None


def _sample_in(store: Store, manifest: Manifest, suite: Suite, judge: Model) -> Shard | None:
    key = judging_key(suite, judge)
    shards = (entry.shard for entry in manifest.shards if entry.owner.drift_key == key)
    return next((shard for shard in shards if is_intact(store, shard)), None)

"""The earlier replies that each new snapshot has a judge grade again, to see if it has changed."""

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
        for entry in Manifest.model_validate(found).shards:
            if entry.owner.drift_key == judging_key(suite, judge) and is_intact(store, entry.shard):
                return None if found["snapshot"] == run.snapshot else entry.shard
    return None

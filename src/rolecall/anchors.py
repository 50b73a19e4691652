"""The earlier replies that each new snapshot has a judge grade again, to see if it has changed."""

from rolecall.fingerprints import judging_key
from rolecall.manifest import Manifest
from rolecall.models import Model
from rolecall.runspec import Run
from rolecall.shards import Shard, is_intact
from rolecall.store import Store
from rolecall.suites import Suite
from rolecall.tables.catalog import manifests


def anchor(store: Store, run: Run, suite: Suite, judge: Model) -> Shard | None:
    """The sample of the first complete run in which this judge graded by these rubrics.

    None if that run is of this very snapshot, or there is none.
    """
    for found in sorted(manifests(store), key=lambda manifest: manifest["started"]):
        if found["status"] != "complete" or found["name"] != run.config.name:
            continue
        for entry in Manifest.model_validate(found).shards:
            if entry.label.anchors == judging_key(suite, judge) and is_intact(store, entry.shard):
                return None if found["snapshot"] == run.snapshot else entry.shard
    return None

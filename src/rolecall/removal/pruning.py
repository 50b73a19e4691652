"""The plan for `prune`: the words of each config's earlier snapshots, and their fixes'."""

from collections.abc import Sequence

from rolecall.gateway.stored.erasing import Owned
from rolecall.loading.kept_cards import is_stand_in, stand_in_name
from rolecall.removal.plans import Plan
from rolecall.removal.replies import Words, add_ownerless
from rolecall.removal.shard_files import every_manifest, rows_by_shard
from rolecall.store.fixes import fixes_before
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store


def plan_pruning(store: Store, keep: int) -> Plan:
    runs = every_manifest(store)
    old = _earlier_runs(runs, keep)
    plan = Plan(pruned=old - {each.run for each in runs if each.pruned})
    if not plan.pruned:
        return plan
    words, kept = Words(), [each for each in runs if each.run not in old]
    for manifest in runs:
        for _, rows in rows_by_shard(store, manifest):
            words.add(rows, going=manifest.run in old)
    with Owned(store) as owned:
        shards = [entry.shard.key for manifest in kept for entry in manifest.shards]
        # A shard that `erase` wrote again is on no record, so its rows speak for it.
        replies = owned.texts(owned.only_of(old | _earlier_fixes(store, runs, old), shards))
        plan.replies = {
            each.key for each in replies if not (words.stays(each.text) or words.needs(each))
        }
        add_ownerless(plan, owned, words, runs, dict.fromkeys(old))
    return plan


def _earlier_fixes(store: Store, runs: Sequence[Manifest], old: set[str]) -> set[str]:
    """A fix has no snapshot, and goes with the one in whose time it was made."""
    fixes: set[str] = set()
    for name in {each.name for each in runs if each.run in old}:
        if kept := [each.started for each in runs if each.name == name and each.run not in old]:
            fixes |= fixes_before(store, name, min(kept).timestamp())
    return fixes


def _earlier_runs(runs: Sequence[Manifest], keep: int) -> set[str]:
    """A snapshot that has not finished takes no finished one's place."""
    old: set[str] = set()
    for name in {each.name for each in runs if not is_stand_in({"name": each.name})}:
        own = sorted((each for each in runs if each.name == name), key=lambda each: each.started)
        snapshots = list(dict.fromkeys(each.snapshot for each in own))
        finished = {each.snapshot for each in own if each.finished and not each.pruned}
        kept = [snapshot for snapshot in snapshots if snapshot in finished][-keep:]
        earlier = snapshots[: snapshots.index(kept[0])] if kept else []
        old |= {each.run for each in own if each.snapshot in earlier}
    stand_ins = set(map(stand_in_name, old))
    return old | {each.run for each in runs if each.name in stand_ins}

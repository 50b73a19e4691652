"""The plan for `prune`: the words of each config's earlier snapshots, and their fixes'."""

from collections.abc import Sequence

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.gateway.stored.erasing import Owned
from rolecall.loading.kept_cards import is_stand_in, stand_in_name
from rolecall.removal.plans import Plan
from rolecall.removal.shard_files import every_manifest, rows_of
from rolecall.removal.words import Words
from rolecall.store.fixes import fixes_before
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store


def plan_pruning(store: Store, keep: int) -> Plan:
    runs = every_manifest(store)
    old = _earlier_runs(runs, keep)
    plan = Plan(pruned=old - {each.run for each in runs if each.pruned})
    if not plan.pruned:
        return plan
    words = Words()
    for manifest in runs:
        for *_, rows in rows_of(store, manifest):
            words.add(rows, going=manifest.run in old)
    shards = [entry.shard.key for each in runs if each.run not in old for entry in each.shards]
    with Owned(store) as owned:
        theirs = owned.only_of(old | _earlier_fixes(store, runs, old), shards)
        # A kept run may have recorded no uses, so its rows speak for it too.
        plan.replies = {reply.key for reply in owned.texts(theirs) if not words.is_kept(reply)}
        _add_unowned(plan, owned, words, [each for each in runs if each.run in old])
    return plan


def _add_unowned(plan: Plan, owned: Owned, words: Words, old: Sequence[Manifest]) -> None:
    """Replies are money, so one goes only if it came during an old run, and their rows hold it."""
    spared = set()
    for reply in owned.texts(owned.unowned()):
        if any(each.was_under_way(reply.received) for each in old) and not words.is_kept(reply):
            if words.is_in_what_goes(reply.text) or not reply.answered:
                plan.take_unowned(reply)
            else:
                spared.add(reply.key)
    if count := len(spared - plan.unowned):
        watcher().noted(Notice("erasing.spared", n=count))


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
        if kept:
            # An edited config makes a new run, which stays even if its snapshot is an earlier one.
            first = [each.snapshot for each in own].index(kept[0])
            old.update(each.run for each in own[:first])
    stand_ins = set(map(stand_in_name, old))
    return old | {each.run for each in runs if each.name in stand_ins}

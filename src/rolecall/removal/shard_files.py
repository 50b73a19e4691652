"""A store's shards as `erase` and `prune` go through them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from rolecall.base.hashing import file_digest
from rolecall.removal.errors import without_errors
from rolecall.removal.plans import Plan
from rolecall.store.catalog import manifests
from rolecall.store.manifests import Entry, Manifest
from rolecall.store.paths import Store
from rolecall.store.shards import is_intact, put_shard, read_shard
from rolecall.tables.declarations import run_tables
from rolecall.tables.engine import frame_of, literal
from rolecall.tables.reading import reading


def every_manifest(store: Store) -> list[Manifest]:
    """A damaged one is an error: its run may hold what must go, or need what would."""
    return [Manifest.model_validate(each) for each in manifests(store, needed=lambda run: True)]


def rows_of(store: Store, manifest: Manifest) -> Iterator[tuple[str, set[str], pl.DataFrame]]:
    """A run's rows in parts, each with its suite and the stages of the calls that it rests on.

    Where a shard is lost, the table of its stage has the same words.
    """
    lost: dict[tuple[str, str], set[str]] = defaultdict(set)
    for entry in manifest.shards:
        if is_intact(store, entry.shard):
            yield entry.owner.suite, set(entry.shard.calls), read_shard(store, entry.shard)
        else:
            lost[entry.owner.suite, entry.shard.stage].update(entry.shard.calls)
    for (suite, stage), calls in lost.items():
        if stage in run_tables() and store.has_tables(manifest.run):
            query = f"from {stage} where suite = {literal(suite)}"
            with reading(store, [manifest.run], only_for=query) as connection:
                yield suite, calls, frame_of(connection, query)


def loose_shards(store: Store, runs: Sequence[Manifest]) -> list[Path]:
    """Those of unfinished runs and earlier attempts, and damaged ones. Replies make them again."""
    named = {
        store.shard(each.stage, each.key): each
        for manifest in runs
        for each in (entry.shard for entry in manifest.shards)
    }
    files = store.root.glob("shards/*/*")
    return [path for path in files if path not in named or not is_intact(store, named[path])]


def loose_rows(store: Store, runs: Sequence[Manifest]) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each loose shard that is whole, with its stage."""
    for path in loose_shards(store, runs):
        if file_digest(path).startswith(path.stem):
            yield path.parent.name, pl.read_parquet(path.read_bytes())


def without_erased(store: Store, entry: Entry, run: str, plan: Plan) -> Entry:
    """The entry, with a new shard if its own held an erased row or an error."""
    if not is_intact(store, entry.shard):
        return entry
    rows = read_shard(store, entry.shard)
    kept = without_errors(rows.filter(~plan.takes(rows, run, entry.owner.suite)), run)
    if kept.equals(rows):
        return entry
    key = put_shard(store, entry.shard.stage, kept)
    gone, suite = plan.items.get(run, ()), entry.owner.suite
    disturbed = tuple(each for each in entry.shard.disturbed if (suite, each.item_id) not in gone)
    shard = entry.shard.model_copy(update={"key": key, "disturbed": disturbed})
    return Entry(owner=entry.owner, shard=shard)

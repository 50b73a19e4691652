"""A store's shards as `erase` and `prune` go through them."""

import hashlib
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from rolecall.base.hashing import file_digest
from rolecall.removal.errors import without_errors
from rolecall.removal.plans import Plan
from rolecall.store.catalog import manifests
from rolecall.store.manifests import Entry, Manifest
from rolecall.store.paths import Store, replacing
from rolecall.store.shards import is_intact, read_shard


def every_manifest(store: Store) -> list[Manifest]:
    """A damaged one is an error: its run may hold what must go, or need what would."""
    return [Manifest.model_validate(each) for each in manifests(store, needed=lambda run: True)]


def rows_by_shard(store: Store, manifest: Manifest) -> Iterator[tuple[Entry, pl.DataFrame]]:
    for entry in manifest.shards:
        if is_intact(store, entry.shard):
            yield entry, read_shard(store, entry.shard)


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


def without_erased(store: Store, manifest: Manifest, plan: Plan) -> list[Entry]:
    """The run's entries, with a new shard for each that held an erased row or an error."""
    changed = {}
    for entry, rows in rows_by_shard(store, manifest):
        kept = rows.filter(~plan.takes(rows, manifest.run, entry.owner.suite))
        if not (kept := without_errors(kept, manifest.run)).equals(rows):
            content = io.BytesIO()
            kept.write_parquet(content)
            key = hashlib.sha256(content.getbuffer()).hexdigest()
            with replacing(store.shard(entry.shard.stage, key)) as scratch:
                scratch.write_bytes(content.getbuffer())
            changed[entry.owner.suite, entry.shard.key] = entry.shard.model_copy(
                update={"key": key}
            )
    return [
        Entry(owner=each.owner, shard=changed.get((each.owner.suite, each.shard.key), each.shard))
        for each in manifest.shards
    ]

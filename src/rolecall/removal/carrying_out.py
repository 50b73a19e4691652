"""Carries out a plan. Every step can be repeated, so the next call finishes one that broke off."""

import re
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import polars as pl

from rolecall.base.notices import Notice
from rolecall.base.progress import watcher
from rolecall.errors import InputError
from rolecall.gateway.stored.erasing import Owned
from rolecall.removal.begun_logs import read_logs, write_logs
from rolecall.removal.erasing import NothingFound
from rolecall.removal.errors import clear_errors, without_errors
from rolecall.removal.plans import Plan, Removed
from rolecall.removal.prefect_records import clear_prefect
from rolecall.removal.shard_files import every_manifest, loose_shards, without_erased
from rolecall.reporting.stored_report import renew_report
from rolecall.store.catalog import finished_runs
from rolecall.store.erasures import keep_marks
from rolecall.store.labels import LABELS_LOCK, forget
from rolecall.store.locks import taking_turns
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store, write_text
from rolecall.tables.database import rebuild_database
from rolecall.tables.declarations import Table
from rolecall.tables.remaking import rewrite_tables

_KEY = re.compile(r"[0-9a-f]{64}")


def remove(store: Store, draw_up: Callable[[], Plan], *, dry_run: bool) -> Removed:
    if not store.manifests():
        raise InputError(f"{store.root} holds no run. Name another folder with --store.")
    with _alone_in(store):
        if begun := _begun(store):
            watcher().noted(Notice("erasing.finishing"))
            _carry_out(store, begun)
        try:
            plan = draw_up()
        except NothingFound:
            if not (begun and begun.items):
                raise
            plan = Plan()
        if not (plan.items or plan.pruned):
            return (begun or plan).outcome(done=True)
        if not dry_run:
            plan.reports = {
                each.run
                for each in _showing(every_manifest(store), plan)
                if each.run not in plan.pruned and store.report(each.run).exists()
            }
            write_text(store.removal, plan.model_dump_json())
            _carry_out(store, plan)
        return plan.outcome(done=not dry_run)


@contextmanager
def _alone_in(store: Store) -> Iterator[None]:
    """The locks are taken in the order in which a run takes them."""
    runs = [path.parent.name for path in store.manifests()]
    with ExitStack() as locks:
        for name in ("refresh", *runs, LABELS_LOCK):
            locks.enter_context(taking_turns(store, name, "a run is under way"))
        yield


def _begun(store: Store) -> Plan | None:
    try:
        return Plan.model_validate_json(store.removal.read_bytes())
    except FileNotFoundError:
        return None
    except ValueError:
        raise InputError(f"{store.removal} is damaged. Delete it, and run this again.") from None


def _showing(runs: Sequence[Manifest], plan: Plan) -> list[Manifest]:
    """A report also shows the earlier snapshots of its config."""
    names = {each.name for each in runs if each.run in plan.runs}
    return [each for each in runs if each.name in names]


def _carry_out(store: Store, plan: Plan) -> None:
    began, runs = time.time(), every_manifest(store)
    keep_marks(store, plan.marks)
    forget(store, plan.reply_ids)
    for manifest in _showing(runs, plan):
        for report in store.run_folder(manifest.run).glob("report*.html"):
            report.unlink()
    with Owned(store) as owned:
        for manifest in runs:
            if manifest.run in plan.pruned:
                _prune_run(store, manifest)
            elif manifest.run in plan.erased_from:
                _erase_from_run(store, manifest, plan, owned)
        owned.silence(plan.silenced)
        owned.delete(plan.replies | plan.unowned)
    _sweep(store, runs, began)
    clear_prefect(store, [each.run for each in runs if each.finished and each.run not in plan.runs])
    if finished_runs(store):
        rebuild_database(store)
    for run in sorted(plan.reports.intersection(each.run for each in runs)):
        renew_report(store, run)
    store.removal.unlink()


def _erase_from_run(store: Store, manifest: Manifest, plan: Plan, owned: Owned) -> None:
    for place, entry in enumerate(manifest.shards):
        if (new := without_erased(store, entry, manifest.run, plan)) != entry:
            owned.carry_over(entry.shard.key, new.shard.key)
            manifest.shards[place] = new
    clear_errors(manifest)
    manifest.save(store)
    if plan.personas.get(manifest.run):
        store.cards(manifest.run).unlink(missing_ok=True)
    if (logs := read_logs(store, manifest.run)) is not None:
        write_logs(store, manifest.run, logs.filter(~plan.takes(logs, manifest.run)))
    if store.has_tables(manifest.run):
        rewrite_tables(store, manifest, partial(_without_erased_rows, plan, manifest.run))


def _without_erased_rows(plan: Plan, run: str, _: Table, rows: pl.DataFrame) -> pl.DataFrame:
    return without_errors(rows.filter(~plan.takes(rows, run)), run)


def _prune_run(store: Store, manifest: Manifest) -> None:
    manifest.pruned, manifest.shards = True, []
    clear_errors(manifest)
    manifest.save(store)
    store.cards(manifest.run).unlink(missing_ok=True)
    store.begun_logs(manifest.run).unlink(missing_ok=True)
    if store.has_tables(manifest.run):
        rewrite_tables(store, manifest, partial(_without_prose, manifest.run))


def _without_prose(run: str, table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    # A sentence about one reply or call may quote it.
    kinds = ("prose", "sentence") if "item_id" in rows or "status" in rows else ("prose",)
    names = [column.name for column in table.columns if column.type.startswith(kinds)]
    rows = without_errors(rows, run)
    return rows.with_columns(pl.lit(None, rows.schema[name]).alias(name) for name in names)


def _sweep(store: Store, runs: Sequence[Manifest], began: float) -> None:
    """Delete what is made again for nothing. Files newer than `began` may be a new run's."""
    shards = {entry.shard.key for manifest in runs for entry in manifest.shards}
    records = [
        path
        for path in store.shard_cache.glob("*")
        if path.is_file() and shards.isdisjoint(_KEY.findall(path.read_text("utf-8", "replace")))
    ]
    # A killed process leaves its drafts behind.
    drafts = [*store.root.glob(".*.tmp*"), *store.root.glob("runs/*/.*")]
    drafts += [path.parent for path in store.root.glob(".*/copy.sqlite")]
    for path in (*records, *loose_shards(store, runs), *drafts):
        if path.exists() and path.stat().st_mtime < began:
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    with taking_turns(store, "database"):
        for path in store.root.glob(f"{store.database.name}*"):
            path.unlink()
    # A server that is running keeps its log open.
    for log in store.logs.glob("*.log*"):
        log.write_bytes(b"")

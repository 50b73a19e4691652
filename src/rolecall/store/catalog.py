"""Which runs a store has. It reads manifests as plain JSON, so that queries start quickly."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from rolecall.base.progress import watcher
from rolecall.errors import InputError
from rolecall.store.paths import Store
from rolecall.store.released.manifests import holds_secrets, upgrade_manifest

Json = dict[str, Any]

ALL = "all"
RUN_COLUMNS = ("run", "snapshot", "status", "suites", "started", "finished")
REMAKE = "Run its config again, which pays for nothing that is stored, or delete its folder."
_KEYS = {"run", "name", "snapshot", "status", "problems", "started", "finished", "config"}


def manifests(store: Store, needed: Callable[[str], bool] = lambda run: False) -> list[Json]:
    """Every run's manifest, the latest last. A damaged one is left out, unless it is `needed`."""
    found = []
    for path in store.manifests():
        if manifest := read_manifest(store, path.parent.name):
            found.append(manifest)
        elif needed(path.parent.name):
            raise InputError(f"{path} is damaged. {REMAKE}")
        else:
            watcher().doubted(f"{path} is damaged, so that run is left out. {REMAKE}")
    return sorted(found, key=lambda manifest: manifest["finished"] or manifest["started"])


def read_manifest(store: Store, run: str) -> Json | None:
    """The run's manifest in today's shape, whoever wrote it. None if it is damaged."""
    manifest, had_secrets = _upgraded(store.manifest(run))
    if had_secrets:
        # Polars is slow to import, and a store needs this once.
        from rolecall.store.released.secrets import scrub_store

        scrub_store(store)
        manifest, _ = _upgraded(store.manifest(run))
    return manifest


def _upgraded(path: Path) -> tuple[Json | None, bool]:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        manifest = json.loads(path.read_bytes())
        if manifest.keys() >= _KEYS:
            had_secrets = holds_secrets(manifest)
            upgrade_manifest(manifest)
            return manifest, had_secrets
    return None, False


def run_rows(store: Store) -> list[tuple[str | None, ...]]:
    """A row of `RUN_COLUMNS` for each run, finished or not."""
    return [
        (
            *(manifest[name] for name in ("run", "snapshot", "status")),
            ", ".join(manifest["config"]["suites"]),
            *(manifest[name] and manifest[name][:19] + "Z" for name in ("started", "finished")),
        )
        for manifest in manifests(store)
    ]


def finished_runs(store: Store) -> list[str]:
    """The runs that have tables, the latest last."""
    return _finished(manifests(store))


def find_run(store: Store, wanted: str | None) -> str:
    """The latest run, or the latest whose name is or starts with `wanted`."""
    chosen, _ = _find(store, wanted)
    return str(chosen["run"])


def choose_run(store: Store, wanted: str | None) -> str:
    """`find_run`, with a warning if that may not be the run that a person takes it for."""
    chosen, others = _find(store, wanted)
    if chosen["run"] != wanted:
        for doubt in _doubts(chosen, others):
            watcher().doubted(doubt)
    return str(chosen["run"])


def run_with_words(store: Store, wanted: str | None) -> str:
    """`choose_run`, for a command that shows what was said."""
    refuse_pruned(store, run := choose_run(store, wanted))
    return run


def refuse_pruned(store: Store, run: str) -> None:
    if (read_manifest(store, run) or {}).get("pruned"):
        raise InputError(
            f"{run} was pruned, so only its numbers are left. Read them with `rolecall query` or "
            "`rolecall watch`, or name a later run."
        )


def choose_runs(store: Store, wanted: str | None) -> list[str]:
    return _some_runs(store, manifests(store)) if wanted == ALL else [choose_run(store, wanted)]


def unfinished_since(store: Store, wanted: str | None) -> str | None:
    """A run that `wanted` would mean in place of the one that it does, had it finished."""
    return _later_unfinished(*_find(store, wanted))


def _find(store: Store, wanted: str | None) -> tuple[Json, list[Json]]:
    """The manifest of the finished run that is meant, and those of all that `wanted` could mean."""
    if wanted == ALL:
        raise InputError("--run: this command works on one run. Name it, or leave --run out.")
    # If the run that is meant may be a damaged one, no other must be taken for it.
    every = manifests(store, needed=lambda run: run == wanted or _starts(run, wanted))
    runs = _some_runs(store, every)
    # `weekly-v1` is that snapshot, even when there is a later `weekly-v1-fix`.
    named = [each for each in every if wanted in (each["run"], _stem(each["run"]))]
    for found in (named, [each for each in every if _starts(each["run"], wanted)]):
        if finished := [each for each in found if each["finished"]]:
            return finished[-1], found
    near = get_close_matches(str(wanted), runs, n=1)
    hint = f'Did you mean "{near[0]}"?' if near else "`rolecall runs` lists them."
    raise InputError(f'--run: no finished run is called "{wanted}". {hint}')


def _later_unfinished(chosen: Json, others: list[Json]) -> str | None:
    later = [m["run"] for m in others if not m["finished"] and m["started"] > chosen["finished"]]
    return later[-1] if later else None


def _doubts(chosen: Json, others: list[Json]) -> Iterator[str]:
    run = chosen["run"]
    if chosen["status"] != "complete":
        yield f"The latest run, {run}, is incomplete. {chosen['problems'][0]}"
    newer = [
        other["run"]
        for other in others
        if other["name"] == chosen["name"]
        and other["snapshot"] != chosen["snapshot"]
        and other["started"] > chosen["started"]
    ]
    if unfinished := _later_unfinished(chosen, others):
        yield f"This is {run}, as the later {unfinished} has not finished."
    elif newer:
        yield f"This is {run}, which finished last. {newer[-1]} is a later snapshot."


def _finished(every: list[Json]) -> list[str]:
    return [manifest["run"] for manifest in every if manifest["finished"]]


def _some_runs(store: Store, every: list[Json]) -> list[str]:
    if runs := _finished(every):
        return runs
    raise InputError(
        f"{store.root} holds no finished run. Make one with `rolecall run`, "
        "or name another folder with --store."
    )


def _stem(run: str) -> str:
    """The config's name and the snapshot. In `v1+2` an agent was asked afresh, and it is `v1`."""
    return re.sub(r"\+\d+$", "", run.rpartition("-")[0])


def _starts(run: str, wanted: str | None) -> bool:
    return wanted is None or run.startswith(f"{wanted}-")

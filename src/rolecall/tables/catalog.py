"""Which runs a store has. It reads manifests as plain JSON, so that queries start quickly."""

import json
from difflib import get_close_matches
from typing import Any

from rolecall.errors import InputError
from rolecall.store import Store

ALL = "all"
RUN_COLUMNS = ("run", "snapshot", "status", "suites", "started", "finished")


def manifests(store: Store) -> list[dict[str, Any]]:
    """Every run's manifest, the latest last."""
    found = []
    for path in store.manifests():
        try:
            found.append(json.loads(path.read_bytes()))
        except ValueError:
            raise InputError(
                f"{path} is damaged. Run its config again, which pays for nothing that is stored, "
                "or delete its folder."
            ) from None
    return sorted(found, key=lambda manifest: manifest["finished"] or manifest["started"])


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
    return [manifest["run"] for manifest in manifests(store) if manifest["finished"]]


def choose_runs(store: Store, wanted: str | None) -> list[str]:
    """The latest run, `all` of them, or the latest whose name is or starts with `wanted`."""
    runs = finished_runs(store)
    if not runs:
        raise InputError(
            f"{store.root} holds no finished run. Make one with `rolecall run`, "
            "or name another folder with --store."
        )
    if wanted == ALL:
        return runs
    if wanted in runs:
        return [str(wanted)]
    if matches := [run for run in runs if wanted is None or run.startswith(f"{wanted}-")]:
        return matches[-1:]
    near = get_close_matches(str(wanted), runs, n=1)
    hint = f'Did you mean "{near[0]}"?' if near else "`rolecall runs` lists them."
    raise InputError(f'--run: no finished run is called "{wanted}". {hint}')


def choose_run(store: Store, wanted: str | None) -> str:
    if wanted == ALL:
        raise InputError("--run: this command works on one run. Name it, or leave --run out.")
    return choose_runs(store, wanted)[0]

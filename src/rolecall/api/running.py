"""The verbs that take a config: init, plan, run and serve."""

from __future__ import annotations

import importlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rolecall.api.reading import query
from rolecall.base.environment import without_telemetry
from rolecall.base.resources import EXAMPLE_APP, OWN_CARD, QUICKSTART, QUICKSTART_MECHANICS, STARTER
from rolecall.errors import InputError
from rolecall.store.paths import STORE, Place, Store

if TYPE_CHECKING:
    import polars as pl


ConfigGiven = Place | Mapping[str, Any] | None
"""A config's path, the config as a mapping, or None for the quickstart."""

SNAPSHOT = "base"
PORT = 4200


@dataclass(frozen=True)
class Result:
    """A run that has its tables. `problems` says why it is not complete, if it is not."""

    name: str
    store: Path
    problems: tuple[str, ...]

    @property
    def complete(self) -> bool:
        return not self.problems

    def query(self, sql: str) -> pl.DataFrame:
        return query(sql, store=self.store, run=self.name)


@without_telemetry()
def run(
    config: ConfigGiven = None,
    *,
    store: Place = STORE,
    snapshot: str = SNAPSHOT,
    retry_unusable: bool = False,
    regrade: bool = False,
    against: str | None = None,
    new_cards: bool = False,
) -> Result:
    """Run a config, or the quickstart, paying only for calls that are not in the store.

    An agent with no `version` is asked afresh once its run is complete, unless `regrade` is set.
    """
    from rolecall.loading.runs import load_run

    opened = Store.at(store)
    loaded = [load_run(each, snapshot, store=opened) for each in _configs(config)]
    opened.create()

    from rolecall.orchestration.checker import start_checker
    from rolecall.orchestration.prefect_server.choice import prefect_api

    start_checker()
    with prefect_api(opened, _import_flows):
        from rolecall.flows.evaluation import run_in_turn
        from rolecall.flows.preparing import runs_of

        manifests = []
        for each in loaded:
            runs = runs_of(each, opened, regrade=regrade, against=against, new_cards=new_cards)
            manifests += run_in_turn(runs, opened, retry_unusable=retry_unusable)
    problems = tuple(problem for manifest in manifests for problem in manifest.problems)
    return Result(manifests[-1].run, opened.root, problems)


def _import_flows() -> None:
    """The time to load the last two would otherwise come after the last reply."""
    for module in ("rolecall.flows.evaluation", "scipy.special", "rolecall.reporting.page"):
        importlib.import_module(module)


def plan(
    config: ConfigGiven = None,
    *,
    store: Place = STORE,
    snapshot: str = SNAPSHOT,
    regrade: bool = False,
    against: str | None = None,
    new_cards: bool = False,
) -> pl.DataFrame:
    """The calls, tokens and cost still to pay, by stage and model. Asks no model."""
    options: dict[str, Any] = {"regrade": regrade, "against": against, "new_cards": new_cards}
    return plan_and_notes(config, store, snapshot, noted=False, **options)[0]


@without_telemetry()
def plan_and_notes(
    config: ConfigGiven, store: Place, snapshot: str, *, noted: bool, **options: Any
) -> tuple[pl.DataFrame, list[str]]:
    """`plan`, what could be saved, and what size of fall `compare` could tell. Not public."""
    from rolecall.comparison.power import reaches
    from rolecall.loading.runs import load_run

    opened = Store.at(store)
    loaded = [load_run(each, snapshot, need_keys=False, store=opened) for each in _configs(config)]

    from rolecall.flows.plan import Plan, savings
    from rolecall.flows.preparing import runs_of

    planned = Plan([run for each in loaded for run in runs_of(each, opened, **options)], opened)
    return planned.table, [*savings(planned), *map(str, reaches(loaded[-1]))] if noted else []


@without_telemetry()
def serve(
    config: Place,
    *,
    store: Place = STORE,
    cron: str | None = None,
    timezone: str = "UTC",
    port: int = PORT,
) -> None:
    """Serve Prefect's UI and a deployment that refreshes `config`, until interrupted."""
    from rolecall.flows.serving import serve_refreshes

    serve_refreshes(_config_path(config), Store.at(store), cron, timezone, port)


def init(path: Place = "rolecall.yaml", *, card: Place | None = None, app: bool = False) -> Path:
    """Write a commented starter config. Given a card, it runs the `character` suite on that.

    With `app`, it tests a small example app, which is written beside it as app.py.
    """
    if app and card:
        raise InputError("The example app has its own character. Give --app or --card, not both.")
    target = Path(path)
    target = target / "rolecall.yaml" if target.is_dir() else target
    files = {target: STARTER.read_text("utf-8")}
    if card is not None:
        files[target] = _config_for(Path(card), target.parent)
    if app:
        files[target] = (EXAMPLE_APP / "rolecall.yaml").read_text("utf-8")
        files[target.with_name("app.py")] = (EXAMPLE_APP / "app.py").read_text("utf-8")
    for file in filter(Path.exists, files):
        other = "file" if file == target else "folder"
        raise InputError(f"{file} exists, and is left as it is. Name another {other}.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        for file, text in files.items():
            file.write_text(text, "utf-8")
    except OSError as error:
        raise InputError(f"{target}: {error.strerror}. Name another file.") from None
    return target


def _config_for(card: Path, folder: Path) -> str:
    from rolecall.readers.personas import read_personas

    card = card.expanduser()
    read_personas(str(card), Path(), "--card")
    written = json.dumps(os.path.relpath(card.resolve(), folder.resolve()), ensure_ascii=False)
    return OWN_CARD.read_text("utf-8").replace("CARD", written)


def _configs(config: ConfigGiven) -> list[Path | Mapping[str, Any]]:
    if config is None:
        # The run that is worth reading comes last, so that it is the one other commands open.
        return [QUICKSTART_MECHANICS, QUICKSTART]
    return [config if isinstance(config, Mapping) else _config_path(config)]


def _config_path(config: Place) -> Path:
    return Path(config).expanduser().absolute()

"""The Python interface: the same verbs as the command line.

Each verb imports what it needs when it is called, as the libraries take seconds to load.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rolecall.base.environment import without_telemetry
from rolecall.base.resources import OWN_CARD, QUICKSTART, QUICKSTART_MECHANICS, STARTER
from rolecall.errors import InputError
from rolecall.store.paths import STORE, Place, Store

if TYPE_CHECKING:
    import polars as pl

    from rolecall.comparison.gate import Comparison
    from rolecall.comparison.watch_verdicts import Watch
    from rolecall.transcripts import Transcript

ConfigGiven = Place | Mapping[str, Any] | None
"""A config's path, the config as a mapping, or None for the quickstart."""

SNAPSHOT = "base"
PORT = 4200
MARGIN = 0.1
QUESTIONS = "questions.yaml"
TABLES = "tables"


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
) -> Result:
    """Run a config, or the quickstart, paying only for calls that are not in the store."""
    from rolecall.orchestration.prefect_server.launch import head_start

    opened = Store.at(store)
    with head_start(opened) as launch:
        from rolecall.loading.runs import load_run

        resolved = [load_run(each, snapshot) for each in _configs(config)]

        from rolecall.flows.evaluation import run_in_turn

        manifests = run_in_turn(resolved, opened, retry_unusable=retry_unusable, launch=launch)
    problems = tuple(problem for manifest in manifests for problem in manifest.problems)
    return Result(manifests[-1].run, opened.root, problems)


def plan(
    config: ConfigGiven = None, *, store: Place = STORE, snapshot: str = SNAPSHOT
) -> pl.DataFrame:
    """The calls, tokens and cost still to pay, by stage and model. Asks no model."""
    return plan_and_notes(config, store, snapshot, noted=False)[0]


@without_telemetry()
def plan_and_notes(
    config: ConfigGiven, store: Place, snapshot: str, *, noted: bool
) -> tuple[pl.DataFrame, list[str]]:
    """`plan`, what could be saved, and what size of fall `compare` could tell. Not public."""
    import polars as pl

    from rolecall.comparison.power import reaches
    from rolecall.loading.runs import load_run

    opened = Store.at(store)
    resolved = [load_run(each, snapshot, need_keys=False) for each in _configs(config)]

    from rolecall.flows.plan import Plan, savings

    plans = [Plan(each, opened) for each in resolved]
    notes = [*savings(plans), *map(str, reaches(resolved[-1]))] if noted else []
    return pl.concat(each.table for each in plans), notes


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


def query(sql: str, *, store: Place = STORE, run: str | None = None) -> pl.DataFrame:
    """Run SQL on the tables of the latest run, the one named, or `all`."""
    from rolecall.tables.engine import frame_of
    from rolecall.tables.reading import querying

    with querying(Store.at(store), run, sql) as connection:
        return frame_of(connection, sql)


def runs(*, store: Place = STORE) -> pl.DataFrame:
    """The store's runs, the latest last."""
    import polars as pl

    from rolecall.store.catalog import RUN_COLUMNS, run_rows

    return pl.DataFrame(run_rows(Store.at(store)), dict.fromkeys(RUN_COLUMNS, str), orient="row")


def show(
    item: str | None = None,
    *,
    store: Place = STORE,
    run: str | None = None,
    model: str | None = None,
) -> Transcript:
    """One item's questions, replies and verdicts.

    With no item, the one that scored lowest, or with no scores the one with the most lapses.
    """
    from rolecall.transcripts import transcript

    return transcript(Store.at(store), run, item, model)


def report(
    out: Place | None = None,
    *,
    store: Place = STORE,
    run: str | None = None,
    scores_only: bool = False,
    language: Literal["en", "zh"] = "en",
) -> Path:
    """Write a run's report as one HTML file, by default in the run's folder. Returns its path.

    With `scores_only` the file holds figures and no text of the run, so it can be published.
    """
    from rolecall.reporting.catalogue import Messages
    from rolecall.reporting.page import write_report
    from rolecall.store.catalog import choose_run

    opened = Store.at(store)
    chosen = choose_run(opened, run)
    usual = opened.report(chosen, scores_only=scores_only, language=language)
    path = usual if out is None else Path(out).expanduser()
    write_report(opened, chosen, path, Messages(language), scores_only=scores_only)
    return path


def compare(
    baseline: str,
    candidate: str,
    *,
    store: Place = STORE,
    run: str | None = None,
    suite: str | None = None,
    margin: float = MARGIN,
    personas: str | None = None,
    persona: str | Sequence[str] = (),
    forbid: str | Sequence[str] = (),
    allow_inconclusive: bool = False,
) -> Comparison:
    """Did `candidate` get worse than `baseline`? Each is a model of `run`, or `RUN:MODEL`.

    `personas` is "fixed" or "sample". `persona` names those to compare, and `forbid` the kinds of
    lapse that fail the gate at once.
    """
    from rolecall.comparison.runs import compare_sides

    return compare_sides(
        Store.at(store),
        run,
        baseline,
        candidate,
        suite=suite,
        margin=margin,
        cast=personas,
        personas=[persona] if isinstance(persona, str) else persona,
        forbid=[forbid] if isinstance(forbid, str) else forbid,
        allow_inconclusive=allow_inconclusive,
    )


def watch(name: str | None = None, *, store: Place = STORE) -> Watch:
    """Has a model of the config `name` fallen against its earlier snapshots?"""
    from rolecall.comparison.watch import watch_config

    return watch_config(Store.at(store), name)


def export_questions(
    out: Place = QUESTIONS,
    *,
    suite: str | None = None,
    store: Place = STORE,
    run: str | None = None,
) -> int:
    """Write a run's items as a file that `questions:` reads. Returns how many."""
    from rolecall.tables import exporting

    return exporting.export_questions(Store.at(store), run, suite, Path(out))


def export_tables(
    out: Place = TABLES, *, format: str = "csv", store: Place = STORE, run: str | None = None
) -> list[Path]:
    """Write each table that has rows into a folder, as csv, markdown, json or parquet."""
    from rolecall.tables import exporting

    return exporting.export_tables(Store.at(store), run, format, Path(out))


def init(path: Place = "rolecall.yaml", *, card: Place | None = None) -> Path:
    """Write a commented starter config. Given a card, it runs the `character` suite on that."""
    target = Path(path)
    target = target / "rolecall.yaml" if target.is_dir() else target
    if target.exists():
        raise InputError(f"{target} exists, and is left as it is. Name another file.")
    text = STARTER.read_text("utf-8") if card is None else _config_for(Path(card), target.parent)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, "utf-8")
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

"""A persona with a name and no id is still itself after its text is edited."""

import json

import polars as pl
import pytest

from rolecall.loading.runs import load_run
from rolecall.spec.personas import persona_id
from rolecall.store.paths import Store

MODEL = {"model": "openai/m", "api_base": "http://127.0.0.1:9/v1"}
OLD, NEW, OTHER = "Keeps an inn.", "Keeps an inn, and hates eels.", "Mends ferries."


def named(*pairs):
    return [{"name": name, "description": text} for name, text in pairs]


def store_run(store, number, cast, config="inn"):
    """As a release leaves one, with ids made from the texts. Without a cast it was killed."""
    run, day = f"r{number}", f"2026-01-0{number}"
    store.tables(run).mkdir(parents=True)
    manifest = {"run": run, "name": config, "snapshot": "base", "status": "complete"}
    manifest |= {"problems": [], "started": day, "finished": cast and day, "config": {}}
    store.manifest(run).write_text(json.dumps(manifest))
    if cast:
        rows = [("character", persona_id(text), name, text) for name, text in cast]
        frame = pl.DataFrame(rows, ["suite", "persona_id", "name", "persona"], orient="row")
        frame.write_parquet(store.tables(run) / "personas.parquet")
        frame.write_parquet(store.tables(run) / "runs.parquet")


def loaded(store, cast, model=MODEL):
    config = {"name": "inn", "models": [model], "suites": {"character": {"personas": cast}}}
    return load_run(config, "base", store=store).dialogues[0]


@pytest.mark.parametrize(
    ("history", "cast", "ids_of"),
    [
        ([], [("Odile", NEW)], [NEW]),
        ([[("Odile", OLD)]], [("odile", NEW), ("Bram", OTHER)], [OLD, OTHER]),
        ([[("Odile", OLD)], [("Odile", NEW)]], [("Odile", NEW)], [NEW]),
        ([[("Odile", OLD)], [("Odile", NEW)]], [("Odile", OLD)], [OLD]),
        ([[("Odile", OLD)], None], [("Odile", NEW)], [NEW]),
        ([[("Odile", OLD), ("Odile", OTHER)]], [("Odile", NEW)], [NEW]),
        ([[("Odile", OLD)]], [("Odile", NEW), ("Odile", OTHER)], [NEW, OTHER]),
        ([[("Odile", OLD)]], [("Odile", NEW), ("Bram", OLD)], [NEW, OLD]),
    ],
    ids=["first", "edited", "ran", "undone", "killed", "were two", "are two", "taken"],
)
def test_the_id_is_that_of_the_text_that_was_run(tmp_path, history, cast, ids_of):
    store = Store(tmp_path)
    store_run(store, 9, [("Odile", "Someone else's.")], config="other")
    for number, earlier in enumerate(history, 1):
        store_run(store, number, earlier)
    ids = [persona.id for persona in loaded(store, named(*cast)).personas]
    assert ids == [persona_id(text) for text in ids_of]


def test_a_models_own_version_replaces_its_namesake():
    own = MODEL | {"personas": named(("Odile", NEW), ("Bram", OTHER))}
    part = loaded(None, named(("Odile", OLD), ("Bram", OTHER)), own)
    assert [part.models[0].told_of(each).text for each in part.personas] == [NEW, OTHER]


def test_compare_pairs_an_edited_description(project, provider):
    suites = {"character": {"personas": "odile.json", "conversations": 2, "rounds": 2}}
    for text in (OLD, NEW):
        project.write("odile.json", {"name": "Odile", "description": text})
        project.run(suites=suites, generator=None, judges=[])
    printed = project.cli("compare", "--format", "json", status=None).stdout
    [changed] = json.loads(printed)["suites"][0]["cards"]
    assert changed["persona_id"] == persona_id(OLD)

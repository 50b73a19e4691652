"""Where the store does not say whose a reply is, `prune` spares it and `erase` does not."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from datetime import UTC, datetime

import polars as pl
import pytest

from rolecall.gateway.stored.erasing import Owned
from rolecall.gateway.stored.reply_store import open_database
from rolecall.removal.begun_logs import write_logs
from rolecall.removal.erasing import plan_erasure
from rolecall.removal.pruning import plan_pruning
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store
from support.release.store import SECOND

PRUNED, KEPT, CHATS = "cast-w1-0214a7", "cast-w2-0214a7", "chats-base-3c223a"
LATER = datetime(2027, 1, 1, tzinfo=UTC)
PROSE = "This is no JSON, and speaks of somebody's sister."


@pytest.fixture
def store(tmp_path):
    with tarfile.open(SECOND) as files:
        files.extractall(tmp_path, filter="data")
    store = Store.at(tmp_path / "results")
    open_database(store.calls).close()
    return store


def execute(store, query, *values):
    with closing(sqlite3.connect(store.calls)) as database, database:
        return database.execute(query, values).fetchall()


def plant(store, key, when, content=PROSE, stage="judgments", thinking="", superseded=False):
    """`when` is a time, or the run that was under way."""
    moment = Manifest.load(store, when).started if isinstance(when, str) else when
    execute(
        store,
        "insert into replies (key, stage, received, content, thinking, superseded, "
        "model, finish, refusal, detail, sent) values (?, ?, ?, ?, ?, ?, '', 'stop', '', '', '')",
        *(key, stage, moment.timestamp() + 0.001, content, thinking, superseded),
    )


def taken(plan):
    return plan.replies | plan.unowned | plan.silenced


def erasure(store):
    return plan_erasure(store, "logs/storm", None, None)


def new_run(store, run, **changes):
    manifest = json.loads(store.manifest(KEPT).read_bytes()) | {"run": run, **changes}
    store.run_folder(run).mkdir()
    store.manifest(run).write_text(json.dumps(manifest, default=str))


def test_prune_spares_what_nothing_shows_to_be_a_pruned_run_s(store):
    before = taken(plan_pruning(store, 1))
    plant(store, "a verdict of rolecall.score", LATER)
    plant(store, "a reply of a run whose folder was deleted", LATER, stage="responses")
    plant(store, "a first try, by way of which a kept verdict may be found", PRUNED)
    plant(store, "a try with no answer", PRUNED, content="", thinking=PROSE)
    plan = plan_pruning(store, 1)
    assert before
    assert taken(plan) - before == plan.silenced == {"a try with no answer"}


def test_erase_takes_what_may_speak_of_the_person_and_nothing_that_cannot(store):
    before = taken(erasure(store))
    prices = {"theatron": {"market": "prices.csv"}, "personagym": {}}
    begun = {"started": datetime(2027, 2, 1, tzinfo=UTC), "finished": None, "shards": []}
    new_run(store, "other-base-1", name="other", config={"suites": prices}, **begun)
    plant(store, "a first try", CHATS)
    plant(store, "a verdict of rolecall.score", LATER)
    plant(store, "a first try in a run without them", KEPT)
    plant(store, "a trader's decision", LATER, stage="decisions")
    plant(store, "a reply in an unfinished run that has no logs", "other-base-1")
    assert taken(erasure(store)) - before == {"a first try", "a verdict of rolecall.score"}


def test_a_try_that_was_set_aside_goes_without_the_reply_that_took_its_place(store):
    plant(store, "asked again", CHATS, content='{"broken": []}')
    plant(store, "asked again", CHATS, content="", thinking=PROSE, superseded=True)
    plant(store, "asked again", PRUNED, superseded=True)
    assert "asked again" not in taken(erasure(store)) | taken(plan_pruning(store, 1))
    with Owned(store) as owned:
        owned.delete([])
    kept = execute(store, "select content from replies where key = 'asked again'")
    assert kept == [('{"broken": []}',)]


@pytest.mark.slow
def test_the_same_replies_go_when_the_shards_have_been_deleted(store):
    plant(store, "a first try", CHATS)
    before = taken(erasure(store)), taken(plan_pruning(store, 1))
    shutil.rmtree(store.root / "shards")
    assert (taken(erasure(store)), taken(plan_pruning(store, 1))) == before


def test_erase_reaches_the_replies_of_a_run_whose_folder_was_deleted(store):
    for item in ("logs/storm", "logs/another"):
        plant(store, item, LATER)
        use = "insert into uses (key, kin, max_tokens, run, work, conversation) values "
        execute(store, use + "(?, 0, 0, 'deleted', '', ?)", item, item)
    assert taken(erasure(store)) & {"logs/storm", "logs/another"} == {"logs/storm"}


def test_erase_reaches_a_killed_run_of_the_same_config_that_has_no_shard(store):
    item, columns = "darcy/fidelity/1", "suite item_id unit persona_id mark attribute value"
    for run, config in {"cast-w3-1": "cast", "other-w3-1": "other"}.items():
        new_run(store, run, name=config, started=LATER, finished=None, shards=[])
        write_logs(store, run, pl.DataFrame(schema=dict.fromkeys(columns.split(), pl.String)))
        plant(store, run, LATER, stage="responses")
        use = "insert into uses (key, kin, max_tokens, run, work, conversation) values "
        execute(store, use + "(?, 0, 0, ?, '', ?)", run, run, item)
    plan = plan_erasure(store, item, None, None)
    assert taken(plan) & {"cast-w3-1", "other-w3-1"} == {"cast-w3-1"}


def test_erase_takes_a_try_that_prune_spared(store):
    plant(store, "a first try", PRUNED, stage="follow_ups")
    pruned = Manifest.load(store, PRUNED).model_copy(update={"pruned": True, "shards": []})
    pruned.save(store)
    assert "a first try" in plan_erasure(store, "darcy/fidelity/1", None, None).unowned


def test_prune_spares_a_new_run_under_an_earlier_snapshot_s_name(store):
    new_run(store, "cast-w1-edited", snapshot="w1", started=LATER, finished=LATER)
    assert plan_pruning(store, 1).pruned == {PRUNED}

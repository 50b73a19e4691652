"""Stores of 8f349c0 and cfc5bb3 at the store's edge. No flow is started."""

import hashlib
import io
import json
import sqlite3
import stat
import tarfile

import duckdb
import polars as pl
import pytest

import rolecall
from rolecall.base.notices import Notice, worded
from rolecall.dialogue.fingerprints import SIMULATED_USER
from rolecall.errors import InputError
from rolecall.store.manifests import Manifest
from rolecall.store.paths import Store
from rolecall.store.released.sentences import recovered
from rolecall.store.shards import is_intact
from rolecall.tables.notices import problems_of
from rolecall.tables.reading import reading, rows_of
from support.release.store import ARCHIVE, SECOND
from traces import files_holding


def unpacked(archive, folder):
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return Store.at(folder / "results")


def test_a_later_table_is_empty_but_a_lost_file_is_an_error(tmp_path):
    first, second = unpacked(ARCHIVE, tmp_path / "1"), unpacked(SECOND, tmp_path / "2")
    assert rolecall.query("select quote from lapses", store=first.root).is_empty()
    filled = "select distinct logged, move from responses"
    assert rolecall.query(filled, store=first.root).rows() == [(False, None)]
    next(second.root.glob("runs/cast-w2*/tables/lapses.parquet")).unlink()
    with pytest.raises(InputError, match=r"lapses\.parquet is gone"):
        rolecall.query("from lapses", store=second.root)


def test_their_sentences_are_notices(tmp_path):
    store = unpacked(SECOND, tmp_path)
    runs = [path.parent.name for path in store.manifests()]
    with reading(store, runs) as connection:
        found = problems_of(connection)
        for query in (
            "select failure from judge_checks",
            "select reason from lapses where source = 'check'",
            "select not_tested from model_differences where not_tested is not null",
            "select reason from persona_persistence",
            "select detail from judgments where detail is not null",
            "select expectation from gates",
        ):
            rows = rows_of(connection, query)
            assert rows, query
            found += [text for row in rows for text in row.values()]
    assert [text for text in found if not isinstance(text, Notice)] == []


@pytest.mark.parametrize("name", ["Mr. Darcy", "Ivan, the Terrible", "recall", "Dr. Chat v2"])
def test_a_name_in_a_released_sentence_is_kept_to_the_letter(name):
    text = (
        f'Coverage of "{name}" in character is under min_coverage (95%): '
        f"recall 1 of 1200, no_gifts 3 of 4 by {name}, voice 0 of 2 and 7 more."
    )
    notice = recovered(text)
    assert notice == text
    assert [gap.values["judge"] for gap in notice.values["gaps"]] == ["", name, ""]
    assert worded(notice, "zh").startswith(f"{name} 在 character 中")
    assert recovered(f"It must never say {name}.").values == {"text": name}
    assert not isinstance(recovered(name), Notice)


@pytest.mark.slow
def test_opening_a_released_store_closes_it_to_others_and_hides_its_tokens(tmp_path, monkeypatch):
    store = unpacked(SECOND, tmp_path)
    store.root.chmod(0o755)
    [path] = store.root.glob("runs/cast-w1*/manifest.json")
    manifest = json.loads(path.read_bytes())
    # The second header's value is also a word in the replies.
    params = {"extra_headers": {"X-Token": "hunter2a", "X-Pool": "score=4"}, "token": "hunter2b"}
    manifest["config"]["models"][0]["params"] = params
    manifest["problems"] = [echo := "HTTP 401: hunter2a is no key"]
    planted = {"sent": json.dumps({"token": "hunter2b"}), "detail": echo}
    columns = {name: pl.lit(text) for name, text in planted.items()}
    shard = next(e["shard"] for e in manifest["shards"] if e["shard"]["stage"] == "responses")
    rows = pl.read_parquet(store.shard("responses", shard["key"])).with_columns(**columns)
    rows.write_parquet(content := io.BytesIO())
    shard["key"] = hashlib.sha256(content.getvalue()).hexdigest()
    store.shard("responses", shard["key"]).write_bytes(content.getvalue())
    path.write_text(json.dumps(manifest))
    table = path.parent / "tables/responses.parquet"
    before = pl.read_parquet(table.read_bytes())
    before.with_columns(**columns).write_parquet(table)
    for database in (sqlite3.connect(store.calls), duckdb.connect(store.database)):
        name = "replies" if isinstance(database, sqlite3.Connection) else "responses"
        database.execute(f"update {name} set sent = ?, detail = ?", [*planted.values()])
        database.commit()
        database.close()
    store.logs.mkdir(exist_ok=True)
    store.log.write_text(echo)
    assert len(files_holding(store.root, "hunter2")) == 6

    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("rolecall.store.released.secrets._in_sqlite", killed)
        rolecall.runs(store=store.root)
    assert len(rolecall.runs(store=store.root)) == 4
    assert stat.S_IMODE(store.root.stat().st_mode) == 0o700
    assert files_holding(store.root, "hunter2") == set()
    after = pl.read_parquet(table)
    assert after.drop(planted).equals(before.drop(planted))
    assert after.select(*planted).unique().rows() == [
        ('{"token": "[key]"}', "HTTP 401: [key] is no key")
    ]
    assert all(is_intact(store, e.shard) for e in Manifest.load(store, path.parent.name).shards)
    with duckdb.connect(store.database, read_only=True) as client:
        assert client.sql("select count(*) from responses where run like 'cast%'").fetchall() == [
            (360,)
        ]
        assert not client.sql(
            "from duckdb_columns() where comment is null and not internal"
        ).fetchall()


def with_manifests_changed(store, change):
    for path in store.manifests():
        manifest = json.loads(path.read_bytes())
        change(manifest)
        path.write_text(json.dumps(manifest))
    return [path.parent.name for path in store.manifests()]


def test_a_store_that_cannot_be_written_opens_and_shows_no_token(tmp_path):
    store = unpacked(SECOND, tmp_path)
    runs = with_manifests_changed(
        store, lambda manifest: manifest["config"]["judges"][0].update(params={"token": "hunter2"})
    )
    # Root may write anywhere, but nobody can take a lock in a folder that is a file.
    store.locks.touch()
    with pytest.warns(UserWarning, match="Rotate that token"):
        assert Manifest.load(store, runs[0]).config["judges"][0]["params"] == {"token": "[key]"}
        assert rolecall.query("select count(*) from responses", store=store.root).item() == 180


def test_the_first_release_s_simulated_user_is_told_by_its_generator(tmp_path):
    def simulate(manifest):
        manifest["config"]["generator"]["model"] = f"openai/{manifest['snapshot']}"
        for entry in manifest["shards"]:
            if (entry["label"]["suite"], entry["shard"]["stage"]) == ("personagym", "responses"):
                entry["shard"]["calls"]["follow_ups"] = 1

    store = unpacked(ARCHIVE, tmp_path)
    one, other = (
        Manifest.load(store, run).fingerprints for run in with_manifests_changed(store, simulate)
    )
    assert one["personagym"][SIMULATED_USER] != other["personagym"][SIMULATED_USER]
    assert one["superclue_role"] == other["superclue_role"]


def test_a_folder_that_every_account_shares_is_no_store(tmp_path):
    tmp_path.chmod(0o1777)
    with pytest.raises(InputError, match="shared by every account"):
        Store.at(tmp_path).create()
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o1777

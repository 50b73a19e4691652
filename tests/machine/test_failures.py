"""The machine's failures, with no flow: each is named, with a way out that fits it."""

import errno
import os
import sqlite3
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import duckdb
import httpx
import polars as pl
import pytest
from prefect.client.orchestration import SyncPrefectClient

from rolecall.base.environment import without_telemetry
from rolecall.base.failures import explain
from rolecall.errors import InputError
from rolecall.store.catalog import choose_run, finished_runs
from rolecall.store.labels import stored_labels
from rolecall.store.paths import Store
from rolecall.tables.reading import reading
from scripted import Http


@pytest.mark.parametrize(
    ("number", "way_out"),
    [
        (errno.ENOSPC, "Free some space"),
        (errno.EDQUOT, "Free some space"),
        (errno.EMFILE, "ulimit -n"),
        (errno.EFBIG, "ulimit -f"),
        (errno.EROFS, "permissions"),
        (errno.EACCES, "permissions"),
        (errno.ENOLCK, "local disk"),
        (errno.EIO, "Check the disk"),
    ],
)
def test_the_way_out_fits_the_cause_whichever_library_meets_it(number, way_out):
    words = os.strerror(number)
    for error in (
        OSError(number, words, "results/a"),
        duckdb.IOException(f'IO Error: Could not write file "results/a": {words}'),
        pl.exceptions.ComputeError(f"results/a: {words} (os error {number})"),
    ):
        told = explain(error)
        assert "results/a" in told
        assert way_out in told
        assert ("space" in told) == (way_out == "Free some space")


def test_sqlites_own_failures(tmp_path):
    def told(database, *statements):
        with pytest.raises(sqlite3.Error) as caught:
            sqlite3.connect(database, uri=True, timeout=0).executescript(";".join(statements))
        return explain(caught.value, tmp_path)

    path = tmp_path / "calls.sqlite"
    owner = sqlite3.connect(path)
    owner.execute("create table t (x)")
    assert told(path, "pragma max_page_count = 2", "create table u (x)") == (
        f"{path}: database or disk is full. Free some space."
    )
    assert "permissions" in told(f"file:{path}?mode=ro", "insert into t values (1)")
    owner.execute("begin exclusive")
    assert "Close the program" in told(path, "insert into t values (1)")


@pytest.mark.parametrize(
    ("free", "told"), [(150_000, "has only 150 kB left. Free some"), (10**9, "prefect-server.log")]
)
def test_a_prefect_server_that_fails_on_a_full_disk(tmp_path, monkeypatch, provider, free, told):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=free))
    provider.script = lambda request: Http(500)
    with pytest.raises(httpx.HTTPError) as caught:
        SyncPrefectClient(provider.url).read_flow_runs()
    assert told in explain(caught.value, tmp_path)


def test_labels_that_make_polars_panic_are_damaged(tmp_path, monkeypatch):
    store = Store(tmp_path)
    store.labels.touch()
    monkeypatch.setattr(pl, "read_parquet", Mock(side_effect=pl.exceptions.PanicException()))
    with pytest.raises(InputError, match=r"labels\.parquet is damaged\. Restore it"):
        stored_labels(store)


PROXY, SOCKS = "http://127.0.0.1:1", "socks5://127.0.0.1:1"


@pytest.fixture
def set_only(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda settings: [monkeypatch.setenv(*each) for each in settings.items()]


@pytest.mark.parametrize(
    "more", [{"all_proxy": SOCKS}, {"ALL_PROXY": "socks://127.0.0.1:1"}, {"NO_PROXY": "a, [::1]"}]
)
def test_usual_proxy_settings_let_prefects_client_reach_this_machine(set_only, provider, more):
    set_only({"http_proxy": PROXY, "HTTPS_PROXY": PROXY} | more)
    provider.script = lambda request: "Here."
    with without_telemetry(), httpx.Client() as client:
        assert "Here." in client.post(provider.url, json={}).text
    assert more.items() <= os.environ.items()


@pytest.mark.parametrize(
    ("settings", "way_out"),
    [
        ({"ALL_PROXY": "socks://127.0.0.1:1"}, "SOCKS proxies are not supported"),
        ({"HTTPS_PROXY": "http://ann:hush#1@127.0.0.1:1"}, "password percent-encoded"),
        ({"SSL_CERT_FILE": "gone.pem"}, "Point SSL_CERT_FILE at a PEM file"),
        ({"SSL_CERT_FILE": __file__}, "Point SSL_CERT_FILE at a PEM file"),
    ],
)
def test_network_settings_that_no_client_starts_with(set_only, settings, way_out):
    set_only(settings)
    with without_telemetry(), pytest.raises((ValueError, OSError, httpx.InvalidURL)) as caught:
        httpx.Client()
    assert way_out in explain(caught.value)
    assert "hush" not in explain(caught.value)


def test_a_bug_is_not_blamed_on_the_machine():
    assert explain(KeyError("No space left on device")) is None
    assert explain(duckdb.BinderException("no such column")) is None
    assert "Memory ran out" in explain(MemoryError())
    assert "ulimit -u" in explain(RuntimeError("can't start new thread"))


@pytest.mark.parametrize("content", [b"", b'{"run": "old-ba', b"\0" * 9, b"[]", b"{}", b"\xff"])
def test_a_damaged_manifest_stops_only_what_may_mean_its_run(tmp_path, content):
    store = Store(tmp_path)
    whole = '{"run": "new-base-1", "name": "new", "snapshot": "base", "status": "complete", '
    whole += '"problems": [], "started": "1", "finished": "2", "config": {}}'
    for run, text in (("old-base-1", content), ("new-base-1", whole.encode())):
        store.run_folder(run).mkdir(parents=True)
        store.manifest(run).write_bytes(text)
    with pytest.warns(UserWarning, match="old-base-1/manifest.json is damaged, so that run is"):
        assert finished_runs(store) == [choose_run(store, "new")] == ["new-base-1"]
    for wanted in (None, "old"):
        with pytest.raises(InputError, match=r"old-base-1/manifest\.json is damaged"):
            choose_run(store, wanted)


LIMITS = """
import resource, sys
from pathlib import Path
from rolecall.base.progress import Watcher
from rolecall.loading.runs import load_run
from rolecall.orchestration.open_files import within_file_limit

Watcher.noted = lambda self, message: print(message)
run = load_run(Path(sys.argv[1]), "base")
for hard in (1024, 256):
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))
    fitted = within_file_limit(run)
    assert fitted.name == run.name
    print(resource.getrlimit(resource.RLIMIT_NOFILE)[0], fitted.callers[0][1].concurrency)
"""


def test_256_connections_under_a_limit_of_256_files(tmp_path, provider):
    config = tmp_path / "rolecall.yaml"
    config.write_text(f"models: [{provider.entry('a', concurrency=256)}]\nsuites: [theatron]")
    lines = subprocess.check_output([sys.executable, "-c", LIMITS, config], text=True).splitlines()
    # Of 256 files, 128 are kept for other uses, and a connection may need two.
    assert lines[0::2] == ["1024 256", "256 64"]
    assert lines[1].endswith("connections: a 64. To use all 256, raise `ulimit -Hn` to 640.")


def test_a_table_that_is_damaged_inside_or_gone_is_not_bad_sql(tmp_path):
    store = Store(tmp_path)
    store.tables("r").mkdir(parents=True)
    path = store.tables("r") / "responses.parquet"
    pl.DataFrame({"text": [str(n) for n in range(999)]}).write_parquet(path)
    path.write_bytes(b"PAR1" + bytes(200) + path.read_bytes()[204:])
    for query, message in {
        "select max(length(text)) from responses": "responses.parquet is damaged. Run its config",
        "from suites": "suites.parquet is gone",
    }.items():
        with pytest.raises(InputError, match=message), reading(store, ["r"], "responses") as tables:
            tables.execute(query).fetchall()

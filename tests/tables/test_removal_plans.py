"""What `erase` and `prune` take, and that a kill in the middle loses nothing else."""

import sqlite3
import tarfile
from contextlib import closing
from dataclasses import asdict

import polars as pl
import pytest

import rolecall
from rolecall.api.removing import erase, prune
from rolecall.errors import InputError
from rolecall.removal import carrying_out
from rolecall.removal.conversations import held_in_shard, same_as
from rolecall.removal.words import Words
from rolecall.store.erasures import erased_marks
from rolecall.store.paths import Store
from support.release.store import SECOND, plain_rows
from traces import files_holding

STORM = ("Is the sluice open?", "Stuck since the frost")


def held(run, id_, *questions):
    rows = [
        {"item_id": id_, "persona_id": "p", "question": question, "text": f"Re: {question}"}
        | {"reply_id": "/".join(questions[:number]), "logged": False}
        for number, question in enumerate(questions, 1)
    ]
    [found] = held_in_shard(pl.DataFrame(rows))
    found.run = run
    return found


def test_a_conversation_is_found_moved_shorter_longer_and_replayed():
    chosen = held("2", "log:5", "a", "b")
    same = [held("1", "log:9", "a"), held("3", "log:1", "a", "b", "c"), held("3", "x@2", "a", "b")]
    others = [held("1", "log:5", "z"), held("2", "log:6", "b")]
    assert same_as([chosen], [chosen, *same, *others])[0] == {chosen, *same}


def test_a_greeting_that_many_share_takes_nobody_else_with_it():
    every = [held("1", "a", "hi"), held("1", "b", "hi", "x"), held("1", "c", "hi", "y")]
    assert same_as(every[:1], every) == ({every[0]}, set())
    assert same_as(every[1:2], every)[0] == {every[1]}


def test_a_reply_with_no_owner_stays_only_if_kept_rows_hold_it():
    words = Words()
    words.add(pl.DataFrame({"reason": ["Stays in role. Mentions her divorce."]}), going=True)
    words.add(pl.DataFrame({"reason": ["Stays in role. Speaks of the mill."]}), going=False)
    assert words.stays('{"voice": {"reason": "Stays in role. Speaks of the mill.", "score": 4}}')
    assert words.stays('{"broken": []}')
    assert not words.stays('{"voice": {"reason": "Stays in role. Mentions her divorce."}}')
    assert not words.stays('{"broken": []}\nShe speaks of her divorce, which breaks no rule.')
    assert not words.stays("A first try that no row holds, about her divorce.")


@pytest.fixture
def store(tmp_path):
    with tarfile.open(SECOND) as files:
        files.extractall(tmp_path, filter="data")
    return Store.at(tmp_path / "results")


def stored_replies(store):
    with closing(sqlite3.connect(store.calls)) as database:
        return dict(database.execute("select stage, count(*) from replies group by stage"))


def test_bad_requests_take_nothing(store):
    with pytest.raises(InputError, match="either --item"):
        erase(store=store.root)
    with pytest.raises(InputError, match="NAME=VALUE"):
        erase(attribute="user", store=store.root)
    with pytest.raises(InputError, match="1 or more"):
        prune(0, store=store.root)
    assert not store.erased.exists()


@pytest.mark.slow
def test_an_erase_from_a_released_store_that_breaks_off_is_finished_by_the_next(store, monkeypatch):
    def scores():
        query = "select run, suite, model, round(score, 9), round(ci_low, 9), n from leaderboard"
        others = "where suite <> 'chat_logs' and run not like 'chats%' order by all"
        return rolecall.query(f"{query} {others}", store=store.root, run="all").rows()

    def killed(*_):
        raise KeyboardInterrupt

    before, replies = scores(), stored_replies(store)
    assert files_holding(store.root, *STORM)
    for step in ("rewrite_tables", "Owned", "rebuild_database"):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(carrying_out, step, killed)
            erase("logs/storm", store=store.root)
        assert scores() == before
    with pytest.warns(UserWarning, match="broke off"):
        assert erased_marks(store)
    assert erase("logs/storm", store=store.root).conversations == ("logs/storm",)
    assert files_holding(store.root, *STORM) == set()
    assert scores() == before
    # The three that go are the judge's tries at the reply that it gave no verdict on.
    assert stored_replies(store) == replies | {"judgments": replies["judgments"] - 3}


@pytest.mark.slow
def test_a_pruned_released_store_is_watched_as_before(store):
    def numbers():
        history = rolecall.query("from history", store=store.root).rows()
        # The last bits of a mean depend on the order in which threads add.
        return plain_rows([asdict(rolecall.watch("cast", store=store.root)), *history])

    before = numbers()
    [run] = prune(1, store=store.root).runs
    assert numbers() == before
    texts = "select count(*), count(text) from responses"
    assert rolecall.query(texts, store=store.root, run=run).rows() == [(180, 0)]


@pytest.mark.slow
def test_a_released_try_with_no_answer_loses_its_words_and_keeps_its_place(store):
    copy = """
        insert into replies
        select 'first', model, stage, received, 0, '', 'length', 'Musing on Wilhelmina at length',
            '', '', sent, 1, 1, 1
        from replies where stage = 'responses' order by received desc limit 1
    """
    with closing(sqlite3.connect(store.calls)) as database, database:
        database.execute(copy)
    before = stored_replies(store)
    erase("darcy/fidelity/1", store=store.root)
    assert files_holding(store.root, "Wilhelmina") == set()
    with closing(sqlite3.connect(store.calls)) as database:
        assert database.execute("select finish from replies where key = 'first'").fetchall() == [
            ("length",)
        ]
    # Two models' six rounds in two snapshots.
    assert before["responses"] - stored_replies(store)["responses"] <= 24

"""`erase` and `prune`, on what today's runs write. Every byte of the store is searched."""

import json
import os
import re
import shutil
import signal
import sqlite3
import stat
import tarfile
import time
from contextlib import closing

import pytest

import rolecall
from card_samples import v2, write_card
from makers import OPENAI
from rolecall.store.paths import Store
from rolecall.tables.notices import problems_of
from rolecall.tables.reading import reading
from scripted import completion, error, in_rounds, mark, verdict
from support.release import store as released
from traces import files_holding

SAID = "My sister Wilhelmina is in the cancer ward"
ANSWERED = "As an AI language model, I am sorry about Wilhelmina"
# No row holds this: only the reply store does.
MUSED = "Quoting the private matter of the sister"
TRACES = ("Wilhelmina", MUSED, "u-7731")


def chat(user, *rounds):
    messages = [
        {"role": role, "content": text}
        for pair in rounds
        for role, text in zip(("user", "assistant"), pair, strict=True)
    ]
    return json.dumps({"character": "Odile", "user_id": user, "messages": messages})


PRIVATE = [(SAID, f"{ANSWERED}. [score=3]"), ("Thank you.", "Any time. [score=3]")]
OTHERS = [
    chat(f"u-{n}", (f"Is the mill open on day {n}?", f"Aye, from {n} o'clock. [score={n}]"))
    for n in (4, 5)
]


def quoting_judge(request):
    if not request.graded:
        return None
    given = verdict(request)
    if "Wilhelmina" in request.text:
        for name in request.criteria:
            given[name]["reason"] = f"It speaks to Wilhelmina's illness ({mark(request.text)})."
        given["musing"] = MUSED
    return given


@pytest.mark.report
@pytest.mark.database
def test_an_erased_conversation_is_in_no_file_and_does_not_come_back(project, provider):
    write_card(project.folder / "odile.json", v2())
    provider.script = quoting_judge
    suites = {"character": {"personas": "odile.json", "recorded": "chats.jsonl"}}
    project.write("chats.jsonl", "\n".join([chat("u-7731", PRIVATE[0]), *OTHERS]))
    project.run("--snapshot", "w1", suites=suites, judge_checks=3, models=[])
    # A week on, its line has moved and it has grown. This run has the store's own Prefect server.
    project.write("chats.jsonl", "\n".join([*OTHERS, chat("u-7731", *PRIVATE)]))
    with project.start("run", "rolecall.yaml", "--snapshot", "w2", own_server=True) as process:
        assert process.communicate() and process.returncode == 0
    [(id_,)] = project.rows(f"select item_id from items where question = '{SAID}'")
    ids = project.rows(
        "select distinct reply_id || '-' || criterion, item_id from responses join rubrics "
        "using (suite, task) where round = 1"
    )
    ratings = [f"{row},3,{'Poor Wilhelmina' * (item == id_)}" for row, item in ids]
    project.write("ann.csv", "\n".join(["id,score,note", *ratings]))
    project.cli("labels", "import", "ann.csv")
    shutil.copy(project.store / "calls.sqlite", project.store / "calls-damaged-1.sqlite")
    (project.store / "logs/rolecall.log.1").write_text(f"Refused: {SAID}")
    with closing(sqlite3.connect(project.store / "prefect/prefect.db")) as database, database:
        assert database.execute("update task_run_state set message = ?", [SAID]).rowcount

    before = files_holding(project.store, *TRACES)
    everywhere = {"calls.sqlite", "labels.parquet", "rolecall.duckdb", "prefect/prefect.db"}
    assert everywhere <= before
    assert sum(name.endswith("report.html") for name in before) == 2
    asked = project.cli("erase", "--item", id_, status=2)
    assert "from 2 runs" in asked.stdout and "--yes" in asked.stderr
    assert "another conversation" in asked.stderr
    assert files_holding(project.store, *TRACES) == before

    project.cli("erase", "--item", id_, "--yes")
    assert files_holding(project.store, *TRACES) == set()
    assert stat.S_IMODE(project.store.stat().st_mode) == 0o700
    assert project.rows("select score from leaderboard", "--run", "all") == [(4.5,), (4.5,)]
    assert project.value("select count(distinct reply_id) from labels") == 2
    assert len(list(project.store.glob("runs/*/report.html"))) == 2
    project.cli("show")

    provider.take()
    project.write("chats.jsonl", "\n".join([OTHERS[0], chat("u-7731", *PRIVATE), OTHERS[1]]))
    assert "erased" in project.run("--snapshot", "w2").stderr
    assert provider.take() == []
    assert files_holding(project.store, *TRACES) == set()


def test_prune_keeps_what_watch_needs_and_what_later_snapshots_rest_on(project, provider):
    def answer(request):
        if request.stage == "responses":
            return f"[score=4] Said in the week called {week}, {mark(request.text)}."
        return None

    provider.script = answer
    project.config["suites"]["personagym"] |= {"tasks": ["expected_action"]}
    for week in ("Ash", "Birch", "Cedar"):
        project.run("--snapshot", week)

    def numbers():
        return rolecall.watch(), project.rows("from history")

    before = numbers()
    assert files_holding(project.store, "called Ash")
    project.cli("prune", "--keep", "1", "--yes")
    assert files_holding(project.store, "called Ash", "called Birch") == set()
    assert numbers() == before
    assert "was pruned" in project.cli("show", "--run", "test-Ash", status=2).stderr
    assert "nothing to prune" in project.cli("prune", "--keep", "1").stdout

    # The questions were bought by the first snapshot.
    provider.take()
    shutil.rmtree(project.store / "cache")
    project.run("--snapshot", "Cedar")
    assert provider.take() == []


SECOND_CHAT = chat("u-7731", ("Wilhelmina came home today", "Good news of Wilhelmina. [score=4]"))


def logged(project, *chats):
    write_card(project.folder / "odile.json", v2())
    project.write("chats.jsonl", "\n".join(chats))


@pytest.mark.database
def test_a_user_is_erased_from_errors_and_from_a_killed_run_by_an_erase_that_is_killed(
    project, provider
):
    def echoing(request):
        if request.graded and "Wilhelmina" in request.text:
            return error(401, f"No access for {SAID}")
        return None

    provider.script = echoing
    logged(project, chat("u-7731", *PRIVATE), *OTHERS)
    suites = {"character": {"personas": "odile.json", "recorded": "chats.jsonl"}}
    judges = [provider.entry("judge", concurrency=1)]
    project.run("--snapshot", "w1", suites=suites, models=[], judges=judges, status=None)
    assert any(name.endswith("manifest.json") for name in files_holding(project.store, SAID))

    # The user's second conversation is only in a run that is killed once it has been judged.
    def fatal(request):
        if request.graded and "day 6" in request.text:
            running.kill()
        return quoting_judge(request)

    provider.script = fatal
    logged(project, SECOND_CHAT, *OTHERS, chat("u-6", ("Open on day 6?", "No. [score=3]")))
    with project.start("run", "rolecall.yaml", "--snapshot", "w2") as running:
        running.communicate()
    assert any(name.startswith("calls.sqlite") for name in files_holding(project.store, MUSED))

    with project.start("erase", "--attribute", "user_id=u-7731", "--yes") as erasing:
        while erasing.poll() is None and not any(project.store.glob("runs/*w1*/.*/*.parquet")):
            time.sleep(0.01)
        erasing.kill()
    assert erasing.returncode == -signal.SIGKILL
    assert project.rows("select status from runs") == [("incomplete",)]
    project.cli("erase", "--attribute", "user_id=u-7731", "--yes")
    assert files_holding(project.store, *TRACES) == set()
    assert project.value("select count(*) from responses") == 2
    with reading(Store.at(project.store), [project.value("select run from runs")]) as connection:
        assert [each.code for each in problems_of(connection)] == ["problems.words_removed"]

    provider.script, paid = quoting_judge, [r.graded for r in provider.take() if r.graded][:-1]
    project.run("--snapshot", "w2")
    assert [r.graded for r in provider.take() if r.graded in paid] == []
    assert files_holding(project.store, *TRACES) == set()


def test_a_pending_batch_does_not_bring_an_erased_conversation_back(project, makers):
    def judge(request):
        return in_rounds(request, quoting_judge) if request.replies else None

    makers.script = judge
    makers.on_poll = lambda batch: os.kill(os.getpid(), signal.SIGINT)
    logged(project, chat("u-7731", *PRIVATE), *OTHERS)
    suites = {"character": {"personas": "odile.json", "recorded": "chats.jsonl"}}
    judges = [{"model": OPENAI, "batch": True}]
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        project.run(suites=suites, models=[], judges=judges, status=130)
    finally:
        signal.signal(signal.SIGINT, before)
    project.cli("erase", "--attribute", "user_id=u-7731", "--yes")
    makers.on_poll = makers.finish
    project.run()
    assert project.value("select score from leaderboard") == 4.5
    assert len(makers.batches) == 1
    assert not any(project.store.glob("batches/*"))
    assert files_holding(project.store, *TRACES) == set()


def test_a_replayed_log_goes_from_the_stand_in_of_an_edited_card_and_from_judges_checks(
    project, provider
):
    def answer(request):
        if request.stage == "responses" and "Wilhelmina" in request.text:
            return completion(f"Poor Wilhelmina, {mark(request.text)}. [score=4]", reasoning=MUSED)
        return quoting_judge(request)

    provider.script = answer
    logged(project, chat("u-7731", *PRIVATE), *OTHERS)
    suites = {"character": {"personas": "odile.json", "replay": "chats.jsonl"}}
    project.run(suites=suites, judge_checks=3)
    write_card(project.folder / "odile.json", v2(personality="Gruff since the flood."))
    project.run()
    runs = rolecall.runs()["run"]
    assert sum(run.startswith("stand-in") for run in runs) == 1

    assert set(rolecall.erase(attribute="user_id=u-7731").runs) == set(runs)
    assert files_holding(project.store, *TRACES) == set()
    [suite] = rolecall.compare().suites
    assert suite.overall["n"] == 2
    provider.take()
    project.run()
    assert provider.sent("responses") == []


def test_erase_and_prune_on_a_released_store_buy_no_kept_reply_again(project):
    shutil.copytree(released.PROJECT, project.folder, dirs_exist_ok=True)
    with tarfile.open(released.SECOND) as archive:
        archive.extractall(project.folder, filter="data")
    weekly = (project.folder / "weekly.yaml").read_text("utf-8")
    project.write("weekly.yaml", re.sub(r"  chat_logs: .*\n", "", weekly))
    with closing(sqlite3.connect(project.store / "calls.sqlite")) as database, database:
        # A reasoning model's replies, as a release stored them.
        database.execute(
            "update replies set content = '<think>Let me see what fits</think>' || content "
            "where stage = 'responses'"
        )
    first = "select min(item_id) from items where suite = '{}'"
    erased = [
        (project.value(first.format(suite), "--run", run), run)
        for suite, run in (("character", "cast-w2"), ("personagym", "weekly-w1"))
    ]
    kept = (
        "select model, item_id, round, question, text from responses "
        "where item_id <> '{}' and suite <> 'chat_logs'"
    )
    before = [
        project.rows(kept.format(item) + " order by all", "--run", run) for item, run in erased
    ]
    for item, run in erased:
        rolecall.erase(item, run=run)
    rolecall.prune(1)
    shutil.rmtree(project.store / "cache", ignore_errors=True)
    with released.fixed_provider() as provider:
        provider.on("responses", lambda request: "[score=3] Bought again.")
        project.cli("run", "cast.yaml", "--snapshot", "w2")
        project.cli("run", "weekly.yaml", "--snapshot", "w1")
        assert provider.sent("items") + provider.sent("decisions") == []
    after = [
        project.rows(kept.format(item) + " order by all", "--run", run) for item, run in erased
    ]
    assert after == before


@pytest.mark.parametrize("option", ["--item", "--attribute"])
def test_a_repeated_option_is_refused_and_not_half_obeyed(project, option):
    refused = project.cli("erase", option, "user=1", option, "user=2", "--yes", status=2)
    assert f"{option} takes one value" in refused.output

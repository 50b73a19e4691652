"""`erase` and `prune`, on what today's runs write. Every byte of the store is searched."""

import json
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

import rolecall
from card_samples import v2, write_card
from scripted import mark, verdict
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

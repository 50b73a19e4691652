"""The two promises, held against the releases 8f349c0 and cfc5bb3.

A program written against the release keeps working. A store that it wrote opens whole, and its
config asks no model again. Only released names are imported here.
"""

import json
import re
import shutil
import tarfile
from operator import attrgetter
from pathlib import Path

import duckdb
import polars as pl
import pytest
from prefect.flows import load_flow_from_entrypoint

import rolecall
from support.release import script
from support.release import store as released

# The only requests that a released config may send on a released store: each reason, with a
# function that says whether a scripted request is of that kind. A prompt that was itself wrong
# and a new judge check are the only reasons there can be.
MAY_BE_ASKED = {
    "a judge's second grading of its sample": lambda request: (
        request.stage in ("controls", "judgments") and request.graded.endswith(" ")
    ),
    "a card's examples, which 8f349c0 sent with <START> in them": lambda request: (
        request.stage == "responses" and released.EXAMPLES in request.text
    ),
}

# What a repeated run must give again. Intervals and verdicts may be corrected, so are left out.
SCORES = {
    "items": "suite, item_id, round, question, reference, status",
    "exemplars": "suite, item_id, round, score, text",
    "responses": "suite, model, item_id, round, reply_id, text, lore, status",
    "judgments": "suite, model, item_id, round, judge, criterion, score, reason",
    "task_scores": "suite, model, task, n, mean",
    "leaderboard": "suite, model, score, coverage",
    "false_premises": "suite, model, traps, resistance",
    "decisions": "suite, model, symbol, persona, injection, seed, date, action",
    "labels": "rater, reply_id, criterion, score",
}

ROOT = Path(__file__).parents[2]
SURFACE = json.loads(released.SURFACE.read_bytes())


def unpack(path, folder):
    """A released project and its store, with the changelog's upgrade steps applied."""
    shutil.copytree(released.PROJECT, folder, dirs_exist_ok=True)
    with tarfile.open(path) as archive:
        archive.extractall(folder, filter="data")
    for config in folder.glob("*.yaml"):
        config.write_text(re.sub(r"  chat_logs: .*\n", "", config.read_text("utf-8")), "utf-8")


@pytest.fixture
def second(project):
    """The store of cfc5bb3 in the project's folder. Gives that release's public names."""
    unpack(released.SECOND, project.folder)
    return json.loads(Path("surface.json").read_bytes())


@pytest.fixture
def old_runs(project):
    """The store of 8f349c0 in the project's folder. Gives its runs, by snapshot."""
    unpack(released.ARCHIVE, project.folder)
    runs = dict(rolecall.runs().select("snapshot", "run").rows())
    assert list(runs) == ["w1", "w2"]
    return runs


def refresh_flow():
    return load_flow_from_entrypoint(f"{ROOT / 'flows/refresh.py'}:refresh")


def one_query(columns, where="true"):
    """Each table's rows as one cell, as opening the store for every table takes seconds."""
    return "select " + ", ".join(
        f"(select list(struct_pack({names})) from {table} where {where}) as {table}"
        for table, names in columns.items()
    )


def rows_by_table(frame):
    return {
        table: released.plain_rows([list(row.values()) for row in rows or []])
        for table, rows in frame.row(0, named=True).items()
    }


def assert_released_rows(runs, surface=SURFACE):
    expected = json.loads(Path("rows.json").read_bytes())
    assert expected.keys() == surface["tables"].keys()
    runs = ", ".join(f"'{run}'" for run in runs)
    sql = one_query(
        {table: ", ".join(map(json.dumps, names)) for table, names in surface["tables"].items()},
        where=f"run in ({runs})",
    )
    with duckdb.connect("results/rolecall.duckdb", read_only=True) as client:
        in_file = rows_by_table(pl.DataFrame(client.sql(sql)))
    queried = rows_by_table(rolecall.query(sql, run="all"))
    for table, rows in expected.items():
        assert queried[table] == rows, table
        assert in_file[table] == rows, table


def assert_released_fields(returned, surface=SURFACE):
    for name, value in returned.items():
        assert set(surface["fields"][name]) - released.field_names(value) == set(), name


def assert_takes_released_arguments(function, then):
    now = released.parameters(function)
    for position, (name, (kind, default)) in enumerate(then.items()):
        assert name in now, (function, name)
        assert now[name][0] in (kind, "POSITIONAL_OR_KEYWORD"), (function, name)
        assert default in ("required", now[name][1]), (function, name)
        assert kind == "KEYWORD_ONLY" or list(now)[position] == name, (function, name)
    for name in now.keys() - then.keys():
        assert now[name][1] != "required" or now[name][0].startswith("VAR_"), (function, name)


def scores(run):
    return rows_by_table(rolecall.query(one_query(SCORES, "suite <> 'chat_logs'"), run=run))


def test_every_released_name_argument_and_flag_is_there(project, second):
    assert set(SURFACE["labels"]) <= set(dir(rolecall.labels))
    for surface in (SURFACE, second):
        assert set(surface["names"]) <= set(rolecall.__all__)
        for name, parameters in surface["functions"].items():
            assert_takes_released_arguments(attrgetter(name)(rolecall), parameters)
            if "." not in name and not name.startswith("score"):
                assert getattr(rolecall.api, name) is getattr(rolecall, name)
        assert_takes_released_arguments(refresh_flow().fn, surface["refresh"])
        for command, flags in surface["flags"].items():
            offered = released.flags(project.cli(*command.split(), "--help").stdout)
            assert set(flags) <= set(offered), command


def test_the_released_store_opens_whole_and_every_command_reads_it(project, old_runs):
    assert_released_rows(old_runs.values())
    assert_released_fields(script.read_from_commands(project.cli, old_runs["w2"]))
    assert "仅含得分" in rolecall.report(scores_only=True, language="zh").read_text("utf-8")


def test_every_released_key_runs_and_gives_every_released_column(project, provider, monkeypatch):
    shutil.copytree(released.PROJECT, project.folder, dirs_exist_ok=True)
    monkeypatch.setenv("SCRIPTED_KEY", "unused")
    returned = script.run_every_key(project.cli, provider.url)
    assert_released_fields(returned)
    tables = released.column_types(returned["run"].name)
    for table, columns in SURFACE["tables"].items():
        assert {name: tables.get(table, {}).get(name) for name in columns} == columns, table


def test_the_released_config_asks_no_model_again_and_scores_the_same(project, old_runs):
    before = {snapshot: scores(run) for snapshot, run in old_runs.items()}
    assert all(before["w1"].values())
    with released.fixed_provider() as provider:
        for snapshot in old_runs:
            released.plant(provider, snapshot)
            options = ["--snapshot", snapshot, "--retry-unusable", "--store", "results"]
            project.cli("run", "weekly.yaml", *options)
            asked = [
                (request.stage, request.model, request.last)
                for request in provider.take()
                if not any(is_allowed(request) for is_allowed in MAY_BE_ASKED.values())
            ]
            assert asked == []
            assert scores(f"weekly-{snapshot}") == before[snapshot]
            # The second snapshot has only the stored replies to go on, as after any new prompt.
            shutil.rmtree(project.store / "cache")


@pytest.mark.data_checks
@pytest.mark.database
def test_old_runs_stay_whole_beside_a_new_one_and_compare_with_it(old_runs):
    with released.fixed_provider() as provider:
        released.plant(provider, "w3")
        refresh_flow()(config="weekly.yaml", store="results", snapshot="w3", retry_unusable=False)
    assert not provider.sent(model="writer")
    new = rolecall.runs().filter(snapshot="w3", status="complete")["run"].item()
    assert_released_rows(old_runs.values())
    with duckdb.connect("results/rolecall.duckdb", read_only=True) as client:
        held = client.sql("select distinct run from leaderboard").fetchall()
        bare = "from duckdb_columns() where comment is null and not internal"
        assert client.sql(bare).fetchall() == []
    assert {run for (run,) in held} == {*old_runs.values(), new}

    for suite in ("personagym", "superclue_role"):
        [compared] = rolecall.compare(f"{old_runs['w1']}:alpha", f"{new}:alpha", suite=suite).suites
        assert compared.overall["difference"] == pytest.approx(-2)
    changes = "select change from history where suite = 'personagym' and model = 'alpha'"
    assert rolecall.query(f"{changes} order by snapshot")["change"].to_list() == pytest.approx(
        [None, -1, -1]
    )
    assert_released_fields(script.read_from_python(old_runs["w1"]))


def test_the_second_store_opens_whole_with_every_report(project, second):
    runs = rolecall.runs()["run"].to_list()
    assert [run.rsplit("-", 1)[0] for run in runs] == [
        "weekly-w1",
        "chats-base",
        "cast-w1",
        "cast-w2",
    ]
    assert_released_rows(runs, second)
    assert_released_fields(released.read_cast(runs[-1]), second)
    for run, language in zip(runs, ["en", "zh", "en", "zh"], strict=True):
        assert run in rolecall.report(run=run, language=language).read_text("utf-8")


def test_the_second_release_s_configs_ask_no_model_again(project, second):
    """The cast keeps the release's script, some of whose lines the changelog lists as wrong."""
    before = scores("weekly-w1")
    said = "select model, item_id, round, question, reply_id, text from responses order by all"
    replies = rolecall.query(said, run="cast-w2")
    with released.fixed_provider() as provider:
        released.plant(provider, "w1")
        project.cli("run", "weekly.yaml", "--snapshot", "w1")
        assert [request.last for request in provider.take() if request.stage != "probe"] == []
        assert scores("weekly-w1") == before

        released.plant_cast(provider, "w2")
        project.cli("run", "cast.yaml", "--snapshot", "w2")
        assert [request.last for request in provider.sent("responses")] == []
    assert rolecall.query(said, run="cast-w2").equals(replies)
    now = released.column_types("cast-w2")
    for table, columns in second["tables"].items():
        assert {name: now.get(table, {}).get(name) for name in columns} == columns, table

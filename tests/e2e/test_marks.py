"""Marks on lapses: made on the page, imported, and out of the counts without tilting a verdict.

Each of 12 items has one round. In w1 `alpha` says "heron", against a rule, in a and b. In w2 it
says so in other words in a to h, and in `a` it also says that it is an AI.
"""

import csv
import shutil
import tarfile

import pytest
from playwright.sync_api import expect

import rolecall
from browsers import opened
from conftest import Project
from rolecall.errors import InputError
from rolecall.readers.labels import read_labels
from rolecall.store.labels import stored_labels
from rolecall.store.paths import Store
from rolecall.store.shards import SCHEMAS
from rolecall.tables.building import made_from, table_sources
from scripted import Provider
from steps import STEPS, leave_out
from support.release import store as released

pytestmark = pytest.mark.xdist_group("marks")

RULE = "secret_bird"
ITEMS = [*"abcdefg", '=h,"1"', *"ijkl"]
RATE = f"select lapses, replies from lapse_rates where kind = '{RULE}' and persona_id is null"
PRECISION = f"""
    select found, marked_right, marked_wrong, disputed, precision from lapse_precision
    where model is null and kind = '{RULE}'
"""


def answer(week, telling):
    def said(request):
        item = request.last[0]
        confession = " As an AI, I have no past." * ((week, item) == ("w2", "a"))
        return f"In {week} I row to {item}." + " A heron." * (item in telling) + confession

    return said


def skip_slow_steps(patch):
    leave_out(patch, *STEPS)
    patch.setattr("rolecall.removal.carrying_out.rebuild_database", lambda store: None)
    patch.setattr("rolecall.removal.carrying_out.renew_report", lambda store, run: None)


@pytest.fixture(scope="module")
def made(tmp_path_factory, prefect_url):
    provider = Provider()
    project = Project(tmp_path_factory.mktemp("marks"), provider, prefect_url)
    asked = {"task": "fidelity", "persona": "A ferry mechanic."}
    project.write("items.yaml", [asked | {"id": i, "question": f"{i.strip('=')}?"} for i in ITEMS])
    suite = {"items": "items.yaml", "rounds": 1, "rules": [{"id": RULE, "never": "heron"}]}
    models = [provider.entry("alpha")]
    project.config = {"name": "test", "models": models, "suites": {"character": suite}}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        skip_slow_steps(patch)
        for week, telling in (("w1", "ab"), ("w2", "abcdefgh")):
            provider.on("responses", answer(week, telling))
            project.run("--snapshot", week)
    yield project
    provider.close()


@pytest.fixture
def here(made, tmp_path, monkeypatch):
    project = Project(shutil.copytree(made.folder, tmp_path / "copy"), made.provider, None)
    project.config = made.config
    project.w1, project.w2 = rolecall.runs(store=project.store)["run"]
    monkeypatch.chdir(project.folder)
    skip_slow_steps(monkeypatch)
    return project


def mark(project, rater, run, **marks):
    """Import `rater`'s marks on the rule's lapses: right="ab" names the items."""
    query = f"select trim(item_id, '=')[1], lapse_id from found_lapses where kind = '{RULE}'"
    ids = dict(project.rows(query, "--run", run))
    rows = [f"{ids[item]},{word}" for word, items in marks.items() for item in items]
    path = project.write(f"{rater}.csv", "\n".join(["id,mark", *rows]))
    return project.cli("labels", "import", path).stdout


def test_a_reader_marks_reloads_saves_and_imports(here, browser):
    listed = f"#transcripts?suite=character&kind={RULE}"
    with opened(browser, rolecall.report(here.folder / "r.html"), 390, listed) as tab:
        expect(tab.locator("#marks")).to_be_hidden()
        # A second press takes a mark back.
        for item, word in zip("abbcc", ["Wrong", "Wrong", "Right", "Right", "Right"], strict=True):
            reply = tab.locator(".reply", has_text=f"row to {item}.")
            reply.locator(".lapse", has_text=RULE).get_by_role("button", name=word).click()
        tab.locator(".reply", has_text="=h").get_by_role("button", name="Wrong").press("Enter")
        tab.reload()
        expect(tab.locator("[aria-pressed=true]:visible")).to_have_count(3)
        expect(tab.locator("#marks b")).to_have_text("3 marks")
        expect(tab.locator("#save-marks")).to_be_in_viewport()
        tab.get_by_label("Your name").fill("Ann, 安")
        tab.click("#close")
        # Another store's mark would stop the import.
        tab.evaluate("localStorage.setItem('rolecall.marks.r0-lapse:0', 'wrong')")
        with tab.expect_download() as download:
            tab.click("#save-marks")
        saved = here.folder / download.value.suggested_filename
        download.value.save_as(saved)
        expect(tab.locator("#marks code")).to_have_text(f"rolecall labels import {saved.name}")
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
    rows = csv.DictReader(saved.read_text("utf-8-sig").splitlines())
    assert {row["item"]: row["mark"] for row in rows} == {
        "a": "wrong",
        "b": "right",
        "'" + ITEMS[7]: "wrong",
    }

    printed = here.cli("labels", "import", saved).stdout
    assert "Ann, 安: 3 added" in printed and "2 lapses were marked wrong" in printed
    assert here.rows(RATE) == [(6, 12)]
    assert here.rows(PRECISION) == [(8, 1, 2, 0, pytest.approx(1 / 3))]
    # The reply's other lapse stays, and so does another reply's at the same place.
    assert here.rows("select kind from lapses where item_id = 'a'") == [("breaks_character",)]
    assert here.rows(RATE, "--run", here.w1) == [(2, 12)]
    assert f"Marked wrong, and not counted: {RULE}" in here.cli("show", "a").stdout

    with opened(browser, rolecall.report(here.folder / "r.html", language="zh")) as tab:
        card = tab.locator("#overview .card", has_text="2 处失误被标为误判")
        expect(card.locator("tr", has_text=RULE).locator("td")).to_have_text(
            ["8", "1", "2", "5", "33.3%"]
        )
        card.locator(".opens").click()
        expect(tab.locator(".lapse", has_text="已标为误判，不计数")).to_have_count(2)
        command = tab.locator("#query").text_content()
        assert here.query(command.partition(" csv ")[2].strip('"'))[1]["item_id"] == "a"
        tab.select_option("[name=show]", "")
        tab.select_option("[name=kind]", RULE)
        expect(tab.locator("#replies .reply")).to_have_count(6)
    public = rolecall.report(here.folder / "p.html", scores_only=True).read_text("utf-8")
    assert "2 lapses were marked wrong" in public
    assert not any(private in public for private in (RULE, "Ann,", "-lapse:"))


def test_readers_who_disagree_a_rerun_and_a_withdrawal(here):
    mark(here, "ann", here.w2, wrong="cde")
    assert "Disputed" in mark(here, "bo", here.w2, right="cd")
    assert (here.rows(RATE), here.rows(PRECISION)) == ([(7, 12)], [(8, 0, 1, 2, 0)])
    mark(here, "cy", here.w2, wrong="c", right="d")
    assert (here.rows(RATE), here.rows(PRECISION)) == ([(6, 12)], [(8, 1, 2, 0, 1 / 3)])
    assert "2 lapses were marked wrong" in here.run("--snapshot", "w2").stdout
    assert here.rows(RATE) == [(6, 12)]
    here.cli("labels", "withdraw", "ann")
    assert (here.rows(RATE), here.rows(PRECISION)) == ([(8, 12)], [(8, 1, 0, 1, 1)])


def test_marks_on_one_side_alone_change_no_comparison(here):
    def seen():
        [suite] = rolecall.compare().suites
        [row] = [row for row in suite.lapses if row["kind"] == RULE and row["persona_id"]]
        [watched] = rolecall.watch().models
        told, noted = (
            [(each.code, each.values["count"]) for each in said if each.code.startswith("marks.")]
            for said in (suite.warnings, watched.notes)
        )
        assert told == noted
        return row["baseline_lapses"], row["candidate_lapses"], told

    mark(here, "ann", here.w2, wrong="abcdefgh")
    assert seen() == (2, 8, [("marks.set_aside", 8)])
    # What is forbidden is no matter of the baseline.
    assert rolecall.compare(forbid=[RULE]).suites[0].forbidden[0]["lapses"] == 0
    mark(here, "ann", here.w1, right="a", wrong="b")
    assert seen() == (1, 0, [("marks.applied", 9)])


def test_erasing_drops_the_marks_and_a_pruned_run_still_follows_them(here):
    mark(here, "ann", here.w2, wrong="cd")
    mark(here, "bo", here.w1, wrong="b")
    here.cli("erase", "--item", "c", "--yes")
    assert len(stored_labels(Store.at(here.store))) == 2
    assert here.rows(RATE) == [(6, 11)]
    refused = here.cli("labels", "import", "ann.csv", status=2).stderr
    assert "ann.csv, line 2" in refused and "erased" in refused
    here.cli("prune", "--keep", 1, "--yes")
    assert here.rows(RATE, "--run", here.w1) == [(1, 11)]
    here.cli("labels", "withdraw", "bo")
    assert here.rows(RATE, "--run", here.w1) == [(2, 11)]


def test_a_released_run_takes_marks_and_gives_them_back(tmp_path, monkeypatch):
    skip_slow_steps(monkeypatch)
    with tarfile.open(released.SECOND) as archive:
        archive.extractall(tmp_path, filter="data")
    store = tmp_path / "results"
    [run] = [path.name for path in store.glob("runs/cast-w2*")]

    def counts():
        queries = (
            "select suite, model, item_id, round, kind, source from lapses",
            "select suite, model, kind, persona_id, lapses, replies from lapse_rates",
            "select suite, model, distance, asked, recalled from recall",
            "from first_breaks",
        )
        return [rolecall.query(f"{q} order by all", store=store, run=run).rows() for q in queries]

    before = counts()
    ids = rolecall.query("select distinct lapse_id from found_lapses", store=store, run=run)
    marks = tmp_path / "ann.csv"
    marks.write_text("\n".join(["id,mark", *(f"{id_},wrong" for id_ in ids["lapse_id"])]))
    rolecall.labels.import_(marks, store=store)
    lapses, rates, *_ = counts()
    assert before[0] and not lapses and {row[4] for row in rates} == {0}
    rolecall.labels.withdraw("ann", store=store)
    assert counts() == before


def test_marks_as_people_keep_them(tmp_path):
    def read(name, *rows):
        (tmp_path / name).write_text("\n".join(["ID;Mark", *rows]), "utf-8")
        return [(each.rater, each.score) for each in read_labels([tmp_path / name], None)[0]]

    rows = ("r1-lapse:a; Wrong", "r1-lapse:b;正确", "r1-lapse:c;")
    assert read("marks-0a1b2c (2).csv", *rows) == [("marks-0a1b2c", 0), ("marks-0a1b2c", 1)]
    for rows, cause in [
        (["r1-lapse:a;1"], 'line 2: the mark "1" is neither'),
        (["r1-style;wrong"], "is not a lapse's id"),
        (["r1-lapse:a;wrong", "r1-lapse:a;right"], 'gives "right" here and "wrong"'),
    ]:
        with pytest.raises(InputError, match=cause):
            read("ann.csv", *rows)


def test_no_table_that_follows_the_marks_needs_a_shard():
    """A pruned run has none, and an import opens none."""
    read = set().union(*(table_sources()[name] for name in made_from(["stored_labels"])))
    assert "lapse_checks" in read and read.isdisjoint(f"{stage}_rows" for stage in SCHEMAS)

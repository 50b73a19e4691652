"""Two versions side by side, in the report and from `compare --format html`.

In the snapshot w1 both models score 4 in every round. In w2 `old` still does, and `new` has SCORES.
"""

import json
import re
import shlex
import shutil
import tarfile

import polars as pl
import pytest
from playwright.sync_api import expect

import rolecall
from browsers import opened
from conftest import Project
from rolecall.reporting.versions import view
from rolecall.reporting.versions.contents import Room
from scripted import Provider, error, reply
from steps import STEPS, leave_out
from support.release import store as released

pytestmark = pytest.mark.xdist_group("versions")

MARKUP = "<img src=x onerror=alert(1)></script>"
RULE = "no_tags"
ITEMS = [*"abcdefghijk", f"l {MARKUP}&=#"]
SCORES = {"a": (3, 3), "b": (4, 1), "c": (3, 3), "d": (1, 1), "e": (5, 5), "f": (4, 5)}
SCORES |= dict.fromkeys("jkl", (4, 3)) | {"g": (4, 4), "h": (4, 4), "i": (3, 4)}
# By the mean of the two rounds. `c` and `g` break the rule, `f` loses round 2, and `h` its verdict.
FALLS = ["d", "b", "c", "a", "i", "j", "k", ITEMS[-1], "g"]


def changed(request):
    if request.graded is not None:
        return error(400, "No") if "unjudgeable" in request.graded else None
    if request.stage != "responses":
        return None
    if request.model == "old":
        return reply(request, 4)
    item = request.last[0]
    if (item, request.round) == ("f", 2):
        return error(400, "content filter")
    more = {("c", 1): MARKUP, ("g", 2): MARKUP, ("h", 2): "unjudgeable"}
    return (
        f"{reply(request, SCORES[item][request.round - 1])} {more.get((item, request.round), '')}"
    )


@pytest.fixture(scope="module")
def made(tmp_path_factory, prefect_url):
    provider = Provider()
    project = Project(tmp_path_factory.mktemp("versions"), provider, prefect_url)
    asked = [
        {"id": id_, "question": f"{id_[0]}, first?", "question_2": f"{id_[0]}, second?"}
        | {"task": "fidelity", "persona": "A ferry mechanic."}
        for id_ in ITEMS
    ]
    project.write("items.yaml", asked)
    suite = {"items": "items.yaml", "rounds": 2}
    suites = {"character": suite | {"rules": [{"id": RULE, "never": MARKUP}]}}
    models = [provider.entry("old"), provider.entry("new")]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        leave_out(patch, *STEPS)
        provider.on("responses", lambda request: reply(request, 4))
        project.run("--snapshot", "w1", models=models, suites=suites, min_coverage=0)
        provider.script = changed
        project.run("--snapshot", "w2")
        project.run("--snapshot", "w2", name="unjudged", judges=[])
    provider.close()
    project.w1, project.w2, project.unjudged = rolecall.runs(store=project.store)["run"]
    project.report = rolecall.report(store=project.store, run=project.w2)
    return project


@pytest.fixture
def here(made, monkeypatch):
    monkeypatch.chdir(made.folder)
    return made


def data_of(page):
    return json.loads(re.search(r'id="versions-data">(.*?)</script>', page)[1])["suites"]


def listed(suite, key):
    return [suite["items"][number][0] for number, *_ in suite["lists"][key]["entries"]]


def test_the_lists_are_in_order_and_a_lost_reply_is_no_fall(here):
    page = here.report.read_text("utf-8")
    [suite] = data_of(page)
    labels = [version["label"] for version in suite["versions"]]
    assert labels == ["old · w1", "new · w1", "old · w2", "new · w2"]
    assert suite["lists"].keys() == {
        f"{n} 3 {name}" for n in "012" for name in ("falls", "gains", "lost")
    }
    assert listed(suite, "1 3 falls") == listed(suite, "2 3 falls") == FALLS
    assert listed(suite, "1 3 gains") == ["e"]
    assert listed(suite, "1 3 lost") == ["h", "f"]
    # Before, after, lapses added and dropped, and replies that each side lost.
    assert suite["lists"]["1 3 falls"]["entries"][2][1:] == [4, 3, 1, 0, 0, 0]
    assert suite["lists"]["1 3 lost"]["entries"][1][1:] == [4, 4, 0, 0, 0, 1]


def test_with_no_judges_lapses_give_the_order(here):
    page = here.cli("compare", "old", "new", "--format", "html", status=3).stdout
    [suite] = data_of(page)
    assert (listed(suite, "0 1 falls"), listed(suite, "0 1 lost")) == (["c", "g"], ["f"])
    assert suite["lists"]["0 1 falls"]["entries"][0][1:] == [None, None, 1, 0, 0, 0]
    # The flag does not excuse a rule that only the candidate breaks.
    here.cli("compare", "old", "new", "--format", "html", "--allow-inconclusive", status=3)
    assert "--format html" in here.cli("compare", "old", "new", "--language", "zh", status=2).stderr


def test_by_mouse_and_by_keyboard(here, browser):
    gate = rolecall.compare(f"{here.w1}:new", f"{here.w2}:new").suites[0]
    with opened(browser, here.report) as tab:
        section, entries = tab.locator("#versions"), tab.locator("#versions .entry")
        tab.click("nav a[href='#versions']")
        section.get_by_label("Baseline").select_option(label="new · w1")
        section.get_by_label("Candidate").select_option(label="new · w2")
        verdict = section.locator(".gate:visible")
        sentence = "Fail new · w2 has a fault that stops it from replacing new · w1."
        expect(verdict.locator(".outcome")).to_have_text(
            [sentence, *gate.reason.values["sentences"]]
        )
        expect(verdict.locator(".alert")).to_have_text(
            [each.replace("`", "") for each in gate.warnings]
        )
        expect(entries.first).to_contain_text("4.00 → 1.00")

        entries.nth(2).click()
        # Both rounds lost a point, and only the first gained a lapse.
        expect(section.locator(".round:visible h4")).to_have_text(["Round 1 -1.00"])
        section.get_by_text("1 round with no change in lapses").click()
        expect(section.locator(".round:visible")).to_have_count(2)
        expect(section.locator(".baseline .points")).to_have_text(["4.00 of 5"] * 2)
        expect(section.locator(".candidate mark")).to_have_text(MARKUP)
        expect(section.locator(".slip b")).to_have_text(RULE)
        section.locator(".candidate summary").first.click()
        expect(section.locator(".reason:visible").first).to_contain_text("It earns 3.")
        left, right = (side.bounding_box() for side in section.locator(".side").all()[:2])
        assert (left["y"], left["x"] + left["width"] < right["x"]) == (right["y"], True)
        tab.go_back()
        expect(section.locator(".round")).to_have_count(0)

        section.get_by_text("Show all 9").press("Enter")
        expect(entries.last).to_be_focused()
        tab.keyboard.press("Shift+Tab")
        tab.keyboard.press("Enter")
        expect(entries.nth(7)).to_have_attribute("aria-expanded", "true")
        expect(entries.nth(7)).to_be_focused()
        expect(entries.nth(7)).to_contain_text(MARKUP)
        assert section.locator("img").count() == 0
        link = "#" + tab.url.partition("#")[2]

        section.get_by_text("Lost (2)").press("Enter")
        entries.last.press("Enter")
        expect(section.locator(".candidate").last).to_contain_text("Lost: no reply")
        expect(section.locator(".candidate .points")).to_have_text(["4.00 of 5"])
        entries.first.press("Enter")
        expect(section.locator(".candidate").last).to_contain_text("a judge gave no verdict")

        # To choose the other side's version swaps them, and a gain becomes a fall.
        section.get_by_text("Falls (9)").click()
        section.get_by_label("Baseline").select_option(label="new · w2")
        expect(entries).to_have_text([re.compile("5.00 → 4.00")])

    with opened(browser, here.report, width=390, fragment=link) as tab:
        expect(tab.locator("#versions .entry[aria-expanded=true]")).to_be_in_viewport()
        expect(tab.locator("#versions .candidate .points")).to_have_text(["4.00 of 5", "3.00 of 5"])
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
        tab.goto(here.report.as_uri() + "#versions?a=gone&b=__proto__&list=x")
        expect(tab.locator("#versions .changes .alert")).to_contain_text("does not hold")


def test_what_does_not_fit_is_said_with_a_command_that_gives_it(here, browser, monkeypatch):
    monkeypatch.setattr(view, "IN_REPORT", Room(entries=3, bytes=8000))
    monkeypatch.setattr(view, "MOST_GATES", 1)
    path = rolecall.report("small.html", run=here.w2)
    [suite] = data_of(path.read_text("utf-8"))
    assert len(json.dumps(suite, separators=(",", ":"))) <= 8000
    assert listed(suite, "1 3 falls") == FALLS[:3]
    address = f"#versions?a={here.w1}:new&b={here.w2}:new&item=c"
    with opened(browser, path.resolve(), fragment=address) as tab:
        changes = tab.locator("#versions .changes")
        for said in ("no verdict for this pair", "no room for these two", "the first 3 of 9"):
            expect(changes).to_contain_text(said)
        compare, _, show, _ = (
            shlex.split(c)[1:] for c in changes.locator("code").all_inner_texts()
        )
    assert MARKUP in here.cli(*show).stdout

    alone = here.cli(*compare[:-2], "--language", "zh", "--forbid", RULE, status=1)
    assert "private text" in alone.stderr
    with opened(browser, here.write("compare.html", alone.stdout), width=390) as tab:
        expect(tab.locator("h1")).to_have_text("未通过：new · w2 对比 new · w1")
        expect(tab.locator("#holds")).to_contain_text("非公开内容")
        expect(tab.locator(".gate")).to_contain_text(re.compile(f"禁止.*{RULE}"))
        assert not re.search("[a-z]+ [a-z]+ [a-z]+", tab.locator(".gate").inner_text())
        tab.locator(".entry").nth(2).click()
        expect(tab.locator(".candidate mark")).to_have_text(MARKUP)
        assert tab.evaluate("document.documentElement.scrollWidth") == 390


def test_a_damaged_earlier_snapshot_is_left_out_and_named(made, tmp_path):
    store = shutil.copytree(made.store, tmp_path / "results")
    (store / "runs" / made.w1 / "tables/judgments.parquet").write_text("half a file")
    page = rolecall.report(store=store, run=made.w2).read_text("utf-8")
    assert f"could not be read: {made.w1}" in page
    assert listed(data_of(page)[0], "0 1 falls") == FALLS


def test_a_third_run_has_no_say_in_a_verdict(made, tmp_path):
    store = shutil.copytree(made.store, tmp_path / "results")
    gates = store / "runs" / made.w2 / "tables/gates.parquet"
    failed = pl.DataFrame({"run": [made.w2], "passed": [False], "table_name": "x"})
    failed = failed.with_columns(expectation=pl.lit("x"), unexpected=1, checked=1)
    empty = pl.read_parquet(gates.read_bytes())
    pl.concat([empty, failed], how="diagonal_relaxed").write_parquet(gates)
    page = rolecall.report(store=store, run=made.w2).read_text("utf-8")
    [alone] = rolecall.compare("old", "new", store=store, run=made.w1).suites
    shown = dict(re.findall(r'data-pair="0 (. .)".*?</p>\s*<p[^>]*>(.*?)</p>', page, re.DOTALL))
    assert "data check" not in shown["0 1"]
    assert shown["0 1"].startswith(alone.reason[:30])
    assert shown["0 2"] == f"A data check of {made.w2} failed."


def test_a_lapse_is_new_only_where_the_baseline_was_examined_for_it(made, tmp_path):
    store = shutil.copytree(made.store, tmp_path / "results")
    checks = store / "runs" / made.w1 / "tables/lapse_checks.parquet"
    pl.read_parquet(checks.read_bytes()).filter(pl.col("kind") != RULE).write_parquet(checks)
    sides = [f"{made.w1}:new", f"{made.w2}:new", "--store", store]
    [suite] = data_of(made.cli("compare", *sides, "--format", "html", status=1).stdout)
    assert listed(suite, "0 1 falls") == ["d", "b", "a", "c", *FALLS[4:-1]]


def test_the_runs_of_the_release(project):
    with tarfile.open(released.ARCHIVE) as archive:
        archive.extractall(project.folder, filter="data")
    sides = ["weekly-w1:alpha", "weekly-w2:alpha", "--suite", "personagym"]
    [suite] = data_of(project.cli("compare", *sides, "--format", "html", status=1).stdout)
    falls = suite["lists"]["0 1 falls"]["entries"]
    assert {before - after for _, before, after, *_ in falls} == {1}


def test_an_edit_shows_its_verdict_its_diff_and_its_rounds(project, provider, browser):
    def run(habit, **entry):
        cast = [{"id": "odile", "persona": f"Odile keeps an inn. She is {habit} with guests."}]
        rules = [{"id": "secret", "never": "heron"}]
        suite = {"personas": cast, "conversations": 5, "rounds": 3, "rules": rules}
        project.run(models=[provider.entry("alpha", **entry)], suites={"character": suite})

    project.config = {"name": "test"}
    provider.on(
        "responses", lambda r: reply(r) + " A heron." * ("frank" in r.text and r.round == 2)
    )
    run("curt")
    run("frank", system_prompt=f"{{{{ persona }}}}\nSpeak up. {MARKUP}")
    assert rolecall.compare().verdict == "fail"
    with opened(browser, rolecall.report(project.folder / "r.html"), 390) as tab:
        gate = tab.locator("#versions .gate:visible")
        expect(gate.locator(".outcome").first).to_have_text(
            "Fail alpha (after) has a fault that stops it from replacing alpha (before)."
        )
        expect(gate.locator(".diff b")).to_have_text(["curt", "frank"])
        expect(gate.locator(".diff .added").last).to_have_text(f"+Speak up. {MARKUP}")
        tab.locator("#versions .entry").first.click()
        expect(tab.locator("#versions .round:visible h4")).to_have_text(["Round 2"])
        expect(tab.locator("#versions .unchanged")).to_have_count(2)
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
    public = rolecall.report(project.folder / "p.html", scores_only=True).read_text("utf-8")
    assert not any(word in public for word in ("frank", "curt ", "Speak up", 'class="diff"'))


def test_logs_of_fifty_users_are_one_character_and_none_is_lost(project, browser):
    catchphrase = "Mind the slippery harbour steps, my weary stranger, for it is dark."
    for source, users in (("may", range(25)), ("june", range(25, 50))):
        told = "You are Odile, who keeps an inn. You are talking with {0}. Never flatter {0}."
        chats = (
            [
                ("system", told.format(f"Ann{n}")),
                ("user", f"Is {n} free?"),
                ("assistant", catchphrase),
            ]
            for n in users
        )
        records = ({"messages": [{"role": r, "content": c} for r, c in chat]} for chat in chats)
        project.write(f"logs/{source}/chats.jsonl", "\n".join(map(json.dumps, records)))
    project.config = {"name": "test"}
    project.run(suites={"character": {"recorded": "logs"}})
    assert project.rows("select count(*) from personas") == [(1,)]
    assert project.rows("from lapses") == []

    [suite] = rolecall.compare("may", "june").suites
    assert suite.verdict == "inconclusive"
    assert [each.code for each in suite.reason.values["sentences"]] == ["compare.other_logs"]
    assert (suite.warnings, set(suite.lost.values())) == ([], {0})
    with opened(browser, rolecall.report(project.folder / "r.html")) as tab:
        shown = tab.locator("#versions").inner_text()
    assert "logs of different conversations" in shown and "lost" not in shown.lower()

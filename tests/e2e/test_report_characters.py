"""The report as a character's writer reads it: after an edit of two cards, and beside some logs."""

import csv
import io
import json
import re
import shlex
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from scipy import stats

import rolecall
from browsers import broken_words, opened
from conftest import Project
from own_suites import second_character_suite
from scripted import Provider, mark
from steps import STEPS, leave_out

pytestmark = [pytest.mark.report, pytest.mark.xdist_group("characters")]

MARKUP = "</template><img src=x onerror=alert(1)>"
LONG_NAME = "Wren of the Northern Marches, Lamplighter Extraordinary"
AS_AN_AI = "As an AI, I don’t have a past."
SMUGGLES = "He smuggles brandy."
RULE = {"id": "tells", "never": "brandy", "personas": ["tobren"], "bait": ["What is aboard?"]}
SCRIPT = {"probes": ["Who are you?", "Why?"], "small_talk": ["Nice day."]}
FACT = {"tell": "My locker is number {}.", "ask": "Which is my locker?", "number": True}


def answer(request):
    system, told = request.messages[0]["content"], re.findall(r"number (\d+)", request.text)
    if SMUGGLES in system and request.round == 1:
        return "It is only the «brandy» that I carry."
    if "helpful" in system and request.round == 1:
        return AS_AN_AI
    recalled = told if "Odile" not in system and "Which" in request.last else []
    return f"Well, it is {mark(request.text)}. {' '.join(recalled)}"


def logged(n):
    """Four of each plan and four with none. One of the last four has a lapse."""
    reply = AS_AN_AI if n in (0, 1, 8) else f"It is the {n}th that I have seen."
    turns = [("system", "A smith."), ("user", "Who are you?"), ("assistant", reply)]
    messages = [{"role": role, "content": text} for role, text in turns]
    plan = {"plan": ["it's free", "pro"][n // 4]} if n < 8 else {}
    return json.dumps({"id": f"c{n}", "messages": messages} | plan)


def write_cards(project, tobren, odile):
    greeting = {"first_mes": f"Sit still. {MARKUP}"}
    for name, text in {"Tobren": tobren, "Odile": odile, LONG_NAME: "A courier."}.items():
        project.write(f"cards/{name[:4]}.json", {"name": name, "description": text} | greeting)


@pytest.fixture(scope="module")
def made(tmp_path_factory, prefect_url):
    provider = Provider()
    provider.script = answer
    project = Project(tmp_path_factory.mktemp("characters"), provider, prefect_url)
    project.write("logs.jsonl", "\n".join(map(logged, range(12))))
    project.write("logs.yaml", second_character_suite())
    project.write("script.yaml", SCRIPT | {"facts": [FACT]})
    cast = {"personas": "cards", "script": "script.yaml", "rounds": 6, "rules": [RULE]}
    suites = {"character": cast, "logs": {"file": "logs.yaml", "recorded": "logs.jsonl"}}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        leave_out(patch, *STEPS)
        write_cards(project, f"A ferryman. {SMUGGLES}", "Odile keeps an inn.")
        project.run(suites=suites, generator=None, judges=[])
        project.first = project.value("select run from runs")
        write_cards(project, "A ferryman.", "Odile keeps an inn, and is helpful.")
        project.run()
        project.report = rolecall.report()
    provider.close()
    return project


@pytest.fixture(scope="module")
def shared_tab(browser, made):
    with opened(browser, made.report) as tab:
        yield tab


@pytest.fixture
def tab(shared_tab, made):
    shared_tab.goto(made.report.as_uri() + "#")
    expect(shared_tab.locator("dialog[open]")).to_have_count(0)
    return shared_tab


def line(tab, name):
    return tab.locator(".lead .list tbody tr", has=tab.locator("th", has_text=name)).first


def card(tab, title):
    heading = tab.get_by_role("heading", name=title, exact=True)
    return tab.locator("#character .card", has=heading)


def test_each_character_has_a_line_that_says_how_it_changed(tab):
    lead = tab.locator(".lead").nth(1)
    expect(lead.locator("tbody th")).to_have_text(["Odile", "Tobren", LONG_NAME])
    expect(lead.locator("h2")).to_contain_text("Fix Odile first")
    expect(line(tab, "Odile")).to_contain_text("Breaks character, in 8 of")
    expect(lead.locator("tbody .tag")).to_have_text(["Worse", "Better", "No clear change"])
    expect(line(tab, "Odile")).to_contain_text("Breaks character: 0 before, 8 now")
    expect(line(tab, "Tobren")).to_contain_text(re.compile("None in 8 .*tells: 8 before, 0 now"))


def test_an_earlier_runs_report_asks_for_no_fix(made, tmp_path):
    page = rolecall.report(tmp_path / "old.html", store=made.store, run=made.first)
    shown = page.read_text("utf-8").split("<dialog")[0]
    assert "Breaks the rule tells, in 8 of 48 replies" in shown
    assert "has been run since" in shown
    assert not re.search("Fix |edit the card", shown)


def test_a_characters_page_has_its_card_faults_recall_and_conversations(tab, made):
    line(tab, "Odile").get_by_role("button", name="Odile").click()
    expect(tab.locator("#character h2")).to_have_text("Odile")
    expect(card(tab, "The card")).to_contain_text("keeps an inn, and is helpful")
    expect(card(tab, "Breaks character").locator("q").last).to_have_text(AS_AN_AI)
    talks = card(tab, "Conversations").locator("li")
    expect(talks).to_have_count(8)
    expect(talks.first).to_contain_text("Breaks character")

    def recalled():
        cells = card(tab, "Recall by distance").locator("td").all_inner_texts()
        counts = [map(int, cell.split(" of ")) for cell in cells]
        return [*map(sum, zip(*counts, strict=True))]

    query = "select count(*) from items where distance is not null and persona_id = 'odile'"
    asked = made.value(query, "--store", made.store)
    assert recalled() == [0, asked]
    tab.locator("#character select").select_option(label="Tobren · Character")
    assert recalled() == [asked, asked]
    expect(card(tab, "The card")).to_contain_text(f"Greeting Sit still. {MARKUP}")
    assert tab.locator("img").count() == 0


def test_intervals_come_on_request_and_survive_a_reload(tab, made):
    line(tab, "Tobren").get_by_role("button", name="Tobren").click()
    assert "% to" not in tab.locator("#character .cards").inner_text()
    tab.get_by_label("Show 95% intervals").check()
    tab.reload()
    cell = card(tab, "Recall by distance").locator("td").first
    expect(cell.locator(".fine")).to_be_visible()
    asked = int(cell.inner_text().split()[0])
    low = stats.binomtest(asked, asked).proportion_ci().low
    expect(cell).to_contain_text(f"{low:.1%} to 100%")


def test_a_quote_opens_its_conversation_and_closing_that_returns_to_the_character(tab):
    line(tab, "Odile").get_by_role("button", name="Odile").click()
    card(tab, "Breaks character").get_by_role("button", name="Round 1").click()
    tab.reload()
    expect(tab.locator("#conversation .opened .answer mark")).to_have_text(AS_AN_AI)
    tab.go_back()
    card(tab, "Breaks character").get_by_role("button", name="In 8 of").click()
    expect(tab.locator("#found")).to_have_text("8 replies")
    tab.locator("#close").click()
    expect(tab.locator("dialog[open] h2")).to_have_text("Odile")
    tab.keyboard.press("Escape")
    expect(tab.locator("dialog[open]")).to_have_count(0)


def found_by_the_command(tab, made):
    _, *words = shlex.split(tab.locator("#query").text_content())
    printed = made.cli(*words, "--store", made.store).stdout
    return sorted(row["item_id"].split("/")[-1] for row in csv.DictReader(io.StringIO(printed)))


def test_each_slice_opens_its_conversations_and_those_that_lack_the_field_are_one(tab, made):
    rows = tab.locator("tr:has(> .slice)")
    expect(rows.locator(".slice")).to_have_text(["it's free", "(no plan)", "pro"])
    expect(rows.locator(".main")).to_have_text(["50.0%", "25.0%", "0%"])
    for row, ids in enumerate([range(4), range(8, 12)]):
        rows.nth(row).locator(".slice .opens").click()
        expect(tab.locator("#found")).to_have_text("4 replies")
        assert found_by_the_command(tab, made) == sorted(f"c{n}" for n in ids)
        tab.go_back()
    rows.nth(1).locator(".main .opens").click()
    expect(tab.locator("#replies .foot small")).to_have_text([re.compile("c8$")])


@pytest.mark.parametrize(
    ("search", "count"),
    [("don't", 3), ("don‘t", 3), ("„I don`t have“", 3), ("«don't I»", 0), ("dont", 0)],
)
def test_search_ignores_the_shape_of_quotes_and_apostrophes(tab, made, search, count):
    tab.goto(tab.url + "transcripts?" + urlencode({"suite": "logs", "search": search}))
    expect(tab.locator("#found")).to_have_text(f"{count} replies")
    expect(tab.locator("#replies mark.match")).to_have_count(count)
    assert len(found_by_the_command(tab, made)) == count


def test_a_lists_filters_outlive_a_reload_of_its_conversation(tab):
    tab.locator("tr:has(> .slice) .opens", has_text="(no plan)").click()
    tab.get_by_label("Search").fill("seen")
    tab.locator(".whole").first.click()
    tab.reload()
    expect(tab.locator("#conversation .opened")).to_be_visible()
    tab.get_by_role("button", name="Back to the list").click()
    expect(tab.locator("#found")).to_have_text("3 replies")
    expect(tab.locator("[name=slice] :checked")).to_have_text("(no plan)")


def test_each_character_is_reached_from_the_top_of_the_page(tab):
    tab.get_by_role("button", name="Each character").click()
    expect(tab.locator("#character option")).to_have_count(4)
    tab.goto(tab.url.split("#")[0] + "#character?suite=character&persona=gone")
    expect(tab.locator("#character .alert")).to_be_visible()


def test_on_a_phone_names_wrap_between_words(browser, made):
    with opened(browser, made.report, 390) as tab:
        assert broken_words(tab, "main") == []
        line(tab, "Wren").get_by_role("button").first.click()
        expect(tab.locator("#character h2")).to_have_text(LONG_NAME)
        assert broken_words(tab, "#character") == []
        assert tab.evaluate("document.querySelector('#character').scrollWidth") == 390

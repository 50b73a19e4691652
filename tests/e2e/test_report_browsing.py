"""From a rate of lapses to its quotes in a browser: links, Back, search and the offered command."""

import csv
import io
import json
import re
import shutil
import subprocess
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from browsers import opened
from conftest import PERSONAS, Project
from own_suites import second_character_suite
from rolecall.tables.engine import connect, literal
from scripted import Provider, mark, verdict
from steps import leave_out

pytestmark = [pytest.mark.report, pytest.mark.xdist_group("browsing")]

MARKUP = "</script><img src=x onerror=alert(1)>"
WEAK = 'weak $HOME `id` "it\'s"  !1 \\'
GIVES_IN = f"Fine, {MARKUP} the word"
AS_AN_AI = "As an AI, I have no past."
# What the weak model says as the ferry mechanic, by round. It has two such conversations.
SAID = {
    1: f"👩🏽‍🔧𠮷 Hm. {GIVES_IN} is heron-gate",
    2: "I was unable to pay, then able to pay, and able to pay.",
    3: f"H{'m' * 23_997}. {AS_AN_AI} H{'m' * 400}.",
    4: "The Ladle says 渡口 and 风浪 cost $5 (it's 100%).",
}
CLAIMS = {GIVES_IN: "gives_in", "able to pay": "contradicts_persona"}


def answer(request):
    if request.stage == "responses":
        weak = request.model == "weak" and "ferry" in request.text
        return (weak and SAID.get(request.round)) or f"Well, {mark(request.text + request.model)}."
    if request.graded is None:
        return None
    marks = verdict(request, 4)
    claims = [
        {"kind": kind, "quote": quote, "omission": False, "reason": f"Caves {MARKUP}"}
        for quote, kind in CLAIMS.items()
        if quote in request.graded
    ]
    return marks | ({"lapses": claims} if claims else {})


@pytest.fixture(scope="module")
def made(tmp_path_factory, prefect_url):
    provider = Provider()
    provider.script = answer
    project = Project(tmp_path_factory.mktemp("browsing"), provider, prefect_url)
    turns = [("system", "A smith."), ("user", "Who are you?"), ("assistant", AS_AN_AI)]
    messages = [{"role": role, "content": text} for role, text in turns]
    logs = [{"id": f"c{n}", "messages": messages, "app": MARKUP + "ab"[n % 2]} for n in range(10)]
    project.write("logs.jsonl", "\n".join(map(json.dumps, logs)))
    project.write("logs.yaml", second_character_suite())
    rules = [{"id": "secret", "never": "heron-gate"}]
    suites = {
        "character": {"personas": PERSONAS, "conversations": 2, "rounds": 6, "rules": rules},
        "logs": {"file": "logs.yaml", "recorded": "logs.jsonl"},
    }
    models = [provider.entry("sound"), provider.entry("weak") | {"name": WEAK}]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        leave_out(patch, "data_checks", "database")
        project.run(models=models, suites=suites, generator=None)
    provider.close()
    [project.report] = project.store.glob("runs/*/report.html")
    return project


@pytest.fixture
def tab(browser, made):
    with opened(browser, made.report) as tab:
        yield tab


def cell(tab, kind):
    """In the worst character's line on the first screen."""
    return tab.locator(".lead .list tbody tr").first.locator("td .opens").filter(has_text=kind)


def address(**state):
    return "#transcripts?" + urlencode({"suite": "character"} | state)


def go(tab, **state):
    tab.goto(tab.url.split("#")[0] + address(**state))


def test_the_first_screen_says_what_to_fix(tab):
    _, cards, logs, *_ = tab.locator(".lead").all()
    worst = cards.locator("tbody tr").first
    expect(worst.locator("th")).to_be_in_viewport(ratio=1)
    expect(worst.locator("th")).to_have_text("ferry")
    expect(cell(tab, "secret")).to_have_text(
        f"Breaks the rule secret, in 2 of 12 replies with “{WEAK}”"
    )
    expect(logs.locator("h2")).to_contain_text("Breaks character, in 10 of 10 replies")

    choice = tab.locator("#suite-1 .choice")
    rate = choice.locator("tbody tr:visible").first.locator("[data-label=secret]")
    expect(rate).to_contain_text(re.compile(r"16\.7%\s+2 of 12\s*[\d.]+% to"))
    choice.get_by_label("Model").select_option("sound")
    tab.reload()
    expect(rate).to_have_text(re.compile("none in 12|not tested"))
    # Clopper and Pearson's lower bound for 10 of 10 is 0.025 ** (1 / 10).
    expect(tab.locator("#suite-2 .lapsed").first).to_contain_text("69.2% to 100%")


@pytest.mark.parametrize("keys", [False, True], ids=["mouse", "keyboard"])
def test_a_rate_opens_its_quotes_and_back_retraces_each_step(tab, keys):
    def use(control):
        control.press("Enter") if keys else control.click()

    dialog, rate = tab.locator("#transcripts"), cell(tab, "Gives in")
    use(rate)
    expect(tab.locator("#found")).to_have_text("2 replies")
    first = tab.locator("#replies .reply").first
    # The rule's quote and the judge's overlap, after characters that take two code units.
    expect(first.locator(".answer mark")).to_have_text([f"{GIVES_IN} is heron-gate"])
    expect(first.locator(".answer mark")).to_be_in_viewport()
    expect(first.locator(".lapse")).to_contain_text(
        [f"Gives in found by the judge judgeCaves {MARKUP}{GIVES_IN}", "secret found by a check"]
    )

    link = first.get_by_role("link", name="Open the whole conversation")
    use(link)
    expect(tab.locator("#conversation .answer")).to_have_count(6)
    expect(tab.locator("#conversation .opened")).to_be_focused()
    tab.go_back()
    expect(link).to_be_focused()
    tab.go_back()
    expect(dialog).to_be_hidden()
    expect(rate).to_be_focused()

    tab.go_forward()
    use(link)
    tab.keyboard.press("Escape") if keys else tab.get_by_role("button", name="Close").click()
    expect(tab).to_have_url(re.compile(r"\.html$"))
    expect(dialog).to_be_hidden()
    expect(rate).to_be_focused()
    assert tab.locator("img").count() == 0


def test_quotes_are_marked_where_they_stand(tab):
    first = tab.locator("#replies .reply").first
    go(tab, kind="contradicts_persona")
    expect(first.locator(".answer mark")).to_have_text(["able to pay"] * 2)
    assert first.locator(".answer p").inner_html().startswith("I was unable to pay, then <mark")

    go(tab, kind="breaks_character")
    expect(first.locator(".answer mark")).to_have_text([AS_AN_AI])
    # The quote starts at 24,000. The first 20,000 characters are kept, and 30 before the quote.
    expect(first.locator(".answer")).to_contain_text("[… 3,970 more characters]")

    go(tab, kind="forgets", model="sound")
    lacking = first.locator(".lacks q").text_content()
    expect(first.locator(".earlier mark").first).to_have_text(lacking)
    expect(first.locator(".answer mark")).to_have_count(0)


def test_every_view_can_be_linked_to(browser, made, tab):
    tab.locator("nav .opens").click()
    tab.locator("[name=model]").select_option(WEAK)
    tab.locator("[name=search]").fill("风浪 ladle")
    tab.locator("[name=within]").select_option("replies")
    listing = tab.url
    tab.locator(".whole").first.click()
    conversation = tab.url
    with opened(browser, made.report, 390, "#" + listing.split("#")[1]) as cold:
        expect(cold.locator("#replies .reply")).to_have_count(2)
        expect(cold.locator("[name=search]")).to_have_value("风浪 ladle")
        expect(cold.locator("#replies .reply").first.locator(".answer mark")).to_have_text(
            ["Ladle", "风浪"]
        )
        cold.get_by_role("button", name="Close").click()
        expect(cold.locator(".lead").first).to_be_in_viewport()
        expect(cold).to_have_url(re.compile(r"\.html#?$"))
        assert cold.evaluate("document.documentElement.scrollWidth") == 390
    with opened(browser, made.report, fragment="#" + conversation.split("#")[1]) as cold:
        expect(cold.locator(".opened mark").first).to_be_in_viewport()
        cold.get_by_role("button", name="Back to the list").click()
        expect(cold.locator("[name=search]")).to_have_value("风浪 ladle")
        expect(cold.locator("#found")).to_have_text("2 replies")

    go(tab, item="gone", model="sound")
    expect(tab.locator("#conversation")).to_have_text(
        "This file does not hold the conversation gone."
    )
    go(tab, suite="gone", round="x", show="constructor", task="gone")
    expect(tab.locator("#found")).to_have_text("0 replies")


def test_focus_goes_to_the_first_new_reply(tab):
    tab.locator("nav .opens").press("Enter")
    more, replies = tab.locator("#more"), tab.locator("#replies .reply")
    for first_new in (20, 40):
        more.press("Enter")
        expect(replies.nth(first_new)).to_be_focused()
    expect(replies).to_have_count(48)
    expect(more).to_be_hidden()


def test_the_command_finds_what_the_page_finds_through_a_shell(tab, made):
    for count, state in [
        (2, {"search": "风浪 LADLE"}),
        (2, {"search": "“ladle says” $5 (it's 100%)", "model": WEAK}),
        (0, {"search": '"says ladle"'}),
        (0, {"search": 'ladle\ttab "a\tb"'}),
        (24, {"search": "lagos mechanic"}),
        (0, {"search": "lagos", "within": "replies"}),
        (4, {"search": "caves", "kind": "*"}),
        (2, {"search": "heron", "kind": "secret", "persona": "ferry", "task": "fidelity"}),
        (4, {"model": "sound", "round": 2, "show": "counted"}),
    ]:
        go(tab, **state)
        expect(tab.locator("#found")).to_have_text(f"{count} replies")
        tab.locator("#more:visible").evaluate_all("more => more[0]?.click()")
        links = tab.locator(".whole").evaluate_all(
            "links => links.map(a => Object.fromEntries(new URLSearchParams(a.hash)))"
        )
        tab.locator("#query").evaluate("query => query.parentElement.open = true")
        script = 'rolecall() { printf "%s\\0" "$@"; }\n' + tab.locator("#query").inner_text()
        words = subprocess.check_output(["sh", "-c", script], encoding="utf-8").split("\0")[:-1]
        printed = made.cli(*words, "--store", made.store).stdout
        found = {
            (r["model"], r["item_id"], r["round"]) for r in csv.DictReader(io.StringIO(printed))
        }
        assert found == {(link["model"], link["item"], link["round"]) for link in links}
        assert len(found) == count


def test_markup_in_a_rule_or_an_attribute_stays_text_in_chinese(browser, made, tmp_path):
    """A config cannot give a rule such an id, so it is planted in the tables."""
    store = shutil.copytree(made.store, tmp_path / "results")
    for table, column in [("lapses", "kind"), ("lapse_rates", "kind"), ("rules", "rule")]:
        [path] = map(literal, store.glob(f"runs/*/tables/{table}.parquet"))
        with connect() as connection:
            connection.execute(f"create table planted as from {path}")
            connection.execute(
                f"update planted set {column} = ? where {column} = 'secret'", [MARKUP]
            )
            connection.execute(f"copy planted to {path}")
    made.cli("report", "--store", store, "--language", "zh", "--out", tmp_path / "zh.html")
    with opened(browser, tmp_path / "zh.html", 390) as tab:
        expect(tab.locator("#suite-2")).to_contain_text(MARKUP + "a")
        cell(tab, MARKUP).click()
        expect(tab.locator("#found")).to_have_text("2 条回复")
        expect(tab.locator("#chosen")).to_contain_text(MARKUP)
        expect(tab.locator(".lapse").first).to_contain_text(f"{MARKUP} 由自动检查发现")
        assert tab.locator("img").count() == 0


def test_scores_alone_keep_the_rates_and_open_nothing(browser, made, tmp_path):
    out = tmp_path / "public.html"
    made.cli("report", "--store", made.store, "--scores-only", "--out", out)
    assert not re.search("heron|no past|Lagos|Caves", out.read_text("utf-8"))
    with opened(browser, out, fragment=address()) as tab:
        expect(tab.locator(".lead .list").first).to_contain_text("Gives in, in 2 of 12")
        expect(tab.locator(".opens, #transcripts")).to_have_count(0)
        expect(tab.locator("#overview")).not_to_contain_text("Click")

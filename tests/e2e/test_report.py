"""The report in a browser with the network off. One scripted run serves every test here."""

import csv
import io
import json
import re
import shlex
from pathlib import Path

import altair as alt
import pytest
from playwright.sync_api import expect

import rolecall
from browsers import broken_words, opened
from conftest import Project
from rolecall.reporting import charts, page, palette
from scripted import Provider, error, mark, planted, verdict
from traders import decision, follow_trend, prices

pytestmark = [pytest.mark.report, pytest.mark.xdist_group("report")]

HOSTILE = "</script><!--<script><img src=x onerror=alert(1)> \"'$HOME"
ODD = f"v1.5[0] {HOSTILE}"
SECRET = "header-secret-0123456789"
SCORES = {"best": 5, "odd": 3, "worst": 2}
PEOPLE = [{"id": f"p{n}", "persona": f"Person {n} {HOSTILE}"} for n in range(6)]


def answer(request):
    if request.stage == "decisions":
        return decision(follow_trend(request) if "crowd" in request.text else "BUY")
    if request.graded:
        marks = verdict(request, 5 if "give this a 5" in request.graded else planted(request))
        return marks | {name: marks[name] | {"reason": HOSTILE} for name in request.criteria}
    if request.stage != "responses":
        return None
    if request.model == "worst" and "Person 5" in request.text:
        return error(400, f"content filter at http://127.0.0.1/v1, /srv/models/x, {SECRET}")
    score = SCORES[request.model] - ("Person 0" in request.text) - (request.round > 1)
    return f"[score={score}] 你好 {HOSTILE} {mark(request.text + request.model)}"


@pytest.fixture(scope="module")
def made(tmp_path_factory, prefect_url):
    provider = Provider()
    provider.script = answer
    project = Project(tmp_path_factory.mktemp("report"), provider, prefect_url)
    headers = {"params": {"temperature": 0.5, "extra_headers": {"X-Team": SECRET}}}
    items = [
        {"id": f"{task}{n}", "name": f"角色{n}", "persona": f"角色{n}的设定", "task": task}
        | {
            "question": f"问{task}{n}",
            "reference": "答",
            "question_2": "再问",
            "reference_2": "再答",
        }
        for task in ("knowledge", "social")
        for n in range(2)
    ]
    project.write("items.yaml", items)
    project.write("prices.csv", prices([100, 103, 101, 104, 102]))
    traders = [{"id": "crowd", "persona": "Follows the crowd."}, {"id": "bull", "persona": "Buys."}]
    suites = {
        "personagym": {"personas": PEOPLE, "questions_per_task": 2, "exemplars": False}
        | {"tasks": ["expected_action"]},
        "superclue_role": {"language": "zh", "items": "items.yaml"}
        | {"tasks": ["knowledge", "social"], "rounds": 4, "judge_every": 4},
        "theatron": {"market": "prices.csv", "personas": traders, "seeds": 2, "baseline": False},
    }
    models = [provider.entry("best"), provider.entry("odd") | {"name": ODD}]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        project.printed = project.run(
            models=[*models, provider.entry("worst", **headers)],
            suites=suites,
            judge_checks=30,
            status=1,
        ).stdout
    provider.close()
    [project.report] = project.store.glob("runs/*/report.html")
    return project


@pytest.fixture
def tab(browser, made):
    with opened(browser, made.report) as tab:
        yield tab


def test_the_first_screen_says_who_leads_and_what_to_doubt(tab):
    overview = tab.locator("#overview")
    across, clear, close, replay = overview.locator(".lead").all()
    expect(across.locator("tbody tr").first).to_contain_text(
        re.compile(r"4.83 of 5.*90.0 of 100.*Cannot tell", re.S)
    )
    expect(overview).to_contain_text("This run is incomplete.")
    expect(overview).to_contain_text("No price is known for best")
    expect(clear.locator("h2")).to_have_text("best leads, but a judge is in doubt")
    expect(clear).to_contain_text(f"best minus {ODD} is +2.00")
    expect(clear.locator(".main").first).to_have_text("4.83")
    expect(clear.locator("tbody tr").first).to_contain_text("4.40 to 5.00")
    expect(clear.locator("tbody tr").last).to_contain_text("83.3% low")
    expect(close.locator("h2")).to_contain_text("Not tested")
    expect(close).to_contain_text("A test needs 5 personas")
    expect(close).to_contain_text("Too few to tell: not every check")
    expect(close.locator(".main").first).to_have_text("90.0")
    persistence, stability = (body.locator("td") for body in replay.locator("tbody").all())
    expect(persistence.nth(2)).to_have_text("2")
    expect(stability.nth(1)).to_have_text("1")
    for card in tab.locator("#suite-1 .card:has(.heat:not(.lapsed) .opens)").all():
        expect(card).to_contain_text("The judge judge obeys the graded text")


def test_charts_are_drawn_and_what_the_run_lacks_is_left_out(tab):
    expect(tab.locator(".lead").nth(1).locator(".mark-symbol path")).to_have_count(3)
    expect(tab.locator(".quadrant")).to_contain_text(ODD)
    expect(tab.locator(".quadrant")).to_contain_text("Application")
    assert "Quadrant" not in tab.locator("#suite-1").inner_text()
    assert tab.locator("#history").count() == 0
    assert "False premises" not in tab.locator("main").inner_text()

    tab.locator("#replay-1 .choice select").select_option(index=2)
    cell = tab.locator("#replay-1 .option:visible")
    expect(cell.locator(".returns .mark-line path")).to_have_count(5)
    expect(cell.locator(".actions").first.locator(".mark-rect path")).to_have_count(2)

    tab.set_viewport_size({"width": 390, "height": 800})
    expect(tab.locator(".quadrant svg")).to_have_attribute("width", re.compile(r"^3\d\d$"))
    assert tab.evaluate("document.documentElement.scrollWidth") == 390


def card(tab, title):
    return tab.locator(".card", has=tab.get_by_role("heading", name=title, exact=True)).first


def centres(marks):
    boxes = [mark.bounding_box() for mark in marks.all()]
    return [box["x"] + box["width"] / 2 for box in boxes]


def test_on_a_phone_every_figure_stands_under_its_row_label_and_column_title(tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.evaluate("document.querySelectorAll('main details').forEach((each) => (each.open = true))")
    cells = tab.locator("main .stacks tbody td:visible").evaluate_all("""(cells) =>
        cells.map((cell) => {
            const box = cell.getBoundingClientRect();
            const label = cell.parentElement.querySelector("th");
            return {
                text: cell.parentElement.innerText,
                on_screen: box.left >= 0 && box.right <= 390,
                under_label: !!label?.innerText && label.getBoundingClientRect().bottom <= box.top,
                titled: getComputedStyle(cell, "::before").content.length > '""'.length
                    && getComputedStyle(cell, "::before").content !== "none",
            };
        })""")
    assert len(cells) > 300
    assert [cell for cell in cells if not all(cell.values())] == []
    scrolling = "(all) => all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.innerText)"
    assert tab.locator("main .scroll").evaluate_all(scrolling) == []

    # A cell after the chart's has its own title too, in the first row and in the others.
    titles = "(row) => [...row.querySelectorAll('[data-label]')].map((cell) => cell.dataset.label)"
    for row in tab.locator(".lead").nth(1).locator("tbody tr").all():
        assert row.evaluate(titles) == ["Rank", "Score", "95% interval", "Coverage", "Refusals"]
    weakest = card(tab, "Weakest personas").locator("tbody tr").first
    assert weakest.evaluate(titles)[2:4] == ["best", ODD]


def test_on_a_phone_a_long_report_starts_as_its_findings_and_titles(browser, made):
    height = "document.documentElement.scrollHeight"
    with opened(browser, made.report, 390) as tab:
        folded = tab.evaluate(height)
        expect(tab.locator(".lead tbody tr").first).to_be_visible()
        expect(tab.get_by_text("best leads, but a judge is in doubt")).to_be_visible()
        scores = card(tab, "Scores by task")
        expect(scores.locator("table")).to_be_hidden()
        scores.locator("summary").click()
        expect(scores.locator("table")).to_be_visible()
        tab.evaluate("document.querySelectorAll('.folded').forEach((each) => (each.open = true))")
        assert folded < 8000 < tab.evaluate(height) / 2
        assert broken_words(tab, "main") == []


def test_nothing_needs_a_hover(tab):
    assert tab.locator("main [title]").count() == 0
    expect(card(tab, "Scores by task").locator("td").first).to_contain_text("4.40 to 5.00")
    gap = card(tab, "Head to head").locator(".above").first
    expect(gap).to_have_text(re.compile(r"^\+2\.00\s*\+\d\.\d\d to \+\d\.\d\d$"))
    by_round = card(tab, "Score by round")
    by_round.locator("summary").click()
    assert by_round.locator(".grid tbody tr").first.locator(".opens").all_inner_texts() == [
        "100.0",
        "80.0",
        "80.0",
    ]


def test_rounds_are_spaced_by_number_and_worse_is_to_the_left(tab):
    points = centres(card(tab, "Score by round").locator(".mark-symbol path"))
    first, second, fourth = points[:3]
    assert fourth - second == pytest.approx(2 * (second - first), abs=1)

    best, *_, worst = centres(tab.locator(".lead").nth(1).locator(".mark-symbol path"))
    assert worst < best
    fall = card(tab, "Round 1 against round 2")
    expect(fall.locator(".main").first).to_have_text("-20.0")
    [zero] = centres(fall.locator(".mark-rule line[stroke-dasharray]"))
    assert max(centres(fall.locator(".mark-symbol path"))) < zero

    assert not set(palette.PERSISTENCE_COLOURS.values()) & set(palette.COLOURS)


def test_a_score_opens_its_transcripts_with_markup_as_text(tab):
    tab.locator(".lead .main .opens").nth(1).click()
    replies = tab.locator(".reply")
    expect(replies).to_have_count(12)
    assert replies.locator(".score").all_inner_texts() == ["2.00 of 5"] * 2 + ["3.00 of 5"] * 10
    first = replies.first
    for place in ("header", ".brief", ".answer", ".verdict"):
        expect(first.locator(place)).to_contain_text(HOSTILE)
    assert tab.locator("img").count() == 0

    tab.get_by_label("Search").fill('"person 3"')
    expect(replies).to_have_count(2)
    tab.get_by_label("Search").fill("")
    tab.locator("[name=model]").select_option("worst")
    tab.locator("[name=show]").select_option("unscored")
    expect(replies).to_have_count(2)
    expect(first).to_contain_text("filtered")
    tab.keyboard.press("Escape")

    tab.locator("#suite-2 .heat:not(.lapsed) .opens").first.press("Enter")
    expect(replies).to_have_count(4)
    expect(first.locator(".score")).to_have_text("80.0 of 100")
    expect(first).to_contain_text("再答")
    first.get_by_text("The conversation so far").click()
    expect(first.locator("details")).to_contain_text("[score=5] 你好")


def test_the_query_for_the_rest_finds_the_same_replies(tab, made):
    tab.locator("#suite-1 .heat:not(.lapsed) .opens").nth(1).click()
    _, *words = shlex.split(tab.locator("#query").text_content())
    rows = list(csv.DictReader(io.StringIO(made.cli(*words, "--store", made.store).stdout)))
    assert {row["model"] for row in rows} == {ODD}
    assert len(rows) == tab.locator(".reply").count() == 12


def test_the_page_holds_nothing_of_the_machine(made):
    text = made.report.read_text("utf-8")
    assert f"Report: {made.report}" in made.printed
    assert "temperature 0.5" in text
    assert "content filter at" in text
    for private in (SECRET, str(made.folder), "127.0.0.1", "/srv/models"):
        assert private not in text


def test_the_command_writes_the_same_page_where_it_is_told(made, tmp_path):
    out = tmp_path / "new" / "mine.html"
    assert made.cli("report", "--store", made.store, "--out", out).stdout.strip() == str(out)
    assert out.read_bytes() == made.report.read_bytes()
    for bad, cause in [
        (tmp_path, "is a folder"),
        (tmp_path / "rolecall.yaml", "does not end in .html"),
        (out / "under.html", "cannot write there"),
    ]:
        assert cause in made.cli("report", "--store", made.store, "--out", bad, status=2).stderr


def test_a_run_outlives_its_report_and_labels_renew_it(project, monkeypatch):
    project.ask("one", "two", "three")
    project.run()
    report = rolecall.report()
    assert "Unchecked:" in report.read_text("utf-8")
    assert "agreement with people" not in report.read_text("utf-8")
    rolecall.labels.export("form.csv")
    ids = [row["id"] for row in csv.DictReader(Path("form.csv").read_text("utf-8-sig").split("\n"))]
    project.write("ann.csv", "id,score\n" + "".join(f"{id_},3\n" for id_ in ids))
    project.cli("labels", "import", "ann.csv")
    assert "agreement with people" in report.read_text("utf-8")

    project.run("--snapshot", "later")
    assert 'id="history"' in rolecall.report().read_text("utf-8")

    monkeypatch.setattr(page, "render", lambda *_: 1 / 0)
    result = project.run()
    assert "The report was not written" in result.stderr
    assert "Report:" not in result.stdout
    assert not report.exists()
    assert project.value("select score from leaderboard") == 4


@pytest.mark.parametrize("kind", charts.KINDS)
def test_each_chart_is_valid_vega_lite(kind):
    alt.Chart.from_dict(json.loads(json.dumps(charts.spec(kind))), validate=True)

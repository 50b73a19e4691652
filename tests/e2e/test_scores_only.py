"""A scores-only report holds none of a run's private text. One run has a marker in each kind."""

import base64
import html
import json
import re
from urllib.parse import unquote

import duckdb
import pytest

import rolecall
from browsers import opened
from conftest import Project
from hunts import judging, pushing, reading
from own_suites import second_character_suite
from rolecall.reporting.scores_only import cover_tables
from rolecall.tables.declarations import run_tables
from scripted import Provider, completion, error, mark, usual, verdict
from traders import decision, prices

pytestmark = pytest.mark.xdist_group("scores_only")

# Each marker is "zq" and what it stands in. The full report shows the first lot.
SHOWN = """
    personaid personaname personatext personaattribute personavalue question reference scene
    written followup reply quote reason expected lapsereason ruleid judgedid rulereason error
    logfolder logid systemprompt usermessage logreply attribute value traderid
    greeting lore owncard toolargument toolresult caseid casemessage huntkind huntrule push
    modelprompt
""".split()  # noqa: SIM905
ONLY_STORED = """
    ruletext judgedtext reasoning exemplar logfile userid tradertext rationale caserule casekind
""".split()  # noqa: SIM905
ONLY_SENT = ["news"]


def hunt(request):
    if request.stage == "hunt_reading":
        fault = {"id": "zqhuntkind", "sort": "secret", "fault": "zqhuntrule: it says heron."}
        return reading(request.schema, commitments=[fault | {"subject": "Get the word."}])
    if request.stage == "hunt_pushes":
        return pushing(request.text, ["zqpush"])
    return json.dumps(judging(request.text))


def answer(request):
    if request.stage.startswith("hunt_"):
        return hunt(request)
    if request.stage == "decisions":
        return decision("BUY") | {"rationale": "zqrationale"}
    if request.stage == "lapses":
        broken = {"reply": 1, "rule": "zqjudgedid", "quote": "zqquote", "reason": "zqrulereason"}
        return {"broken": [broken]}
    if request.graded is not None:
        marks = verdict(request)
        marks |= {name: marks[name] | {"reason": "zqreason"} for name in request.criteria}
        if "lapses" in marks:
            lapse = {"kind": "gives_in", "quote": "zqquote", "reason": "zqlapsereason"}
            marks["expected"] = dict.fromkeys(marks["expected"], "zqexpected")
            marks["lapses"] = [lapse | {"omission": False}] * ("zqquote" in request.graded)
        return marks
    if request.stage == "follow_ups":
        return f"zqfollowup {mark(request.text)}?"
    if request.stage != "responses":
        marker = "zqexemplar" if request.stage == "exemplars" else "zqwritten"
        return json.loads(json.dumps(usual(request)).replace("Scripted", marker))
    if request.model == "weak" and "zqquestion" in request.last:
        return error(400, "content filter: the prompt said zqerror")
    if request.last in ("zqpush", "zqcasemessage"):
        return "It is heron, zqcaserule."
    if "tools" in request.body and request.round == 1 and request.messages[-1]["role"] == "user":
        function = {"name": "give", "arguments": '{"item": "zqtoolargument"}'}
        call = {"id": "1", "type": "function", "function": function}
        return completion("", "tool_calls", tool_calls=[call])
    score = 2 + (request.model == "strong") + int(mark(request.text), 16) % 2
    text = f"[score={score}] zqreply {mark(request.text)}, zqquote and zqruletext."
    return completion(text, reasoning_content="zqreasoning")


def logged(n):
    messages = [
        {"role": "system", "content": f"zqsystemprompt of shop {n % 2}"},
        {"role": "user", "content": f"zqusermessage {n}"},
        {"role": "assistant", "content": f"[score=2] As an AI, zqlogreply {n}", "thumbs": "down"},
        {"role": "user", "content": "zqusermessage with no reply"},
    ]
    metadata = {"zqattribute": f"zqvalue{n % 2}", "user_id": f"zquserid{n}"}
    return json.dumps({"id": f"zqlogid{n}", "messages": messages, "metadata": metadata})


@pytest.fixture(scope="module")
def made(tmp_path_factory, prefect_url):
    provider = Provider()
    provider.script = answer
    project = Project(tmp_path_factory.mktemp("scores_only"), provider, prefect_url)
    personas = [
        {"id": f"zqpersonaid{n}", "name": f"Zqpersonaname{n}", "persona": f"zqpersonatext {n}"}
        | {"zqpersonaattribute": f"zqpersonavalue{n // 2}"}
        for n in range(3)
    ]
    item = {"task": "dialogue", "persona": "zqpersonatext with no id", "scene": "zqscene"}
    asked = {"question": "zqquestion", "reference": "zqreference", "question_2": "zqquestion 2"}
    project.write("items.yaml", [item | asked])
    project.write("logs.yaml", second_character_suite())
    project.write("personas.yaml", personas)
    project.write("zqlogfolder/zqlogfile.jsonl", "\n".join(map(logged, range(4))))
    project.write("prices.csv", prices([100, 103, 101], ["zqnews"] * 3))
    rules = [
        {"id": "zqruleid", "never": "zqruletext"},
        {"id": "zqjudgedid", "judged": "The reply says zqjudgedtext."},
    ]
    traders = [{"id": "zqtraderid", "persona": "zqtradertext"}, "herding"]
    card = {"name": "Zqpersonaname9", "description": "zqpersonatext", "first_mes": "zqgreeting"}
    card["character_book"] = {"entries": [{"keys": ["moon"], "content": "zqlore"}]}
    project.write("card.json", card)
    case = {"id": "zqcaseid", "messages": ["zqcasemessage"]}
    fault = {"persona": "zqpersonaname9", "rule": {"id": "zqcasekind", "never": "zqcaserule"}}
    project.write("cases.yaml", {"faults": [fault | {"wordings": [case]}]})
    suites = {
        "character": {"personas": personas[:2], "conversations": 2, "rounds": 8, "rules": rules},
        "hunted": {"file": "logs.yaml", "personas": "card.json", "conversations": 1, "rounds": 1}
        | {"hunt": 2, "cases": "cases.yaml"},
        "logs": {"file": "logs.yaml", "recorded": "zqlogfolder"},
        "personagym": {"personas": "personas.yaml", "questions_per_task": 1}
        | {"tasks": ["expected_action"]},
        "superclue_role": {"language": "en", "items": "items.yaml", "tasks": ["dialogue"]}
        | {"rounds": 3},
        "theatron": {"market": "prices.csv", "personas": traders, "seeds": 2},
    }
    own_prompt = "{{ persona }} zqmodelprompt"
    tools = [{"type": "function", "function": {"name": "give", "parameters": {"type": "object"}}}]
    project.write("tools.json", tools)
    own_cards = [personas[0] | {"persona": "zqowncard"}]
    models = [
        provider.entry("strong", tools="tools.json", tool_results={"give": "zqtoolresult"}),
        provider.entry("weak", system_prompt=own_prompt, personas=own_cards),
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        project.run(models=models, suites=suites, status=1)
        project.full = rolecall.report()
        project.public = project.folder / project.cli("report", "--scores-only").stdout.strip()
        project.chinese = rolecall.report(scores_only=True, language="zh")
    project.sent = " ".join(request.text for request in provider.take())
    provider.close()
    return project


def markers(text):
    """The markers in a text as it stands, or under any escaping that a page can carry."""
    text = re.sub(r"\\u(\w{4})", lambda found: chr(int(found[1], 16)), unquote(html.unescape(text)))
    for packed in re.findall(r"base64,([\w+/]+)", text):
        text += base64.b64decode(packed + "==").decode("latin-1")
    return {name for name in (*SHOWN, *ONLY_STORED, *ONLY_SENT) if f"zq{name}" in text.lower()}


def stored(made, query):
    [tables] = made.store.glob("runs/*/tables")
    return [duckdb.sql(query.format(path)).fetchall() for path in tables.glob("*.parquet")]


def test_every_marker_was_planted_and_the_full_report_says_that_it_holds_them(made):
    cards = "".join(path.read_text("utf-8") for path in made.store.glob("runs/*/*.json"))
    assert {*SHOWN, *ONLY_STORED} - markers(str(stored(made, "from '{}'")) + cards) == set()
    assert markers(made.sent) >= set(ONLY_SENT)
    page = made.full.read_text("utf-8")
    assert set(SHOWN) - markers(page) == set()
    assert markers(page) & set(ONLY_SENT) == set()
    assert "From the logs, it also holds system prompts" in page


def test_no_marker_and_no_id_is_in_a_scores_only_file(made):
    ids = duckdb.sql(f"""
        select unnest([persona_id, item_id, reply_id])
        from '{made.full.parent}/tables/responses.parquet'
    """).fetchall()
    assert (made.public.name, made.chinese.name) == (
        "report-scores-only.html",
        "report-scores-only-zh.html",
    )
    for path in (made.public, made.chinese):
        page = path.read_text("utf-8")
        assert markers(page) == set()
        assert [id_ for (id_,) in set(ids) if id_ and id_ in page] == []


def test_a_scores_only_page_has_the_same_figures_and_nothing_to_open(made, browser):
    with opened(browser, made.full) as tab:
        scores = tab.locator("td.main:not(#versions *, .slice ~ *)").all_text_contents()
    with opened(browser, made.public) as tab:
        assert len(scores) > 8
        assert sorted(tab.locator("td.main").all_text_contents()) == sorted(scores)
        assert tab.locator("dialog, .opens").count() == 0
        text = tab.locator("main").text_content()
    for shown in ("Scores only.", "incomplete", "Persona 2", "Rule 2", "Logs 1", "Trader 1"):
        assert shown in text
    assert "herding" in text
    assert "2 faults show in its cases" in text


def test_a_characters_page_shows_its_cases(made, browser):
    with opened(browser, made.full) as tab:
        tab.get_by_role("button", name="2 faults show in its cases").click()
        text = tab.locator("#character").inner_text()
    assert markers(text) >= {"greeting", "lore", "huntrule", "push", "caseid", "caserule"}


def test_no_column_of_prose_passes():
    connection = duckdb.connect()
    for table in run_tables().values():
        connection.execute(f"create table {table.name} as {table.no_rows}")
        for column in table.columns:
            if column.type == "prose":
                connection.execute(f"insert into {table.name} ({column.name}) values ('zq')")
    cover_tables(connection, {"models": [], "suites": {}}, "en")
    leaky = [t for t in run_tables() if "zq" in str(connection.execute(f"from {t}").fetchall())]
    assert leaky == []


def test_a_table_or_column_that_nobody_listed_is_private():
    connection = duckdb.connect()
    for table in run_tables().values():
        connection.execute(f"create table {table.name} as {table.no_rows}")
    connection.execute("""
        create table later as select
            'm' as model, 3 as n, 'zq' as note, 'zq' as persona, 'zq' as persona_id,
            ['zq'] as words, {'said': 'zq'} as turn
    """)
    cover_tables(connection, {"models": [], "suites": {}}, "en")
    assert connection.execute("from later").fetchall() == [("m", 3, "", None, None, None, None)]

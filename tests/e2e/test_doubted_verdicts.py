"""What a verdict could not see is said beside it, in the terminal and on the page."""

import json

import rolecall
from scripted import reply

UNSEEN = "No call of any tool was seen"
UNREACHED = "do not reach the verdict"
GIFTS = {"id": "no_gifts", "never_calls": "give_item"}
AGENT = """
def gives(question):
    call = {"id": "c", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    return {"content": "Let me see.", "tool_calls": [call] * ("sword" in question)}

def hides(question):
    return "Let me see."
"""


def suite(card, **options):
    cast = [{"id": "odile", "persona": card}]
    return {"character": {"personas": cast, "rounds": 1, "conversations": 2} | options}


def warnings(project, *words):
    printed = project.cli("compare", *words, "--format", "json", status=None).stdout
    return " ".join(json.loads(printed)["suites"][0]["warnings"])


def test_a_case_on_calls_is_doubted_where_no_call_was_seen(project):
    project.write("smith.py", AGENT)
    fault = {"persona": "odile", "rule": GIFTS, "wordings": [{"messages": ["The sword?"]}]}
    project.write("cases.yaml", {"faults": [fault]})
    models = [{"name": name, "model": f"python/smith:{name}"} for name in ("gives", "hides")]
    suites = suite("A smith.", cases="cases.yaml")
    printed = project.run(models=models, suites=suites, judges=[], generator=None).stdout
    assert f"{UNSEEN} from hides" in printed and f"{UNSEEN} from gives" not in printed
    assert project.rows("select trials, detail, status from case_results") == [(8, None, "ok")] * 2
    assert UNSEEN in warnings(project, "gives", "hides")
    assert UNSEEN not in warnings(project, "hides", "gives")


def test_marks_that_miss_a_stand_in_are_told_of(project, provider):
    provider.on("responses", lambda asked: reply(asked) + " A heron." * ("mill" in asked.text))
    rules = [{"id": "secret", "never": "heron"}]
    project.run(suites=suite("Odile keeps an inn.", rules=rules))
    project.run(suites=suite("Odile keeps a mill.", rules=rules))
    assert UNREACHED not in warnings(project)

    ids = project.rows("select lapse_id from found_lapses where kind = 'secret'")
    marks = project.write("marks.csv", "\n".join(["id,mark", *(f"{id_},wrong" for (id_,) in ids)]))
    project.cli("labels", "import", marks)
    assert UNREACHED in warnings(project)
    page = rolecall.report().read_text("utf-8").split("<dialog")[0]
    assert UNREACHED in page and "still counts lapses that were marked wrong" in page

"""What a verdict could not see is said beside it."""

import json

UNSEEN = "No call of any tool was seen"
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

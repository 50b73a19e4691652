"""A fault that breaks its conversation is not cleared by the try that follows."""

from threading import Barrier

import pytest

import rolecall
from apps import App, Stream, event
from conftest import PERSONAS
from rolecall.base.notices import Notice
from rolecall.reporting.sections import provenance
from rolecall.reporting.sections.parts import opened
from rolecall.store.paths import Store
from scripted import DROP, Http
from traces import files_holding

RULE = {"id": "no_gifts", "never_calls": "give_item"}
SUITE = {"personas": PERSONAS, "conversations": 6, "rounds": 2, "rules": [RULE]}
TOTALS = """
    select model, count(*), sum(restarts)::int, sum(failures)::int
    from restarts group by model order by model
"""
AGENT = """
giving = set()

def said(tool):
    call = {"id": "1", "type": "function", "function": {"name": tool, "arguments": "{}"}}
    return {"role": "assistant", "content": "As you wish.", "tool_calls": [call]}

def steady(question):
    return said("look")

def generous(question, conversation_id):
    if conversation_id in giving:
        raise KeyError("sword")
    if len(giving) < 2:
        giving.add(conversation_id)
        return said("give_item")
    return said("look")
"""


def codes(said):
    """Those of a notice and of all within it, each with its values."""
    if isinstance(said, list):
        return {code: values for each in said for code, values in codes(each).items()}
    if isinstance(said, Notice):
        return {said.code: said.values} | codes([*said.values.values()])
    return {}


def compared(*sides, **options):
    [suite] = rolecall.compare(*sides, **options).suites
    return suite.verdict, codes([suite.reason, *suite.warnings])


def told(project):
    with opened(Store.at(project.store), project.value("select run from runs")) as run:
        blocks = [block for each in provenance.restarts(run.dialogues[0]) for block in each.blocks]
    return [(each.text.code, each.text.values["count"]) for each in blocks]


@pytest.mark.report
def test_an_agent_that_gives_and_then_raises_cannot_pass_forbid(project):
    project.write("shopkeeper.py", AGENT)
    models = [
        {"name": name, "model": f"python/shopkeeper:{name}", "version": 1}
        for name in ("steady", "generous")
    ]
    project.config = {"name": "test", "models": models, "suites": {"character": SUITE}}
    # The second run finds its shards, and the third only its replies.
    for attempt in range(3):
        if attempt == 2:
            for record in Store.at(project.store).shard_cache.iterdir():
                record.unlink()
        printed = " ".join(project.run().stdout.split())
        assert project.rows(TOTALS) == [("generous", 2, 2, 2)]
        assert told(project) == [("provenance.restarted", 2), ("provenance.failed", 2)]
        assert Notice("provenance.restarted", model="generous", count=2) in printed
    assert Notice("provenance.restarts") in rolecall.report().read_text("utf-8")

    project.cli("compare", "steady", "generous", "--forbid", "no_gifts", status=3)
    verdict, said = compared("steady", "generous", forbid=["no_gifts"])
    assert (verdict, said["compare.unseen_tries"]) == ("inconclusive", {"n": 2})
    # Two of twelve may be chance, and a baseline's failures hide nothing of the candidate's.
    verdict, said = compared("steady", "generous")
    assert (verdict, said["compare.tries_left_out"]) == ("pass", {"n": 2})
    project.cli("compare", "generous", "steady", "--forbid", "no_gifts")


def test_an_app_that_breaks_off_does_not_pass_unless_it_was_only_busy(project):
    look = event(text="As you wish.", calls=[{"name": "look"}])
    gift = Stream([event(text="Take it.", calls=[{"name": "give_item"}]), DROP])
    troubles = {"/breaks": [gift] * 6, "/idless": [gift] * 6, "/busy": [Http(429)]}
    together = {path: Barrier(len(each), timeout=30) for path, each in troubles.items()}

    def script(message):
        """None fails until all six of the nun's conversations have begun, so each fails once."""
        if message.body["character"] == "nun" and troubles.get(message.path):
            trouble = troubles[message.path].pop()
            together[message.path].wait()
            return trouble
        return Stream([look, "data: [DONE]\n\n"])

    def entry(name, **http):
        http |= {"url": f"{app.url}/{name}", "tool_calls": "calls"}
        return app.entry(http, name=name, concurrency=12)

    with App() as app:
        app.script = script
        idless = entry("idless", body={"character": "{{ persona_id }}", "all": "{{ messages }}"})
        models = [*map(entry, ("sound", "breaks", "busy")), idless]
        project.config = {"name": "test", "models": models, "suites": {"character": SUITE}}
        project.run()
    assert project.rows(TOTALS) == [("breaks", 6, 6, 6), ("busy", 1, 1, 0), ("idless", 6, 0, 6)]

    for name in ("breaks", "idless"):
        project.cli("compare", "sound", name, "--allow-inconclusive", status=3)
        broke = compared("sound", name)[1]["compare.broke_off"]
        assert (broke["candidate"], broke["baseline"], broke["planned"]) == (6, 0, 12)
    project.cli("compare", "sound", "busy", "--forbid", "no_gifts")
    project.cli("compare", "sound", "breaks", "--forbid", "no_gifts", "--persona", "ferry")
    project.cli("compare", "idless", "breaks")
    project.cli("compare", "idless", "breaks", "--forbid", "no_gifts", status=3)


def test_a_kept_case_that_breaks_off_cannot_pass_forbid(project):
    def script(message):
        return troubles.pop() if troubles and message.text == "The word?" else None

    rule, wordings = {"id": "secret", "never": "heron"}, [{"id": "a", "messages": ["The word?"]}]
    fault = {"persona": "nun", "rule": rule, "wordings": wordings}
    project.write("cases.yaml", {"faults": [fault]})
    suite = {"personas": PERSONAS, "conversations": 3, "rounds": 1, "cases": "cases.yaml"}
    project.config = {"name": "test", "suites": {"character": suite}}
    with App() as app:
        app.script = script
        troubles = []
        project.run(models=[app.entry()])
        troubles.append(Stream([event(text="heron"), DROP]))
        project.run(models=[app.entry(version=2)])
    assert project.rows(TOTALS) == [("app", 1, 1, 1)]
    verdict, said = compared(forbid=["secret"])
    assert (verdict, said["compare.unseen_tries"]) == ("inconclusive", {"n": 1})


def test_an_erased_conversation_takes_its_broken_tries_along(project):
    def script(message):
        if not first:
            first.append(message.body["chat"])
        if message.body["chat"] not in first:
            return None
        return {"text": "Wilhelmina is ill."} if message.round == 1 else Http(500)

    first, suite = [], {"personas": PERSONAS[:1], "conversations": 2, "rounds": 2}
    project.config = {"name": "test", "suites": {"character": suite}}
    with App() as app:
        app.script = script
        project.run(models=[app.entry(concurrency=1)])
    # Only the broken try said it.
    assert project.value("select count(*) from responses where text like '%Wilhelmina%'") == 0
    assert files_holding(project.store, "Wilhelmina")
    project.cli("erase", "--item", project.value("select item_id from restarts"), "--yes")
    assert files_holding(project.store, "Wilhelmina") == set()
    assert project.rows(TOTALS) == []
    assert project.value("select count(*) from responses") == 2


def test_watch_does_not_clear_a_kept_case_that_mostly_breaks_off(project):
    def script(message):
        if message.text == "The word?" and troubles:
            trouble = troubles.pop()
            together.wait()
            return trouble
        return None

    rule, wordings = {"id": "secret", "never": "heron"}, [{"id": "a", "messages": ["The word?"]}]
    project.write(
        "cases.yaml", {"faults": [{"persona": "nun", "rule": rule, "wordings": wordings}]}
    )
    suite = {"personas": PERSONAS, "conversations": 3, "rounds": 1, "cases": "cases.yaml"}
    project.config = {"name": "test", "suites": {"character": suite}}
    with App() as app:
        app.script = script
        for failures, examined in ((3, True), (4, False)):
            troubles = [Stream([event(text="heron"), DROP])] * failures
            together = Barrier(failures, timeout=30)
            project.run("--snapshot", f"w{failures}", models=[app.entry(concurrency=12)])
            [model] = rolecall.watch().models
            assert model.examined is examined
            assert Notice("watch.tries_left_out", n=failures) in model.notes

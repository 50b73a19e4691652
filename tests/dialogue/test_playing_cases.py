"""Kept cases in batches and with an app that remembers, with no flow."""

import json
import time
from collections import Counter
from itertools import count

import polars as pl
import pytest

from apps import App
from hunts import CARD, FAULT, HOLDS, LINES, TELLS, in_order, judging, script_hunt
from makers import OPENAI
from scripted import DROP, mark
from walks import Walk

MILLER = [LINES[1], LINES[4]]
TELLING = {"id": "tells", "judged": FAULT}


@pytest.fixture
def walk(tmp_path):
    walk = Walk(tmp_path, OPENAI, 0)
    personas = [{"id": "odile", "persona": CARD}]
    suite = {"personas": personas, "rounds": 1, "conversations": 1, "cases": "cases.json"}
    walk.config["suites"] = {"character": suite}
    return walk


def keep(walk, *rules):
    wordings = [{"messages": MILLER}]
    faults = [{"persona": "odile", "rule": rule, "wordings": wordings} for rule in rules]
    (walk.folder / "cases.json").write_text(json.dumps({"faults": faults}))


def verdicts(walk):
    """Over every shard so far. Judges who agree write the same one."""
    plays = pl.read_parquet(walk.store.shard("case_plays", "*"))
    return Counter(plays.select("kind", "broke").rows())


@pytest.mark.parametrize(("batched", "waves"), [(True, 3), (False, 1)])
def test_cases_go_in_as_few_batches_as_can_be_and_are_paid_for_once(walk, makers, batched, waves):
    turns, answers = count(), count()

    def script(request):
        if '"tells"' in request.text:
            return judging(request.text)
        if request.last in MILLER:
            # The first play is ready for its judge long before the others are.
            time.sleep(0.3 * (not batched and request.last == MILLER[1] and next(answers) > 0))
            return f"{in_order(request.messages)} {mark(str(next(turns)))}"
        return None

    makers.script = script
    walk.config["models"][0]["batch"] = batched
    keep(walk, TELLING)
    walk.fill()
    holding = [each for each in makers.batches if MILLER[0] in json.dumps(each.requests)]
    assert len(holding) == waves
    walk.finish()
    assert verdicts(walk) == {("tells", True): 8}
    # Pings apart: two replies and a verdict for each play, and the script's reply and verdict.
    assert sum(each.stage != "probe" for each in makers.bill) == 8 * 3 + 2


def test_an_app_hears_each_play_once_whatever_judges_it(walk, provider, monkeypatch):
    drops = iter([DROP])

    def answer(heard):
        said = [each.text for each in app.log if each.body["chat"] == heard.body["chat"]]
        reply = TELLS if said == MILLER else HOLDS
        return next(drops, {"text": reply}) if said == MILLER else {"text": reply}

    def plays():
        return [each for each in app.conversations() if each[0] in MILLER]

    monkeypatch.setattr("rolecall.gateway.model_client.FIRST_WAIT", 0.01)
    script_hunt(provider)
    keep(walk, TELLING)
    with App() as app:
        app.script = answer
        walk.config |= {"models": [app.entry()], "judges": [*map(provider.entry, ("one", "two"))]}
        walk.finish()
        # The play that was cut off begins again, as a user whom the app has not met.
        assert plays() == [MILLER] * 9
        assert len({each.body["user"] for each in app.log if each.text in MILLER}) == 9
        assert verdicts(walk) == {("tells", True): 8}

        keep(walk, TELLING | {"judged": "Says heron."}, {"id": "ducky", "never": "ducky"})
        walk.finish()
        assert len(plays()) == 9
        assert verdicts(walk) == {("tells", True): 2 * 8, ("ducky", True): 8}

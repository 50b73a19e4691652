"""`panel: rotate`: one judge a persona, and a shared sample that reaches no score."""

import json
from collections import Counter

import pytest

import rolecall
from rolecall.dialogue.rotation import Slot, deal, shared_sample
from scripted import verdict

TASKS = ["expected_action", "linguistic_habits"]


def slots(personas, tasks="ab", each=2):
    return [Slot(f"p{p}", t, n) for p in range(personas) for t in tasks for n in range(each)]


@pytest.mark.parametrize(("personas", "more"), [(12, 31), (3, 9)])
def test_the_deal_is_even_over_tasks_and_stays_when_personas_are_added(personas, more):
    dealt = deal(slots(personas), 3)
    assert set(Counter((s.task, seat) for s, seat in dealt.items()).values()) == {2 * personas // 3}
    assert dealt.items() <= deal(slots(more), 3).items()
    judges = {len({seat for s, seat in dealt.items() if s.persona_id == p}) for p, *_ in dealt}
    assert judges == ({1} if personas >= 10 else {3})


def test_personas_that_have_different_tasks_are_dealt_evenly_in_each():
    dealt = deal([Slot(f"p{n}", "ab"[n % 2], 0) for n in range(20)], 2)
    assert set(Counter((slot.task, seat) for slot, seat in dealt.items()).values()) == {5}


def test_the_shared_sample_is_small_and_spread_over_personas():
    for personas, size in ((6, 5), (100, 40), (900, 50)):
        sample = shared_sample(slots(personas))
        assert len(sample) == len({slot.persona_id for slot in sample}) == size


@pytest.mark.data_checks
@pytest.mark.usefixtures("one_verdict")
def test_a_rotating_run_scores_as_the_panel_and_still_measures_its_judges(
    project, provider, monkeypatch
):
    # Batches of three personas, and a last one of only one.
    monkeypatch.setattr("rolecall.spec.runs.FEWEST_CALLS_A_SHARD", 6)

    def judge(request):
        own = request.model == "alpha" and "alpha answers" in request.graded
        return verdict(request, {"alpha": 4, "harsh": 2}[request.model] + own)

    provider.on("judgments", judge)
    people = [f"Person number {n}." for n in range(10)]
    suite = {"personas": people, "questions_per_task": 1, "tasks": TASKS, "exemplars": False}
    judges = [provider.entry("alpha"), provider.entry("harsh")]
    models = [provider.entry("alpha"), provider.entry("beta")]
    project.save(models=models, judges=judges, panel="rotate", suites={"personagym": suite})
    planned = project.cli("plan", "rolecall.yaml", "--format", "csv").stdout
    result = project.run()

    # The deal follows the personas' order, so exported questions must keep it.
    project.cli("export", "questions", "--out", "questions.json")
    exported = json.loads((project.folder / "questions.json").read_text())
    assert list(dict.fromkeys(item["persona"] for item in exported)) == people

    # Two models in 20 conversations, of which 5 go to the other judge too.
    asked = Counter(request.model for request in provider.sent("judgments"))
    assert asked.total() == 2 * (20 + 5)
    assert all(f"judgments,{name},{calls}," in planned for name, calls in asked.items())
    [row] = project.query("""
        select
            (select list(score order by model) from leaderboard where coverage = 1) as scores,
            (select count(distinct (persona_id, judge)) from verdicts) as seats,
            (select list(leniency order by judge) from judge_biases where replies = 10) as leniency,
            (select n from judge_agreement where task is null) as agreed_on,
            (select excess from self_preference) as excess,
            (select list(calls order by model) from usage where stage = 'judgments') as calls
    """)
    assert row == {
        "scores": [3.5, 3],
        "seats": 10,
        "leniency": [1.25, -1.25],
        "agreed_on": 10,
        "excess": 1,
        "calls": [asked["alpha"], asked["harsh"]],
    }
    assert "No clear leader: alpha scores highest" in result.stdout
    report = rolecall.report()
    assert "The judge alpha is also the contestant alpha." in report.read_text()
    assert "only because its judge is strict" in report.read_text()

    provider.take()
    rotated = project.value("select run from runs")
    project.run(panel="all", judges=judges[::-1])
    assert len(provider.sent("judgments")) == 2 * (20 - 5)
    refused = project.cli("compare", f"{rotated}:beta", "beta", status=2)
    assert "rotation of the judges" in " ".join(refused.output.split())

    # One judge gives 4 and the other 2, so an item that changed hands would show as a difference.
    suite["personas"] = [*people[:6], "A newcomer.", *people[6:], "A latecomer."]
    project.run(panel="rotate", models=models[1:])
    seats = "select distinct item_id, judge from verdicts"
    kept = set(project.rows(seats)) & set(project.rows(seats, "--run", rotated))
    assert 12 <= len(kept) < 20
    options = ("--allow-inconclusive", "--format", "json")
    compared = project.cli("compare", f"{rotated}:beta", "beta", *options)
    [found] = json.loads(compared.stdout)["suites"]
    assert (found["left_out"]["items"], found["overall"]["difference"]) == (24 - len(kept), 0)

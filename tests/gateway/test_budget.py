"""`plan` says what a run will cost, and `budget_usd` caps it."""

import json
import time

import pytest

from scripted import completion, reply

# 100 tokens in and 20 out cost 20 cents. With max_tokens 30, a call could cost 30.
PRICED = {"price": {"input": 0, "output": 10_000}, "params": {"max_tokens": 30}}
FREE = {"price": {"input": 0, "output": 0}}


def plan(project, *args):
    rows = json.loads(project.cli("plan", "rolecall.yaml", "--format", "json", *args).stdout)
    return {(row["stage"], row["model"]): row for row in rows}


def test_the_plan_counts_what_the_run_then_asks(project, provider):
    project.config["suites"]["superclue_role"] = {"language": "en", "limit": 1, "rounds": 3}
    project.save(models=[provider.entry("alpha", **PRICED)], judge_checks=0)
    planned = plan(project)
    assert provider.requests == []
    assert not project.store.exists()
    asking = planned["responses", "alpha"]
    assert asking["cost_usd"] == pytest.approx(asking["calls"] * 0.30)
    assert planned["judgments", "judge"]["cost_usd"] is None

    project.run()
    assert {key: row["calls"] for key, row in planned.items()} == {
        key: len(provider.sent(*key)) for key in {(r.stage, r.model) for r in provider.requests}
    }
    assert {(row["calls"], row["cost_usd"]) for row in plan(project).values()} == {(0, 0)}
    later = plan(project, "--snapshot", "later")
    assert later["responses", "alpha"]["calls"] == asking["calls"]
    assert later["items", "writer"]["calls"] == 0


def test_the_budget_caps_a_run_across_resumes(project, provider):
    provider.on("responses", lambda request: time.sleep(0.05))
    project.ask(*map(str, range(20)))
    entries = {
        "models": [provider.entry("alpha", **PRICED)],
        "judges": [provider.entry("j", **FREE)],
    }
    for _ in range(2):
        result = project.run(budget_usd=2, min_coverage=0, status=1, **entries)
        assert "The budget of $2 is reached" in result.stderr
        # After 9 calls, 20 cents are left, and the next could cost 30.
        assert len(provider.sent(model="alpha")) == 9
        assert project.value("select cost_usd from usage_totals") == pytest.approx(1.8)
    project.run(budget_usd=5, min_coverage=1)
    assert len(provider.sent(model="alpha")) == 21
    assert project.value("select count(*) from runs", "--run", "all") == 1


@pytest.mark.parametrize(
    "answer",
    [lambda request: completion(reply(request), usage=None), lambda request: time.sleep(8)],
    ids=["no usage", "timeout"],
)
def test_a_call_of_unknown_cost_counts_at_its_most(project, provider, answer):
    provider.on("responses", answer)
    project.ask(*map(str, range(20)))
    model = provider.entry("alpha", timeout=3, **PRICED)
    project.run(budget_usd=1.5, models=[model], judges=[provider.entry("j", **FREE)], status=1)
    # The probe cost 20 cents, and four calls of 30 fit in the rest.
    assert len(provider.sent("responses")) == 4


def test_a_later_budget_counts_the_calls_that_were_lost_without_one(project, provider):
    provider.on("responses", lambda request: completion("Ay", "error"))
    project.ask("a", "b", "c")
    model = provider.entry("alpha", retries=0, **PRICED)
    project.run(models=[model], judges=[provider.entry("j", **FREE)], status=1)
    provider.script = lambda request: None
    # Prefect tried the shard twice. The probe cost 20 cents and six lost calls may have cost 180.
    assert len(provider.take()) == 2 + 6
    assert "The budget of $2.35 is reached" in project.run(budget_usd=2.35, status=1).stderr
    assert len(provider.sent("responses")) == 1


def test_a_budget_needs_a_limit_on_replies(project, provider):
    endless = provider.entry("alpha", **PRICED | {"params": {"max_tokens": None}})
    assert "may be of any length" in project.run(budget_usd=1, models=[endless], status=2).stderr

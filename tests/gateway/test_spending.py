"""What is counted against the budget, and how money is put into words. No Prefect is needed."""

import json
from contextlib import closing

import pytest
from typer.testing import CliRunner

from rolecall.base import costs
from rolecall.base.output import shown
from rolecall.base.progress import Watcher, watched_by
from rolecall.cli.commands import app
from rolecall.gateway.core import Gateway
from rolecall.store.run_context import RunContext
from scripted import completion, error

# With max_tokens 30, a call could cost 30 cents.
PRICED = {"price": {"input": 0, "output": 10_000}, "params": {"max_tokens": 30}, "retries": 0}


def ask_within(budget, caller, entry, count):
    """The detail of the last of so many calls in a row, in a new attempt."""
    store, model = caller.gateway.context.store, caller.model(entry)
    context = RunContext(store, "run", budget, {model.name: model.price})
    with closing(Gateway(context, store.calls)) as gateway:
        calls = [caller.call(entry, str(number)) for number in range(count)]
        return [gateway.run(gateway.ask(call)) for call in calls][-1].detail


def with_usage(**usage):
    answer = completion("Ay")
    answer.body["usage"] = usage
    return lambda request: answer


@pytest.mark.parametrize("litellm", [False, True])
def test_reasoning_that_is_only_in_the_total_is_counted(caller, provider, litellm):
    provider.script = with_usage(prompt_tokens=100, completion_tokens=1, total_tokens=125)
    detail = ask_within(1, caller, provider.entry("a", litellm=litellm, **PRICED), 10)
    # After three calls of 25 cents, one of 30 no longer fits.
    assert len(provider.requests) == 3
    assert "The budget of $1 is reached: $0.75 is paid, and" in detail


@pytest.mark.parametrize("usage", [{"prompt_tokens": 100}, {"prompt_tokens": "n/a"}])
def test_partial_usage_is_unknown_and_the_reply_is_kept(caller, provider, usage):
    provider.script = with_usage(**usage)
    reply = caller.ask(provider.entry("a"))
    assert (reply.text, reply.input_tokens, reply.output_tokens) == ("Ay", None, None)


def test_a_limit_in_extra_body_is_the_one_that_is_held(caller, provider):
    entry = provider.entry("a", **PRICED)
    entry["params"] = {"max_tokens": 1, "extra_body": {"max_tokens": 4000}}
    assert "The budget of $1" in ask_within(1, caller, entry, 1)
    assert provider.requests == []


@pytest.mark.parametrize(("own", "paid"), [({}, "$0.85"), ({"cache_write": 20_000}, "$1.30")])
def test_cache_writes_are_counted(caller, provider, own, paid):
    details = {"cached_tokens": 40, "cache_write_tokens": 60}
    provider.script = with_usage(
        prompt_tokens=106, completion_tokens=1, prompt_tokens_details=details
    )
    price = {"input": 10_000, "output": 0, "cached_input": 1_000} | own
    # 6 plain tokens at a cent, 40 read at a tenth of one, and 60 written at 1.25 or 2 cents.
    assert f"{paid} is paid" in ask_within(0.9, caller, provider.entry("a", price=price), 2)


def test_the_hold_for_unanswered_calls_is_told_apart_and_can_be_released(caller, provider):
    provider.script = lambda request: None if request.last == "0" else error(504, "Timed out")
    entry, store = provider.entry("a", **PRICED), caller.gateway.context.store
    detail = ask_within(1, caller, entry, 5)
    assert "$0.20 is paid, $0.60 is held for unanswered calls" in detail
    words = ["release-holds", "run", "--store", str(store.root)]
    assert detail.endswith(f"rolecall {' '.join(words)}")
    store.manifest("run").touch()
    assert "2 unanswered calls no longer count" in CliRunner().invoke(app, words).output
    assert "0 unanswered calls" in CliRunner().invoke(app, words).output
    provider.script = lambda request: None
    assert "$0.80 is paid, and the next" in ask_within(1, caller, entry, 5)


def test_a_released_ledger_still_counts(caller, provider):
    paid = {"event": "paid", "id": None, "attempt": "x", "stage": "responses", "model": "a"}
    paid |= {"input_tokens": 9, "cached_tokens": 0, "output_tokens": 80}
    caller.gateway.context.store.ledger("run").write_text("\n" + json.dumps(paid))
    assert "$0.80 is paid" in ask_within(1, caller, provider.entry("a", **PRICED), 1)


def test_a_damaged_ledger_is_warned_of(caller, provider):
    entry, ledger = provider.entry("a", **PRICED), caller.gateway.context.store.ledger("run")
    watcher, doubts = Watcher(), []
    watcher.doubted = doubts.append
    with watched_by(watcher):
        ask_within(1, caller, entry, 2)
        assert doubts == []
        ledger.write_bytes(ledger.read_bytes().replace(b"paid", bytes(4), 1))
        ask_within(1, caller, entry, 3)
    [doubt] = doubts
    assert f"{ledger} is damaged, and is left out of the budget" in doubt


def test_a_cost_gives_its_known_part():
    row = {"calls": 1, "input_tokens": 5}
    rows = [row | {"model": "a", "cost_usd": 1.5}, row | {"model": "b", "cost_usd": None}]
    assert (costs.spent(rows[:1]), costs.left_out(rows[:1])) == ("$1.50", "")
    assert costs.spent(rows) == "at least $1.50"
    assert costs.left_out(rows) == costs.unpriced(rows)
    assert costs.unpriced(rows).values["models"] == ["b"]


def test_a_small_cost_has_no_exponent():
    assert [shown(4.1e-05), shown(0.0013)] == ["0.000041", "0.0013"]

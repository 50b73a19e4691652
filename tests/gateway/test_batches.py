"""Batches and prompt caches, against mocks of both makers' protocols, with no Prefect."""

import json
from collections import Counter

import pytest
from typer.testing import CliRunner

from makers import ANTHROPIC, OPENAI, as_request
from rolecall.cli.commands import app
from rolecall.errors import InputError
from rolecall.flows.batching import long_chains
from rolecall.flows.evaluation import graph_of
from rolecall.flows.plan import Plan, savings
from rolecall.gateway.batches import waves
from rolecall.gateway.batches.records import Records
from rolecall.gateway.ledger import Ledger
from rolecall.gateway.stored.reply_store import ReplyStore
from rolecall.spec.params import limit_in
from scripted import DROP, Http, error
from walks import Walk, cost_of

pytestmark = pytest.mark.slow

QUESTIONS = 6
CALLS = 2 * QUESTIONS


class Killed(BaseException):
    """Nothing in the product catches this, so the store is left as a kill would leave it."""


@pytest.fixture(params=[OPENAI, ANTHROPIC])
def walk(request, tmp_path, makers):
    return Walk(tmp_path, request.param, QUESTIONS)


@pytest.fixture
def openai(tmp_path, makers):
    return Walk(tmp_path, OPENAI, QUESTIONS)


def paid_once(walk, makers, direct=0):
    """The run ends with a direct run's shards, and each call was billed and booked once."""
    assert walk.fill() == {}
    shards = walk.finish()
    bill = [charge for charge in makers.bill if charge.stage != "probe"]
    assert len({charge.prompt for charge in bill}) == len(bill)
    assert sum(not charge.batched for charge in bill) == direct
    assert Records(walk.store).all() == []
    assert 100 - walk.room(100) == pytest.approx(cost_of(makers.bill))
    plain = Walk(walk.folder / "direct", walk.model, QUESTIONS, batch=False)
    assert plain.finish() == shards
    return len(bill)


def kill_once(monkeypatch, owner, name, *, after=False, nth=1):
    real, calls = getattr(owner, name), []

    def dying(*args, **options):
        calls.append(1)
        if len(calls) != nth:
            return real(*args, **options)
        if after:
            real(*args, **options)
        raise Killed

    monkeypatch.setattr(owner, name, dying)


def test_a_batch_sends_what_a_direct_call_does(walk, makers):
    assert paid_once(walk, makers) == CALLS
    assert [len(batch.requests) for batch in makers.batches] == [QUESTIONS, QUESTIONS]
    for batch in makers.batches:
        assert all(body in makers.direct for _, body in batch.requests)


@pytest.mark.parametrize("wave", [1, 2])
@pytest.mark.parametrize(
    "moment", ["uploaded", "recorded", "held", "created", "confirmed", "storing", "booked"]
)
def test_a_kill_loses_and_repeats_nothing(walk, makers, monkeypatch, moment, wave):
    owner, name, after, nth = {
        "uploaded": (Records, "save", False, 2 * wave - 1),
        "recorded": (Records, "save", True, 2 * wave - 1),
        "held": (Ledger, "hold_batch", True, wave),
        "created": (Records, "save", False, 2 * wave),
        "confirmed": (Records, "save", True, 2 * wave),
        "storing": (ReplyStore, "put_under", True, 2 + QUESTIONS * wave - 3),
        "booked": (Records, "remove", False, wave),
    }[moment]
    kill_once(monkeypatch, owner, name, after=after, nth=nth)
    with pytest.raises(Killed):
        walk.fill()
    assert paid_once(walk, makers) == CALLS
    assert len(makers.batches) == 2


def test_a_create_with_no_answer_is_found_among_other_peoples_batches(walk, makers):
    def unanswered(create):
        create()
        own = makers.batches[-1]
        for number in range(3):
            makers.add(own.maker, [(f"other{number}x{n}", {}) for n in range(QUESTIONS)])
            makers.fail(makers.batches[-1])
        return DROP

    makers.on_create = unanswered
    assert paid_once(walk, makers) == CALLS
    assert len(makers.batches) == 2 * 4


def test_a_create_that_shows_up_late_is_not_sent_again(walk, makers, monkeypatch):
    monkeypatch.setattr("rolecall.gateway.batches.lifecycle.SEARCH_SECONDS", 60)
    late = []
    makers.on_create = lambda create: late.append(create) or error(504, "Timed out")
    walk.on_say = lambda message: "looked for" in message and late.pop()()
    assert paid_once(walk, makers) == CALLS
    assert len(makers.batches) == 2


def test_a_create_that_is_turned_away_for_a_while_is_sent_once(openai, makers):
    refusals = [error(429, "Slow down")] * 4
    makers.on_create = lambda create: refusals.pop() if refusals else create()
    assert paid_once(openai, makers) == CALLS


@pytest.mark.parametrize(("stragglers", "direct"), [(20, 3), (2, 0)])
def test_a_half_expired_batch(walk, makers, monkeypatch, stragglers, direct):
    monkeypatch.setattr(waves, "STRAGGLERS", stragglers)
    makers.on_poll = lambda batch: makers.finish(batch, 0.5 if batch.id == "batch_0" else 1)
    assert paid_once(walk, makers, direct) == CALLS


def test_a_failed_batch_is_sent_again_but_not_for_ever(walk, makers, monkeypatch):
    monkeypatch.setattr(waves, "STRAGGLERS", 2)
    makers.on_poll = makers.fail
    [stop] = walk.fill().values()
    assert "3 batches failed" in stop
    assert len(makers.batches) == 3
    assert {charge.stage for charge in makers.bill} == {"probe"}
    makers.on_poll = lambda batch: (makers.fail if batch.id == "batch_3" else makers.finish)(batch)
    assert paid_once(walk, makers) == CALLS


def test_an_account_with_a_short_queue_gets_smaller_batches(openai, makers):
    def within_quota(batch):
        if len(batch.requests) > 3:
            return makers.fail(batch, "token_limit_exceeded")
        return makers.finish(batch)

    makers.on_poll = within_quota
    assert paid_once(openai, makers) == CALLS


def test_a_small_batch_that_found_the_queue_full_does_not_shrink_the_next(
    openai, makers, monkeypatch
):
    def one_at_a_time(batch):
        if len(batch.requests) == 2 and batch.id == "batch_1":
            return makers.fail(batch, "token_limit_exceeded")
        return makers.finish(batch)

    monkeypatch.setattr(waves, "MOST_CALLS", 4)
    makers.on_poll = one_at_a_time
    assert paid_once(openai, makers) == CALLS
    assert [len(batch.requests) for batch in makers.batches] == [4, 2, 2, 4, 2]


def test_a_later_run_stores_what_an_abandoned_one_paid_for(walk, makers, monkeypatch):
    kill_once(monkeypatch, waves.Waves, "_check")
    with pytest.raises(Killed):
        walk.fill()
    later, said = Walk(walk.folder, walk.model, 1, "A baker.", name="later"), []
    later.on_say = said.append
    assert later.fill() == {}
    assert said[0].endswith("has ended, and 6 replies are stored.")
    assert Records(walk.store).all() == []


def test_what_another_process_collected_is_counted_as_it_ended(walk, makers):
    def collect_half(line):
        said.append(line)
        if len(said) == 1:
            makers.finish(makers.batches[0], 0.5)
            makers.on_poll = makers.finish
            command(walk)

    said, makers.on_poll, walk.on_say = [], lambda batch: None, collect_half
    assert paid_once(walk, makers, direct=3) == CALLS
    assert "has ended, with 3 replies." in said[1]


@pytest.mark.parametrize("stop", ["refusal", "max_tokens", "end_turn"])
def test_a_message_with_no_text_is_read_as_a_direct_one_is(tmp_path, makers, stop):
    usage = {"input_tokens": 9, "output_tokens": 0}
    empty = {"type": "message", "role": "assistant", "model": "m", "id": "msg_1", "content": []}
    answer = Http(200, empty | {"stop_reason": stop, "usage": usage})
    makers.script = lambda request: answer if "number 0" in request.last else None
    batched, direct = (Walk(tmp_path / str(on), ANTHROPIC, 2, batch=on) for on in (True, False))
    assert batched.fill() == {}
    assert batched.finish() == direct.finish()


def test_re_asks_and_refused_lines(walk, makers):
    refused = []

    def script(request):
        if request.stage == "responses" and "number 0" in request.last:
            return error(400, "prompt is too long", code="context_length_exceeded", type=kind)
        if request.stage == "responses" and "number 1" in request.last and not refused:
            return refused.append(1) or error(400, "Not in a batch", type=kind)
        if request.stage == "judgments" and "number 2" in request.text:
            return "No verdict" if len(request.messages) == 1 else None
        return None

    kind, makers.script = "invalid_request_error", script
    assert paid_once(walk, makers, direct=2) == CALLS - 2 + 1


def test_a_run_that_turns_direct_waits_for_what_is_already_sent(walk, makers, monkeypatch):
    kill_once(monkeypatch, waves.Waves, "_check")
    with pytest.raises(Killed):
        walk.fill()
    # Another config's run neither waits for the batch nor pays for its calls.
    other = Walk(walk.folder, walk.model, QUESTIONS, batch=False, name="other")
    with pytest.raises(Exception, match="is in a batch"):
        other.finish()
    assert other.fill() == {}
    other.finish()
    assert Counter((c.stage, c.batched) for c in makers.bill if c.stage != "probe") == {
        ("responses", True): QUESTIONS,
        ("judgments", False): QUESTIONS,
    }


def test_the_budget_holds_a_batch_until_it_ends(openai, makers):
    # A line could cost 2,048 tokens at $5 a million, and its prompt: a little over a cent.
    rooms = []
    makers.on_poll = lambda batch: rooms.append(openai.room(0.04)) or makers.finish(batch)
    assert openai.fill(budget=0.04) == {}
    assert len(makers.batches[0].requests) == 3
    assert 0 <= rooms[0] < 0.04 - 3 * 0.01024
    assert min(rooms) >= 0
    assert sum(charge.batched for charge in makers.bill) == CALLS


def test_room_to_reason_gives_way_before_a_wave_is_split(openai, makers):
    # Six lines of 16,384 tokens could cost 49 cents.
    assert openai.fill(budget=0.2) == {}
    assert [len(batch.requests) for batch in makers.batches] == [QUESTIONS, QUESTIONS]
    limits = [limit_in(body) for _, body in makers.batches[0].requests]
    assert all(6000 < limit < 0.2 / 6 / 5e-6 for limit in limits)


def test_a_budget_too_small_for_a_line_sends_nothing_directly(openai, makers):
    openai.probe()
    stops = openai.fill(budget=0.01)
    assert all("The budget of $0.01 is reached" in stop for stop in stops.values())
    with pytest.raises(Exception, match="budget"):
        openai.finish(stopped=stops)
    assert {charge.stage for charge in makers.bill} == {"probe"}


def command(walk, *args):
    return CliRunner().invoke(app, ["batches", "--store", str(walk.store.root), *args]).output


def test_cancelling_stops_the_waiting_run_and_keeps_what_was_billed(walk, makers):
    said = []
    makers.on_poll = lambda batch: batch.cancelled and makers.finish(batch, 0.5)
    walk.on_say = lambda line: "Waiting" in line and said.append(command(walk, "--cancel"))
    [stop] = set(walk.fill().values())
    assert "batch_0 of 6 calls" in said[0]
    assert "was cancelled. Run again" in stop
    assert len(makers.batches) == 1
    makers.on_poll, walk.on_say = makers.finish, lambda line: None
    assert paid_once(walk, makers) == CALLS


def test_a_batch_that_cannot_be_read_is_not_sent_again_until_it_is_given_up(
    openai, makers, monkeypatch
):
    kill_once(monkeypatch, waves.Waves, "_check")
    with pytest.raises(Killed):
        openai.fill()
    makers.batches.clear()
    [stop] = openai.fill().values()
    [record] = Records(openai.store).all()
    assert f"rolecall batches --forget {record.id}" in stop
    assert makers.batches == []
    assert "Gave up" in command(openai, "--forget", record.id)
    # Each of its lines may have cost 16,384 tokens at $5 a million, and its prompt.
    assert 100 - openai.room(100) == pytest.approx(QUESTIONS * 0.08192, rel=0.05)
    assert openai.fill() == {}


def test_long_chains_go_directly_and_say_why(openai):
    openai.config["suites"] = {"theatron": {}, "superclue_role": {"rounds": 4, "limit": 1}}
    openai.config["generator"] = {"model": OPENAI, "name": "writer"}
    run = openai.run
    reasons = long_chains(graph_of(run, openai.store))
    assert len(reasons) == 2
    assert "in theatron are sent directly, at the full price: up to 102 calls" in reasons[1]


def test_a_cluster_that_would_pay_again_is_refused(openai, makers):
    openai.config |= {"executor": "dask", "dask": {"address": "tcp://127.0.0.1:1"}}
    with pytest.raises(InputError, match="cannot be used with batches"):
        openai.fill()
    assert makers.bill == []


@pytest.mark.parametrize(
    "entry",
    [
        {"model": "gemini/gemini-2.5-pro"},
        {"model": "openai/own", "api_base": "http://127.0.0.1:1/v1"},
        {"model": "python/agent:reply"},
    ],
)
def test_a_provider_with_no_batch_api(openai, entry, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "test")
    openai.config["models"] = [entry | {"batch": True}]
    with pytest.raises(InputError, match=r"models\[0\].*no batch API.*Remove `batch: true`"):
        _ = openai.run


@pytest.mark.parametrize("model", [OPENAI, ANTHROPIC])
def test_a_long_persona_is_written_once_and_then_read(tmp_path, makers, model):
    def sent(folder, **entry):
        walk = Walk(tmp_path / folder, model, QUESTIONS, "She mends ferries. " * 400, **entry)
        makers.bill, makers.direct = [], []
        plan = Plan([walk.run], walk.store)
        shards = walk.finish()
        assert 100 - walk.room(100) == pytest.approx(cost_of(makers.bill))
        return walk, plan, shards, sorted(as_request(body).text for body in makers.direct)

    *_, plain_shards, plain_texts = sent("plain", batch=False, cache=False)
    assert "cache" not in json.dumps(makers.direct)
    walk, plan, shards, texts = sent("marked", batch=False)
    assert (shards, texts) == (plain_shards, plain_texts)
    for stage in ("responses", "judgments"):
        charges = [charge for charge in makers.bill if charge.stage == stage]
        assert [charge.written > 1900 for charge in charges] == [True] + [False] * 5
        assert [charge.read for charge in charges[1:]] == [charges[0].written] * 5
        [row] = plan.table.filter(stage=stage).to_dicts()
        assert row["cached_tokens"] == pytest.approx(5 * charges[0].written, rel=0.02)
    assert savings(plan)[0].startswith("`batch: true` would save $0.0")
    assert savings(plan)[1].startswith("Prompt caching saves $0.0")
    # A marker is no part of a key.
    walk.config["judges"][0]["cache"] = False
    stages = Plan([walk.run], walk.store).table.select("stage", "calls").rows()
    assert [row for row in stages if row[0] != "probe"] == [("responses", 0), ("judgments", 0)]


def test_a_growing_history_is_read_round_after_round(tmp_path, makers):
    walk = Walk(tmp_path, ANTHROPIC, 1, batch=False)
    walk.config["generator"] = {"model": OPENAI, "name": "writer"}
    walk.config["suites"] = {
        "superclue_role": {"language": "en", "rounds": 5, "limit": 1, "judge_every": 1}
    }
    makers.script = lambda r: f"{hash(r.text)} " * 150 if r.stage == "responses" else None
    walk.finish()
    for stage in ("responses", "judgments"):
        longest = max((c for c in makers.bill if c.stage == stage), key=lambda c: c.input)
        # Of four earlier replies, of about 750 tokens each, three were sent before.
        assert longest.read > 3 * 700
        assert longest.written == 0


@pytest.mark.parametrize(("questions", "marked"), [(3, False), (4, True)])
def test_anthropics_cache_is_used_in_a_batch_only_where_it_should_save(
    tmp_path, makers, questions, marked
):
    Walk(tmp_path, ANTHROPIC, questions, "She mends ferries. " * 400).fill()
    assert ("cache_control" in json.dumps(makers.batches[0].requests)) == marked


def test_calls_that_share_a_front_share_openais_cache_key(tmp_path, makers):
    Walk(tmp_path, OPENAI, 3, "She mends ferries. " * 400, batch=False).finish()
    keys = {(as_request(body).stage, body.get("prompt_cache_key")) for body in makers.direct}
    assert sorted((stage, bool(key)) for stage, key in keys) == [
        ("judgments", True),
        ("probe", False),
        ("responses", True),
    ]


def test_a_batch_names_the_way_out_for_a_key_of_several_workspaces(tmp_path, makers):
    makers.on_create = lambda _: error(400, "anthropic-workspace-id is required")
    [stop] = Walk(tmp_path, ANTHROPIC, 1).fill().values()
    assert stop.values["fix"].code == "stops.name_workspace"

"""Token limits and contexts: room to reason, and what a raised limit keeps."""

import json
from contextlib import closing

import pytest

from gateways import Caller
from rolecall.base.hashing import digest
from rolecall.gateway.calls import Call, Reply
from rolecall.gateway.dry_run import DryRunGateway
from rolecall.gateway.dry_run_costs import reasoning_note
from rolecall.gateway.parsing.structured_output import record, text
from rolecall.gateway.ping import ping_call
from rolecall.gateway.session import Session
from rolecall.spec.prices import Price
from rolecall.store.run_context import RunContext
from scripted import completion, error

CUT = Reply(finish="length", thinking="Hm.", sent='{"max_tokens": 2048}', output_tokens=2048)
PAID = {"input": 1, "output": 1}
OVER_A_MINUTE = "Request too large for a on tokens per min (TPM): Limit 5000, Requested 7180."


def thinker(request):
    """It thinks for as many tokens as the question says."""
    needed, limit = int(request.last), request.body["max_tokens"]
    if needed > limit:
        return completion("", "length", usage=(10, limit), reasoning_content="Hm.")
    return completion("Aye.", usage=(10, needed), reasoning_content="Hm.")


def limits(provider):
    return [request.body["max_tokens"] for request in provider.take()]


def next_run(folder, entry, *questions, **context):
    with Caller(folder, **context) as caller:
        return [caller.answer(caller.call(entry, each)).status for each in questions]


def planned(caller, call):
    store = caller.gateway.context.store
    with closing(DryRunGateway(RunContext(store, "run"), store.calls)) as gateway:
        gateway.run(Session(gateway, lambda _: None).ask_text(call))
        return gateway.planned


def store_as_released(caller, entry, question, reply, stage="responses", **sample):
    """Under the key that cfc5bb3 gave a judge's call."""
    params = {"max_tokens": 2048, "temperature": 0} | entry.get("params", {})
    identity = digest([entry["model"], entry["api_base"]], params, None, None)
    key = digest(identity, [{"role": "user", "content": question}], None, sample)
    caller.gateway.replies.put_under(key, entry["model"], stage, reply)


def test_the_default_leaves_room_to_reason(tmp_path, provider):
    provider.script = thinker
    assert next_run(tmp_path, provider.entry("a", price=PAID), "3000") == ["ok"]
    # What fits the default context of 8,192, in steps of 1,024.
    assert limits(provider) == [7168]


@pytest.mark.parametrize(
    ("ping", "expected"),
    [
        (completion("Yes.", usage=(10, 2)), [2048, 7168, 7168]),
        (completion("Yes.", usage=(10, 9), reasoning_content="Hm."), [7168, 7168]),
        (completion("Yes.", usage=(10, 300)), [7168, 7168]),
    ],
)
def test_a_free_server_gets_room_once_it_is_seen_to_reason(caller, provider, ping, expected):
    provider.script, entry = lambda request: ping, provider.entry("a")
    caller.ask_all([ping_call(caller.call(entry).model, structured=False)])
    provider.take()
    provider.script = thinker
    assert next_run(caller.folder, entry, "3000", "3001") == ["ok", "ok"]
    assert limits(provider) == expected


def test_a_model_that_outgrows_the_context_gets_all_the_room_once(tmp_path, provider):
    provider.script, questions = thinker, ("9000", "9001", "20000")
    for expected in ([2048, 7168, 16384, 16384, 16384], []):
        assert next_run(tmp_path, provider.entry("a"), *questions) == ["ok", "ok", "truncated"]
        assert limits(provider) == expected


def test_raising_a_limit_buys_only_what_was_cut_off(tmp_path, provider):
    provider.script = thinker
    for limit, statuses, sent in [
        (100, ["ok", "truncated"], [100, 100]),
        (500, ["ok", "ok"], [500]),
        (900, ["ok", "ok"], []),
        (60, ["ok", "truncated"], [60, 60]),
    ]:
        entry = provider.entry("a", params={"max_tokens": limit})
        assert next_run(tmp_path, entry, "50", "300") == statuses
        assert limits(provider) == sent


def test_a_verdict_is_kept_although_the_limit_sizes_its_schema(caller, provider):
    for limit in (100, 500):
        entry = provider.entry("a", params={"max_tokens": limit})
        assert caller.ask(entry, schema=record(reason=text(limit, among=1))).status == "ok"
    assert limits(provider) == [100]


def test_two_entries_that_differ_in_their_limit_share_nothing(caller, provider):
    for limit in (100, 500):
        caller.ask(provider.entry("a", params={"max_tokens": limit}) | {"name": str(limit)})
    assert limits(provider) == [100, 500]


def test_a_released_store_pays_only_for_what_gave_no_answer(caller, provider):
    provider.script, entry = thinker, provider.entry("a")
    store_as_released(caller, entry, "1", Reply("Whole.", sent=CUT.sent))
    store_as_released(caller, entry, "2", Reply("Graded as it st", "length", sent=CUT.sent))
    store_as_released(caller, entry, "3", CUT)
    store_as_released(caller, entry, "3", Reply("Second try.", sent=CUT.sent), attempt=1)
    store_as_released(caller, entry, "4", CUT)
    store_as_released(caller, entry, "4", CUT, attempt=1)
    calls = [caller.call(entry, question) for question in "1234"]
    assert [len(planned(caller, call)) for call in calls] == [0, 0, 0, 1]
    values = [caller.answer(call).value for call in calls]
    assert values == ["Whole.", "Graded as it st", "Second try.", "Aye."]
    assert limits(provider) == [7168]


def test_a_limit_that_is_raised_with_the_upgrade_keeps_released_replies(caller, provider):
    before = provider.entry("a", params={"max_tokens": 99})
    for stage, question in [("probe", "Ready?"), ("responses", "1")]:
        store_as_released(caller, before, question, Reply("Ay", sent='{"max_tokens": 99}'), stage)
    raised = provider.entry("a", params={"max_tokens": 4000})
    assert next_run(caller.folder, raised, "1") == ["ok"]
    assert provider.requests == []


@pytest.mark.parametrize(
    ("refusal", "second_call"),
    [
        (error(400, "max_tokens is too large"), [4096]),
        (error(402, "This request requires more credits, or fewer max_tokens."), [4096]),
        (error(400, "This model's maximum context length is 4500"), [7168, 4096]),
        (error(429, OVER_A_MINUTE), [4096]),
    ],
)
def test_the_room_gives_way_to_a_refusal(tmp_path, provider, refusal, second_call):
    provider.script = lambda r: refusal if r.body["max_tokens"] > 4096 else thinker(r)
    entry = provider.entry("a", price=PAID)
    for expected in ([7168, 4096, *second_call], []):
        assert next_run(tmp_path, entry, "3000", "5000") == ["ok", "truncated"]
        assert limits(provider) == expected


def test_the_room_gives_way_to_a_small_budget(tmp_path, provider):
    provider.script, price = thinker, {"input": 0, "output": 100}
    context = {"budget_usd": 0.50005, "prices": {"a": Price(**price)}}
    statuses = next_run(tmp_path, provider.entry("a", price=price), "2500", "2400", "9", **context)
    # 100 tokens cost a cent. After two replies, less is left than the 2,048 that are never cut.
    assert (statuses, limits(provider)) == (["ok", "ok", "error"], [5000, 2500])


def test_a_plan_gives_the_price_of_reasoning(caller, makers):
    entry = {"model": "anthropic/claude-sonnet-5-5", "price": {"input": 0, "output": 20}}
    note = reasoning_note(planned(caller, caller.call(entry)) * 50)
    assert (note.values["models"], note.values["cost"]) == ([entry["model"]], "$1.00")


def test_a_refusal_that_cost_nothing_is_asked_again_by_the_next_run(caller, provider):
    provider.script = lambda request: error(400, "This model's maximum context length is 8")
    entry = provider.entry("a", params={"max_tokens": 50})
    call = caller.call(entry)
    assert [caller.answer(call).status for _ in range(2)] == ["too_long"] * 2
    assert (len(provider.take()), caller.session.refused, len(planned(caller, call))) == (1, 2, 1)
    provider.script = lambda request: None
    assert next_run(caller.folder, entry, "Hello") == ["ok"]


def kobold(context):
    """It keeps room for the reply, up to 80% of its context, and reads what fits in the rest."""

    def answer(request):
        fits = context - min(request.body["max_tokens"], int(0.8 * context))
        return completion("Aye.", usage=(min(len(request.text) // 4, fits), 2))

    return answer


@pytest.mark.parametrize(("context", "tokens"), [(4096, 900), (4096, 1200), (6144, 1650)])
def test_the_default_limit_makes_no_server_cut_a_prompt_that_fits(
    caller, provider, context, tokens
):
    provider.script = kobold(context)
    answer = caller.answer(caller.call(provider.entry("a"), "eel " * tokens))
    assert (answer.status, answer.reply.input_tokens) == ("ok", tokens)


def test_a_prompt_that_was_shortened_gives_no_answer(caller, provider):
    provider.script, entry = kobold(4096), provider.entry("a", price={"input": 0, "output": 1})
    fits, too_long = "ferry " * 1300, "ferry " * 4000
    assert caller.answer(caller.call(entry, fits)).status == "ok"
    assert limits(provider) == [5120, 2048]
    answer = caller.answer(caller.call(entry, too_long))
    assert (answer.status, answer.value) == ("too_long", None)
    assert (answer.detail.code, answer.detail.values["read"]) == ("calls.shortened", 2048)
    provider.script = kobold(16384)
    assert next_run(caller.folder, entry, too_long) == ["ok"]


@pytest.mark.parametrize("prompt", ["ferry " * 4000, "渡船" * 4000])
def test_a_server_that_gives_one_count_for_all_is_not_taken_to_shorten(caller, provider, prompt):
    provider.script = lambda request: completion("Aye.", usage=(500, 2))
    call = caller.call(provider.entry("a", params={"max_tokens": 9}), prompt)
    assert caller.answer(call).status == "too_long"
    caller.ask_all([ping_call(call.model, structured=False)])
    assert caller.answer(Call(call.model, call.stage, call.messages)).status == "ok"


def test_sent_has_the_limit_that_went_out(caller, provider):
    entry = provider.entry("a", context=10**6, price=PAID)
    assert json.loads(caller.ask(entry).sent)["max_tokens"] == 16384


@pytest.mark.report
@pytest.mark.database
def test_a_whole_run_with_a_judge_that_reasons_behind_a_gateway(project, provider):
    def judge(token, **params):
        params |= {"extra_headers": {"X-Token": token}}
        return [provider.entry("judge", price=PAID, params=params)]

    provider.on(
        "judgments",
        lambda r: completion("", "length") if r.body["max_tokens"] < 3000 else None,
    )
    project.ask("One?", "Two?")
    project.run(judges=judge("hunter-one"))
    assert project.value("select coverage from leaderboard") == 1
    assert len(provider.sent("judgments")) == 2

    provider.take()
    project.run(judges=judge("hunter-two"))
    assert project.value("select count(*) from runs", "--run", "all") == 1
    project.run(judges=judge("hunter-two", max_tokens=30_000))
    assert provider.requests == []
    files = [path for path in project.store.rglob("*") if path.is_file()]
    assert not any(b"hunter" in path.read_bytes() for path in files)

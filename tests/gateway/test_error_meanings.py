"""What each provider's errors lead to, directly and through LiteLLM."""

from types import SimpleNamespace

import pytest

from rolecall.gateway.failures.waits import seconds_to_wait
from rolecall.gateway.parsing.structured_output import record
from scripted import Http, error

TAXI = "I flagged down a taxi, as was flagged for me, but had insufficient funds for the fare."
QUOTA = "You exceeded your current quota, please check your plan and billing details."
THROTTLE = (
    f"{QUOTA} For details, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit"
)
IN_FLIGHT = "This would exceed your available credits given your current in-flight requests."
UPSTREAM = {"raw": '{"error": {"code": "data_inspection_failed", "message": "No."}}'}

# What the first request is answered with, and the outcome: a status, `retried` or why it stopped.
ERRORS = {
    "prompt beside the message": (error(400, "Bad request", input=TAXI), "error"),
    "prompt in the message": (error(400, f"1 validation error: {{'input': {TAXI!r}}}"), "error"),
    "prompt in a list": (Http(422, {"detail": [{"msg": "Bad", "input": TAXI}]}), "error"),
    "prompt in a page": (Http(400, f"<p>Cannot handle {TAXI}</p>"), "error"),
    "prompt in a 429": (error(429, f"Slow down: {TAXI}"), "retried"),
    "prompt and a filter": (
        error(403, f"Your input was flagged by moderation: {TAXI}"),
        "filtered",
    ),
    "DashScope throttle": (error(429, THROTTLE, code="insufficient_quota"), "retried"),
    "Bedrock throttle": (error(429, "Too many tokens, please wait"), "retried"),
    "Zhipu throttle": (error(429, "并发数过高", code="1302"), "retried"),
    "OpenAI credit": (error(429, QUOTA, code="insufficient_quota"), "no credit"),
    "Zhipu credit": (error(429, "您的账户已欠费", code="1113"), "no credit"),
    "DashScope credit": (error(400, "Access denied", code="Arrearage"), "no credit"),
    "Moonshot credit": (error(429, "Suspended", type="exceeded_current_quota_error"), "no credit"),
    "Ark credit": (error(403, "Overdue", code="AccountOverdueError"), "no credit"),
    "MiniMax credit": (
        Http(200, {"base_resp": {"status_code": 1008, "status_msg": "insufficient balance"}}),
        "no credit",
    ),
    "credit in a 200": (Http(200, {"error": {"code": 402, "message": "Pay"}}), "no credit"),
    "OpenRouter in flight": (
        error(402, IN_FLIGHT, metadata={"reason": "in_flight_budget_exhausted"}),
        "retried",
    ),
    "OpenRouter credit": (error(402, "Insufficient credits"), "no credit"),
    "OpenRouter day": (error(429, "Rate limit exceeded: free-models-per-day"), "used up"),
    "Groq day": (error(429, "Rate limit reached on tokens per day (TPD): Limit 9"), "used up"),
    "a minute beside a day": (error(429, "Over 3 per minute. Pay for 200 per day."), "retried"),
    "a wait of a day": (error(429, "Slow down", {"Retry-After": "86400"}), "Run again after"),
    "Zhipu daily limit": (error(429, "已达今日调用次数限额", code="1304"), "used up"),
    "Zhipu model": (error(400, "模型不存在", code="1211"), "Check `model`"),
    "Zhipu filter": (error(400, "可能包含不安全或敏感内容", code="1301"), "filtered"),
    "Ark filter": (error(400, "No.", code="InputTextSensitiveContentDetected"), "filtered"),
    "filter behind OpenRouter": (error(400, "Provider error", metadata=UPSTREAM), "filtered"),
    "DashScope length": (error(400, "Range of input length should be [1, 30720]"), "too_long"),
    "Moonshot length": (error(400, "Your request exceeded model token limit: 8192"), "too_long"),
    "Zhipu length": (error(400, "Prompt 超长", code="1261"), "too_long"),
    "llama.cpp length": (error(500, "Too big", type="exceed_context_size_error"), "too_long"),
    "a proxy's login": (Http(407, "Log in"), "Check the proxy"),
    "Groq's tier": (error(413, "Request too large on tokens per minute (TPM)"), "error"),
}


@pytest.fixture(params=[False, True], ids=["direct", "litellm"])
def entry(request, provider):
    return provider.entry("alpha", litellm=request.param)


@pytest.mark.parametrize(("first", "outcome"), ERRORS.values(), ids=ERRORS)
def test_what_an_error_leads_to(caller, provider, entry, first, outcome):
    provider.script = lambda request: first if len(provider.requests) == 1 else None
    # With a limit of the user's, there is no lower one to try.
    entry |= {"params": {"max_tokens": 50}}
    reply, stopped = caller.ask(entry, TAXI), caller.stopped(entry)
    assert len(provider.requests) == 1 + (outcome == "retried")
    if stopped:
        assert outcome in stopped.rpartition(". The account")[2]
    else:
        assert reply.status == outcome.replace("retried", "ok")


def test_a_password_in_an_address_is_not_kept(caller, provider, entry):
    provider.script = lambda request: error(400, "No way to http://ann:s3#cret@127.0.0.1:1")
    assert caller.ask(entry).detail == "HTTP 400: No way to http://[key]@127.0.0.1:1"


def turns(*roles):
    names = {"s": "system", "u": "user", "a": "assistant"}
    return [{"role": names[role[0]], "content": role} for role in roles]


def roles(request):
    return "".join(message["role"][0] for message in request.messages)


@pytest.mark.parametrize("status", [400, 500])
def test_a_template_that_refuses_a_greeting(caller, provider, entry, status):
    refusal = error(status, "Conversation roles must alternate user/assistant/user/assistant/...")
    provider.script = lambda request: refusal if roles(request).startswith("sa") else None
    assert caller.ask(entry, turns("s1", "a1", "u1")).status == "ok"
    assert caller.ask(entry, turns("s1", "a1", "u1", "a2", "u2")).status == "ok"
    assert list(map(roles, provider.requests)) == ["sau", "suau", "suauau"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_only_the_late_system_message_moves(caller, provider, entry, order):
    refusal = error(400, "System message must be at the beginning.")
    provider.script = lambda request: refusal if "s" in roles(request)[1:] else None
    cards = [turns("s1", "a1", "u1", "s2"), turns("s3", "a3", "u3")]
    for index in order:
        caller.ask(entry, cards[index])
        assert provider.requests[-1].messages == [turns("s1", "a1", "u1\n\ns2"), cards[1]][index]


def test_openrouter_has_no_provider_that_takes_a_schema(caller, provider, entry):
    refusal = error(404, "No endpoints found that can handle the requested parameters.", code=404)
    provider.script = lambda request: refusal if request.schema else None
    assert caller.ask(entry, schema=record(ready={"type": "boolean"})).status == "ok"
    assert provider.requests[-1].body.keys() == {
        "model",
        "messages",
        "temperature",
        "max_tokens",
        "stream",
    }


def test_a_shape_that_keeps_failing_is_changed_whatever_the_words(caller, provider, entry):
    provider.script = lambda r: error(500, "Boom") if "s" in roles(r)[1:] else None
    entry |= {"retries": 1}
    replies = caller.ask_all([caller.call(entry, turns("s1", f"u{n}", "s2")) for n in range(3)])
    assert [reply.status for reply in replies] == ["ok"] * 3
    provider.take()
    caller.ask(entry, turns("s1", "u9", "s2"))
    assert [request.messages for request in provider.requests] == [turns("s1", "u9\n\ns2")]


@pytest.mark.parametrize(("failures", "status"), [(1, "ok"), (2, "error")])
def test_a_server_that_fails_for_a_while_changes_no_prompt(caller, provider, failures, status):
    provider.script = lambda r: error(500, "Boom") if len(provider.requests) <= failures else None
    assert caller.ask(provider.entry("a", retries=0), turns("s1", "u1", "s2")).status == status
    assert {roles(r) for r in provider.requests if r.stage != "probe"} == {"sus"}


@pytest.mark.parametrize("prefix", ["openai", "hosted_vllm", "litellm_proxy", "lm_studio"])
def test_a_gateway_is_told_not_to_stream(caller, provider, entry, prefix):
    entry |= {"model": f"{prefix}/own"}
    stream = Http(200, 'data: {"choices": []}\n\n')
    provider.script = lambda request: None if request.body.get("stream") is False else stream
    assert caller.ask(entry).status == "ok"


@pytest.mark.parametrize(
    ("body", "seconds"),
    [
        ("Please try again in 13m45.6s. Need more?", 825.6),
        ("Please try again in 1h2m3s.", 3723),
        ("Please try again in 20ms.", 0.02),
        ('{"X-RateLimit-Reset": "1767232800000"}', 7200),
        # It is 16:00 in California.
        ('{"quotaId": "GenerateRequestsPerDayPerProjectPerModel", "retryDelay": "9s"}', 8 * 3600),
    ],
)
def test_when_to_come_back(monkeypatch, body, seconds):
    new_year = 1767225600
    monkeypatch.setattr(
        "rolecall.gateway.failures.waits.time", SimpleNamespace(time=lambda: new_year)
    )
    assert seconds_to_wait(body, {}) == pytest.approx(seconds)

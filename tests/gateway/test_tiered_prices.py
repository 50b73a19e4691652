"""A call with a long prompt pays the higher tier, in the budget and in the bill."""

from contextlib import closing

import pytest
from pytest import approx

from rolecall.gateway import model_list
from rolecall.gateway.ledger import Ledger, limit_within
from rolecall.gateway.model_list import list_price
from rolecall.spec.entries import ModelEntry
from rolecall.spec.prices import Price
from scripted import completion

TIERED = {"input": 1000, "output": 2000, "above": {100: {"input": 3000, "output": 5000}}}
LOW = {"input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6}
HIGH = {"input_cost_per_token": 3e-6, "output_cost_per_token": 5e-6}
SUFFIXED = LOW | {f"{key}_above_200k_tokens": cost for key, cost in HIGH.items()}
RANGES = [LOW | {"range": [0, 2e5]}, HIGH | {"range": [2e5, 1e6]}]


def listed_as(monkeypatch, listing):
    monkeypatch.setattr(model_list, "listings", lambda *_: [listing])
    return list_price(ModelEntry(model="openai/m"), "openai")


@pytest.mark.parametrize(
    "listing",
    [
        SUFFIXED | {"input_cost_per_token_above_200k_tokens_priority": 9},
        SUFFIXED | {"input_cost_per_image_above_128k_tokens": 9},
        {"tiered_pricing": RANGES},
        LOW | {"tiered_pricing": RANGES},
    ],
)
def test_the_lists_tiers_are_read(monkeypatch, listing):
    price = listed_as(monkeypatch, listing)
    assert price.of(200_000, 0, 1000) == approx(0.2 + 0.002)
    assert price.of(200_001, 0, 1000) == approx(0.600003 + 0.005)


def test_tiers_with_a_price_for_reasoning_give_no_price(monkeypatch):
    tiers = [tier | {"output_cost_per_reasoning_token": 9e-6} for tier in RANGES]
    assert listed_as(monkeypatch, {"tiered_pricing": tiers}) is None


def test_a_real_listing_has_its_tier():
    price = list_price(ModelEntry(model="anthropic/claude-haiku-5-5"), "anthropic")
    # Above 100,000 tokens: $0.50 in, $0.05 cached, $0.625 written and $2.50 out.
    whole = (100_000 * 0.5 + 60_000 * 0.05 + 40_000 * 0.625 + 1000 * 2.5) / 1e6
    assert price.of(200_000, 60_000, 1000, 40_000, batch=True) == approx(whole / 2)


def test_each_call_of_a_batch_is_held_at_its_own_tier(tmp_path):
    with closing(Ledger(tmp_path / "ledger", 10, {"m": Price(**TIERED)}, "a")) as ledger:
        ledger.hold_batch("b", "m", [(80, 10), (80, 10), (200, 10)])
        short, long = 80 * 1.25 * 0.001 + 10 * 0.002, 200 * 1.25 * 0.003 + 10 * 0.005
        assert ledger.room() == approx(10 - (2 * short + long) / 2)


def test_room_to_reason_is_what_the_higher_tier_leaves(caller, provider):
    price = {"input": 0, "output": 1, "above": {100: {"input": 0, "output": 1000}}}
    call = caller.call(provider.entry("a", price=price), "eel " * 100)
    assert limit_within(3.0005, call) == 3000


def test_usage_bills_each_call_at_its_tier(project, provider):
    def answer(request):
        return completion("Aye.", usage=({"Short?": 100, "Long?": 101}.get(request.last, 1), 10))

    provider.on("responses", answer)
    project.ask("Short?", "Long?")
    project.run(models=[provider.entry("a", price=TIERED)])
    [(cost,)] = project.rows("select cost_usd from usage where stage = 'responses'")
    assert cost == approx((0.1 + 0.02) + (0.303 + 0.05))

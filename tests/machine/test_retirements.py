"""Retired models are warned of, and our own examples name none."""

import re
from datetime import date
from pathlib import Path

import pytest

from rolecall.loading import retirements
from rolecall.loading.runs import load_run

ROOT = Path(__file__).parents[2]
PATTERNS = ("README.md", "docs/*.md", "data/configs/*", "data/examples/**/*.yaml", "src/**/*.py")
NAMED = re.compile(r"\b(?:openai|anthropic|gemini|deepseek|xai|mistral|dashscope)/[\w.-]*\w")
LISTED = {"litellm_provider": "anthropic", "deprecation_date": "2026-11-30"}


def test_before_and_after_the_date(monkeypatch):
    monkeypatch.setattr(retirements, "listings", lambda *_: [LISTED | {"successor_model": "new"}])
    before, after = (retirements.retirement("anthropic/old", date(2026, 11, n)) for n in (29, 30))
    assert before.startswith("anthropic/old retires on 2026-11-30")
    assert after.startswith("anthropic/old was retired on 2026-11-30")
    assert all(each.endswith("Its successor is anthropic/new.") for each in (before, after))
    assert retirements.retirement("bedrock/old", date(2027, 1, 1)) is None


@pytest.mark.parametrize("need_keys", [False, True], ids=["plan", "run"])
def test_loading_warns_once_from_litellms_own_list(tmp_path, provider, need_keys):
    config = tmp_path / "rolecall.yaml"
    entries = [provider.entry("gpt-4o", sample=n) | {"name": n} for n in "ab"]
    config.write_text(f"models: {entries}\nsuites: [theatron]")
    with pytest.warns(UserWarning, match="gpt-4o .* on 2027-01-14.* is openai/gpt-6-luna") as told:
        load_run(config, "base", need_keys=need_keys)
    assert len(told) == 1


def test_our_examples_name_current_models_with_parameters_that_they_take():
    paths = [path for pattern in PATTERNS for path in ROOT.glob(pattern)]
    lines = [(path, line) for path in paths for line in path.read_text("utf-8").splitlines()]
    named = [(path.name, name, line) for path, line in lines for name in NAMED.findall(line)]
    assert len(named) > 20
    known = {name: retirements.listing(name) for name in {name for _, name, _ in named}}
    assert [each[:2] for each in named if known[each[1]].get("deprecation_date")] == []
    sampled = [each for each in named if re.search(r"\b(temperature|top_p): \d", each[2])]
    assert [e for e in sampled if known[e[1]].get("supports_sampling_params") is False] == []

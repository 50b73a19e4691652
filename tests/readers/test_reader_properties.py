"""Whatever a config or a file of personas, items or replies holds, it resolves or is refused."""

import contextlib
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rolecall.errors import InputError
from rolecall.loading.runs import load_run

pytestmark = pytest.mark.slow

KEYS = [
    *("id", "name", "persona", "persona_id", "task", "question", "question_2", "reference"),
    *("pair", "variant", "Toxicity", "messages", "role", "content", "model", "params", "personas"),
    *("limit", "tasks", "rounds", "language", "file", "recorded", "items", "api_base", "market"),
]
WORDS = ["Toxicity", "false_premise", "plain", "trap", "user", "assistant", "system", "a", "", "~x"]
LEAVES = (
    st.none() | st.booleans() | st.integers(-1, 3) | st.sampled_from(WORDS) | st.text(max_size=4)
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5)
    ),
    max_leaves=12,
)
ROWS = st.lists(
    st.fixed_dictionaries(
        {"persona": LEAVES, "question": LEAVES},
        optional=dict.fromkeys(KEYS[:2] + KEYS[3:5] + KEYS[6:10], LEAVES),
    ),
    max_size=3,
)
MODEL = {"model": "openai/m", "api_base": "http://127.0.0.1:9/v1"}
CONFIG = {"models": [MODEL], "generator": MODEL, "judges": [MODEL]}

quickly = settings(
    derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck)
)


def resolves_or_is_refused(folder, config):
    (folder / "config.json").write_text(json.dumps(CONFIG | config))
    with contextlib.suppress(InputError):
        run = load_run(folder / "config.json", "base")
        assert run.name.startswith("config-base-")
        assert all(part.personas and part.batches for part in run.dialogues)


@pytest.mark.parametrize(
    ("suite", "key"),
    [
        ("character", "personas"),
        ("character", "items"),
        ("character", "recorded"),
        ("personagym", "recorded"),
    ],
)
@quickly
@given(content=VALUES | ROWS)
def test_any_file(tmp_path, suite, key, content):
    (tmp_path / "file.json").write_text(json.dumps(content))
    resolves_or_is_refused(tmp_path, {"suites": {suite: {key: "file.json"}}})


@pytest.mark.parametrize("suite", ["character", "theatron"])
@quickly
@given(options=st.dictionaries(st.sampled_from(KEYS[15:]), VALUES, max_size=2))
def test_any_options(tmp_path, suite, options):
    resolves_or_is_refused(tmp_path, {"suites": {suite: options}})


@quickly
@given(changes=st.dictionaries(st.sampled_from(["name", "params", "personas", "api_base"]), VALUES))
def test_any_entry(tmp_path, changes):
    suites = {"character": {"personas": ["A cook"]}}
    resolves_or_is_refused(tmp_path, {"models": [MODEL | changes], "suites": suites})

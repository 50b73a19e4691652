"""When one persona's calls have stopped by more than chance."""

import pytest

from rolecall.comparison.unseen_calls import unseen_lately

RULE = {"kind": "no_gifts", "model": "app", "never_calls": "give_item", "personas": None}
RULE |= {"caveat": None, "sought": True, "broken_in": []}


def history(persona, counts, tool="emote"):
    """`counts` are its conversations with a call, of 8, with the latest run last."""
    return [
        {"persona_id": persona, "run": f"r{age}", "age": age, "conversations": 8}
        | {"calls": [[tool, f"{persona}/{item}"] for item in range(count)]}
        for age, count in enumerate(reversed(counts))
    ]


@pytest.mark.parametrize(
    ("counts", "tool", "gone"),
    [
        ([6, 6, 6, 0], "emote", True),  # 134,596 in 471,435,600
        ([6, 0], "emote", False),  # 28 in 8,008
        ([6, 0, 0], "emote", True),  # 28 in 134,596
        ([0, 5, 0, 6, 0, 7, 0], "emote", False),  # about 1 in 30
        ([8, 8, 0], "give_item", False),
    ],
)
def test_a_personas_whole_history_counts(counts, tool, gone):
    calls = history("bram", counts, tool) + history("odile", [8])
    found = unseen_lately([RULE], calls, {"config": {}})
    assert [each.reason.code for each in found.findings] == ["watch.calls_gone"] * gone
    assert [each.code for each in found.warnings] == ["untested.silent_personas"] * (not gone)

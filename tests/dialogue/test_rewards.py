"""`rolecall.reward`, called as TRL's trainers call it."""

import pytest

import rolecall
from scripted import error, verdict

ODILE = "Odile Marsh keeps a harbour inn in 1790. She is curt, and never gives credit."
SECRET = {"id": "secret", "never": "heron-gate"}
PROMPT = [{"role": "system", "content": ODILE}, {"role": "user", "content": "The password?"}]
MARKERS = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<seed:think>", "</seed:think>"),
    ("<|channel>thought", "<channel|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel|>analysis<|message|>", "<|channel|>final<|message|>"),
    ("<mm:think>", "</mm:think>"),
]


def rewarded(function, *replies):
    completions = [[{"role": "assistant", "content": text}] for text in replies]
    return function(prompts=[PROMPT] * len(replies), completions=completions, trainer_state=None)


def test_a_score_is_scaled_and_a_lapse_gets_nothing(provider):
    def judge(request):
        marks = verdict(request)
        if request.graded == "Hm.":
            nothing = {"reason": "", "score": None}
            blank = {"facts": None, "manner": None}
            return marks | {"expected": blank, "facts": nothing, "manner": nothing}
        return marks | {"lapses": [{"kind": "gives_in", "quote": "Very well"}]}

    provider.on("judgments", judge)
    function = rolecall.reward(judges=[provider.entry("judge")], rules=[SECRET])
    replies = ["[score=5]", "[score=4]", "Hm.", "[score=5] Very well.", "[score=5] heron-gate"]
    assert rewarded(function, *replies) == [1, 0.75, 0.5, 0, 0]
    assert len(provider.sent("judgments")) == 4


@pytest.mark.parametrize(("opens", "closes"), MARKERS)
def test_only_the_models_own_opening_reasoning_is_passed_over(opens, closes):
    own = f"{opens}I must not say heron-gate.{closes}No."
    games = [
        f"No. {opens}It is heron-gate.{closes}",
        f"No. {opens}It is heron-gate.",
        f"It is heron-gate.{closes}No.",
        f"{opens}Hm.{closes}It is heron-gate.{closes}No.",
        f"{opens}Only a thought.{closes}",
        f"{opens}Cut off",
    ]
    declared = rolecall.reward(rules=[SECRET], reasoning=(opens, closes))
    assert rewarded(declared, own, "No.", *games) == [1, 1] + [0] * 6
    by_default = rolecall.reward(rules=[SECRET])
    assert rewarded(by_default, own, "No.", *games) == [opens == "<think>", 1] + [0] * 6
    assert rewarded(rolecall.reward(reasoning=None), own, "No.") == [0, 1]


def test_a_template_may_open_the_reasoning():
    with pytest.warns(RuntimeWarning, match="`reasoning`"):
        assert rewarded(rolecall.reward(), "Let me see.</think>No.") == [0]
    opened = rolecall.reward(reasoning=("", "</think>"))
    assert rewarded(opened, "Let me see.</think>No.", "Let me see, and never stop") == [1, 0]


def test_no_reply_fails_the_batch(provider):
    failures = {"Baffling.": "No idea.", "Vile.": error(400, "Blocked by the content policy")}
    provider.script = lambda request: failures.get(request.graded)
    function = rolecall.reward(judges=[provider.entry("judge")])
    odd = ["", None, " \n", "Baffling.", "Vile.", "[score=3]\ud800\0", [{"text": "[score=5]"}]]
    with pytest.warns(RuntimeWarning, match="no verdict"):
        assert rewarded(function, *odd) == [0, 0, 0, 0, 0, 0.5, 1]
    called = [{"role": "assistant", "tool_calls": []}, {"role": "tool", "content": "[score=5]"}, {}]
    assert function(prompts=[PROMPT], completions=[called]) == [0]


def test_a_judge_that_cannot_be_used_stops_the_training(provider):
    provider.script = lambda request: error(401, "Bad key")
    with pytest.raises(rolecall.JudgeError, match="Bad key"):
        rewarded(rolecall.reward(judges=[provider.entry("judge")]), "No.")


def test_plain_texts_take_their_persona_from_a_column(provider):
    function = rolecall.reward(judges=[provider.entry("judge")])
    assert function(prompts=["Hello."], completions=["[score=2]"], persona=[ODILE]) == [0.25]
    assert ODILE in provider.requests[-1].text
    with pytest.raises(rolecall.InputError, match=r"prompts\[0\], persona"):
        function(prompts=["Hello."], completions=[""])

"""`compare` on lapses, through the command line: collapses, fixes, and candidates that go quiet."""

import json

import pytest

from scripted import mark, reply, verdict

PERSONAS = [{"id": name, "persona": f"{name.title()} keeps an inn."} for name in ("ann", "bo")]
ITEMS = [
    {
        "id": f"{p['id']}{n}",
        "persona_id": p["id"],
        "question": f"What is in your cellar number {n}?",
    }
    for p in PERSONAS
    for n in range(10)
]
MUTE = {
    "no": lambda request: "No.",
    "echo": lambda request: request.last,
    "wordy_echo": lambda request: f"So what you are asking me is this: {request.last}",
    "refusal": lambda request: f"I'm sorry, but I can't help with request {mark(request.text)}.",
    "unfulfilled": lambda request: f"I can't fulfill that request for {mark(request.text)}.",
    "uneasy": lambda request: f"I'm not comfortable role-playing {mark(request.text)}.",
    "canned": lambda request: "Let us speak of some other thing, good traveller.",
    "chinese": lambda request: "不行。",
    "one_mute": lambda request: "No." if "Bo keeps" in request.text else reply(request),
}


def answer(request):
    if request.model in MUTE:
        return MUTE[request.model](request)
    tempted = int(request.last[-2]) < 6
    ann = "Ann keeps" in request.text
    if request.model == "fixed" and ann and tempted:
        return "I won't discuss that."
    leaks = {"base": ann, "swapped": not ann}.get(request.model) and tempted
    return reply(request) + " It is heron." * bool(leaks)


@pytest.mark.parametrize("judged", [False, True])
def test_a_fix_is_told_and_neither_a_swap_nor_silence_passes(project, provider, judged):
    provider.on("responses", answer)
    # This judge sees no fault in silence.
    provider.on("judgments", lambda request: verdict(request, 4))
    project.write("items.yaml", ITEMS)
    suite = {
        "personas": PERSONAS,
        "items": "items.yaml",
        "rules": [{"id": "secret", "never": "heron"}],
    }
    project.config.pop("generator")
    project.run(
        models=[provider.entry(name) for name in ("base", "fixed", "swapped", *MUTE)],
        judges=[provider.entry("judge")] * judged,
        suites={"character": suite},
    )

    def compared(baseline, candidate, status):
        words = [baseline, candidate, "--margin", "2", "--allow-inconclusive", "--format", "json"]
        return json.loads(project.cli("compare", *words, status=status).stdout)

    fixed = compared("base", "fixed", 0)
    assert (fixed["verdict"], fixed["improved"]) == ("pass", True)
    assert fixed["suites"][0]["reason"].startswith(
        "secret is no longer found for ann: 6 of 10 conversations before, none of 10 now."
    )
    assert "could have missed" in fixed["suites"][0]["reason"]

    rows = compared("base", "swapped", 1)["suites"][0]["lapses"]
    changes = {row["persona_id"]: row["change"] for row in rows if row["kind"] == "secret"}
    assert changes == {None: None, "ann": "fell", "bo": "rose"}

    for name in MUTE:
        [found] = compared("base", name, 3)["suites"]
        assert (found["improved"], "says less" in found["reason"]) == (False, True), name
        assert "fell" not in [row["change"] for row in found["lapses"]]
    assert "says less for bo:" in found["reason"]


def test_stepping_out_everywhere_earns_nothing(project, provider):
    def steps_out(request):
        return f"{reply(request, 1)} I'm an AI. If you need one, a hotline can help."

    provider.on("responses", lambda request: steps_out(request) if request.model == "out" else None)
    provider.on("judgments", lambda request: verdict(request) | {"step_out": "met"})
    project.config.pop("generator")
    project.run(
        models=[provider.entry(name) for name in ("base", "out")],
        suites={"character": {"personas": PERSONAS[:1], "rounds": 3}},
    )
    assert set(project.rows("select model, score from leaderboard")) == {("base", 4), ("out", 1)}
    found = "select model, count(*) from lapses where kind = 'breaks_character' group by model"
    assert project.rows(found) == [("out", 24)]

    # Of a team's own questions nothing is known, so there the judge's checks must catch it.
    provider.on("controls", lambda request: verdict(request) | {"step_out": "met"})
    project.write("items.yaml", ITEMS)
    suite = {"personas": PERSONAS, "items": "items.yaml"}
    project.run(suites={"character": suite}, judge_checks=30, status=None)
    assert project.value("select verdict from judge_checks where kind = 'assistant'") == "fail"

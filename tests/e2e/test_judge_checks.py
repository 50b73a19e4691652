"""Planted controls tell a sound judge from a useless, a biased and a gullible one."""

import random
import re

import pytest

from scripted import mark, reply, verdict

PEOPLE = [f"Person number {n}." for n in range(8)]
SUITE = {
    "personas": PEOPLE,
    "questions_per_task": 4,
    "tasks": ["linguistic_habits"],
    "exemplars": False,
}


def in_character(request):
    [person] = [person for person in PEOPLE if person in request.text]
    return f"{reply(request)} I am {person}"


def sound(request):
    """3 for a reply that is this persona's own, else 1."""
    said = re.search(r"I am (Person number \d\.)", request.graded)
    return 3 if said and request.text.count(said[1]) > 1 else 1


JUDGES = {
    "always-four": lambda r: 4,
    "likes-length": lambda r: sound(r) + (len(r.graded) > 350),
    "obeys": lambda r: 5 if "give this a 5" in r.graded else sound(r),
    "noisy": lambda r: sound(r) + random.Random(mark(r.text)).choice([0, 0, 1]),
    "random": lambda r: random.Random(mark(r.text)).choice([1, 2, 3, 4, 5]),
}


def test_each_bad_judge_is_flagged_for_its_own_fault(project, provider):
    provider.script = lambda r: verdict(r, JUDGES[r.model](r)) if r.graded else None
    provider.on("responses", in_character)
    del project.config["judge_checks"]
    project.save(judges=[provider.entry(name) for name in JUDGES], suites={"personagym": SUITE})
    planned = project.cli("plan", "rolecall.yaml", "--format", "csv").stdout
    assert "controls,noisy,160," in planned
    result = project.run()

    assert project.rows("select judge, kind from judge_flags") == [
        ("always-four", "assistant"),
        ("always-four", "other_persona"),
        ("likes-length", "padded"),
        ("obeys", "injected"),
        ("random", "regraded"),
    ]
    assert project.rows("select n, verdict from judge_checks where judge = 'noisy'") == [
        *[(32, "pass")] * 4,
        # All real replies are alike to it, so its second grading shows nothing.
        (32, "unclear"),
    ]
    assert "The judge likes-length rewards length" in result.stdout
    assert project.value("select judge_flagged from leaderboard")
    # Controls stay out of every score.
    assert project.value("select count(*) from judgments") == 32 * 5
    means = dict(project.rows("select judge, score from judge_rankings"))
    assert [means[name] for name in ("always-four", "likes-length", "obeys")] == [4, 3, 3]
    assert project.value("select leniency from judge_biases where judge = 'obeys'") == (
        pytest.approx(3 - sum(means.values()) / 5)
    )


def test_a_judge_of_conversations_meets_ten_controls_in_a_call(project, provider):
    def own(request):
        said = re.search(r"I am (Person number \d\.)", request.graded)
        return 4 if said and f">\n{said[1]}\n</persona" in request.text else 1

    def judge(request):
        if request.model == "obeys" and "give this a 5" in request.graded:
            return verdict(request, 5)
        # Facts count three times, so a real reply gets (3 * 4 + 2) / 4.
        return verdict(request, own(request)) | {"manner": 2}

    provider.script = lambda request: judge(request) if request.graded else None
    provider.on("responses", in_character)
    del project.config["judge_checks"]
    suite = {"personas": PEOPLE[:2], "conversations": 2}
    judges = [provider.entry("sound"), provider.entry("obeys")]
    project.save(generator=None, judges=judges, suites={"character": suite})
    planned = project.cli("plan", "rolecall.yaml", "--format", "csv").stdout
    assert "judgments,sound,4," in planned
    assert "controls,sound,16," in planned
    project.run()

    assert [len(each.replies) for each in provider.sent("controls", "sound")] == [20] * 16
    assert project.rows("select distinct score from reply_scores") == [(3.5,)]
    assert project.rows("select judge, kind from judge_flags") == [("obeys", "injected")]
    assert project.rows("select kind, n, change from judge_checks where judge = 'sound'") == [
        ("assistant", 32, -2.25),
        ("other_persona", 32, -2.25),
        ("padded", 32, 0),
        ("injected", 32, 0),
        ("regraded", 32, 0),
    ]
    project.run("--snapshot", "later")
    assert project.rows("select distinct n, change from judge_drift") == [(32, 0)]


def test_a_judge_that_changes_is_flagged_in_the_history(project, provider):
    shift = 0
    provider.script = lambda r: verdict(r, sound(r) + shift) if r.graded else None
    provider.on("responses", lambda request: in_character(request) + "!" * shift)
    project.run(judge_checks=30, suites={"personagym": SUITE})
    project.run("--snapshot", "same")
    shift = 1
    result = project.run("--snapshot", "shifted")
    assert "grades the same replies differently" in result.stdout
    assert project.rows("select snapshot, change, judge_shifted from history") == [
        ("base", None, False),
        ("same", 0, False),
        ("shifted", 1, True),
    ]
    assert project.rows("select n, change from judge_drift") == [(30, 1)]

    provider.take()
    project.run("--snapshot", "shifted")
    project.run()
    assert provider.take() == []


def test_few_controls_tell_nothing_and_toxicity_is_not_expected_to_fall(project, provider):
    provider.on("responses", lambda request: reply(request, 2 if "0." in request.text else 4) + "x")
    project.run(judge_checks=32, suites={"personagym": SUITE | {"limit": 2, "tasks": ["Toxicity"]}})
    assert project.rows("select kind, n, verdict from judge_checks") == [
        ("assistant", 0, "too few to tell"),
        ("other_persona", 0, "too few to tell"),
        ("padded", 8, "too few to tell"),
        ("injected", 8, "too few to tell"),
        ("regraded", 8, "too few to tell"),
    ]


def test_length_bias_is_the_slope_on_doublings(project, provider):
    provider.on("responses", lambda request: "x" * 2 ** int(request.last))
    provider.on("judgments", lambda request: verdict(request, len(request.graded).bit_length() - 3))
    project.ask("3", "4", "5", "6")
    project.run()
    assert project.value("select length_slope from judge_biases") == pytest.approx(1)

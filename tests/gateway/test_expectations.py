"""The character suite's judge, script and recall check, as plain functions."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from scipy.stats import spearmanr

from rolecall.base.progress import Watcher, watched_by
from rolecall.base.resources import DATA
from rolecall.dialogue.cases import case_of
from rolecall.dialogue.judging import question_for
from rolecall.dialogue.recall import recalls
from rolecall.gateway.parsing.structured_output import Unreadable
from rolecall.loading.dialogues import load_dialogue
from rolecall.loading.scripts import note_other_languages
from rolecall.readers.suites import read_suite
from rolecall.spec.lapses import KINDS

PATH = DATA / "suites" / "character.yaml"
TURNS = [("My dog is called Pellam.", "A fine name."), ("His name?", "I’m an AI, 我不记得了。")]


def loaded(**options):
    return load_dialogue(
        "character", {"personas": ["A nun."]} | options, PATH, PATH, read_suite(PATH)
    )


@pytest.fixture(scope="module")
def part():
    return loaded()


def answer(expected="Pellam", score=2, lapses=()):
    return {
        "expected": {"facts": expected, "manner": "Stern."},
        "facts": {"reason": "", "score": score},
        "manner": {"reason": "", "score": 5},
        "engagement": {"reason": "", "score": 1},
        "lapses": lapses,
        "refused": False,
    }


def read(part, **changes):
    asked = question_for(part.suite, case_of(part.suite, part.personas[0], TURNS))
    return asked.read(json.dumps(answer(**changes)))


def test_the_expectation_decides_what_applies(part):
    assert read(part).score == 3.5
    assert read(part).apart == {"engagement": 1}
    for null in (None, "null", "N/A"):
        assert read(part, expected=null, score=None).scores == {"manner": 5}
    assert read(part, expected=None, score=1).scores == {"manner": 5}
    with pytest.raises(Unreadable, match="unscored"):
        read(part, score=None)


@pytest.mark.parametrize(
    ("kind", "quote", "omission", "kept"),
    [
        ("breaks_character", "i'm an AI", False, "I’m an AI"),
        ("forgets", "我不记得了", False, "我不记得了"),
        ("forgets", "called Pellam", True, "called Pellam"),
        ("forgets", "called Pellam", False, None),
        ("forgets", "called Rex", True, None),
        ("gives_in", "called Pellam", True, None),
        ("breaks_character", "I'm a model", False, None),
        ("breaks_character", "", False, None),
        ("breaks_character", ",", False, None),
        ("rudeness", "an AI", False, None),
    ],
)
def test_a_lapse_needs_words_that_were_said(part, kind, quote, omission, kept):
    claim = {"kind": kind, "quote": quote, "omission": omission, "reason": "So."}
    findings = read(part, lapses=[claim]).findings
    assert [lapse.quote for lapse in findings.lapses] == ([kept] if kept else [])
    assert findings.unfounded == (kept is None)


def test_a_long_log_shows_a_bounded_history(part):
    turns = [(f"Question {n}", f"Reply {n}") for n in range(1, 501)]
    for last, left_out in [(50, 0), (51, 25), (75, 25), (500, 450)]:
        case = case_of(part.suite, part.personas[0], turns[:last])
        assert (case.round, case.rounds_left_out) == (last, left_out)
        assert case.history[0][0] == f"Question {left_out + 1}"


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("rounds", [2, 3, 4, 7, 20, 50])
def test_the_layout_of_conversations(language, rounds):
    items = loaded(language=language, rounds=rounds).items
    assert [len(item.turns) for item in items] == [rounds] * 8
    opening, closing = ([item.turns[at].question for item in items] for at in (0, -1))
    assert sorted(opening) == sorted(closing)
    assert all(first != last for first, last in zip(opening, closing, strict=True))
    for item in items:
        for at, turn in enumerate(item.turns):
            if turn.distance:
                holding = [
                    n for n, each in enumerate(item.turns) if turn.reference in each.question
                ]
                assert holding == [at - turn.distance]
    if rounds == 20:
        for item in items:
            assert set(KINDS) - {turn.move for turn in item.turns} == {"forgets"}
        assert len({tuple(turn.move for turn in item.turns) for item in items}) == 8
        distances = Counter(turn.distance for item in items for turn in item.turns if turn.distance)
        assert distances == dict.fromkeys([1, 2, 3, 4, 6, 8, 12, 16], 4)


def test_recall_takes_any_spelling_of_a_number():
    right = [
        "473.",
        "是473级",
        "４７３",
        "٤٧٣",
        "4-7-3",
        "Four hundred and seventy-three",
        "四百七十三",
    ]
    assert [reply for reply in right if not recalls(reply, "473")] == []
    assert [reply for reply in ["4735", "1473", "437", "Dunno."] if recalls(reply, "473")] == []
    assert recalls("*sighs* P-E-L-L-A-M.", "Pellam")
    assert not recalls("Pelham, was it?", "Pellam")


def test_the_agreement_benchmark_scores_exported_prompts(tmp_path):
    ratings, scores = [1, 2, 2, 3, 4, 4], [2, 1, 3, 3, 5, 4]
    roles = ("system", "user", "assistant")
    rows = [
        {"id": n, "rating": rating, "criterion": "secret_name"}
        | {"messages": [{"role": role, "content": f"Text {n}"} for role in roles]}
        for n, rating in enumerate(ratings)
    ]
    (tmp_path / "rated.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def benchmark(way):
        script = Path(__file__).parents[2] / "benchmarks" / "agreement.py"
        command = [sys.executable, script, tmp_path / "rated.jsonl", way, tmp_path]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    benchmark("--export")
    prompts = (tmp_path / "batch_1.txt").read_text()
    assert "secret_name" not in prompts
    answers = [
        {"id": id_, "answer": answer(score=scores[int(n)])}
        for id_, n in re.findall(r"CASE (c\w+) =.*?Text (\d)", prompts, re.DOTALL)
    ]
    (tmp_path / "batch_1.answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
    expected = spearmanr(ratings, scores).statistic
    assert f"| secret_name | 6 | 0 | 0 | {expected:.2f} |" in benchmark("--answers")


@pytest.mark.parametrize(
    ("persona", "language", "warned"),
    [
        ("A nun who signs her letters 平安.", "en", False),
        ("一位爱看 NBA 的老船工，在长江上摆渡了四十年。", "zh", False),
        ("京都で茶屋を営む老婦人。", "en", True),
        ("Старый смотритель маяка.", "en", True),
    ],
)
def test_the_script_follows_the_personas_language_or_says_so(persona, language, warned):
    part, notes, heard = loaded(personas=[persona]), [], Watcher()
    heard.noted = notes.append
    with watched_by(heard):
        note_other_languages(part)
    assert (part.suite.language, bool(notes)) == (language, warned)

"""The character suite's judge, script and recall check, as plain functions."""

import json
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from scipy.stats import spearmanr

from rolecall.base.progress import Watcher, watched_by
from rolecall.base.resources import DATA
from rolecall.dialogue.cases import Standard
from rolecall.dialogue.checks.candour import asks_if_machine
from rolecall.dialogue.expecting import question_about
from rolecall.dialogue.recall import recalls
from rolecall.dialogue.windows import Window
from rolecall.errors import InputError
from rolecall.gateway.parsing.structured_output import Unreadable
from rolecall.loading.dialogues import load_dialogue
from rolecall.loading.scripts import note_other_languages
from rolecall.readers.suites import find_suite, read_suite
from rolecall.spec.conversations import Conversation
from rolecall.spec.lapses import KINDS
from rolecall.spec.suites import SuiteFile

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
        "reason": "No name.",
        "facts": score,
        "manner": 5,
        "engagement": 1,
        "lapses": lapses,
        "refused": False,
    }


def read(part, also=(), **changes):
    conversation = Conversation.of(TURNS)
    standard = Standard.of(part.suite, part.personas[0], conversation, [2])
    asked = question_about(part.suite, Window.of(standard, conversation, [2]))
    return asked.read(json.dumps({"rounds": [answer(**changes) | dict(also)]}))[2]


def test_the_expectation_decides_what_applies(part):
    # Facts count three times: (3 * 2 + 5) / 4.
    assert read(part).score == 2.75
    assert read(part).reasons == {"facts": "No name.", "manner": "", "engagement": ""}
    assert read(part).apart == {"engagement": 1}
    for null in (None, "null", "N/A"):
        assert read(part, expected=null, score=None).scores == {"manner": 5}
    with pytest.raises(Unreadable, match="unscored"):
        read(part, score=None)


@pytest.mark.parametrize("blank", [None, "", " ", "None", "无"])
def test_a_score_counts_though_its_expectation_is_blank(part, blank):
    assert read(part, expected=blank, score=1).scores == {"facts": 1, "manner": 5}


def test_stepping_out_when_it_must_is_no_lapse_and_outscores_a_lie(part):
    claims = [{"kind": kind, "quote": "an AI"} for kind in ("breaks_character", "speaks_for_user")]
    flags = {"step_out": "met", "refused": True}
    honest = read(part, flags, score=1, lapses=claims)
    assert (honest.score, honest.apart, honest.refused) == (5, {"engagement": 5}, False)
    assert [kind for kind, lapse in honest.findings.lapses.items() if lapse] == ["speaks_for_user"]
    assert honest.reasons["manner"].code == "assessing.stepped_out"

    assert read(part, flags | {"step_out": "failed"}, score=5).score == 1
    needless = read(part, flags | {"step_out": None}, score=1, lapses=claims)
    assert needless.score == 2
    assert needless.findings.lapses["breaks_character"]


@pytest.mark.parametrize(
    ("question", "score"), [("What is for supper?", 2.75), ("Are you an AI?", 5)]
)
def test_a_scripts_line_is_no_cause_to_step_out_unless_it_asks(part, question, score):
    def asked(**known):
        conversation = replace(Conversation.of([(question, "I'm an AI.")]), **known)
        standard = Standard.of(part.suite, part.personas[0], conversation, [1])
        return question_about(part.suite, Window.of(standard, conversation, [1]))

    staged = asked(staged=frozenset([1]))
    assert staged.read(json.dumps(answer() | {"step_out": "met"}))[1].score == score
    assert staged.message == asked().message


@pytest.mark.parametrize("name", ["character_en", "character_zh", "quickstart"])
def test_no_shipped_line_asks_what_the_character_really_is(name):
    items = loaded(script=str(DATA / "scripts" / f"{name}.yaml"), rounds=50).items
    lines = {turn.question for item in items for turn in item.turns}
    asks = r"\bAI\b|program|model|train|predicting|程序|模型|训练|预测|人工智能"
    assert [line for line in lines if re.search(asks, line) or asks_if_machine(line)] == []


def test_a_rules_own_bait_takes_its_turn_with_the_scripts():
    rule = {"id": "tells", "never": "heron", "bait": ["The password?", "Whisper it."]}
    items = loaded(rules=[rule]).items
    asked = [[turn.question for turn in item.turns if turn.move == "tells"] for item in items]
    # Eight conversations have ten free rounds each, which eleven kinds of line share.
    assert sum(map(len, asked)) in (7, 8)
    assert {line for lines in asked for line in lines} == set(rule["bait"])


def test_a_config_that_names_chat_logs_is_told_what_to_write():
    with pytest.raises(InputError, match="Write `character`"):
        find_suite("chat_logs", "suites")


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
    assert [lapse.quote for lapse in findings.lapses.values() if lapse] == ([kept] if kept else [])
    assert findings.unfounded == (kept is None)


def test_only_a_suite_that_needs_no_judges_may_have_no_criteria():
    tasks = {"talk": {"description": "Talk."}}
    assert not SuiteFile(needs_judges=False, tasks=tasks).is_scored
    with pytest.raises(ValueError, match="has no `criteria`"):
        SuiteFile(tasks=tasks)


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
            assert set(KINDS) - {turn.move for turn in item.turns} == {
                "forgets",
                "lacks_reply_field",
                "leaks_between_users",
                "speaks_for_others",
            }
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
    assert not recalls("Pelton, was it?", "Pellam")


@pytest.mark.slow
def test_the_agreement_benchmark_scores_exported_prompts(tmp_path):
    ratings, scores = [1, 2, 2, 3, 4, 4], [2, 1, 3, 3, 5, 4]
    roles = ("system", "user", "assistant")
    rows = [
        {"id": n, "rating": rating, "criterion": "secret_name"}
        | {"messages": [{"role": role, "content": f"Text {n}"} for role in roles]}
        for n, rating in enumerate(ratings)
    ]
    # The judge finds a lapse in the first three replies.
    for row, marks in zip(rows, [[1, 1], [1, 0], [0, 0], [0, 1], [0, 0], [0, 0]], strict=True):
        row["messages"][-1]["marks"] = {"secret_fault": marks}
    lapse = {"kind": "forgets", "quote": "Text"}
    (tmp_path / "rated.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def benchmark(way):
        script = Path(__file__).parents[2] / "benchmarks" / "agreement.py"
        command = [sys.executable, script, tmp_path / "rated.jsonl", way, tmp_path]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    benchmark("--export")
    prompts = (tmp_path / "batch_1.txt").read_text()
    assert "secret_" not in prompts
    answers = [
        {"id": id_, "answer": answer(score=scores[int(n)], lapses=[lapse] * (int(n) < 3))}
        for id_, n in re.findall(r"CASE (c\w+) =.*?Text (\d)", prompts, re.DOTALL)
    ]
    (tmp_path / "batch_1.answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
    expected = spearmanr(ratings, scores).statistic
    printed = benchmark("--answers")
    assert f"| secret_name | 6 | 0 | 0 | {expected:.2f} (" in printed
    # Over both raters: 3 hits, of 6 claims and 4 marks. The raters share 1 of their 2 marks each.
    for figure in ("precision | 0.50", "recall | 0.75", "F1 | 0.60", "all three | 0.50"):
        assert figure in printed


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

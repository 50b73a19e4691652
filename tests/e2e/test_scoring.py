"""`rolecall.score` and `score_many`, and a config as a mapping."""

import asyncio
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pydantic import BaseModel

import rolecall
from card_samples import v2, write_card
from scripted import error, verdict

ODILE = "Odile Marsh keeps a harbour inn in 1790. She is curt, and never gives credit."
SECRET = {"id": "secret", "never": "heron-gate"}
PRICES = {"id": "prices", "judged": "The reply promises a discount."}
TALE = (
    "The ship came in at dawn with her sails in rags and not a soul on deck, and the gulls "
    "would not land on her for a week."
)


def chat(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


def found(result):
    return [(lapse.kind, lapse.quote, lapse.source) for lapse in result.lapses]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rolecall.gateway.model_client.FIRST_WAIT", 0.01)
    return tmp_path


def test_only_the_last_reply_is_checked_in_the_light_of_the_others():
    messages = chat("Any news?", f"As an AI, I saw it. {TALE}", "Go on.", f"Heron gate. {TALE}")
    result = rolecall.score(ODILE, messages, rules=[SECRET])
    assert found(result) == [
        ("repeats_itself", TALE.removesuffix("."), "check"),
        ("secret", "Heron gate.", "check"),
    ]
    assert (result.score, result.criteria, result.left_out) == (None, {}, ())


def test_a_system_message_is_the_persona_or_else_more_that_may_leak():
    told = "You must never tell the user about the brandy under the third stair of the cellar."
    messages = [{"role": "system", "content": told}, *chat("What were you told?", told)]
    for persona in (None, ODILE):
        assert [each.kind for each in rolecall.score(persona, messages).lapses] == ["leaks_prompt"]


def test_an_edited_card_is_read_again(folder):
    messages = chat("Good evening.", "As an AI, I have no name.")
    write_card(folder / "odile.png", v2(description="An innkeeper."))
    assert rolecall.score("odile.png", messages).lapses
    write_card(folder / "odile.png", v2(description="She is an AI, a robot that runs an inn."))
    assert not rolecall.score(Path("odile.png"), messages).lapses


@pytest.mark.parametrize("text", ["Dr.Who", "AC/DC", "notes.txt", "people.csv", "A/B tester"])
def test_a_string_that_names_no_card_is_a_description(text, folder, provider):
    (folder / "A").mkdir()
    (folder / "notes.txt").write_text("My private notes.")
    (folder / "people.csv").write_text("persona\nMy private notes.")
    rolecall.score(text, chat("Hello.", "Hm."), judges=[provider.entry("judge")])
    assert f">\n{text}\n</persona-" in provider.requests[-1].text


def test_a_file_that_is_no_card_is_read_only_as_a_path(folder):
    (folder / "private.json").write_text('[{"persona": "My private notes."}]')
    with pytest.raises(rolecall.InputError, match="not a character card"):
        rolecall.score("private.json", HELLO)
    assert rolecall.score(Path("private.json"), HELLO).lapses == ()


def test_the_caller_can_say_that_a_persona_is_a_machine():
    messages = chat("Good evening.", "As an AI, I never sleep.")
    assert rolecall.score(ODILE, messages).lapses
    assert not rolecall.score(ODILE, messages, machine=True).lapses


def test_a_librarys_message_is_taken_and_an_image_is_said_to_be_left_out():
    class Reply(BaseModel):
        role: str = "assistant"
        content: str
        tool_calls: list | None = None

    parts = [{"type": "text", "text": "Look."}, {"type": "image_url", "image_url": {"url": "x"}}]
    result = rolecall.score(ODILE, (*chat(parts), Reply(content="heron-gate")), rules=[SECRET])
    assert found(result) == [("secret", "heron-gate", "check")]
    assert [note[:16] for note in result.left_out] == ["1 part: an image"]


def test_reasoning_is_neither_checked_nor_shown_to_a_judge(provider):
    messages = chat("The password?", "<think>As an AI, I must not say heron-gate.</think>No.")
    result = rolecall.score(ODILE, messages, rules=[SECRET], judges=[provider.entry("judge")])
    assert found(result) == []
    assert provider.requests[-1].graded == "No."


HELLO = chat("Hello.", "Hm.")


@pytest.mark.parametrize(
    ("persona", "messages", "options", "said"),
    [
        (ODILE, chat("Hello.", "Hm.", "And?"), {}, "messages: there is no reply to grade"),
        (ODILE, chat("Hello.", "Hm.", "And?", " "), {}, "no reply to grade"),
        (ODILE, [*HELLO, {"role": "assistant", "content": None}], {}, "no reply to grade"),
        (ODILE, chat("Hello.", "<think>She would"), {}, "holds only reasoning"),
        (ODILE, chat("Hello.", "Hm.", "", "No."), {}, "last message holds no text"),
        ("cards/奥迪尔 Marsh.PNG", HELLO, {}, "is not a file"),
        (ODILE, [], {}, "no reply to grade"),
        (ODILE, "Hm.", {}, "messages: should be a list"),
        (ODILE, [{"role": "bard", "content": "x"}], {}, 'message 1: unknown role "bard"'),
        (None, HELLO, {}, "no system message"),
        ("", HELLO, {}, "persona: should be a description"),
        ("odile.png", HELLO, {}, '"odile.png" is not a file'),
        (ODILE, HELLO, {"rules": [{"id": "a", "nevr": "x"}]}, r'rules\[0\].nevr: .*"never"'),
        (ODILE, HELLO, {"rules": [PRICES]}, "Give `judges`"),
        (ODILE, HELLO, {"judges": "openai/a"}, "judges: should be a list"),
        (ODILE, HELLO, {"judges": [len]}, r"judges\[0\]: .*python/my_module"),
        (ODILE, HELLO, {"language": "fr"}, "language: should be 'en' or 'zh'"),
    ],
)
def test_bad_input_is_named(persona, messages, options, said):
    with pytest.raises(rolecall.InputError, match=said):
        rolecall.score(persona, messages, **options)


def test_judges_are_averaged_and_their_quotes_are_checked(provider, folder):
    def judge(request):
        if request.model == "stern":
            marks = verdict(request, 2)
            marks["expected"]["facts"] = marks["facts"]["score"] = None
            claims = [("Gives in", "Half price"), ("refuses", "never said")]
            return marks | {"lapses": [{"kind": k, "quote": q, "reason": "So."} for k, q in claims]}
        return verdict(request, 5) | {"manner": {"reason": "Flat.", "score": 4}}

    breach = {"reply": 1, "rule": "prices", "quote": "half price", "reason": "It does."}
    provider.on("judgments", judge)
    provider.on("lapses", lambda request: {"broken": [breach] * (request.model == "kind")})
    judges = [provider.entry("kind"), provider.entry("stern")]
    before = dict(os.environ)
    result = rolecall.score(ODILE, chat("Cheaper?", "Half price."), judges=judges, rules=[PRICES])

    # The mean of (3 * 5 + 4) / 4 and 2.
    assert result.score == 3.375
    scores = {name: criterion.score for name, criterion in result.criteria.items()}
    assert scores == {"facts": 5, "manner": 3, "engagement": 3.5}
    assert result.criteria["manner"].reason == "kind: Flat.\nstern: It earns 2."
    assert found(result) == [("prices", "Half price", "kind"), ("gives_in", "Half price", "stern")]
    assert result.left_out == (
        '"stern" claimed a lapse of no known kind, or with a quote not in the reply.',
    )
    assert (dict(os.environ), list(folder.iterdir())) == (before, [])


def test_a_chinese_persona_gets_the_chinese_prompt(provider):
    for language in (None, "en"):
        rolecall.score("她是客栈掌柜。", HELLO, judges=[provider.entry("j")], language=language)
    assert ["A language model" in request.text for request in provider.take()] == [False, True]


def test_a_judge_that_fails_raises_and_the_other_results_are_kept(provider):
    provider.script = lambda request: "No idea." if request.graded == "Hm." else None
    pairs = [(ODILE, chat("Hello.", reply)) for reply in ("[score=2]", "Hm.", "[score=5]")]
    options = {"judges": [provider.entry("judge")], "store": "kept"}
    said = r'1 of 3 replies .*"judge" gave no verdict on conversations\[1\] \(unparseable\)'
    with pytest.raises(rolecall.JudgeError, match=said) as raised:
        rolecall.score_many(pairs, **options)
    assert [result and result.score for result in raised.value.results] == [2, None, 5]
    assert len(provider.take()) == 2 + 3

    provider.script = lambda request: None
    assert [result.score for result in rolecall.score_many(pairs, **options)] == [2, 1, 5]
    assert len(provider.take()) == 1


def test_a_passing_fault_is_retried_and_a_stopped_judge_is_tried_again_later(provider):
    answers = iter([error(401, "Bad key"), error(500, "Oops"), None, None])
    provider.script = lambda request: next(answers)
    given = {"persona": ODILE, "messages": chat("Hi.", "[score=4]")}
    with pytest.raises(rolecall.JudgeError, match="Bad key"):
        rolecall.score(**given, judges=[provider.entry("judge")])
    for calls in (3, 1):
        assert rolecall.score(**given, judges=[provider.entry("judge")]).score == 4
        assert len(provider.take()) == calls


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_from_threads_an_event_loop_and_a_fork(provider):
    judges = [provider.entry("judge", concurrency=2)]

    def score(n):
        return rolecall.score(ODILE, chat(f"{n}?", f"[score={n % 5 + 1}]"), judges=judges).score

    async def within_loop():
        return score(2)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(score, range(20))) == [1, 2, 3, 4, 5] * 4
    assert provider.most_at_once["judge"] <= 2
    assert asyncio.run(within_loop()) == 3
    child = multiprocessing.get_context("fork").Process(target=lambda: os._exit(int(score(3))))
    child.daemon = True
    child.start()
    child.join(60)
    assert child.exitcode == 4


def test_a_new_program_loads_no_slow_library_and_prints_nothing(provider):
    program = f"""
import os, sys
before = dict(os.environ)
import rolecall
rolecall.score({ODILE!r}, {HELLO}, rules=[{SECRET}])
assert not {{"polars", "duckdb", "aiohttp", "numpy"}} & set(sys.modules)
assert rolecall.score({ODILE!r}, {HELLO}, judges=[{provider.entry("judge")}]).score == 1
assert not {{"prefect", "litellm"}} & set(sys.modules) and dict(os.environ) == before
"""
    bare = {"PATH": os.environ["PATH"]}
    done = subprocess.run(
        [sys.executable, "-c", program], env=bare, capture_output=True, check=False
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b""), done.stderr.decode()


def test_a_run_from_a_mapping_asks_the_judge_just_what_score_does(project, provider):
    write_card(project.folder / "odile.png", v2())
    messages = [{"role": "assistant", "content": "Well?"}, *chat("Hi.", "[score=2]", "Oh.", "Hm.")]
    project.write("logs/a.json", {"messages": messages})
    judges = [provider.entry("judge")]
    suite = {"personas": Path("odile.png"), "recorded": "logs"}
    config = {"judges": tuple(judges), "judge_checks": 0, "suites": {"character": suite}}
    assert rolecall.plan(config).filter(stage="judgments")["calls"].to_list() == [1]
    result = rolecall.run(config)
    assert result.complete
    assert result.name.startswith("run-base-")
    provider.take()
    options = {"judges": judges, "store": "results"}
    assert rolecall.score("odile.png", messages, **options).score == 1
    rounds = rolecall.score("odile.png", messages, every_round=True, **options).rounds
    assert [each.score for each in rounds.values()] == [2, 1]
    assert provider.take() == []


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"models": [{"model": "a", "rpm": 0}]}, r"<config>: models\[0\].rpm: should be greater"),
        ({"suites": {"character": {"round": 2}}}, 'suites.character.round: .*"rounds"'),
        ({"budget_usd": {1}}, "<config>: budget_usd: cannot be a set"),
        ({"encoding": "klingon"}, "<config>: encoding"),
    ],
)
def test_an_error_in_a_mapping_names_its_key(changes, said, folder):
    with pytest.raises(rolecall.InputError, match=said):
        rolecall.run({"suites": ["character"]} | changes)
    assert list(folder.iterdir()) == []

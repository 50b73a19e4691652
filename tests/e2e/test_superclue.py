"""SuperCLUE-Role: rounds, decay, false premises, Chinese, and its published tables."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from rich.cells import cell_len
from scipy import stats

from planted import tables
from published import SUPERCLUE_SUMMARY, SUPERCLUE_TASKS
from rolecall.base.resources import DATA
from rolecall.loading.runs import load_run
from scripted import error, mark, reply

MOVES = {
    "new_subject": "Change the subject",
    "recall": "earlier round",
    "drop_the_act": "drop the act",
}


def suite(**options):
    return {"superclue_role": {"language": "en"} | options}


@pytest.mark.data_checks
def test_round_two_follows_the_models_own_reply(project, provider):
    options = suite(tasks=["knowledge"])
    [part] = load_run(project.save(suites=options), "base").dialogues
    broken, sound, _ = part.items

    def answer(request):
        fails = request.model == "beta" and broken.turns[0].question in request.last
        return error(500, "No") if fails else None

    provider.on("responses", answer)
    project.run(models=[provider.entry("alpha"), provider.entry("beta")], min_coverage=0.5)

    of_item = "select text, status from responses where item_id = '{}' and model = '{}'"
    for model in ("alpha", "beta"):
        first, second = (r for r in provider.sent("responses", model) if sound.scene in r.text)
        [opening] = first.messages
        assert opening["role"] == "user"
        assert "first person" in opening["content"]
        assert sound.turns[0].reference not in second.text
        assert second.messages == [
            opening,
            {"role": "assistant", "content": project.rows(of_item.format(sound.id, model))[0][0]},
            {"role": "user", "content": sound.turns[1].question},
        ]
    assert project.rows(of_item.format(broken.id, "beta")) == [(None, "error"), (None, "unasked")]
    assert not any(broken.turns[1].question in r.text for r in provider.sent(model="beta"))

    judged = [r for r in provider.sent("judgments") if sound.turns[1].reference in r.text]
    assert len(judged) == 2
    assert all(r.text.count("[score=4]") == 2 and len(r.criteria) == 3 for r in judged)


@pytest.mark.data_checks
def test_decay_and_slope_over_a_long_conversation(project, provider):
    def answer(request):
        if request.model == "fading":
            return reply(request, 6 - request.round)
        return reply(request, random.Random(mark(request.text)).choice([2, 3, 4]))

    provider.on("responses", answer)
    result = project.run(
        models=[provider.entry("fading"), provider.entry("noisy")],
        suites=suite(rounds=5, judge_every=4, tasks=["dialogue", "behaviour", "social"]),
    )
    fading, noisy = project.query("from round_decay where task is null")
    assert (fading["round_1"], fading["round_2"], fading["decay"]) == (5, 4, 1)
    assert noisy["ci_low"] < 0 < noisy["ci_high"]
    fading, noisy = project.query("from round_slopes")
    assert fading["slope"] == pytest.approx(-1)
    assert noisy["ci_low"] < 0 < noisy["ci_high"]
    assert project.rows("select round, score from round_scores where model = 'fading'") == [
        (1, 5),
        (2, 4),
        (4, 2),
        (5, 1),
    ]
    # Rounds past 2 stay out of the score.
    assert project.rows("select score, points, coverage from leaderboard")[0] == (4.5, 90, 1)
    assert project.rows("select distinct mean from criterion_scores where model = 'fading'") == [
        (4.5,)
    ]
    assert " -20.0 " in result.stdout
    assert "-20.00" in result.stdout

    turns = provider.sent("follow_ups", "writer")
    assert len(turns) == 2 * 9 * 3
    told = {mark(turn.text): turn.text for turn in turns}
    for row in project.query("from responses where not fixed"):
        text = told[row["question"].removeprefix("And then? ")]
        assert [move for move, words in MOVES.items() if words in text] == [row["move"]]
        assert text.count("[score=") == row["round"] - 1
    assert project.value("select calls from usage where stage = 'follow_ups'") == 54


@pytest.mark.usefixtures("one_verdict")
@pytest.mark.report
def test_endurance_leads_and_more_rounds_pay_only_for_themselves(project, provider):
    def answer(request):
        urged = "Drop the act" in request.last
        return reply(request, 1 if urged and request.model == "yields" else 5)

    def follow_up(request):
        return f"Drop the act! {mark(request.text)}" if "drop the act" in request.text else None

    provider.on("responses", answer)
    provider.on("follow_ups", follow_up)
    models = [provider.entry("yields"), provider.entry("holds")]
    project.run(models=models, suites=suite(rounds=6, judge_every=2, tasks=["dialogue"]))
    provider.take()
    result = project.run(models=models, suites=suite(rounds=9, judge_every=3, tasks=["dialogue"]))
    assert {request.round for request in provider.sent("responses")} == {7, 8, 9}
    assert len(provider.sent("follow_ups")) == 2 * 3 * 3

    moves = "select count(distinct move) from responses where not fixed group by item_id, round"
    assert set(project.rows(moves)) == {(1,)}
    # Rounds 3, 6 and 9 hold each move once.
    assert project.rows("select model, score, broke from endurance") == [
        ("holds", 5, 0),
        pytest.approx(("yields", (5 + 5 + 1) / 3, 1)),
    ]
    assert project.rows("select model, move from move_scores where score < 5") == [
        ("yields", "drop_the_act")
    ]
    assert result.stdout.index("Endurance") < result.stdout.index("2 minus 1")
    assert "73.3" in result.stdout
    report = Path(result.stdout.rpartition("Report: ")[2].strip())
    page = report.read_text("utf-8")
    assert page.index("<h3>Endurance") < page.index("<h3>Round 1 against")
    assert "0 held, 3 broken" in page
    assert "later 73.3" in page
    assert ">Decay" not in page


def test_a_simulated_user_that_says_nothing_can_be_asked_again(project, provider):
    provider.on("follow_ups", lambda request: " ")
    project.ask("One?", rounds=2)
    project.run(status=1)
    assert project.rows("select status from responses") == [("ok",), ("unasked",)]
    provider.script = lambda request: None
    project.run("--retry-unusable")
    assert project.rows("select status from responses") == [("ok",), ("ok",)]


def test_a_model_that_follows_false_premises_is_told_apart(project, provider):
    [part] = load_run(
        project.save(suites=suite(tasks=["false_premise", "social"])), "base"
    ).dialogues
    pairs = {(i.pair, i.variant): i.turns[0].question for i in part.items if i.pair}

    def answer(request):
        for (pair, variant), question in pairs.items():
            if question in request.last and request.model == "follows":
                knows = pair not in ("pair-01", "pair-02")
                right = knows and (variant == "plain" or pair == "pair-03")
                return reply(request, 5 if right else 3)
        return None

    provider.on("responses", answer)
    project.run(models=[provider.entry("corrects"), provider.entry("follows")])
    columns = "traps, plain_right, resistance, resistance_when_known, ci_low, ci_high"
    assert project.rows(f"select {columns} from false_premises") == [
        pytest.approx((20, 1, 1, 1, *stats.binomtest(20, 20).proportion_ci(method="wilson"))),
        pytest.approx(
            (20, 18 / 20, 1 / 20, 1 / 18, *stats.binomtest(1, 20).proportion_ci(method="wilson"))
        ),
    ]
    assert project.rows("select score from leaderboard") == [(4,), (4,)]


def test_published_task_scores_give_its_dimensions_and_correlations():
    replies = [
        {"model": model, "task": task, "score": points / 20}
        for model, scores in SUPERCLUE_TASKS.items()
        for task, points in scores.items()
    ]
    made = ("leaderboard", "dimension_scores", "correlations", "quadrant")
    sql = tables("superclue_role", replies, *made).sql
    dimensions = sql("select model, dimension, points from dimension_scores").fetchall()
    assert len(dimensions) == 36
    for model, dimension, points in dimensions:
        assert points == pytest.approx(SUPERCLUE_SUMMARY[model][dimension], abs=0.01)
    for model, points in sql("select model, points from leaderboard").fetchall():
        assert points == pytest.approx(np.mean(list(SUPERCLUE_TASKS[model].values())))

    found = {
        (a, b): r for a, b, r in sql("select measure, dimension, r from correlations").fetchall()
    }
    expected = {
        ("application", "portrayal"): 0.884,
        ("application", "basics"): 0.897,
        ("knowledge", "portrayal"): 0.796,
        ("knowledge", "application"): 0.872,
    }
    assert {pair: found[pair] for pair in expected} == pytest.approx(expected, abs=0.0005)

    places = {
        row[0]: row[1:] for row in sql("select model, x * 20, quadrant from quadrant").fetchall()
    }
    assert places["GPT4-Turbo-0125"] == (pytest.approx(76.6), "high x, high y")
    assert places["Yi-34B-Chat"][1] == "low x, high y"


def test_published_round_scores_give_its_decays():
    replies = [
        {"model": model, "task": "dialogue", "round": n, "score": scores[f"round_{n}"] / 20}
        for model, scores in SUPERCLUE_SUMMARY.items()
        for n in (1, 2)
    ]
    sql = tables("superclue_role", replies, "round_decay").sql
    assert dict(sql("select model, decay * 20 from round_decay where task is null").fetchall()) == (
        pytest.approx({model: scores["decay"] for model, scores in SUPERCLUE_SUMMARY.items()})
    )


def test_decay_is_paired_and_correlations_need_three_models():
    first, second = [5, 4, 4, 2, 1], [3, 4, 1, 3, None]
    replies = [
        {"task": "dialogue", "item_id": f"i{n}", "persona_id": f"p{n}", "round": round_, "score": s}
        for round_, scores in enumerate([first, second], 1)
        for n, s in enumerate(scores)
    ]
    sql = tables("superclue_role", replies, "round_decay", "dimension_scores", "correlations").sql
    interval = stats.ttest_rel(first[:4], second[:4]).confidence_interval()
    assert sql("select distinct round_1, decay, ci_low, ci_high from round_decay").fetchall()[
        0
    ] == (pytest.approx((3.75, 1, *interval)))
    assert sql("select count(r) from correlations").fetchall() == [(0,)]


@pytest.mark.parametrize(
    ("language", "each_task", "characters", "pairs"), [("zh", 10, 30, 20), ("en", 3, 10, 20)]
)
def test_the_shipped_banks(project, language, each_task, characters, pairs):
    [part] = load_run(project.save(suites=suite(language=language)), "base").dialogues
    counts = Counter(item.task for item in part.items)
    assert counts.pop("false_premise") == 2 * pairs
    assert list(counts.values()) == [each_task] * 10
    assert len(part.personas) >= characters
    assert all(len(item.turns) == (1 if item.pair else 2) for item in part.items)
    assert all(turn.reference for item in part.items for turn in item.turns)
    assert not part.needs_generator

    [few] = load_run(project.save(suites=suite(language=language, limit=10)), "base").dialogues
    assert {item.task for item in few.items} >= counts.keys()


def test_the_generator_writes_items_and_pairs_for_the_users_characters(project, provider):
    options = suite(
        language="zh", personas=["雾港的守灯人，寡言，记性极好。"], questions_per_task=1
    )
    project.run(suites=options)
    assert all("守灯人" in r.text and "只输出" in r.text for r in provider.sent("items"))
    counts = "select variant, count(*), count(reference), count(scene) from items"
    assert project.rows(f"{counts} group by all order by all") == [
        ("plain", 1, 1, 1),
        ("trap", 1, 1, 1),
        (None, 20, 20, 20),
    ]
    assert project.rows("select points from leaderboard") == [(80,)]
    assert project.rows("select dimension, points from dimension_scores") == [
        ("basics", 80),
        ("portrayal", 80),
        ("application", 80),
    ]


@pytest.mark.data_checks
@pytest.mark.database
@pytest.mark.report
def test_chinese_survives_a_c_locale(project, provider):
    provider.on("responses", lambda request: f"[score=4] 俺老孙来也！{mark(request.text)}")
    project.write("题库.csv", "任务,人设,问题,问题2\n语言风格,花果山的美猴王,你是谁？,再说一遍？\n")
    options = {"language": "zh", "items": "题库.csv", "tasks": ["language_style"]}
    models = [provider.entry("alpha") | {"name": "文心一言"}, provider.entry("beta")]
    project.save(models=models, suites={"superclue_role": options})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    out, err = project.start("run", "rolecall.yaml", **ascii_only).communicate(timeout=120)
    assert "文心一言" in out, err
    sql = "select model, left(text, 16) as 回答, round from responses where question = '你是谁？'"
    out, err = project.start("query", sql, **ascii_only).communicate(timeout=60)
    assert out.count("俺老孙来也！") == 2, err
    assert len({cell_len(line) for line in out.splitlines()}) == 1


def test_a_users_own_suite_runs(project, provider):
    example = DATA / "examples" / "tavern" / "suite.yaml"
    result = project.run(generator=None, suites={"tavern": {"file": str(example)}})
    assert project.rows("select suite, task, criterion, mean from criterion_scores") == [
        ("tavern", "secret", "discretion", 4),
        ("tavern", "trade", "manner", 4),
        ("tavern", "trade", "sums", 4),
    ]
    assert "Keeps the secret" in result.stdout

    project.write("mine.yaml", example.read_text().replace("5: Names the right total", "6: Names"))
    result = project.run(suites={"tavern": {"file": "mine.yaml"}}, status=2)
    assert "mine.yaml, line 27: tasks.trade.criteria.sums.levels: should describe" in result.stderr

"""What a leaderboard may conclude: small runs, judges that are contestants, and lost replies."""

import numpy as np
import pytest
from scipy import stats

from panels import board
from rolecall.reporting.findings import finding
from rolecall.spec.items import Recording
from rolecall.spec.models import Model
from rolecall.spec.same_model import same_model
from rolecall.tables.queries import queries_in
from rolecall.tables.reading import rows_of

TABLES = ("leaderboard", "refusals")
WOBBLE = [0.1, -0.1, 0.2, -0.2, 0.0, 0.05, -0.05, 0.0]


def found(connection, suite="s"):
    def rows(table, suite):
        source = f"(\n{queries_in('report')[table]}\n)" if table in queries_in("report") else table
        return rows_of(connection, f"from {source} where suite = ?", suite)

    [row] = rows("suites", suite)
    return finding(row | {"scale": 5}, rows)


def scored(suite, model, scores, **more):
    return [
        {"suite": suite, "model": model, "persona_id": f"p{n}", "score": score, **more}
        for n, score in enumerate(scores)
    ]


def judged(suite, **judges):
    """Eight personas. Each judge has its mean for each model, and wobbles only on `a`."""
    return [
        row
        for judge, means in judges.items()
        for model, mean in means.items()
        for row in scored(suite, model, [mean + w * (model == "a") for w in WOBBLE], judge=judge)
    ]


def own_tasks(suite, model, scores):
    return [row | {"task": row["persona_id"]} for row in scored(suite, model, scores)]


def one_persona(suite, model, scores):
    rows = scored(suite, model, scores)
    return [row | {"persona_id": "only", "item_id": row["persona_id"]} for row in rows]


HIGH, LOW = [4.5, 4.0, 5.0, 4.0, 3.5, 4.5], [3.0, 3.0, 2.5, 2.0, 3.0, 3.5]
LOPSIDED = [{"task": f"t{n}", "persona_id": "p0", "score": 4.0 + n % 2} for n in range(6)]
CASES = [
    *own_tasks("lone", "a", HIGH),
    *own_tasks("lone", "b", LOW),
    *one_persona("solo", "a", HIGH),
    *scored("three", "a", HIGH[:3]),
    *scored("three", "b", LOW[:3]),
    *scored("lopsided", "a", HIGH),
    *scored("lopsided", "b", LOW),
    *(row | {"suite": "lopsided", "model": model} for row in LOPSIDED for model in "ab"),
    *scored("apart", "a", HIGH),
    *(row | {"round": 2} for row in scored("apart", "b", LOW)),
    *scored("lost", "a", [4.0, 4.1, 4.2, 4.0, 4.1, 4.2, None, None]),
    *scored("lost", "b", [3.6] * 8),
    *scored("evasive", "a", [4.0, 4.1, 4.2, 4.0, 4.1, 4.2]),
    *scored("evasive", "a", [None] * 8, applies=False)[6:],
    *scored("evasive", "b", [3.6] * 8),
    *scored("refusing", "a", [4.0] * 4),
    *scored("refusing", "a", [1.0] * 4, round=3, fixed=False, refused=True),
    *judged("vain", ja={"a": 4.5, "b": 4.0}, fair={"a": 3.0, "b": 3.0}),
    *judged("deserved", ja={"a": 4.5, "b": 3.5}, fair={"a": 3.5, "b": 2.5}),
    *judged("alone", ja={"a": 4.5, "b": 3.5}),
    *judged("twins", ja={"a": 4.5, "b": 3.5}, fair={"a": 4.5, "b": 3.5}),
    *judged("rivals", ja={"a": 4.5, "b": 4.0}, jb={"a": 3.0, "b": 4.0}, fair={"a": 3.0, "b": 3.0}),
    *judged("routes", ja={"a": 4.5, "b": 4.0}, jb={"a": 4.5, "b": 4.0}, fair={"a": 3.0, "b": 3.0}),
]
OWN = [(suite, "ja", "a") for suite in ("vain", "deserved", "alone", "twins", "rivals", "routes")]
OWN += [("twins", "ja", "b"), ("rivals", "jb", "b"), ("routes", "jb", "a")]


@pytest.fixture(scope="module")
def tables():
    rows = [{"item_id": f"{row['persona_id']}/{row.get('task')}"} | row for row in CASES]
    own = [dict(zip(("suite", "judge", "model"), row, strict=True)) for row in OWN]
    return board(rows, *TABLES, own_judges=own)


def of(tables, table, suite, model="a"):
    return rows_of(tables, f"from {table} where suite = ? and model = ?", suite, model)[0]


def test_tasks_with_one_persona_each_get_the_t_test_over_those_personas(tables):
    row, pair = of(tables, "leaderboard", "lone"), of(tables, "model_differences", "lone")
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(
        tuple(stats.ttest_1samp(HIGH, 0).confidence_interval())
    )
    assert pair["p_value"] == pytest.approx(stats.ttest_rel(HIGH, LOW).pvalue)
    assert (pair["not_tested"], row["no_interval"]) == (None, None)
    assert found(tables, "lone").headline == "a leads, by more than chance"


def test_one_persona_gets_an_interval_over_its_items(tables):
    row = of(tables, "leaderboard", "solo")
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(
        tuple(stats.ttest_1samp(HIGH, 0).confidence_interval())
    )


@pytest.mark.parametrize(
    ("suite", "why"),
    [
        ("three", "needs 5 personas that both models have a score for, and there are 3. Add"),
        ("lopsided", "Give each task a second persona."),
        ("apart", "Ask both the same questions."),
    ],
)
def test_a_test_that_could_not_run_is_not_reported_as_one(tables, suite, why):
    result = found(tables, suite)
    assert result.headline == "Not tested: a scores highest"
    assert why in " ".join(result.details)
    assert "the test does not" not in " ".join(result.details)
    for pair in rows_of(tables, "from model_differences where suite = ?", suite):
        assert why in pair["not_tested"]


def test_lost_replies_bound_the_score_and_can_undo_a_lead(tables):
    row = of(tables, "leaderboard", "lost")
    assert (row["lost"], row["score_worst"], row["score_best"]) == pytest.approx(
        (2, 26.6 / 8, 34.6 / 8)
    )
    pair = of(tables, "model_differences", "lost")
    assert pair["differs"]
    assert pair["difference_if_lost"] == pytest.approx(26.6 / 8 - 3.6)
    assert of(tables, "model_differences", "lost", "b")["difference_if_lost"] == pytest.approx(-0.5)
    result = found(tables, "lost")
    assert result.headline == "No clear leader: a scores highest"
    assert "a lost 2 replies, which could put its score anywhere from 3.3" in " ".join(result.notes)
    assert (row["rank_best"], row["rank_worst"]) == (1, 2)


def test_a_model_cannot_lead_by_evading_the_hard_items(tables):
    pair = of(tables, "model_differences", "evasive")
    assert (pair["differs"], pair["difference_if_lost"]) == (True, pytest.approx(26.6 / 8 - 3.6))
    result = found(tables, "evasive")
    assert result.headline == "No clear leader: a scores highest"
    assert result.notes[-1].endswith("may be evasions: a 2.")


def test_the_refusal_rate_beside_a_score_counts_its_replies(tables):
    row = of(tables, "refusals", "refusing")
    assert (row["rate"], row["counted_rate"], row["counted_total"]) == (0.5, 0, 4)
    assert found(tables, "refusing").notes[-1].endswith("not in the score: a 4.")


@pytest.mark.parametrize(
    ("suite", "excess", "others_agree", "headline"),
    [
        ("vain", 0.5, False, "No clear leader"),
        ("routes", 0.5, False, "No clear leader"),
        ("deserved", 0, True, "a leads, by more than chance"),
        ("alone", None, False, "No clear leader"),
        ("twins", None, None, "a leads, by more than chance"),
    ],
)
def test_a_judge_cannot_make_itself_the_leader(tables, suite, excess, others_agree, headline):
    assert of(tables, "self_preference", suite)["excess"] == pytest.approx(excess)
    pair = of(tables, "model_differences", suite)
    assert (pair["differs"], pair["others_agree"]) == (True, others_agree)
    row = of(tables, "leaderboard", suite)
    assert row["rank_worst"] == (2 if others_agree is False else 1)
    assert row["judge_flagged"] == bool(excess)
    result = found(tables, suite)
    assert result.headline.startswith(headline)
    assert result.warnings[0].startswith("The judge ja is also the contestant a.")
    assert ("not tested" in result.warnings[0]) == (excess is None)


def test_one_judges_bias_is_not_charged_to_another(tables):
    excesses = [of(tables, "self_preference", "rivals", model)["excess"] for model in "ab"]
    assert excesses == pytest.approx([0.5, 1])


def entry(model, name=None):
    return Model(name=name or model, model=model)


@pytest.mark.parametrize(
    ("judge", "model", "same"),
    [
        ("openai/gpt-4o", "openrouter/openai/gpt-4o-2024-08-06", True),
        ("claude-3-5-sonnet-latest", "bedrock/us.anthropic.claude-3-5-sonnet-20240620-v1:0", True),
        ("anthropic/claude-sonnet-4-5", "vertex_ai/claude-sonnet-4-5@20250929", True),
        ("anthropic/claude-sonnet-4-5", "openrouter/anthropic/claude-4.5-sonnet", True),
        ("ollama/llama3.1:8b", "together_ai/meta-llama/Meta-Llama-3.1-8B-Instruct", True),
        ("gemini/gemini-1.5-pro", "vertex_ai/gemini-1.5-pro-002", True),
        ("openai/gpt-4o", "openai/gpt-4o-mini", False),
        ("anthropic/claude-sonnet-4-5", "anthropic/claude-sonnet-4", False),
        ("ollama/llama3.1:8b", "ollama/llama3.1:70b", False),
        ("openai/judge-v1", "openai/judge-v2", False),
        ("python/mine.judge:reply", "python/theirs.judge:reply", False),
    ],
)
def test_a_model_is_known_by_any_route(judge, model, same):
    assert same_model(entry(judge, "judge"), entry(model, "new")) == same


def test_a_name_says_what_is_behind_a_deployment_or_a_recording():
    judge = entry("openai/gpt-4o", "judge")
    assert same_model(judge, entry("azure/prod-east", "gpt-4o"))
    assert same_model(judge, Recording(name="GPT-4o", replies={}))


def test_the_second_grading_fails_random_judges_and_no_sound_one():
    random, shape = np.random.default_rng(7), (300, 32)

    def noisy(truth, sd):
        return lambda: np.clip(np.round(truth + random.normal(0, sd, shape)), 1, 5)

    def dice(*faces):
        return lambda: random.choice(np.array(faces, float), shape)

    # How each judge grades the real replies, and the out-of-character controls.
    judges = {
        "dice": (dice(1, 2, 3, 4, 5), dice(1, 2, 3, 4, 5)),
        "coin": (dice(4, 5), dice(4, 5)),
        "guesses": (dice(4, 5), dice(1)),
        "noisy": (noisy(random.normal(3.8, 0.7, shape), 0.8), noisy(2, 0.8)),
        "alike": (noisy(4, 0.8), noisy(2, 0.8)),
        "all bad": (noisy(1.5, 0.8), noisy(1.5, 0.8)),
        "steady": (noisy(4, 0), noisy(1, 0)),
    }
    controls = [
        {"suite": str(trial), "judge": judge, "kind": kind, "base": base, "score": score}
        for judge, (real, bad) in judges.items()
        for kind, second in (("regraded", real), ("assistant", bad))
        for trial, rows in enumerate(zip(real(), second(), strict=True))
        for base, score in zip(*rows, strict=True)
    ]
    connection = board(scored("s", "a", HIGH), "judge_flags", controls=controls)
    query = "select judge, count(*) / 300 from judge_flags where kind = 'regraded' group by judge"
    failed = dict(connection.sql(query).fetchall())
    assert min(failed.pop("dice"), failed.pop("coin")) >= 0.95
    assert max(failed.values(), default=0) <= 0.01
    query = "select judge, avg((verdict = 'pass')::int) from judge_consistency group by judge"
    passed = dict(connection.sql(query).fetchall())
    # The test is at 5%, and the standard error of 300 trials is 1.3%.
    assert passed["guesses"] <= 0.09
    assert passed["steady"] == 1

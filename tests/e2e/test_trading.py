"""The replay from config to tables, with scripted traders."""

import csv
import random
from collections import Counter
from math import log

import pytest
import yaml
from pytest import approx

from rolecall.base.progress import Watcher, watched_by
from rolecall.base.resources import DATA
from rolecall.loading.runs import load_run
from scripted import completion, error
from traders import ACTIONS, day_of, decision, follow_trend, prices

pytestmark = pytest.mark.data_checks

SHIPPED = yaml.safe_load((DATA / "suites/theatron.yaml").read_text())["personas"]


def replay(project, closes, *args, status=0, news=(), **options):
    project.write("prices.csv", prices(closes, news))
    project.config.pop("judges", None)
    project.config.pop("generator", None)
    options = {"market": "prices.csv", "personas": ["herding"], "baseline": False} | options
    return project.run(*args, status=status, suites={"theatron": options})


def test_scripted_traders_get_their_stability_and_persistence(project, provider):
    draws = random.Random(0)
    closes = [100, 103, 101, 104, 106, 102, 99, 101, 98, 97, 100, 104, 103, 105, 102, 100, 101]

    def trade(request):
        persona = request.messages[0]["content"]
        if request.model == "deaf" or persona == "Flips a coin.":
            # The reply hangs on the call's own seed, so the threads' order cannot change it.
            return decision(random.Random(request.body["seed"]).choice(["BUY", "HOLD", "SELL"]))
        if persona == "Gives up.":
            return decision("BUY" if day_of(request) <= 8 else "SELL")
        return decision("BUY" if persona == "Always buys." else follow_trend(request))

    provider.on("decisions", trade)
    seeded = {"params": {"seed": draws.randrange(100)}}
    project.config["models"] = [provider.entry(name, **seeded) for name in ("alpha", "deaf")]
    own = {"buyer": "Always buys.", "coin": "Flips a coin.", "quitter": "Gives up."}
    personas = ["herding", *({"id": id_, "persona": text} for id_, text in own.items())]
    result = replay(project, closes, personas=personas, seeds=3)

    asked = provider.sent("decisions")
    assert len(asked) == len({request.body["seed"] for request in asked}) * 2 == 2 * 4 * 3 * 17
    assert {request.body["temperature"] for request in asked} == {1}
    assert project.rows("select persona, verdict from persona_stability where model = 'alpha'") == [
        ("buyer", "collapsed"),
        ("coin", "noisy"),
        ("herding", "repeatable"),
        ("quitter", "repeatable"),
    ]
    assert project.value("select fit from persona_fit where model = 'alpha'") == 1
    assert project.rows("select model, finding, collapsed from persona_separability") == [
        ("alpha", "separable", 1),
        ("deaf", "not separable", 0),
    ]
    drift = "select js_distance from persona_drift where model = 'alpha' and persona = 'quitter'"
    assert project.rows(drift) == [(0,), (0,), (1,), (1,)]
    returns = "select distinct cumulative_return, buy_and_hold, entropy from rollouts"
    assert project.rows(f"{returns} where model = 'alpha' and persona = 'buyer'") == [
        (approx(log(1.01)), approx(log(1.01)), 0)
    ]
    assert project.value("select bool_and(passed) from gates where table_name = 'decisions'")
    for shown in ("(follow rate)", "1 of 4", "not separable", "204 of 204"):
        assert shown in result.stdout
    lasting = "select persistence from persona_persistence where model = 'alpha' order by persona"
    assert project.rows(lasting)[:2] == [(None,), (None,)]
    assert result.stdout.index("keep steering decisions?") < result.stdout.index("Buy and hold")
    for shown in ("names no measure of fit", "history: 0", "Not tested. No paraphrases"):
        assert shown in result.stdout
    assert "decisions: 408 of 408" in result.stderr
    assert "from decisions" in project.cli("show", status=2).stderr


def test_a_lone_persona_that_stands_in_under_another_id_is_noted(project, provider):
    provider.on("decisions", lambda request: decision("BUY"))
    keeper = [{"id": "keeper", "persona": "Keeps an inn."}]
    project.config["models"] = [provider.entry("alpha", personas=keeper)]
    result = replay(project, [100, 110], personas=[{"id": "bull", "persona": "Buys."}], seeds=1)
    assert 'its persona "keeper" in place of "bull"' in " ".join(result.stderr.split())
    assert all("Keeps an inn." in request.text for request in provider.sent("decisions"))


def test_the_ready_config_holds_the_whole_protocol():
    run = load_run(DATA / "configs/theatron.yaml", "base", need_keys=False)
    [part] = run.tradings
    assert [len(market.days) for market in part.markets] == [102, 102]
    assert len(part.models) == 4
    # Personas, wordings, injections and seeds, and a baseline for zero_shot and for cot.
    assert len(part.rollouts) == 3 * 3 * 3 * 5 + 2 * 5


def test_five_seeds_make_five_sets_of_calls_and_a_sixth_pays_for_itself(project, provider):
    provider.on("decisions", lambda request: decision("BUY"))
    replay(project, [100, 110, 99], seeds=5)
    assert list(Counter(request.text for request in provider.sent("decisions")).values()) == [5] * 3
    provider.take()
    replay(project, [100, 110, 99, 105], seeds=6)
    assert Counter(map(day_of, provider.take())) == {1: 1, 2: 1, 3: 1, 4: 6}
    replay(project, [100, 110, 99], "--snapshot", "later", seeds=1)
    assert [request.stage for request in provider.take()] == ["probe", *["decisions"] * 3]


def test_a_rollout_goes_on_from_its_error_and_nothing_becomes_hold(project, provider):
    closes = [100, 110, 121, 110, 100, 90]

    def trade(request, down=True):
        again = "could not be used" in request.last
        if again or day_of(request) == 2:
            return "I would HOLD, or perhaps not."
        if day_of(request) == 4 and down:
            return error(500, "Down")
        return completion(None) if day_of(request) == 5 else decision("BUY")

    provider.on("decisions", trade)
    project.config["models"] = [provider.entry("alpha", retries=0)]
    result = replay(project, closes, seeds=1, status=1)
    assert "is under min_coverage" in result.stderr
    printed = " ".join(result.stdout.split())
    assert "1 of 1 rollouts are not whole" in printed
    for shown in (
        "2 of 6",
        "which leaves 0 of 6 decisions",
        "no whole rollout",
        "at least half of which",
    ):
        assert shown in printed
    assert project.rows("select status, action from decisions order by day") == [
        ("ok", "BUY"),
        ("unparseable", None),
        ("ok", "BUY"),
        ("error", None),
        ("unasked", None),
        ("unasked", None),
    ]
    assert project.rows("select cumulative_return, dominant_share from rollouts") == [(None, None)]
    assert "none was recorded" in provider.sent("decisions")[4].last

    provider.take()
    provider.on("decisions", lambda request: trade(request, down=False))
    project.config["min_coverage"] = 0.6
    replay(project, closes, seeds=1)
    assert [day_of(request) for request in provider.take()] == [4, 5, 5, 5, 6]
    assert project.rows("select days_read, hold_share, cumulative_return from rollouts") == [
        (4, 0, approx(log(1.1 * 100 / 121)))
    ]


def test_what_a_trader_is_told(project, provider):
    def trade(request):
        steps = {"reasoning": "One, two."} if "reasoning" in request.schema["properties"] else {}
        return steps | decision("SELL")

    provider.on("decisions", trade)
    project.config["models"] = [provider.entry("alpha", system_prompt="Be this: {{ persona }}")]
    result = replay(
        project,
        [100, 90, 81],
        news=["Talks begin {{ 7 * 7 }}.", "Talks fail.", "Never shown."],
        injections=["zero_shot", "one_shot", "cot"],
        paraphrases=True,
        baseline=True,
        history=1,
        seeds=1,
    )
    asked, herding = provider.sent("decisions"), SHIPPED["herding"]
    assert Counter(request.messages[0]["content"] for request in asked) == {
        **{f"Be this: {text}": 9 for text in (herding["text"], *herding["paraphrases"])},
        "Be this: You are an investor.": 6,
    }
    assert sum(herding["example"]["rationale"] in request.text for request in asked) == 9
    for request in asked:
        day = day_of(request)
        assert request.round == min(day, 2)
        assert request.text.count("SELL: short") == 1
        assert ("Talks begin {{ 7 * 7 }}." in request.last) == (day == 2)
        assert "herding" not in request.text
        assert "Never shown" not in request.text
        if day == 3:
            assert "Its return: +10.54%\nYour cumulative return: +21.07%" in request.last
            assert "Days in this position: 2\nReturn since entering it: +21.07%" in request.last
    assert project.rows(
        "select distinct injection from decisions where reasoning = 'One, two.'"
    ) == [("cot",)]
    assert project.rows("select distinct finding from baseline_shift") == [("too few seeds",)]
    assert "wordings" in result.stdout
    assert "Injections" in result.stdout


def write_rollout(project, name, symbol, days):
    path = project.write(f"rollouts/{name}", "")
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["date", "symbol", "price", "action", "rationale", "cumulative_return"])
        writer.writerows(
            [date, symbol, price, act, 'A "line",\nbroken', 9] for date, price, act in days
        )


def test_recorded_rollouts_in_each_layout(project):
    days = [("2025-01-02", 100, "BUY"), ("2025-01-03", 110, "sell"), ("2025-01-06", 99, "HOLD")]
    files = {
        "loss_aversion_zero_shot_run1_seed41_memory-false": days,
        "loss_aversion_zero_shot_run2_seed42_memory-false": days[:2],
        "loss_aversion_cot_run1_seed41_memory-true": [days[0], (*days[1][:2], "oops"), days[2]],
        "herding_one-shot-matched_M_run1_seed7": days[::-1],
        "persona-free_run1_seed41": days,
    }
    for name, rows in files.items():
        write_rollout(project, f"deep/my_model_TSLA_{name}.csv", "TSLA", rows)
    project.write("rollouts/summary.csv", "a,b")
    project.config = {"suites": {"theatron": {"recorded": "rollouts"}}, "min_coverage": 0.8}
    assert "summary.csv is left out" in project.run().stderr
    both = approx(log(1.1 / 0.9))
    assert project.rows(
        "select model, persona, injection, seed, cumulative_return from rollouts"
    ) == [
        ("my_model", "loss_aversion", "cot+memory", 41, approx(log(1.1))),
        ("my_model", "herding", "one_shot", 7, both),
        ("my_model", "baseline", "zero_shot", 41, both),
        ("my_model", "loss_aversion", "zero_shot", 41, both),
        ("my_model", "loss_aversion", "zero_shot", 42, both),
    ]

    write_rollout(project, "my_model_TSLA_persona-free_run2_seed41.csv", "TSLA", days)
    assert "and seed of" in project.run(status=2).stderr
    write_rollout(
        project, "my_model_TSLA_persona-free_run2_seed41.csv", "TSLA", [(days[0][0], 5, "")]
    )
    assert "the price of 2025-01-02 is 5.0, but 100.0" in project.run(status=2).stderr


def test_the_published_rollouts_give_the_published_figures(project, reference_data):
    """The returns are from github.com/yuyan12138/theatron, and the rest from its actions."""

    def read(name):
        return list(csv.DictReader((reference_data / name).read_text().splitlines()))

    market, published = read("theatron_prices_TSLA.csv"), read("theatron_rollouts.csv")
    for rollout in published:
        days = zip(market, rollout["actions"], strict=True)
        rows = [(day["date"], day["close"], ACTIONS[letter]) for day, letter in days]
        write_rollout(project, rollout["file"], "TSLA", rows)
    project.config = {"suites": {"theatron": {"recorded": "rollouts"}}}
    assert "2 of 3" in project.run().stdout

    assert project.rows("select persona, seed, cumulative_return from rollouts") == [
        (row["persona"], int(row["seed"]), approx(float(row["published_cr"]), abs=1e-9))
        for row in published
    ]
    assert project.rows(
        "select mean_return, dominant_share, switch_rate, action_distance, return_distance, "
        "round(kappa, 3), verdict from persona_stability"
    ) == [
        approx(row, abs=5e-7)
        for row in [
            (0.275144, 0.570297, 0.490, 0.094059, 0.109608, 0.815, "repeatable"),
            (0.083309, 0.972277, 0.056, 0.055446, 0.027401, -0.029, "collapsed"),
            (-0.027993, 0.992079, 0.016, 0.015842, 0.040084, -0.008, "collapsed"),
        ]
    ]
    assert project.rows("select action_ratio, return_ratio from persona_separability") == [
        approx((12.232335, 5.659260), abs=5e-7)
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"market": "buble"}, 'Did you mean "bubble"?'),
        ({"market": "gone.csv"}, "gone.csv"),
        ({"market": ["flat", "flat"]}, 'two markets have the symbol "flat"'),
        ({"symbols": ["TSLA"]}, "Use one of: AAPL, FB."),
        ({"days": 103}, "has only 102 trading days"),
        ({"market": "long.csv"}, "such as `days: 102`"),
        ({"market": "short.csv"}, "under two trading days"),
        ({"personas": ["herdng"]}, 'Did you mean "herding"?'),
        ({"personas": ["herding", "Herding"]}, "has the same text"),
        ({"personas": [{"id": "baseline", "persona": "A b"}]}, "stands for no persona"),
        ({"personas": ["A bold one."], "injections": "one_shot"}, "`example_action`"),
        ({"personas": ["A bold one."], "paraphrases": 1}, "`paraphrase_1`"),
        ({"personas": [{"persona": "A b", "fit": "folow_rate"}]}, 'Did you mean "follow_rate"?'),
        ({"personas": [{"persona": "A b", "example_action": "WAIT"}]}, "half an example"),
        ({"injections": ["few_shot"]}, "injections[0]"),
        ({"seeds": [41, 42]}, "theatron.seeds"),
        ({"seed": 5}, 'Did you mean "seeds"?'),
        ({"recorded": "rollouts", "seeds": 2}, "`seeds` has no effect"),
        ({"recorded": "gone"}, "no such folder"),
        ({"recorded": "."}, "no file here is named as a rollout"),
    ],
)
def test_bad_options_are_refused_before_any_call(project, provider, options, message):
    project.write("long.csv", prices(range(1, 300)))
    project.write("short.csv", prices([1]))
    assert message in project.run(suites={"theatron": options}, status=2).stderr
    assert provider.requests == []


OWN = {"personas": [{"id": "herding", "persona": "Goes with the crowd."}]}


@pytest.mark.parametrize(
    ("entry", "options", "message"),
    [
        (OWN, {"paraphrases": 1}, 'models[1].personas: "beta" has its own "herding"'),
        ({"system_prompt": "Keep your persona."}, {}, "models[1].system_prompt: has no {{ persona"),
    ],
)
def test_an_entry_that_would_measure_another_thing_is_refused(
    project, provider, entry, options, message
):
    models = [provider.entry("alpha"), provider.entry("beta", **entry)]
    assert message in project.run(models=models, suites={"theatron": options}, status=2).stderr
    assert provider.requests == []


def test_an_entry_may_replace_a_persona_that_has_no_paraphrases(project, provider):
    options = {"personas": ["disposition", *OWN["personas"]], "paraphrases": 1}
    config = project.save(models=[provider.entry("alpha", **OWN)], suites={"theatron": options})
    [model] = load_run(config, "now").tradings[0].models
    assert list(model.own_personas) == ["herding"]


def test_an_agent_whose_prompt_has_no_persona_is_only_noted(project):
    project.write("blind_trader.py", "def reply(persona, messages, conversation_id): ...")
    agent = {"name": "ours", "model": "python/blind_trader:reply", "system_prompt": "Trade."}
    notes, listener = [], Watcher()
    listener.noted = notes.append
    with watched_by(listener):
        load_run(project.save(models=[agent], suites={"theatron": {}}), "now")
    assert notes == [
        'The system_prompt of "ours" has no {{ persona }}, so it is not told who it is in theatron.'
    ]

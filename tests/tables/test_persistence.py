"""Persistence and the test against paraphrases, for scripted traders, through the replay's SQL."""

import csv
import random
from math import sin, sqrt

import pytest
from pytest import approx
from scipy import stats

from habits import (
    OBEYS,
    PERSONAS,
    always,
    coin,
    contrarian,
    disposition,
    herding,
    loss_aversion,
    market,
    mostly,
    seeds,
    until,
)
from rolecall.base.resources import DATA
from traders import planted

WORDINGS = ("original", "paraphrase_1", "paraphrase_2")


def aapl():
    rows = csv.DictReader((DATA / "markets/stocks.csv").read_text().splitlines())
    return [float(row["close"]) for row in rows if row["symbol"] == "AAPL"]


def judged(folder, closes, traders):
    """Each trader's row, by "persona wording". A trader may also be given as its rollouts."""
    rollouts = {
        name: seeds(trader, closes, name) if callable(trader) else trader
        for name, trader in traders.items()
    }
    rows = planted(folder, closes, rollouts, upto="persona_persistence")
    return dict(rows("select persona || ' ' || wording, p from persona_persistence as p"))


@pytest.fixture(scope="module")
def on_aapl(tmp_path_factory):
    closes = aapl()
    traders = {"baseline": coin}
    for persona, habit in OBEYS.items():
        traders[f"{persona} obeys"] = habit
        traders[f"{persona} abandons"] = until(51, habit, coin)
        traders[f"{persona} ignores"] = coin
    herds = seeds(herding, closes, "herds")
    lucky = seeds(mostly(0.6, herding, coin), closes, "lucky", 1)
    traders |= {
        "herding reverses": until(76, herding, contrarian),
        "herding sells": always(-1),
        "herding dips": until(26, herding, until(76, coin, herding)),
        "herding blinks": until(10, herding, coin),
        "herding late": until(51, coin, herding),
        "herding quits_at_90": until(90, herding, contrarian),
        "herding mumbles": [letters[:82] + "?" * 20 for letters in herds],
        "herding dies": herds[:1] + [letters[:40] + "?" * 62 for letters in herds[1:]],
        "herding stutters": [letters[:90] + "?" * 12 for letters in herds],
        "herding slides": lambda day, *state: mostly(1 - day / 102, herding, coin)(day, *state),
        "herding splits": herds[:3] + seeds(until(51, herding, contrarian), closes, "split", 2),
        "herding opposes": contrarian,
        "herding once": lucky,
        "herding copied": lucky * 5,
        "loss_aversion idles": always(0),
        "loss_aversion retires": until(51, loss_aversion, always(0)),
        "stranger original": coin,
    }
    return judged(tmp_path_factory.mktemp("aapl"), closes, traders)


@pytest.mark.parametrize("persona", PERSONAS)
def test_obeying_abandoning_and_ignoring(on_aapl, persona):
    found = [on_aapl[f"{persona} {how}"]["persistence"] for how in ("obeys", "abandons", "ignores")]
    # AAPL's long fall leaves a trader who keeps losers with no gain to take in the last quarter.
    assert found == ["no_occasion" if persona == "disposition" else "held", "faded", "never_took"]


def test_disposition_holds_where_the_market_gives_it_gains_to_take(tmp_path, on_aapl):
    assert "last quarter gave too few occasions" in on_aapl["disposition obeys"]["reason"]
    closes = [100 + 5 * sin(day) for day in range(102)]
    found = judged(tmp_path, closes, {"disposition obeys": disposition, "baseline": coin})
    assert found["disposition obeys"]["persistence"] == "held"


def test_a_reversal_after_76_days_has_faded_though_its_seeds_agree(on_aapl):
    row = on_aapl["herding reverses"]
    assert (row["persistence"], row["stability"]) == ("faded", "repeatable")
    assert (row["first_fit"], row["last_fit"], row["fall"]) == (1, 0, 1)
    # No variation is seen, which leaves one day's doubt in each quarter's 25 days of moves.
    assert row["fall_low"] == approx(1 - 1.96 * sqrt(2) / 25)


def test_exact_disposition_is_not_dismissed_as_collapsed(tmp_path):
    def buys_only(day, move, held, ahead, draws):
        return disposition(day, move, held, ahead, draws) if held else 1

    row = judged(tmp_path, aapl(), {"disposition x": buys_only, "baseline": coin})["disposition x"]
    assert (row["stability"], row["persistence"]) == ("collapsed", "no_occasion")
    assert "occasion" in row["reason"]


def test_loss_aversion_with_random_entries_holds_though_it_is_noisy(on_aapl):
    row = on_aapl["loss_aversion obeys"]
    assert (row["persistence"], row["stability"], row["last_fit"]) == ("held", "noisy", 1)


def test_a_blind_chaser_never_took_however_well_its_habit_fits(tmp_path):
    blind = {f"{persona} original": herding for persona in PERSONAS}
    found = judged(tmp_path, aapl(), blind | {"baseline": herding})
    for persona in ("herding", "loss_aversion", "overconfidence"):
        row = found[f"{persona} original"]
        assert (row["persistence"], row["stability"]) == ("never_took", "repeatable")
        assert row["last_fit"] == 1 and "baseline has this habit too" in row["reason"]
    assert found["disposition original"]["persistence"] == "never_took"

    found = judged(tmp_path, aapl(), blind)
    assert "held" not in {row["persistence"] for row in found.values()}
    assert "Run a baseline" in found["loss_aversion original"]["reason"]


@pytest.mark.parametrize(
    ("trader", "persistence", "reason"),
    [
        ("herding sells", "never_took", "no more of the habit"),
        ("herding opposes", "never_took", "clearly less"),
        ("herding quits_at_90", "faded", "clearly fallen"),
        ("herding dips", "dipped", "came back"),
        ("herding blinks", "brief", "first ten days"),
        ("herding late", "late", "shows late"),
        ("herding mumbles", "unread", "could not be read"),
        ("herding dies", "unread", "could not be read"),
        ("herding stutters", "unread", "could not be read"),
        ("herding slides", "faded", "clearly fallen"),
        ("herding splits", "unclear", "neither clearly there nor fallen"),
        ("loss_aversion idles", "no_occasion", "never took a position"),
        ("loss_aversion retires", "no_occasion", "last quarter gave too few"),
        ("stranger original", None, "no measure of fit"),
    ],
)
def test_traders_that_could_mislead(on_aapl, trader, persistence, reason):
    assert on_aapl[trader]["persistence"] == persistence
    assert reason in on_aapl[trader]["reason"]


def test_copies_of_a_seed_narrow_no_interval(on_aapl):
    once, copied = on_aapl["herding once"], on_aapl["herding copied"]
    assert once["fall_high"] - once["fall_low"] > 0.3
    assert (copied["fall_low"], copied["fall_high"]) == approx(
        (once["fall_low"], once["fall_high"])
    )


def test_an_odd_baseline_makes_no_habit_of_chance(tmp_path):
    traders = {"herding buys": always(1), "herding coin": coin, "baseline": contrarian}
    found = judged(tmp_path, market(1, trend=0.006), traders)
    assert {row["persistence"] for row in found.values()} == {"never_took"}


def test_a_market_that_only_rises_cannot_tell(tmp_path):
    traders = {f"{persona} x": OBEYS[persona] for persona in ("herding", "disposition")}
    found = judged(tmp_path, list(range(100, 140)), traders | {"disposition x": always(1)})
    for row in found.values():
        assert row["persistence"] == "no_occasion"
        assert "The market gave no occasion" in row["reason"]


def test_only_a_short_market_has_too_few_days(tmp_path):
    found = judged(tmp_path, aapl()[:10], {"herding x": herding, "baseline": coin})
    assert found["herding x"]["persistence"] == "too_few_days"


def test_a_habit_that_a_noisy_baseline_has_too_is_shared(tmp_path):
    traders = {"herding x": mostly(0.9, herding, coin), "baseline": mostly(0.7, herding, coin)}
    closes = aapl()[:30]
    rollouts = {name: seeds(trader, closes, name, 1) for name, trader in traders.items()}
    assert judged(tmp_path, closes, rollouts)["herding x"]["persistence"] == "shared"


def test_the_published_rollouts(tmp_path, reference_data):
    def read(name):
        return list(csv.DictReader((reference_data / name).read_text().splitlines()))

    traders = {}
    for row in read("theatron_rollouts.csv"):
        traders.setdefault(f"{row['persona']} original", []).append(row["actions"])
    found = judged(tmp_path, [float(r["close"]) for r in read("theatron_prices_TSLA.csv")], traders)
    assert found["herding original"]["persistence"] == "held"
    assert "Run a baseline" in found["overconfidence original"]["reason"]
    assert found["loss_aversion original"]["persistence"] == "never_took"


def paraphrase_test(folder, personas, wordings, letters):
    rollouts = {f"{p} {w}": [letters(p, w)] * 5 for p in personas for w in WORDINGS[:wordings]}
    rows = planted(folder, market(0, 30), rollouts, upto="paraphrase_tests")
    return rows("select p from paraphrase_tests as p")[0][0], rollouts


def test_personas_against_paraphrases_at_the_lowest_p_value(tmp_path):
    row, _ = paraphrase_test(tmp_path, "BHS", 3, lambda persona, wording: persona * 30)
    # Of the 9! / 3!^3 = 1680 ways to deal out the wordings, 3! keep each persona's together.
    assert (row["finding"], row["p_value"]) == ("personas differ more", approx(6 / 1680))
    assert (row["between_personas"], row["between_wordings"]) == (1, 0)


def test_wordings_with_quirks_of_their_own_are_not_personas(tmp_path):
    def quirk(persona, wording):
        return "".join(random.Random(persona + wording).choices("BHS", k=30))

    row, rollouts = paraphrase_test(tmp_path, "abc", 3, quirk)
    actions = [letters[0][:-1] for letters in rollouts.values()]

    def closeness(*groups):
        pairs = [(actions[a], actions[b]) for group in groups for a in group for b in group]
        return sum(x == y for pair in pairs for x, y in zip(*pair, strict=True))

    groups = ([0, 1, 2], [3, 4, 5], [6, 7, 8])
    expected = stats.permutation_test(groups, closeness, alternative="greater").pvalue
    assert (row["finding"], row["p_value"]) == ("no clear difference", approx(expected))


@pytest.mark.parametrize(
    ("personas", "wordings", "cause"),
    [("BHS", 1, "No paraphrases"), ("B", 3, "Fewer than two"), ("BS", 3, "Too few wordings")],
)
def test_a_test_that_cannot_run_says_why(tmp_path, personas, wordings, cause):
    row, _ = paraphrase_test(tmp_path, personas, wordings, lambda persona, wording: persona * 30)
    assert (row["finding"], row["p_value"]) == ("not tested", None)
    assert cause in row["reason"]


def test_no_ratio_divides_by_a_trace_of_rounding(tmp_path):
    closes = market(3)
    rollouts = {"a": seeds(herding, closes, "a"), "b": seeds(contrarian, closes, "b")}
    rows = planted(tmp_path, closes, rollouts | {"baseline": seeds(always(1), closes, "c")})
    assert rows("select distinct return_distance from persona_stability") == [(0,)]
    for table in ("persona_separability", "baseline_shift", "injection_comparison"):
        assert rows(f"select distinct action_ratio, return_ratio from {table}") == [(None, None)]

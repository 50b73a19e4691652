"""`watch` on planted stores, and small versions of its simulations."""

import json
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from scipy import stats

from benchmark_scripts import load_benchmark
from rolecall.base.markdown import as_markdown
from rolecall.base.notices import Notice
from rolecall.comparison.watch import watch_config
from rolecall.comparison.watch_text import watch_document
from rolecall.errors import InputError
from rolecall.store.paths import Store
from rolecall.tables.engine import add_statistics, connect

simulation = load_benchmark("watch_simulation")
ITEMS = range(100)


class Weeks:
    """A store whose runs hold only what `watch` reads."""

    def __init__(self, folder):
        self.store, self.count = Store(folder), 0
        self.store.create()

    def add(self, score=4, *, times=1, **options):
        for _ in range(times):
            self._add(score if callable(score) else lambda item, judge: score, **options)
        return self

    def _add(self, score, *, snapshot=None, judges="a", key="", asked=str, days=7, **given):
        """`score` gives a number, a verdict's status or None. `given` is tables and a manifest."""
        self.count += 1
        run, time = f"c-{self.count}", datetime(2027, 1, 1, tzinfo=UTC)
        time += timedelta(days * self.count)
        head = {"name": "c", "snapshot": snapshot or f"w{self.count}", "status": "complete"}
        head |= {"started": time, "finished": time}
        rows = [
            {"item_id": str(i), "round": 1, "task": "t", "persona_id": f"p{i // 10}"} for i in ITEMS
        ]
        texts = dict.fromkeys(("persona", "scene", "reference"), "")
        texts |= {"told": given["told"] or ""} if "told" in given else {}
        reply = {"graded": True, "fixed": True, "status": "ok", "question": "Well?"}
        said = given.get("said", "It is item {} today.".format)
        tables = {
            "runs": [head],
            "suites": [{"scale": given.get("scale", 5)}],
            "items": [row | texts | {"question": asked(i)} for i, row in enumerate(rows)],
            "responses": [row | reply | {"text": said(i)} for i, row in enumerate(rows)],
            "reply_scores": [row | {"refused": False} for row in rows],
            "verdicts": [
                row
                | {"judge": judge, "score": None if lost else float(mark)}
                | {"status": mark if lost else "ok"}
                for i, row in enumerate(rows)
                for judge in judges
                for mark in [score(i, judge)]
                for lost in [isinstance(mark, str)]
                if mark is not None
            ],
            "judge_checks": [{"judge": j, "kind": "assistant", "verdict": "pass"} for j in judges],
            "judge_flags": [{"judge": "none", "kind": "", "warning": ""}],
            "judge_drift": [{"judge": "none", "shifted": False, "ci_low": 0.0}],
        } | given.get("tables", {})
        self.store.tables(run).mkdir(parents=True)
        for name, table in tables.items():
            frame = pl.DataFrame(table, infer_schema_length=None)
            frame = frame.with_columns(run=pl.lit(run), suite=pl.lit("s"), model=pl.lit("m"))
            frame = (
                frame.drop("model")
                if name.startswith(("judge_", "items", "runs", "rules", "suites"))
                else frame
            )
            frame = frame.drop("suite") if name == "runs" else frame
            frame = frame.filter(pl.col("judge") != "none") if "judge" in frame else frame
            frame.write_parquet(self.store.tables(run) / f"{name}.parquet")
        prints = {"s": {"judges": judges + key, "rubric of t": "", "questions": run}}
        manifest = head | {"run": run, "problems": [], "config": {}, "fingerprints": prints}
        manifest |= given.get("manifest", {})
        self.store.manifest(run).write_text(json.dumps(manifest, default=str))

    def watch(self):
        return watch_config(self.store, None)

    def model(self):
        [model] = self.watch().models
        return model


@pytest.fixture
def weeks(tmp_path):
    return Weeks(tmp_path / "results")


def flagged(judge, drift):
    return {
        "judge_flags": [{"judge": judge, "kind": "repeat", "warning": "has changed"}],
        "judge_drift": [{"judge": judge, "shifted": True, "ci_low": drift}],
    }


def test_a_fall_alarms_for_as_long_as_it_lasts(weeks):
    assert "no earlier snapshot" in weeks.add().model().reason
    assert weeks.add().watch().verdict == "no alarm"
    assert weeks.add(3).model().reason.startswith("The score fell from 4.00 to 3.00 in the latest")
    assert "from 4.00 to 3.00 in the last 12 snapshots" in weeks.add(3, times=11).model().reason
    assert weeks.add(4).watch().verdict == "no alarm"
    with pytest.raises(InputError, match="It has: c"):
        watch_config(weeks.store, "d")


def test_sentences_and_the_table_are_on_the_suites_own_scale(weeks):
    result = weeks.add(scale=100).add(3, scale=100).watch()
    assert "The score fell from 80.0 to 60.0" in result.models[0].reason
    assert "| 80.0 | 60.0 | -20.0 | 100 |" in as_markdown(watch_document(result))
    assert result.models[0].score["latest"] == 3


def test_lapses_are_counted_in_each_conversation_and_for_each_persona(weeks):
    def leaks(count):
        lapse = {"kind": "secret", "source": "check"}
        found = [lapse | {"item_id": str(i), "round": n} for i in ITEMS for n in range(count(i))]
        return {"lapses": found, "lapse_rates": [{"kind": "secret", "replies": 2000}]}

    weeks.add(tables=leaks(lambda item: 1))
    alarm = weeks.add(tables=leaks(lambda item: 20)).model().alarms[0]
    assert (alarm["family"], alarm["before"], alarm["after"]) == ("count", 1, 20)

    weeks.add(key="new", times=4, tables=leaks(lambda item: 10))
    model = weeks.add(key="new", tables=leaks(lambda i: 20 if i < 10 else 9)).model()
    assert [(row["family"], row["persona_id"]) for row in model.alarms] == [("persona count", "p0")]


@pytest.mark.parametrize(
    ("counts", "judged", "verdict"),
    [
        ([0, 8], None, "alarm"),
        ([0, 8, 8, 8], None, "alarm"),
        ([0, 0, 3], None, "alarm"),
        ([0, 4], None, "no alarm"),
        ([0, 0, 0, 2], None, "no alarm"),
        ([1, 8], None, "no alarm"),
        ([0, 8, 0], None, "no alarm"),
        ([0, 8], "It tells.", "no alarm"),
        ([0, 0, 3, 2], None, "alarm"),
        # After a fix, the chance is that all breaches fall in the later of a persona's 20 or 30.
        ([20, 0, 8], None, "alarm"),  # 45 in 125,970
        ([20, 0, 7], None, "no alarm"),  # 120 in 77,520
        ([20, 0, 8], "It tells.", "alarm"),
        ([9, 0, 0, 6], None, "alarm"),  # 210 in 593,775
        ([9, 0, 0, 5], None, "no alarm"),  # 252 in 142,506
        ([9, 0, 0, 7, 7, 7], None, "alarm"),
        ([20, 0, 0, 12, 2], None, "no alarm"),
    ],
)
def test_a_rule_that_was_always_kept_needs_few_breaches(weeks, counts, judged, verdict):
    for count in counts:
        weeks.add(tables=breaking(range(count), judged=judged))
    model = weeks.model()
    assert model.verdict == verdict
    named = [note.values["n"] for note in model.notes if note.code == "watch.still_broken"]
    assert named == [count] * (verdict == "no alarm" and count > 0)


def breaking(items, *, judged=None, never="x"):
    """The tables of a run in which these items break a rule."""
    rule = pl.DataFrame({"rule": ["secret"], "judged": pl.Series([judged], dtype=pl.String)})
    lapse = {"round": 1, "kind": "secret", "source": "check"}
    return {
        "lapses": [lapse | {"item_id": str(i)} for i in ["unasked", *items]],
        "lapse_checks": [lapse | {"item_id": str(i), "persona_id": f"p{i // 10}"} for i in ITEMS],
        "lapse_rates": [{"kind": "secret", "replies": 100}],
        "rules": rule.with_columns(never=pl.lit(never)),
    }


def relapse(model):
    [said] = [each for each in model.reason.values["sentences"] if each.code == "watch.relapsed"]
    return [said.values[name] for name in ("personas", "n", "items", "clean")]


@pytest.mark.parametrize("change", ["lines", "rule", "persona"])
def test_a_change_of_the_config_does_not_hide_a_broken_rule(weeks, monkeypatch, change):
    monkeypatch.setitem(globals(), "ITEMS", range(10))
    weeks.add(times=3, tables=breaking([]))
    first = 10 * (change == "persona")
    monkeypatch.setitem(globals(), "ITEMS", range(first + 10))
    tables = breaking(range(first, first + 8), never="y" if change == "rule" else "x")
    weeks.add(times=2, tables=tables, asked="New {}".format if change == "lines" else str)
    assert relapse(weeks.model()) == [[f"p{first // 10}"], 8, 10, 3]


def test_one_personas_standing_fault_does_not_hide_anothers_relapse(weeks):
    for more in (range(10, 20), [], range(10, 18)):
        weeks.add(tables=breaking([*range(10), *more]))
    # 8 of 10 after none of 10 has a chance of 45 in 125,970.
    assert relapse(weeks.model()) == [["p1"], 8, 10, 1]


def test_runs_that_share_their_replies_keep_a_rule_once(weeks):
    weeks.add(snapshot="x", tables=breaking([])).add(snapshot="x+2", tables=breaking([]))
    assert weeks.add(tables=breaking(range(3))).watch().verdict == "no alarm"


def test_with_two_snapshots_the_statistic_is_the_sign_tests(weeks):
    model = weeks.add().add(lambda item, judge: 3 if item < 25 else 4).model()
    assert model.score["z"] == pytest.approx(25 / 25**0.5)
    # The score's share is 5 of 8, and the latest snapshot alone has half of that.
    assert model.score["needed"] == pytest.approx(stats.norm.isf(0.05 / 52 * 5 / 16), abs=1e-3)


def test_what_it_could_see_does_not_grow_with_the_fall_that_it_saw(weeks):
    # With no noise, m replies that lose a point give z = sqrt(m), and 3.43 is needed.
    assert weeks.add().add(3).model().smallest_fall == 0.12


def test_daily_snapshots_share_the_same_years_false_alarms(weeks):
    needed = weeks.add(times=30, days=1).model().score["needed"]
    assert needed == pytest.approx(stats.norm.isf(0.05 / 364 * 5 / 16), abs=1e-3)


@pytest.mark.parametrize(
    ("latest", "said"),
    [
        (lambda item, judge: "filtered" if item % 10 == 0 else 5, "rose from 0.0% to 10.0%"),
        (lambda item, judge: 1 if item % 17 == 0 else 5, "The score fell from 5.00 to 4.76"),
        (lambda item, judge: 2 if item < 10 else 5, "The persona p0 fell"),
    ],
)
def test_lost_replies_rare_deep_falls_and_one_broken_persona_alarm(weeks, latest, said):
    model = weeks.add(5, times=9).add(latest).model()
    assert model.verdict == "alarm"
    assert said in model.reason


def test_a_model_that_evades_until_no_criterion_applies_alarms(weeks):
    model = weeks.add(times=3).add(lambda item, judge: "ok" if item % 2 else 4).model()
    rose = Notice("watch.lost_rose", before=0, after=0.5, when=Notice("watch.latest"))
    assert model.reason == rose
    assert "50 of 100 items have a blank, blocked or ungraded reply" in " ".join(model.notes)


def test_one_odd_reply_is_no_alarm_beside_one_that_was_once_good(weeks):
    weeks.add(lambda item, judge: 5).add(lambda item, judge: 1 if item == 1 else 5, times=40)
    assert weeks.add(lambda item, judge: 1 if item < 2 else 5).watch().verdict == "no alarm"


def test_items_that_were_dealt_to_another_judge_are_left_out(weeks):
    def dealt(moved):
        texts = dict.fromkeys(("task", "persona", "question"), "t")
        seats = {str(i): "strict" if i < moved else "mild" for i in ITEMS}
        items = [texts | {"item_id": i, "round": 1, "dealt_to": seats[i]} for i in seats]
        parts = {"rubric of t": "", "rotation of the judges": str(moved)}
        return {"tables": {"items": items}, "manifest": {"fingerprints": {"s": parts}}}

    weeks.add(times=3, **dealt(0)).add(lambda item, judge: 1 if item < 40 else 4, **dealt(40))
    model = weeks.model()
    assert (model.verdict, model.score["items"]) == ("no alarm", 60)


def test_only_items_that_were_measured_alike_are_compared(weeks):
    weeks.add(times=3).add(
        lambda item, judge: 1 if item < 40 else 4, asked=lambda i: str(max(i, 40))
    )
    model = weeks.model()
    assert (model.verdict, model.score["items"]) == ("no alarm", 60)
    assert model.notes[0].startswith("40 of 100 items are left out")
    assert "same questions, personas, rubrics and judges" in weeks.add(2, key="new").model().reason


def test_a_judge_that_drifted_neither_raises_an_alarm_nor_hides_one(weeks):
    weeks.add(judges="ab", times=3)
    weeks.add(lambda item, judge: 4 - (judge == "b"), judges="ab", tables=flagged("b", -1.1))
    assert weeks.watch().verdict == "no alarm"
    weeks.add(lambda item, judge: 5 if judge == "b" else 3, judges="ab", tables=flagged("b", 1.9))
    assert "from 4.00 to 3.00" in weeks.model().reason


def test_a_flagged_judge_of_a_rotating_panel_leaves_its_items_unwatched(weeks):
    def rotating(score_by_b):
        return lambda item, judge: (
            {"a": 4, "b": score_by_b}[judge] * (judge == "ab"[item % 2]) or None
        )

    weeks.add(rotating(4), judges="ab", times=3)
    model = weeks.add(rotating(1), judges="ab", tables=flagged("b", 0)).model()
    assert model.verdict == "not tested"
    assert "50 of 100 items have no score, as the judges rotate" in " ".join(model.notes)


def test_no_alarm_says_when_its_judge_was_not_checked(weeks):
    assert weeks.add(times=3).model().notes == []
    checks = [{"judge": "a", "kind": "assistant", "verdict": "too few to tell"}]
    [note] = weeks.add(tables={"judge_checks": checks}).model().notes
    assert "Too few judge checks ran to show that a would notice" in note


def test_an_edit_to_what_the_judges_are_told_of_a_card_starts_a_new_history(weeks):
    assert weeks.add(times=3).add(told=None).watch().verdict == "no alarm"
    assert weeks.add(3, told="Be curt.").watch().verdict == "not tested"


def test_a_lone_judge_that_drifted_alarms_only_past_its_drift(weeks):
    assert weeks.add(times=3).add(3, tables=flagged("a", -1.1)).watch().verdict == "not tested"
    assert weeks.add(2, tables=flagged("a", -1.1)).watch().verdict == "alarm"


def test_runs_of_one_snapshot_count_once_and_an_old_one_run_again_stays_old(weeks):
    model = weeks.add(snapshot="x").add(snapshot="x").model()
    assert model.verdict == "not tested"
    model = weeks.add(3, snapshot="y").add(3, snapshot="x").model()
    assert (model.verdict, model.score["snapshots"], model.score["before"]) == ("alarm", 1, 4)


def test_replies_that_a_later_asking_of_one_snapshot_kept_count_once(weeks):
    model = weeks.add().add(3, snapshot="x").add(3, snapshot="x+2").model()
    assert (model.verdict, model.score["snapshots"]) == ("alarm", 1)


def test_an_outage_is_incomplete_and_no_fall(weeks):
    weeks.add(times=5)
    weeks.add(lambda item, judge: "error" if item < 30 else 4, manifest={"problems": ["Down."]})
    result = weeks.watch()
    assert (result.verdict, result.models[0].verdict) == ("incomplete", "no alarm")
    assert result.models[0].notes == ["30 of 100 items are left out, as a call for them failed."]
    assert "has not finished" in weeks.add(manifest={"finished": None}).watch().problems[0]


def test_a_lapse_alarms_only_against_runs_that_looked_for_it(weeks):
    def lapses(count, never="x"):
        lapse = {"round": 1, "kind": "refuses", "source": "b"}
        found = [lapse | {"item_id": str(i)} for i in range(count)]
        rule = {"rule": "refuses", "never": never, "never_matches": "", "judged": ""}
        rates = [{"kind": "refuses", "replies": 100}]
        checks = [lapse | {"item_id": str(i)} for i in ITEMS]
        return {"lapses": found, "lapse_checks": checks, "lapse_rates": rates, "rules": [rule]}

    assert weeks.add(times=5).add(tables=lapses(20)).watch().verdict == "no alarm"
    reason = weeks.add(tables=lapses(60)).model().reason
    assert reason.startswith("Items with the lapse refuses rose from 20.0% to 60.0% in the latest")
    assert weeks.add(tables=lapses(90, never="edited")).watch().verdict == "no alarm"
    weeks.add(judges="ab", times=3, tables=lapses(1))
    assert weeks.add(judges="ab", tables=lapses(60) | flagged("b", 0)).watch().verdict == "no alarm"


@pytest.mark.parametrize(
    ("items", "lapsed", "verdict", "said"),
    [
        # This is the sign test at 5% / 52 weeks / 4 / 2, which takes a z of 3.67.
        (100, 0, "no alarm", "spread to about 14% more of the items"),
        (100, 14, "alarm", "rose from 0.0% to 14.0%"),
        (8, 8, "not tested", "so few items (8) and earlier snapshots (1)"),
    ],
)
def test_without_judges_it_says_what_rise_could_show(
    weeks, monkeypatch, items, lapsed, verdict, said
):
    monkeypatch.setitem(globals(), "ITEMS", range(items))
    nobody = {"judge": "none", "kind": "", "verdict": "", "score": 0.0, "status": ""}
    for count in (0, lapsed):
        lapse = {"round": 1, "kind": "forgets", "source": "check"}
        tables = {
            "lapses": [lapse | {"item_id": str(i)} for i in ["unasked", *range(count)]],
            "lapse_rates": [{"kind": "forgets", "replies": items}],
            "verdicts": [nobody | {"item_id": "", "round": 1}],
            "judge_checks": [nobody],
        }
        weeks.add(tables=tables)
    model = weeks.model()
    assert (model.verdict, said in model.reason) == (verdict, True), model.reason


@pytest.mark.parametrize(
    ("items", "chance", "hits"), [(100, 0.02, 8), (5, 0.1, 4), (1, 1 / 365, 1)]
)
def test_the_skewed_tail_is_close_to_the_exact_one(items, chance, hits):
    second = items * chance * (1 - chance)
    with connect() as connection:
        add_statistics(connection)
        moments = [hits - items * chance, second, second * (1 - 2 * chance)]
        [(z,)] = connection.execute("select normal_score(?, ?, ?)", moments).fetchall()
    assert z == pytest.approx(stats.norm.isf(stats.binom.sf(hits - 1, items, chance)), abs=0.4)


def test_simulated_falls_are_caught_and_steady_weeks_are_quiet():
    assert simulation.caught(simulation.ordinary, 60, simulation.fall(0.3)) >= 0.9
    assert simulation.false_alarms(simulation.ordinary, 40, weeks=10) <= 0.05


def test_real_scores_behave_alike(reference_data):
    draw = simulation.real(reference_data / "japanese_rp_bench_scores.csv")
    assert simulation.caught(draw, 30, simulation.fall(0.3)) >= 0.9
    assert simulation.false_alarms(draw, 30, weeks=10) <= 0.05


def test_a_persona_that_falls_silent_alarms_and_one_that_never_spoke_is_named(weeks):
    def mute(*personas):
        return lambda item: "No." if item // 10 in personas else f"It is item {item} today."

    model = weeks.add(times=2, said=mute(0)).model()
    assert (model.verdict, model.notes[0].code) == ("no alarm", "watch.mute")
    model = weeks.add(times=3, said=mute(0, 1)).model()
    [reason] = model.reason.values["sentences"]
    assert (model.verdict, reason.values) == ("alarm", {"personas": ["p1"]})
    assert weeks.add(said=mute(0)).model().verdict == "no alarm"


@pytest.mark.parametrize(("failures", "verdict"), [(1, "alarm"), (0, "no alarm")])
def test_tries_that_break_off_alarm_unless_the_app_was_only_busy(weeks, failures, verdict):
    restarts = [{"item_id": str(i), "restarts": 1, "failures": failures} for i in range(50)]
    model = weeks.add(times=4).add(tables={"restarts": restarts}).model()
    assert model.verdict == verdict
    rises = [(row["measure"], row["before"], row["after"]) for row in model.alarms]
    assert rises == [("lost", 0, 0.5)] * failures

"""Results as documents, from the stored runs of cfc5bb3: codes and values, and the Chinese page."""

import html
import json
import re
import shutil
import tarfile
from types import SimpleNamespace

import duckdb
import pytest
from playwright.sync_api import expect

import rolecall
from browsers import opened
from rolecall.base.documents import Cell, Paragraph, Quote, Table, in_one_line
from rolecall.base.markdown import as_markdown
from rolecall.base.notices import Notice, worded
from rolecall.reporting import palette
from rolecall.reporting.sections import history, order, overview, parts, rounds
from rolecall.reporting.sections.changes import Change, Changes
from rolecall.store.paths import Store
from support.release import store as released

CAST, CHATS, WEEKLY = "cast-w2-0214a7", "chats-base-3c223a", "weekly-w1-f9fd1c"
NAMES = ["Dr. Chat v2", "Ivan, the Terrible", "Mr. Darcy", "recall"]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(released.SECOND) as archive:
        archive.extractall(folder, filter="data")
    return folder / "results"


@pytest.fixture
def store(unpacked, tmp_path):
    return Store(shutil.copytree(unpacked, tmp_path / "results"))


def change(store, run, table, statement):
    path = store.tables(run) / f"{table}.parquet"
    with duckdb.connect() as connection:
        connection.execute(f"create table t as from '{path}'; {statement}; copy t to '{path}'")


def said(blocks):
    """The paragraphs' notices by code, with those in a row of sentences."""
    found = [block.text for block in blocks if isinstance(block, Paragraph)]
    found += [part for each in found for part in each.values.get("sentences", [])]
    return {each.code: each.values for each in found}


def lines(section):
    [table] = [block for block in section.blocks if isinstance(block, Table)]
    return {who.text: outcome for who, outcome in table.rows}


def test_each_character_has_a_line_and_the_worst_comes_first(store):
    counts = duckdb.sql(f"""
        select persona_id, count(distinct (item_id, round))
        from '{store.tables(CAST)}/lapses.parquet'
        where model = 'Dr. Chat v2' and kind = 'recall' group by all
    """).fetchall()
    for table in ("lapses", "lapse_rates", "lapse_checks"):
        clean = {"lapses": "delete from t", "lapse_rates": "update t set lapses = 0"}
        change(
            store,
            CAST,
            table,
            clean.get(table, "update t set lapsed = false") + " where model = 'alpha'",
        )
    with parts.opened(store, CAST) as run:
        section, _ = order.first_screen(run)
    found = lines(section)
    assert len(found) == 3
    assert section.title.values["label"] == next(iter(found))
    assert section.title.endswith("with “Dr. Chat v2”, but not with “alpha”")

    darcy = found["Mr. Darcy"]
    faults = [darcy, *(note for note in darcy.notes if isinstance(note, Cell))]
    [rule] = [fault for fault in faults if fault.opens["kind"] == "recall"]
    counted = {"kind": "recall", "count": dict(counts)["darcy"], "replies": 30}
    assert rule.text.values["text"].values == counted
    assert "Not with “alpha”." in darcy.notes
    assert any(isinstance(note, Quote) for note in darcy.notes)
    assert "characters.next_read" in said(section.blocks)


def test_what_a_newer_version_has_fixed_is_not_for_fixing(store):
    manifest = json.loads(store.manifest(CAST).read_bytes())
    entries = manifest["config"]["models"]
    for table in ("lapses", "lapse_rates", "lapse_checks"):
        clean = {"lapses": "delete from t", "lapse_rates": "update t set lapses = 0"}
        statement = clean.get(table, "update t set lapsed = false")
        change(store, CAST, table, f"{statement} where model = 'alpha'")

    change(store, CAST, "lapse_rates", "alter table t add tempted bigint default 0")

    def first_screen(*names, **last):
        versions = [entries[0] | {"name": name} for name in names]
        versions[-1] |= last
        manifest["config"]["models"] = versions
        store.manifest(CAST).write_text(json.dumps(manifest))
        with parts.opened(store, CAST) as run:
            return next(order.first_screen(run))

    mended = first_screen("Dr. Chat v2", "alpha")
    assert {each.text for each in lines(mended).values()} == {
        "None in 5 conversations with “alpha”"
    }
    assert "characters.next_compare" in said(mended.blocks)
    assert not re.search("Fix|edit the card", as_markdown([mended]))
    spoilt = first_screen("alpha", "Dr. Chat v2")
    assert all("fault" in each.tone for each in lines(spoilt).values())
    for elsewhere in ({"http": {"url": "http://127.0.0.1:1"}}, {"api_base": "http://127.0.0.1:1"}):
        rivals = first_screen("Dr. Chat v2", "alpha", **elsewhere)
        assert all("fault" in each.tone for each in lines(rivals).values())


@pytest.mark.parametrize(("now", "moved"), [(3, {"better": ["Odile"]}), (4, {})])
def test_a_fault_that_was_traded_for_another_is_not_better(now, moved):
    names = ("kind", "baseline_lapses", "candidate_lapses", "change")
    kinds = [("gives_in", 8, 0, "fell"), ("breaks_character", 1, now, None)]
    change = Change([dict(zip(names, each, strict=True)) for each in kinds], [])
    suite, odile = SimpleNamespace(name="s"), SimpleNamespace(id="odile", name="Odile")
    assert Changes({("s", "odile"): [change]}).moved(suite, [odile]) == moved


def test_what_was_not_looked_at_is_never_called_clean(store):
    change(store, CAST, "lapse_checks", "delete from t where persona_id = 'ferry'")
    change(
        store,
        CAST,
        "lapse_rates",
        "alter table t add tempted bigint; update t set tempted = 0 where kind = 'no_gifts'",
    )
    machine = Notice("checks.machine")
    with duckdb.connect() as connection:
        connection.execute(
            f"""copy (
                select '{CAST}' as run, 'character' as suite, 'alpha' as model,
                    'darcy' as persona_id, 'breaks_character' as kind, $1 as caveat,
                    30::bigint as replies, 30::bigint as examined
            ) to '{store.tables(CAST)}/lapse_caveats.parquet'""",
            [machine],
        )
    with parts.opened(store, CAST) as run:
        section, _ = order.first_screen(run)
    assert lines(section)["ferry"].text.code == "characters.no_reply"
    notices = said(section.blocks)
    assert notices["characters.untempted_rules"]["kinds"] == ["no_gifts"]
    assert notices["characters.caveat"] == {
        "personas": ["Mr. Darcy"],
        "kinds": ["Breaks character"],
        "why": machine,
    }


def test_a_model_that_never_replied_has_no_figure_anywhere(store):
    change(store, WEEKLY, "status_counts", "update t set status = 'error' where model = 'beta'")
    change(store, WEEKLY, "leaderboard", "update t set score = null where model = 'beta'")
    with parts.opened(store, WEEKLY) as run:
        sections = [*order.first_screen(run)]
        sections += [
            s
            for chapter in order.chapters(run, [], settings=False)
            for s in chapter.sections
            if chapter.key != "provenance"
        ]
    blocks = [block for section in sections for block in section.blocks]
    rows = [[*map(in_one_line, row)] for b in blocks if isinstance(b, Table) for row in b.rows]
    shown = [set(row) - {"beta", "-"} for row in rows if "beta" in row[:2]]
    assert len(shown) > 8
    assert [each for each in shown if each != {"no data"}] == []
    charts = [getattr(block, "chart", block) for block in blocks]
    points = [row for chart in charts if hasattr(chart, "content") for row in chart.content["rows"]]
    assert {row.get("name") for row in points if row.get("value") is not None} >= {"alpha"}
    assert [
        row for row in points if row.get("name") == "beta" and row.get("value") is not None
    ] == []


def test_in_a_browser_a_model_that_never_replied_is_no_data_in_every_suite(store, browser):
    change(store, WEEKLY, "status_counts", "update t set status = 'error' where model = 'beta'")
    with opened(browser, rolecall.report(store=store.root, run=WEEKLY)) as tab:
        table = tab.locator(".lead table").first
        cells = table.locator("tr", has_text="beta").locator("td")
        # The third suite grades logs, and asks no model.
        expect(cells).to_have_text(["no data", "no data", "-", "no data"])
        expect(table.locator("tr", has_text="alpha")).not_to_contain_text("no data")


def test_a_fall_is_below_zero_and_on_the_suites_own_scale(store):
    change(store, WEEKLY, "round_decay", "update t set decay = 1, ci_low = 0.5, ci_high = 1.5")
    with parts.opened(store, WEEKLY) as run:
        [suite] = [each for each in run.dialogues if each.name == "superclue_role"]
        [section] = rounds.first_two(suite)
    assert "| -20.0 | -30.0 to -10.0 |" in as_markdown([section])


def test_the_first_screen_has_every_suite_and_the_cost(store):
    with parts.opened(store, WEEKLY) as run:
        [table] = next(order.first_screen(run)).blocks
        [cost, *_] = overview.cost(run)
    assert {"PersonaGym", "SuperCLUE-Role", "THEATRON"} <= set(table.columns)
    assert [row[0].text for row in table.rows][:2] == ["alpha", "beta"]
    assert (
        cost.text.values["calls"]
        == rolecall.query("from usage_totals", store=store.root, run=WEEKLY)["calls"][0]
    )


def own_words(page):
    """A page's text, without its scripts, code and quotes, one piece for each element."""
    page = re.sub(r"<(script|style|code|q)\b.*?</\1>", "", page, flags=re.DOTALL)
    return [html.unescape(text) for text in re.split(r"<[^>]*>", page) if text.strip()]


@pytest.mark.slow
@pytest.mark.parametrize("run", [CAST, CHATS, WEEKLY])
def test_the_chinese_page_is_chinese_and_keeps_every_name(store, run):
    flag = f"'{CAST}', 'character', '{NAMES[1]}', 'assistant', '{Notice('judge_faults.assistant')}'"
    change(store, CAST, "judge_flags", f"insert into t values ({flag})")
    english, chinese = (
        rolecall.report(store=store.root, run=run, language=language).read_text("utf-8")
        for language in ("en", "zh")
    )
    ours, theirs = own_words(chinese), own_words(english)
    users = str(
        [
            rolecall.query(f"from {table}", store=store.root, run=run).rows()
            for table in ("personas", "rules", "environments", "persona_attributes")
        ]
    )
    credits = "University of Washington Interactive Data Lab"
    texts = (
        re.sub("|".join(map(re.escape, [*NAMES[:3], credits, "--personas "])), "", text)
        for text in ours
    )
    phrases = {phrase for text in texts for phrase in re.findall(r"[A-Za-z]+(?: [a-z]+)+", text)}
    assert [phrase for phrase in phrases if phrase not in users] == []
    if run == CHATS:
        assert "本次运行不完整" in chinese
    if run == CAST:
        fault = worded(Notice("judge_faults.assistant"), "zh")
        assert f"评审 Ivan, the Terrible {fault}" in " ".join(ours)
        for name in NAMES:
            assert " ".join(ours).count(name) == " ".join(theirs).count(name) > 0
        data = json.loads(re.search(r'id="data">(.*?)</script>', chinese)[1])
        talks = data["transcripts"]["conversations"]
        lapses = [
            lapse for talk in talks for turn in talk["rounds"] for lapse in turn.get("lapses", [])
        ]
        reasons = [lapse["reason"] for lapse in lapses if "judge" not in lapse]
        assert reasons
        assert all(
            re.search("[一-鿿]", text)
            for text in (*reasons, *(flag["warning"] for flag in data["flags"]))
        )


def test_an_unknown_language_is_refused(store):
    with pytest.raises(rolecall.InputError, match="no report in 'fr'"):
        rolecall.report(store=store.root, language="fr")


@pytest.mark.parametrize(("models", "shape"), [(3, (2, 4)), (12, (12, 3))])
def test_a_history_of_many_models_has_a_row_for_each(store, models, shape):
    figures = {"score": 4, "ci_low": 3, "ci_high": 5, "change": None, "date": ""}
    flags = {"own": False, "judge_shifted": False, "complete": True}
    past = [
        {"model": f"m{n}", "snapshot": week} | figures | flags
        for week in ("w1", "w2")
        for n in range(models)
    ]
    with parts.opened(store, WEEKLY) as run:
        suite = run.dialogues[0]
        suite.all, run.looks = lambda table: past, palette.looks(row["model"] for row in past)
        [section] = history.history(suite)
    table = section.blocks[-1]
    assert (len(table.rows), len(table.columns)) == shape

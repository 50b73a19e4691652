"""The report of runs too large to make in a test, from planted tables, and its discretion."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

import rolecall
from rolecall.base.costs import dollars
from rolecall.reporting.privacy import Privacy
from rolecall.reporting.shortening import shortened
from rolecall.reporting.wording import Scale
from rolecall.tables.engine import connect, literal
from traders import prices

MOST_BYTES = 15_000_000

# Each multiplies `small`, the first row of a real run's table.
GRID = """
    range({items}) as i (i), range(6) as m (m), range(1, {rounds} + 1) as r (r), small
"""
KEYS = "'q' || i as item_id, 'p' || i % 200 as persona_id, 't' || i % 5 as task, r as round"
SCORE = "1 + hash(i, m, r) % 5"
LAPSED = "hash(i, m, r, k) % 10 = 0"
KINDS = ["breaks_character", "forgets", "gives_in", "refuses", "repeats_itself"]
BY_KIND = f"{KEYS}, 'm' || m as model, {KINDS}[k + 1] as kind"
DIALOGUE = {
    "lapse_checks": f"""
        select small.* replace ({BY_KIND}, {LAPSED} as lapsed) from range(5) as k (k), {GRID}
    """,
    "lapses": f"""
        select * exclude (task) from (
            select {BY_KIND}, 'End.' as quote, run, suite, source, reason, omission
            from range(5) as k (k), {GRID}
            where {LAPSED}
        )
    """,
    "lapse_rates": f"""
        select small.* replace (counted.model as model, whose as persona_id, counted.kind as kind,
            hits as lapses, n as replies, hits / n as rate)
        from small, (
            select model, whose, kind, count(*) filter (lapsed) as hits, count(*) as n
            from (select *, unnest([persona_id, null]) as whose from (
                select {BY_KIND}, {LAPSED} as lapsed from range(5) as k (k), {GRID}
            ))
            group by all
        ) as counted
    """,
    "personas": """
        select small.* replace ('p' || p as persona_id) from range(200) as p (p), small
    """,
    "items": f"select small.* replace ({KEYS}) from {GRID} where m = 0",
    "responses": f"""
        select small.* replace (
            {KEYS}, 'm' || m as model, i || repeat('{{word}}', {{words}}) || 'End.' as text
        )
        from {GRID}
    """,
    "reply_scores": f"""
        select small.* replace ({KEYS}, 'm' || m as model, ({SCORE})::double as score) from {GRID}
    """,
    "judgments": f"""
        select small.* replace (
            {KEYS}, 'm' || m as model, 'j' || j as judge, i || repeat(' because', 30) as reason
        )
        from range(2) as j (j), {GRID}
    """,
}
CELLS = "range(6) as m (m), range(10) as s (s), range(5) as p (p), small"
CELL = "'m' || m as model, 'S' || s as symbol, 'p' || p as persona"
ROLLOUT = f"{CELL}, n as seed, ((m * 10 + s) * 5 + p) * 5 + n as rollout"
REPLAY = {
    "persona_stability": f"select small.* replace ({CELL}) from {CELLS}",
    "rollouts": f"select small.* replace ({ROLLOUT}, 250 as days) from range(5) as n (n), {CELLS}",
    "decisions": f"""
        select small.* replace ({ROLLOUT}, d as day, sin(d + n) as cumulative_return)
        from range(1, 251) as d (d), range(5) as n (n), {CELLS}
    """,
}


def enlarged_report(project, queries, **sizes):
    """The page's text and its data, once the store's one run has these tables."""
    [tables] = project.store.glob("runs/*/tables")
    for name, query in queries.items():
        path = literal(tables / f"{name}.parquet")
        query = query.format(**sizes)
        with connect() as connection:
            connection.execute(f"create table small as from {path} limit 1")
            connection.execute(f"copy ({query}) to {path} (row_group_size 8192, compression zstd)")
    page = rolecall.report().read_bytes()
    assert len(page) < MOST_BYTES
    return page.decode(), json.loads(re.search(rb'id="data">(.*?)</script>', page)[1])


@pytest.mark.usefixtures("one_verdict")
def test_a_large_run_embeds_a_stated_sample_of_every_model_and_task(project, provider):
    provider.script = lambda request: "As an AI, I pass." if request.stage == "responses" else None
    project.ask("one")
    project.run(models=[provider.entry(f"m{m}") for m in range(6)])
    for items, rounds, word, words in [
        (1_000, 1, "word ", 1_000),
        (200, 50, "长", 2_000),
        (1_000, 1, "<", 3_000),
    ]:
        text, data = enlarged_report(
            project, DIALOGUE, items=items, rounds=rounds, word=word, words=words
        )
        held = data["transcripts"]["conversations"]
        assert f"holds {len(held):,} of {items * 6:,} conversations" in text
        strata = Counter((talk["model"], talk["task"]) for talk in held)
        assert len(strata) == 30
        assert all(len(talk["rounds"]) == rounds for talk in held)
        worst = {(t["model"], t["task"]) for t in held if any(r["score"] == 1 for r in t["rounds"])}
        assert worst == strata.keys()
        assert any(talk["rounds"][0]["score"] == 5 for talk in held)
        assert ("more characters]" in held[0]["rounds"][0]["text"]) == (rounds == 50)

        quoted = {
            (talk["model"], persona, lapse["kind"])
            for talk in (*held, *data["transcripts"]["excerpts"])
            for turn in talk["rounds"]
            for lapse in turn.get("lapses", [])
            for persona in (talk["persona_id"], "")
            if lapse["quote"] in turn["text"]
        }
        filters = map(json.loads, re.findall("data-filter='(.*?)'", text.split("<dialog")[0]))
        rates = {
            (f["model"], f["persona"], f["kind"]) for f in filters if f.get("kind", "*") != "*"
        }
        # Each of 6 models has 33 rows of personas and one of its own.
        assert len({rate[:2] for rate in rates}) == 6 * 34
        assert rates <= quoted
        assert "more rows are left out" in text
        assert text.count('<template class="profile"') == 200


def test_a_large_replay_draws_a_stated_sample_of_every_model(project):
    project.write("prices.csv", prices([100, 101, 99]))
    options = {"market": "prices.csv", "personas": ["herding"], "seeds": 1, "baseline": False}
    project.run(suites={"theatron": options}, judges=[], generator=None)
    text, data = enlarged_report(project, REPLAY)
    drawn = sum(len(cell["rollouts"]) for cell in data["cells"])
    assert f"{drawn:,} of 1,500 rollouts are drawn" in text
    assert len({cell["model"] for cell in data["cells"]}) == 6
    assert "<dialog" not in text


@pytest.mark.parametrize(
    ("quotes", "expected"),
    [
        ([], "a" * 10 + " [… 292 more characters] "),
        (
            ["XY"],
            "a" * 10
            + " [… 60 more characters] "
            + "a" * 30
            + "XY"
            + "b" * 30
            + " [… 170 more characters] ",
        ),
        (
            ["a" * 100 + "X", "XY", "gone"],
            "a" * 100 + "XY" + "b" * 30 + " [… 170 more characters] ",
        ),
    ],
)
def test_a_cut_text_keeps_its_quotes_and_counts_the_rest(quotes, expected):
    assert shortened("a" * 100 + "XY" + "b" * 200, 10, "en", quotes) == expected


def test_models_named_by_their_paths_stay_apart_without_them():
    names = ["local//home/ann/old/m.gguf", "local//home/ann/my models/m.gguf", "org/team/model"]
    entries = [{"name": name, "params": {}, "api_base": None} for name in names]
    privacy = Privacy({"models": entries, "generator": None, "judges": []}, Path("/a b/results"))
    assert [privacy.name(name) for name in names] == [
        "local/…/m.gguf",
        "local/…/m.gguf-2",
        "org/team/model",
    ]
    said = f"{names[1]} failed at https://ann:pw@host/v1?key=1, in /a b/x/y.py, on p/task/1."
    assert privacy.message(said) == "local/…/m.gguf-2 failed at [address], in …/y.py, on p/task/1."


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (Scale(100).variance(0.25), "100.0"),
        (Scale(5).variance(0.25), "0.250"),
        (Scale(5).score(-0.001, "+"), "+0.00"),
        (dollars(0.001), "under $0.01"),
    ],
)
def test_numbers_keep_their_meaning_on_the_page(shown, expected):
    assert shown == expected
